"""New objects around those of a dataset. Each stays on the side of every split that its original is on."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.classifiers.densities import parzenml
from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.identity import new_ids
from prpy.core.randomness import Seed, generator
from prpy.data.gaussians import covariance_roots, normal_noise
from prpy.data.generators import check_deviation
from prpy.data.sizes import class_counts

__all__ = ["gendatk", "gendatp"]


def _classes(A: Dataset, n: Any, user: str) -> tuple[Dataset, list[Ints], Ints]:
    """The labelled objects, the members of each class, and how many each gets. Unlabeled data are one class."""
    if hasattr(A, "prototypes") or not len(A):
        raise TypeError(f"{user} needs objects with features, but got {A!r}; embed dissimilarities first, with pe_em.")
    if A.class_sizes.any():
        A = A.labelled()
    members = [np.flatnonzero(A.nlab == i) for i in np.unique(A.nlab)]
    prior = A.prior if A.class_sizes.any() else np.ones(1)
    return A, members, class_counts([50] * len(members) if n is None else n, prior)


def _offspring(A: Dataset, parents: list[Ints], offsets: list[Floats]) -> Dataset:
    B = A.take(np.concatenate(parents))
    B = B.with_values(B.data + np.vstack(offsets))
    return replace(B, rows=replace(B.rows, ids=new_ids(len(B), B.data), reordered=False), column_ids=None)


@fixed(gives="result")
def gendatk(A: Dataset, n: Any = None, k: int = 1, s: float = 1, *, rng: Seed = None) -> Dataset:
    """`n` new objects, 50 a class by default, by moving objects along the lines to their `k` nearest classmates.

    The move is the mean of those differences, each times a normal number of deviation `s`. All objects take turns.
    Split first and generate from the training set, as a new object also tells of those neighbours.

    >>> gendatk(gendatb([5, 5], rng=0), [20, 30], 2, rng=0)
    Banana: 50 objects by 2 features, 2 classes (1: 20, 2: 30)
    """
    check_deviation(s, "gendatk")
    (A, members, counts), random = _classes(A, n, "gendatk"), generator(rng)
    parents, offsets = [], []
    for rows, count in zip(members, counts, strict=True):
        if not count:
            continue
        X, ids = A.data[rows], A.ids[rows]
        neighbour_count = check_count(
            k, len(np.unique(ids)) - 1, "neighbours", f"gendatk, in class {A.labels[rows[0]]},"
        )
        used = random.permutation(len(rows))[:count]
        turns = np.arange(count) % len(used)
        neighbours = SquaredEuclidean(X[used], X, (ids[used], ids)).nearest(neighbour_count)[0][turns]
        moves = (random.normal(0, s, (count, 1)) * (X[used[turns]] - X[column]) for column in neighbours.T)
        parents.append(rows[used[turns]])
        offsets.append(sum(moves, np.zeros(A.shape[1])) / neighbour_count)
    return _offspring(A, parents, offsets) if parents else A[:0]


@fixed(gives="result")
def gendatp(A: Dataset, n: Any = None, s: Any = 0, g: Any = None, *, rng: Seed = None) -> Dataset:
    """`n` new objects, 50 a class by default, from the Parzen density of each class.

    `s` is the kernel's width, or one for each class; 0 takes that of `parzenml`. The kernel's covariance is s² `g`,
    where `g` is as in `gendatgauss`.

    >>> gendatp(gendatb([5, 5], rng=0), 40, rng=0)
    Banana: 40 objects by 2 features, 2 classes (1: 20, 2: 20)
    """
    (A, members, counts), random = _classes(A, n, "gendatp"), generator(rng)
    check_deviation(s, "gendatp")
    if np.size(s) not in (1, len(members)):
        raise ValueError(f"gendatp needs one width, or one for each of {len(members)} classes, but got {s!r}.")
    widths, roots = np.resize(s, len(members)), covariance_roots(g, len(members), A.shape[1], "gendatp")
    parents, offsets = [], []
    for rows, count, width, root in zip(members, counts, widths, roots, strict=True):
        if count and not width:
            if not np.ptp(A.data[rows], axis=0).any():
                raise ValueError(f"gendatp finds no width for class {A.labels[rows[0]]}, which does not vary; give s.")
            width = parzenml(A.data[rows])
        parents.append(random.choice(rows, count))
        offsets.append(width * normal_noise(random, count, A.shape[1], root))
    return _offspring(A, parents, offsets)
