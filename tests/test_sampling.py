import numpy as np
import pytest
from support import asymmetric

from prpy import *


@pytest.mark.parametrize(
    ("size", "counts"),
    [
        (0.5, [15, 4]),
        (0.1, [3, 1]),
        (1.0, [30, 7]),
        (10, [5, 5]),
        (30, [23, 7]),
        ([4, 0], [4, 0]),
        ([0.5, 0.2], [15, 2]),
    ],
)
def test_sizes(size, counts):
    A = gendatb([30, 7])
    split = gendat(A, size)
    assert split[0].class_sizes.tolist() == counts
    assert sorted(np.concatenate(split.indices)) == list(range(37))
    assert np.array_equal(split[0], (+A)[split.indices[0]])


@pytest.mark.parametrize(
    ("size", "message"), [(38, "there are"), ([1, 8], "there are"), (2.5, "whole"), ([1] * 3, "3 sizes")]
)
def test_impossible_sizes(size, message):
    with pytest.raises(ValueError, match=message):
        gendat(gendatb([30, 7]), size)


def test_unlabeled_objects_are_split_too():
    T, S = gendat(prdataset(np.arange(12), [1] * 4 + [2] * 4 + [None] * 4), 0.5)
    assert T.labels.tolist() == S.labels.tolist() == [1, 1, 2, 2, None, None]
    assert len(gendat(prdataset(np.arange(12)), 5)[0]) == 5


def test_a_list_gets_one_split():
    A = gendatb()
    (T1, T2), _ = gendat([A, (2 * A)[::-1]], 0.3)
    assert np.array_equal(2 * T1, T2)


def test_randomness_comes_from_rng_or_the_stream_and_not_from_numpy():
    A, before = gendatb(), np.random.get_state()[1].copy()
    draws = []
    for _ in range(2):
        randreset(7)
        gendat(A, 0.5, rng=1)
        draws.append([gendat(A, 0.5).indices[0].tolist() for _ in range(2)])
    assert draws[0] == draws[1] and draws[0][0] != draws[0][1]
    assert np.array_equal(np.random.get_state()[1], before)


def test_genddat():
    D = asymmetric(60, 2)
    assert [part.shape for part in genddat(D, 0.6)] == [(36, 36), (24, 36)]
    assert [part.shape for part in genddat(D, 0.6, 0, 0.25)] == [(36, 6), (24, 6)]
    split = genddat(D, 0.6, [2, 3], 4, "ex")
    train, test, prototypes = split.indices
    assert len(prototypes) == 9 and not set(test) & set(prototypes)
    assert np.array_equal(split[1].reverse, (+D)[np.ix_(prototypes, test)].T)
