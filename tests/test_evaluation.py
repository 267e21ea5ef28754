"""Judging one classifier's output: errors, other criteria, confusion matrices, ROC and reject curves."""

import numpy as np
import pytest
from sklearn import metrics

from prpy import *


@pytest.fixture
def case(rng):
    """A test set of three unequal classes, a classifier, and its labels."""
    labels = rng.permutation(np.repeat(["a", "b", "c"], [40, 80, 120]))
    T, S = gendat(prdataset(rng.normal(size=(240, 3)) + 1.2 * (labels[:, None] == list("abc")), labels), 0.5, rng=0)
    return S, T * ldc, S * (T * ldc) * labeld


def test_testc_uses_the_classifier_and_the_priors_and_testd_only_counts(case):
    S, w, assigned = case
    errors = 1 - metrics.recall_score(S.labels, assigned, average=None)
    weighted = setprior(S, [0.7, 0.2, 0.1])
    assert float(testc(weighted, w)) == pytest.approx(errors @ [0.7, 0.2, 0.1])
    for result in (testc(S, w), testd(weighted, w), weighted * w * testd, testd(weighted, assigned)):
        assert float(result) == pytest.approx(np.mean(assigned != S.labels))
    assert (weighted * w * labeld == assigned).all()


def test_a_class_that_the_test_set_lacks_takes_no_weight(case):
    S, w, assigned = case
    kept = S.labels != "a"
    assert float(testc(S[kept], w)) == pytest.approx(np.mean((assigned != S.labels)[kept]))


def test_a_class_that_the_classifier_lacks_is_reported_by_testc_and_wrong_for_testd(case):
    S = case[0]
    w = ldc(S[S.labels != "c"])
    with pytest.warns(PrpyWarning, match="60 objects"):
        assert float(testc(S, w)) == pytest.approx(float(testc(S[S.labels != "c"], w)))
    assert float(testd(S, w)) == pytest.approx(np.mean(S * w * labeld != S.labels))


def test_the_criteria_of_one_class(case):
    S, w, assigned = case
    target, accepted = S.labels == "b", assigned == "b"
    recall, false_positives = accepted[target].mean(), accepted[~target].mean()
    expected = {
        "FN": (1 - recall, false_positives),
        "sensitivity": (recall, 1 - false_positives),
        "precision": (target[accepted].mean(), recall),
    }
    for kind, pair in expected.items():
        result = testc(S, w, kind, "b")
        assert (float(result), result.other) == pytest.approx(pair)


def test_the_criteria_of_posteriors(case):
    S, w, _ = case
    missing = 1 - (+(S * w * classc))[np.arange(len(S)), S.nlab]
    assert float(testc(S, w, "F")) == pytest.approx(missing.mean())
    assert float(testc(S, w, "nmse")) == pytest.approx((missing**2).mean())


@pytest.mark.parametrize("classifier", [ldc, knnc(3)], ids=["smooth", "tied"])
def test_areas_are_those_of_scikit_learn(case, classifier):
    T, S = gendat(case[0], 0.5, rng=0)
    output = S * (T * classifier)
    posteriors = (+(output * classc)).round(12)
    area = {
        how: metrics.roc_auc_score(S.labels, posteriors, multi_class="ovr", average=how)
        for how in ("macro", "weighted")
    }
    assert float(output * testc([], "auc")) == float(testc(output, "auc")) == pytest.approx(1 - area["weighted"])
    assert float(output * testauc) == pytest.approx(1 - area["macro"])
    e = prroc(output, None, "b", np.inf)
    false, true, _ = metrics.roc_curve(S.labels == "b", posteriors[:, 1], drop_intermediate=False)
    np.testing.assert_allclose([e.xvalues, +e], [1 - true[::-1], false[::-1]], atol=1e-12)


def test_the_area_still_ranks_posteriors_that_round_to_one():
    A = gendatd(rng=0)
    w = ldc(A)
    far = (A - w.centre) * 1e4 + w.centre
    assert float(testauc(far, w)) == pytest.approx(float(testauc(A, w)))


def test_lists_give_one_result_each(case):
    S, w, _ = case
    v = qdc(S)
    for function in (testc, testd, testauc, confmat):
        np.testing.assert_array_equal(+function(S, [w, v]), [+function(S, w), +function(S, v)])


def test_confmat_takes_an_output_or_two_lists_of_labels(case):
    S, w, assigned = case
    expected = metrics.confusion_matrix(S.labels, assigned)
    for C in (confmat(S * w), confmat(S, w), S * w * confmat, confmat(S.labels, assigned), confmat(S, list(assigned))):
        np.testing.assert_array_equal(+C, expected)
        assert C.errors == np.count_nonzero(assigned != S.labels)
    assert (+confmat(S * w, "ids"))[0, 1].tolist() == np.flatnonzero((S.labels == "a") & (assigned == "b")).tolist()
    np.testing.assert_allclose((+confmat(S * w, "disagreement")).sum(axis=1), 1)


def test_confmat_keeps_the_diagonal_right_when_labels_are_missing_on_either_side():
    C = confmat([2, 3, 3, 5, None], [1, 3, None, 2, 3])
    assert (C.true_labels, C.assigned_labels, C.errors) == ([2, 3, 5, None], [2, 3, 5, 1, None], 2)
    assert (+C).tolist() == [[0, 0, 0, 1, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 0], [0, 1, 0, 0, 0]]


def test_confmat_refuses_what_it_would_miscount():
    with pytest.raises(ValueError, match="of one kind"):
        confmat([1, 2], ["1", "2"])
    with pytest.raises(ValueError, match="Apply a classifier first"):
        confmat(prdataset([[1, 2], [3, 4]], ["a", "b"], featlab=["x", "y"]))


def test_the_reject_curve_drops_the_least_sure_objects_first(case):
    S, w, assigned = case
    wrong = (assigned != S.labels)[(+(S * w * classc)).max(axis=1).argsort()]
    np.testing.assert_allclose(+reject(S, w), [wrong[count:].sum() / len(S) for count in range(len(S) + 1)])
    tied = knnc(S[::2], 3)
    np.testing.assert_allclose(+reject(S, tied), +reject(S[::-1], tied))
