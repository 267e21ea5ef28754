"""One-class datasets, errors and ROC curves."""

import numpy as np
import pytest
from matplotlib.colors import same_color
from sklearn.metrics import roc_auc_score
from support import asymmetric

from prpy import *


@pytest.fixture
def problem():
    T, S = gendat(oc_set(gendats([60, 40], rng=0), 1), 0.5, rng=0)
    return T, S, T * gauss_dd


def test_oc_set_names_classes_by_label_or_position_and_keeps_identity():
    A = prdataset(np.arange(5), [5, 7, 9, 7, None], prior=[0.2, 0.3, 0.5])
    for B in (oc_set(A, [5, 9]), oc_set(A, ["5", "9"]), oc_set(A, index=[0, 2])):
        assert B.labels.tolist() == ["target", "outlier", "target", "outlier", None]
        assert B.prior == pytest.approx([0.3, 0.7]) and np.array_equal(B.ids, A.ids)
    assert find_target(oc_set(A)).tolist() == [0] and find_target(oc_set(A, 7), "outlier").tolist() == [0, 2]
    assert np.array_equal(oc_set(oc_set(A, 7)).labels, oc_set(A, 7).labels)
    with pytest.raises(ValueError, match=r"no class 1 to make the target; the labels are \[5, 7, 9\]"):
        oc_set(A, 1)


def test_prototypes_take_the_roles_of_their_objects():
    D = asymmetric()
    assert np.array_equal(oc_set(D, 2).featlab, oc_set(D, 2).labels)
    T = target_class(D, 2)
    assert T.is_square and np.array_equal(+T.reverse, (+D)[1::3, 1::3].T)
    joined = gendatoc(D[:10], D[10:20])
    assert joined.featlab.tolist() == ["target"] * 10 + ["outlier"] * 10 + [None] * 10


def test_errors_count_both_kinds(problem):
    _, S, w = problem
    accepted, targets = S * w * labeld == "target", S.labels == "target"
    e = S * w * dd_error
    assert list(e) == pytest.approx([1 - accepted[targets].mean(), accepted[~targets].mean()])
    assert (e.precision, e.recall) == pytest.approx((targets[accepted].mean(), accepted[targets].mean()))
    assert np.array_equal(+dd_error(S, [w, w]), [+e, +e]) and np.array_equal(dd_roc(S, w).op, +e)
    assert float(S * w * testc) == pytest.approx(+e @ S.prior[::-1])


def test_sets_without_outliers_or_targets_can_be_tested(problem):
    _, S, w = problem
    both, X = dd_error(S, w), [(+S)[find_target(S, role)] for role in ("target", "outlier")]
    np.testing.assert_equal(+dd_error(gendatoc(X[0]), w), [both[0], np.nan])
    np.testing.assert_equal(+dd_error(gendatoc([], X[1]), w), [np.nan, both[1]])
    np.testing.assert_equal(+dd_error(S[find_target(S)], w), [both[0], np.nan])
    with pytest.raises(ValueError, match="no outliers; generate some with gendatout"):
        dd_auc(gendatoc(X[0]), w)


def test_ordinary_labels_are_not_guessed_at(problem):
    with pytest.raises(ValueError, match="relabel it with oc_set"):
        dd_error(gendats(), problem[2])
    with pytest.raises(ValueError, match="needs the outputs 'target' and 'outlier'"):
        dd_error(problem[1])


@pytest.mark.parametrize("model", [gauss_dd, ldc, knnc(3), svdd(0.1, 0.3)], ids=str)
def test_area_agrees_with_scikit_learn_in_every_call_form(problem, model):
    T, S, _ = problem
    w = T * model
    output = S * w
    scores = (output if hasattr(w, "threshold") else output * classc)[:, "target"].data.ravel()
    forms = [dd_auc(output), dd_auc(S, w), output * dd_auc, dd_auc(dd_roc(output)), output * dd_roc * dd_auc]
    forms += [dd_auc(S, [w])[0], output * dd_auc([], [0, 1]), output * dd_auc([0, 1])]
    assert forms == pytest.approx([roc_auc_score(S.labels == "target", scores)] * 8)


def test_partial_areas(problem):
    _, S, w = problem
    e = dd_roc(S, w)
    assert dd_auc(e, [0, 0.33]) + dd_auc(e, [0.33, 1]) == pytest.approx(dd_auc(e))
    assert dd_auc(e, [0, 5]) == dd_auc(e, [0, 0.25])
    all_tied = gendatoc([[1, 1]], [[1, 1]]) * w
    assert dd_auc(all_tied, [0.2, 0.6]) == pytest.approx((0.6**2 - 0.2**2) / 2)
    with pytest.raises(ValueError, match="rising"):
        dd_auc(e, [0.5, 0.1])


def test_dd_crossval_tests_each_object_once_and_drops_held_out_prototypes():
    D, folds, tested = oc_set(asymmetric(), 1), 5, []
    for _ in range(5):
        T, S, folds = dd_crossval(D, folds)
        assert T.is_square and not np.isin(S.ids, S.prototypes.ids).any() and len(find_target(S)) == 2
        tested += S.ids.tolist()
    assert sorted(tested) == D.ids.tolist()
    with pytest.raises(ValueError, match="no fold left"):
        dd_crossval(D, folds)


def test_prcrossval_takes_one_class_classifiers():
    areas = +prcrossval(oc_set(gendats([60, 60], 2, 5, rng=0), 1), [gauss_dd, proxm * dknndd], 5, 1, dd_auc, rng=0)
    assert (areas > 0.95).all()


def test_plotroc_draws_the_curve_and_the_operating_point(problem):
    _, S, w = problem
    e = dd_roc(S, w)
    for draw in (lambda: plotroc(e, "r"), lambda: plotroc(w, S, "r"), lambda: plote([e], "r")):
        curve, point = draw().lines[-2:]
        assert np.trapezoid(curve.get_ydata(), curve.get_xdata()) == pytest.approx(-dd_auc(e))
        assert point.get_xydata().tolist() == [[e.op[1], 1 - e.op[0]]] and same_color(curve.get_color(), "r")
