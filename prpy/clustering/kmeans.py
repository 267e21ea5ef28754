"""k-means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classifiers.covariance import class_means
from prpy.clustering.partition import Partition
from prpy.core.arguments import check_count, whole_number
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.core.functions import fixed
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.euclidean import squared_distances
from prpy.dissimilarity.greedy import greedy_medoids, refined

__all__ = ["prkmeans"]

_SAMPLE = 100
_ROUNDING = 1e-14
_MOST_ITERATIONS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class MeansPartition(Partition):
    means: Floats


def lloyd(X: Floats, means: Floats, maxit: int, tol: float, user: str) -> tuple[Ints, Floats]:
    """The cluster of each object, and the means. With too few distinct objects there are fewer than at the start."""
    from prpy.clustering.kmeans_kernels import reassign, recentre

    centre = means.sum(axis=0) / len(means)
    X, means, moves = np.subtract(X, centre, order="C"), np.subtract(means, centre, order="C"), np.zeros(len(means))
    # All objects start in the first cluster.
    cluster, lead, sums, sizes = np.zeros(len(X), np.int64), np.zeros(len(X)), 0 * means, np.zeros(len(means), np.int64)
    sums[0], sizes[0] = np.ones(len(X)) @ X, len(X)
    variance = max(0, np.vdot(X, X) - sums[0] @ sums[0] / len(X)) / X.size
    reassign(X, means, moves, cluster, lead, sums, sizes)
    for _ in range(maxit):
        settled = recentre(means, sums, sizes, moves) <= tol * variance
        refills = np.count_nonzero(sizes) < len(sizes) and _refill(X, means, cluster, sizes, moves, variance)
        if (not reassign(X, means, moves, cluster, lead, sums, sizes) or settled) and not refills:
            break
    else:
        warn(f"{user} used all its {maxit} iterations, so the clusters may not have settled.")
    recentre(means, sums, sizes, moves)
    if np.count_nonzero(sizes) < len(sizes):
        cluster, means = (np.cumsum(sizes > 0) - 1)[cluster], means[sizes > 0]
    return cluster, means + centre


def _refill(X: Floats, means: Floats, cluster: Ints, sizes: Ints, moves: Floats, variance: float) -> bool:
    """Put the mean of an empty cluster on the object that is farthest from its own, unless all are at theirs."""
    squares, empty = ((X - means[cluster]) ** 2).sum(axis=1), sizes.argmin()
    if squares.max() <= _ROUNDING * variance:
        return False
    means[empty], moves[empty] = X[squares.argmax()], np.inf
    return True


def k_means(X: Floats, k: int, rng: np.random.Generator, user: str, tol: float = 1e-4) -> tuple[Ints, Floats]:
    """For the models that are built on clusters: `lloyd` from medoids, which heavy tails sway less than centres."""
    k = check_count(k, len(X), "clusters", user)
    sample, squares = _sample(X, k, rng)
    return lloyd(X, sample[greedy_medoids(squares, k, np.ones(len(sample), bool))], _MOST_ITERATIONS, tol, user)


def _sample(X: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Some objects in random order, and their squared distances."""
    sample = X[rng.choice(len(X), min(len(X), max(_SAMPLE, 10 * k)), replace=False)]
    return sample, squared_distances(sample, sample)


def _centres_of_a_sample(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    """The better of two starts: random objects often share a cluster, and the farthest ones can be noise."""
    sample, squares = _sample(X, k, rng)
    farthest, nearest = [0], squares[0].copy()
    while len(farthest) < k:
        nearest[farthest[-1]] = -1
        farthest.append(int(nearest.argmax()))
        np.minimum(nearest, squares[farthest[-1]], out=nearest)
    found = [refined(squares, start, np.ones(len(sample), bool), np.max) for start in (farthest, list(range(k)))]
    return sample[min(found, key=lambda centres: squares[centres].min(axis=0).sum())]


def _first_means(A: Dataset, k: int | None, init: Any, rng: np.random.Generator) -> Floats:
    if not isinstance(init, str):
        labelled = A.with_labels(init).labelled()
        if k not in (None, len(labelled.lablist)):
            raise ValueError(f"prkmeans got k={k} and first labels of {len(labelled.lablist)} clusters; leave k out.")
        return class_means(labelled)[0]
    k = check_count(2 if k is None else k, len(A), "clusters", "prkmeans")
    if init not in ("kcentres", "rand"):
        raise ValueError(f"prkmeans has no init {init!r}; give 'kcentres', 'rand' or a label for each object.")
    return A.data[rng.choice(len(A), k, replace=False)] if init == "rand" else _centres_of_a_sample(A.data, k, rng)


@fixed(gives="result")
def prkmeans(
    A: Dataset, k: int | None = None, maxit: int = 50, init: Any = "kcentres", *, rng: Seed = None
) -> MeansPartition:
    """k-means clustering into `k` clusters, two by default. The result has `.means`, and `.dataset` is A relabelled.

    It starts from `kcentres` on a sample, from random objects ('rand'), or from a label for each object.

    >>> clusters = prkmeans(prdataset([[0], [1], [10], [12]]), init=[1, 2, 2, 2])
    >>> +clusters, clusters.means.ravel()
    (array([1, 1, 2, 2]), array([ 0.5, 11. ]))
    """
    maxit = whole_number(maxit, 1, "maxit", "prkmeans")
    first = _first_means(A, k, init, generator(rng))
    cluster, means = lloyd(A.data, first, maxit, 0, "prkmeans")
    if len(means) < len(first):
        warn(f"prkmeans found {len(means)} clusters instead of {len(first)}, as so many objects are equal.")
    return MeansPartition(cluster, A, means)
