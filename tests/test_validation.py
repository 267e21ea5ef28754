"""Cross-validation, learning curves and the optimisation of parameters."""

import tracemalloc

import numpy as np
import pytest
from joblib import parallel_config
from support import CountingMeasure, asymmetric, words

from prpy import *

trainings = []


@trainable(lambda w, A: A, takes="objects")
def recorder(A, setting=0):
    trainings.append(A)
    return {}


@trainable(lambda w, A: np.zeros((len(A), 2)), gives="scores")
def undecided(A):
    return {}


@pytest.fixture
def seen():
    """The training sets that reach `recorder`."""
    trainings.clear()
    return trainings


@pytest.fixture
def A():
    return prdataset(+gendatd([30, 45], 4, rng=0), np.repeat([1, 2], [30, 45]))


def test_cross_validation_equals_a_loop_over_its_folds(A):
    errors = np.zeros((2, 3))
    for repeat, fold in enumerate(prcrossval(A, [], 5, 3, rng=1)):
        assert np.bincount(fold[A.labels == 1]).tolist() == [6] * 5
        for number in range(5):
            errors[:, repeat] += +testd(A[fold == number], A[fold != number] * [ldc, nmc]) / 5
    result = prcrossval(A, [ldc, nmc], 5, 3, rng=1)
    np.testing.assert_allclose([+result, result.std], [errors.mean(axis=1), errors.std(axis=1, ddof=1)])
    np.testing.assert_allclose(+prcrossval([A, A * 2], [ldc, nmc], 5, 3, rng=1), [+result] * 2)
    assert float(prcrossval(ldc, A, 5, 3, rng=1)) == (+result)[0]


def test_leaving_an_object_out_does_not_count_against_its_class():
    A = prdataset(np.ones((20, 1)), np.arange(20) % 2)
    assert float(prcrossval(A, ldc)) == 0.5


def test_leave_one_out_never_holds_all_its_splits():
    A = prdataset(np.zeros((1000, 1)), np.arange(1000) % 2)
    tracemalloc.start()
    prcrossval(A, undecided)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 1000**2


def test_crossvald_takes_its_prototypes_from_each_training_set(seen):
    crossvald(asymmetric(), [recorder * bayesl] * 2, 3, 4, 2, rng=0)
    assert len(seen) == 12 and all(T.shape == (20, 4) and np.isin(T.prototypes.ids, T.ids).all() for T in seen)
    assert all((T.prototypes.ids == U.prototypes.ids).all() for T, U in zip(seen[::2], seen[1::2], strict=True))


def test_a_learning_curve_grows_from_two_objects_a_class_and_tests_on_the_rest(A, seen):
    e = cleval(A, [recorder * nmc, recorder * ldc], rng=0)
    assert e.xvalues.tolist() == [2, 3, 5, 7, 10, 15, 20]
    assert [T.class_sizes.tolist() for T in seen[::2]] == [[size, size] for size in e.xvalues]
    assert all(np.isin(T.ids, later.ids).all() for T, later in zip(seen, seen[1:], strict=False))
    rests = [setprior(A[~np.isin(A.ids, T.ids)], A.prior) for T in seen[1::2]]
    np.testing.assert_allclose((+e)[1], [float(S * ldc(T) * testc) for T, S in zip(seen[1::2], rests, strict=True)])
    np.testing.assert_allclose(e.curves[1].apparent, [float(T * ldc(T) * testc) for T in seen[1::2]])


def test_sizes_count_a_class_only_if_priors_are_set(A, seen):
    cleval(A, recorder * nmc, 10)
    cleval(setprior(A, [0.5, 0.5]), recorder * nmc, 10)
    cleval(A, recorder * nmc, 10, per_class=True)
    assert [T.class_sizes.tolist() for T in seen] == [[4, 6], [10, 10], [10, 10]]
    with pytest.warns(PrpyWarning, match=r"leaves out the sizes \[75\]"):
        assert cleval(A, nmc, [10, 75]).xvalues.tolist() == [10]


CALLS = {
    "cleval": lambda A, **options: cleval(A, selection(2, "random") * nmc, [6, 12], 2, **options),
    "clevalf": lambda A, **options: clevalf(A, nmc, [1, 3], 0.5, 2, **options),
    "clevald": lambda A, **options: clevald(A, nmc, [6, 12], 0.5, 2, **options),
    "crossvald": lambda A, **options: crossvald(A, nmc, 3, 4, 2, **options),
    "regoptc": lambda A, **options: regoptc(A, bayesl, **options).weights,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_seed_fixes_the_result_on_any_workers_and_leaves_the_global_streams_alone(call):
    before, drawn = np.random.get_state()[1].copy(), +gendatb()
    randreset(0)
    with parallel_config("threading"):
        np.testing.assert_array_equal(+call(asymmetric(), rng=3), +call(asymmetric(), rng=3, n_jobs=2))
    assert (+gendatb() == drawn).all() and (np.random.get_state()[1] == before).all()


def test_curves_on_a_test_set(A):
    T, S = gendat(A, [20, 20], rng=0)
    np.testing.assert_allclose(
        +clevalf(T, ldc, [1, 2, 4], [], 1, S), [float(testc(S[:, :k], ldc(T[:, :k]))) for k in (1, 2, 4)]
    )
    assert float(cleval(T, ldc, 40, 1, S, testauc)) == pytest.approx(float(testauc(S, ldc(T))))
    with pytest.raises(ValueError, match="that it also trains on"):
        cleval(T, ldc, 10, 1, A)
    with pytest.raises(ValueError, match="already trained"):
        cleval(T, proxm(S) * bayesl, 10, 1, S)
    assert float(cleval(T, proxm(T) * bayesl, 40, 1, S)) == pytest.approx(float(testc(S, T * (proxm * bayesl))))


@pytest.mark.parametrize(("repsize", "counts"), [(None, [6, 12]), (1, [3, 3]), (3, [6, 9]), (0.5, [3, 6])])
def test_curves_of_dissimilarities_use_only_training_objects_as_prototypes(repsize, counts, seen):
    clevald(asymmetric(), recorder * bayesl, [2, 4], repsize, per_class=True, rng=0)
    assert [T.shape[1] for T in seen] == counts and all(np.isin(T.prototypes.ids, T.ids).all() for T in seen)


def test_a_learning_curve_never_tests_on_a_group_that_it_trains_on(rng):
    groups = np.repeat(np.arange(60), 3)
    A = prdataset(rng.normal(size=(60, 5))[groups], groups % 2, groups=groups)
    assert float(cleval(A, knnc(1), 100, 10, rng=0)) > 0.35


def test_nested_validation_drops_held_out_prototypes_at_both_levels(seen):
    prcrossval(asymmetric(36), regoptc(recorder * eads * bayesl, {"reg": [0.01, 0.1]}, 2), 3, rng=0)
    assert [len(T) for T in seen] == [12, 12, 12, 12, 24] * 3
    assert all(np.array_equal(T.prototypes.ids, T.ids) for T in seen)
    assert all(np.isin(T.ids, seen[i // 5 * 5 + 4].ids).all() for i, T in enumerate(seen))


def test_a_step_may_not_hold_objects_that_are_held_out(A):
    with pytest.raises(ValueError, match="Set those objects apart"):
        prcrossval(A, recorder(setting=A[:5]) * ldc, 5)


def test_nan_asks_for_a_parameter_that_helps_on_new_objects():
    T, S = gendatd([15, 15], 25, rng=0), gendatd([500, 500], 25, rng=1)
    w = ldc(T, 0, np.nan)
    assert w.r == 0 and 0 < w.s <= 0.5 and float(S * w * testc) < float(S * ldc(T) * testc)
    np.testing.assert_array_equal(w.weights, ldc(T, 0, w.s).weights)
    with pytest.raises(ValueError, match="cannot optimise m"):
        ldc(T, m=np.nan)


def test_regoptc_takes_the_value_that_cross_validates_best(A):
    sizes = [1, 2, 3, 4]
    errors = +prcrossval(A, [pcam(n) * qdc for n in sizes], testfun=testauc)
    assert regoptc(A, pcam * qdc, {"pcam.n": sizes}, len(A), 1, testauc).n == sizes[errors.argmin()]
    assert regoptc(A, pcam * qdc, {"n": [1, 2]}, testfun=testc("TP")).n == 2
    assert regoptc(A, pcam * qdc, {"n": (1, 50)}).n in (2, 3, 4)
    with pytest.raises(ValueError, match="no value of n: pcam cannot keep"):
        regoptc(A, pcam * qdc, {"n": [7, 8]})


def test_tuning_measures_each_pair_once_and_gives_a_classifier_that_saves(tmp_path):
    measure, W = CountingMeasure(), prdataset(*words(20))
    prcrossval(W, regoptc(proxm(measure) * bayesl), 2, rng=0)
    assert len(measure.calls) == len(set(measure.calls))
    w = regoptc(W, proxm("edit") * bayesl)
    prsave(tmp_path / "w.prpy", w)
    assert prload(tmp_path / "w.prpy").reg == w.reg
    np.testing.assert_array_equal(+(W * prload(tmp_path / "w.prpy")), +(W * (W * (proxm("edit") * bayesl(w.reg)))))


@pytest.mark.parametrize("function", [prcrossval, cleval])
def test_a_step_that_removes_test_objects_is_refused(function, A):
    X = np.array(A)
    X[5, 0] = X[50, 1] = np.nan
    with pytest.raises(ValueError, match="removes objects"):
        function(prdataset(X, A.labels), misval("remove") * ldc, 10, rng=0)
