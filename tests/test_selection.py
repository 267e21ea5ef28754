import numpy as np
import pytest
from support import asymmetric, asymmetric_matrix

from prpy import *


def plain_forward(M, labels, first, k, own):
    """Rescores every candidate at each step."""
    M, chosen = np.where(own, np.inf, M), [first]
    while len(chosen) < k:
        scores = []
        for j in set(range(len(M))) - set(chosen):
            block = M[:, [*chosen, j]]
            wrong = (labels[[*chosen, j]][block.argmin(axis=1)] != labels) | np.isinf(block.min(axis=1))
            scores.append((wrong.sum(), block.min(axis=1).sum(), j))
        chosen.append(min(scores)[2])
    return chosen


@pytest.mark.parametrize("seed", range(8))
def test_forward_selection_is_the_plain_search(seed):
    M, labels = asymmetric_matrix(45, seed=seed)
    M = (3 * M).round() if seed % 2 else M  # whole numbers give ties
    if seed % 4 == 0:
        M[np.random.default_rng(seed).random(M.shape) < 0.05] = 1e12  # a matcher's mark for failure
    groups = np.arange(45) // (2 if seed > 4 else 1)
    chosen = (+selection(disdataset(M, labels, groups=groups), 20)).tolist()
    assert chosen == plain_forward(M, labels, chosen[0], 20, groups[:, None] == groups)


def test_super_does_not_leave_one_out():
    M, labels = asymmetric_matrix()
    w = protselfd(disdataset(M, labels))
    assert (+w)[:9].tolist() == plain_forward(M, labels, (+w)[0], 9, False)
    assert sorted(+w) == list(range(30)) and w.errors[-1] == 0 and w.errors[w.kopt - 1] == 0


@pytest.mark.parametrize(
    ("method", "greedy", "spread"), [("kcentres", "maxdist", np.max), ("kmedoids", "meandist", np.mean)]
)
def test_centres_and_medoids_improve_on_the_greedy_choice(method, greedy, spread):
    gains = []
    for seed in range(6):
        D = disdataset(asymmetric_matrix(80, seed=seed)[0])
        start, end = (spread((+(D * w)).min(axis=1)) for w in (protselfd(D, greedy, 5), selection(D, 5, method)))
        gains.append(start - end)
    assert min(gains) >= 0 < max(gains)


@pytest.mark.parametrize("method", ["forward", "random", "kcentres", "kmedoids"])
def test_a_copy_of_a_prototype_is_never_chosen_too(method):
    T = gendat(asymmetric())[0]
    assert len(set((T * selection(T, 12, method)).prototypes.ids)) == 12


def test_too_many_prototypes():
    with pytest.raises(ValueError, match="31 of 30"):
        selection(asymmetric(), 31)


def test_asymmetry_coefficient():
    M = asymmetric_matrix(400)[0]
    upper = np.triu_indices(400, 1)
    differences, smaller = np.abs(M - M.T)[upper], np.minimum(M, M.T)[upper]
    assert asymmetry_coefficient(M) == pytest.approx((differences / smaller).mean() / 2, rel=1e-12)
    M[398, 399] = M[399, 398] = differences[-1] = smaller[-1] = 0
    assert asymmetry_coefficient(M) == pytest.approx((differences / (smaller + 1e-4)).mean() / 2, rel=1e-12)
    with pytest.raises(ValueError, match="not negative"):
        asymmetry_coefficient(M - 1)


@pytest.mark.parametrize("method", ["forward", "random", "kcentres", "kmedoids"])
def test_so_many_of_each_class(method):
    D = asymmetric(45)[:, 4:]
    assert np.bincount((D * selection(D, 4, method, per_class=True)).prototypes.labels).tolist() == [0, 4, 4, 4]


def test_judging_both_directions_does_not_depend_on_which_is_called_forward():
    M, labels = asymmetric_matrix(60)
    M = M * np.random.default_rng(0).uniform(1, 3, 60)
    one_way, both_ways = (
        [(+selection(disdataset(X, labels), 6, both_directions=both)).tolist() for X in (M, M.T)]
        for both in (False, True)
    )
    assert one_way[0] != one_way[1] and both_ways[0] == both_ways[1]


def test_the_number_of_prototypes_by_validation():
    D = np.sqrt(distm(spirals()))
    w = selection(D, [2, 5, 100, 1000], classifier=ldc, rng=0)
    assert w.k == 100 and np.array_equal(+w, +selection(D, 100))
    assert selection(distm(gendats(d=30)), rng=0).k == 1
