"""Identity, and what it keeps out of training."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from support import CountingMeasure, asymmetric, asymmetric_matrix, words

from prpy import *

PIPELINE = selection(10) * eads * bayesl


def shared(first, second):
    return np.intersect1d(first.ids, second.ids).size


def test_identity_survives_slicing_mappings_joining_and_pickling():
    A = gendatb()
    B = pickle.loads(pickle.dumps(horzcat(vertcat(A[50:], A[:50]) * ldc(A), np.exp(A))))
    assert np.array_equal(B.ids, np.roll(A.ids, 50))


def test_the_same_matrix_has_the_same_identities_in_another_process():
    code = "import prpy; print(prpy.disdataset([[0, 1], [2, 0]]).ids.tolist())"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.strip() == str(disdataset(np.array([[0, 1], [2, 0]], np.uint8), ["a", "b"]).ids.tolist())


def test_unrelated_datasets_share_no_identity():
    assert not shared(asymmetric(), asymmetric(seed=1))
    assert not shared(prdataset(["a", "bb"]), prdataset(["c", "dd"]))
    by_chance = disdataset(asymmetric_matrix()[0], prototypes=np.arange(30))
    assert not shared(by_chance, by_chance.prototypes)


def test_leave_one_out_goes_by_identity_not_by_position_or_zero(rng):
    M, labels = asymmetric_matrix()
    D, order = disdataset(M, labels), rng.permutation(30)
    expected = +selection(D, 8)
    assert np.array_equal(order[+selection(D[rng.permutation(30), order], 8)], expected)
    assert np.array_equal(+selection(disdataset(M + 50 * np.eye(30), labels), 8), expected)


@pytest.mark.parametrize(
    "make",
    [
        lambda D: D,
        lambda D: D * eads,
        lambda D: np.sqrt(D)[::-1],
        lambda D: horzcat(D, disdataset(+D * 2, D.labels)),
        lambda D: horzcat(prdataset(np.ones((30, 2)), D.labels), D),
    ],
)
def test_held_out_objects_stop_being_prototypes(make):
    T, S = gendat(make(asymmetric()), 0.5)
    assert not shared(S, T.prototypes) and np.array_equal(S.prototypes.ids, T.prototypes.ids)
    assert T.shape[1] < make(asymmetric()).shape[1] * 0.6 and shared(T, T.prototypes) == len(T)


def test_prototypes_that_are_not_rows_stay():
    T, S = gendat(asymmetric()[:18], 0.5)
    assert T.shape == S.shape == (9, 9 + 12)


seen = []


def _spied(w, A):
    seen.append((w.known, A))
    return A


@trainable(_spied, takes="objects")
def spy(A):
    return {"known": A}


def folds_of(A, *args):
    seen.clear()
    prcrossval(A, spy * bayesl, *args)
    return [(T, S) for T, S in seen if S is not T]


def test_cross_validation_drops_held_out_prototypes_also_after_eads():
    folds = folds_of(asymmetric() * eads, 5)
    assert len(folds) == 5 and all(T.shape == (24, 48) and not shared(S, T.prototypes) for T, S in folds)


@pytest.mark.parametrize("folds", [None, 4])
def test_copies_and_groups_stay_on_one_side(folds):
    sample, rest = gendat(gendatb())
    assert len(sample) == 100 > len(set(sample.ids)) and len(rest) == 100 - len(set(sample.ids))
    assert not any(shared(T, S) for T, S in [*folds_of(sample, folds), gendat(sample, 0.5), gendat(sample)])
    D = asymmetric(60, groups=[f"patient {i // 4}" for i in range(60)])
    for T, S in [*folds_of(D, folds), gendat(D, 0.5), gendat(D), genddat(D, 0.5, 0.5)]:
        assert len(S) and not set(S.groups) & (set(T.groups) | set(T.prototypes.groups))


def test_validation_refuses_a_trained_step_whose_prototypes_are_held_out():
    A, D = gendatb(), asymmetric()
    with pytest.raises(ValueError, match=r"prcrossval\(A, proxm \* ldc\)"):
        prcrossval(A, proxm(A) * ldc, 5)
    with pytest.raises(ValueError, match=r"prcrossval\(A, selection\(4\) \* eads \* ldc\)"):
        prcrossval(D, selection(D, 4) * eads * ldc, 5)
    assert float(prcrossval(A, proxm(gendatb(10)) * ldc, 5)) < 0.2


def test_a_square_plain_dataset_is_converted_before_it_is_split():
    M, labels = asymmetric_matrix()
    assert prcrossval(prdataset(M, labels), PIPELINE, 5, rng=0) == prcrossval(disdataset(M, labels), PIPELINE, 5, rng=0)
    with pytest.raises(ValueError, match="disdataset before"):
        prdataset(M, labels)[:15, 15:] * selection(3)


def test_prototypes_are_found_in_any_order_or_superset(rng):
    D = asymmetric(60)
    split = gendat(D, 0.5)
    (T, S), test = split, split.indices[1]
    for w in (T * PIPELINE, T * bayesl, T * (eads * bayesl)):
        assert np.allclose(D[test, rng.permutation(60)] * w, S * w)
        with pytest.raises(ValueError, match="lacks"):
            D[test, test] * w


def test_a_matrix_of_another_origin_goes_by_position_only_when_that_is_safe():
    T, S = gendat(asymmetric(60), 0.5)
    w = T * PIPELINE
    foreign = disdataset(+S, S.labels, prototypes=T.labels, reverse=+S.reverse)
    assert np.array_equal(foreign * w, S * w)
    with pytest.raises(ValueError, match="other labels"):
        disdataset(+S, S.labels, prototypes=np.roll(T.labels, 1), reverse=+S.reverse) * w
    with pytest.raises(ValueError, match="30 prototypes, but got 29"):
        foreign[:, 1:] * w
    with pytest.raises(ValueError, match="reordered"):
        foreign * (T[:, np.r_[3, 1, 2, 0, 4:30]] * PIPELINE)


def test_separately_built_datasets_pair_by_position_when_their_labels_agree():
    (M, labels), (N, _) = asymmetric_matrix(), asymmetric_matrix(seed=1)
    D, E = disdataset(M, labels), disdataset(N, labels)
    assert np.array_equal(D + E, M + N) and np.array_equal(horzcat(D, E), np.hstack([M, N]))
    for join in (horzcat, np.add):
        with pytest.raises(ValueError, match="labels"):
            join(D, disdataset(N, np.roll(labels, 1)))
    (T1, T2), (S1, S2) = gendat([D, E], 0.5)
    w = horzcat(T1, T2) * PIPELINE
    assert np.allclose(horzcat(S1, S2) * w, (horzcat(D, E) * w)[np.isin(D.ids, S1.ids)])


def test_a_new_object_is_measured_against_the_kept_prototypes_only():
    measure = CountingMeasure()
    w = prdataset(*words()) * (proxm(measure) * PIPELINE)
    assert len(measure.calls) == len(set(measure.calls)) == 40 * 40
    assert len(w.steps[0].prototypes) == 10
    measure.calls.clear()
    output = prdataset(["abcxyz"]) * w
    assert (output * labeld).tolist() == [1] and (+output).shape == (1, 2)
    assert len(measure.calls) == 20 and sum(x == "abcxyz" for x, _ in measure.calls) == 10


def test_random_selection_measures_only_what_it_keeps():
    measure = CountingMeasure()
    w = prdataset(*words()) * (proxm(measure) * selection(10, "random") * eads * bayesl)
    kept = set(w.steps[0].prototypes.data)
    assert all(x in kept or y in kept for x, y in measure.calls) and len(measure.calls) == 2 * 400 - 100


def test_one_validation_measures_each_pair_once():
    measure = CountingMeasure()
    prcrossval(prdataset(*words()), [proxm(measure) * PIPELINE, stacked([proxm(measure) * bayesl]) * ldc], 5, 2)
    assert len(measure.calls) == len(set(measure.calls)) <= 40 * 40


def test_a_seed_gives_the_same_result_for_any_number_of_workers():
    A, u = prdataset(*words()), proxm(lambda x, y: len(set(x) - set(y))) * selection(4, "random") * eads * bayesl
    serial, spread = (prcrossval(A, u, 4, 3, rng=5, n_jobs=n_jobs) for n_jobs in (None, 2))
    assert np.array_equal(serial.errors, spread.errors) and np.allclose(serial.outputs[0][0], spread.outputs[0][0])
