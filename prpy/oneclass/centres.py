"""One-class classifiers that put equal balls around a few centres."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.clustering.centres import best_centres
from prpy.clustering.kmeans import k_means
from prpy.core.arguments import check_count, finite_number, whole_number
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.memory import require_memory
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.euclidean import squared_distances
from prpy.oneclass.threshold import (
    are_independent,
    compared_with_threshold,
    cross_validated,
    thresholded,
    training_targets,
)

__all__ = ["kcenter_dd", "kmeans_dd"]

# With so many targets a centre, no single one sways the clusters, and the model itself sets a steadier threshold than
# other clusterings in the folds would.
_MANY = 400


def _to_nearest_centre(learned: State, X: Floats) -> Floats:
    return SquaredEuclidean(X, learned["centres"]).nearest(1)[1][:, 0]


def _each_left_out_of_its_mean(X: Floats, cluster: Ints, means: Floats) -> Floats:
    """Without one of its m objects, a mean lies m / (m - 1) times as far from it."""
    squares, own, sizes = squared_distances(X, means), (np.arange(len(X)), cluster), np.bincount(cluster)[cluster]
    squares[own] = np.where(sizes > 1, squares[own] * (sizes / np.maximum(sizes - 1, 1)) ** 2, np.inf)
    return np.asarray(squares.min(axis=1))


@trainable(compared_with_threshold(_to_nearest_centre), gives="margins")
def kmeans_dd(A: Dataset, fracrej: float = 0.1, k: int = 5, tol: float = 1e-5, *, rng: Seed = None) -> State:
    """Accept objects by the squared distance to the nearest of `k` means of the targets, which are `w.centres`.

    A fraction `fracrej` of new targets is rejected. The means are final once their squared moves add up to less than
    `tol` times the mean variance of the features.

    >>> T, S = gendat(oc_set(gendatb([200, 200], rng=0), 1), 0.5, rng=0)
    >>> S * kmeans_dd(T, rng=0) * dd_auc > 0.95
    True
    """
    T, random = training_targets(A, fracrej, "kmeans_dd"), generator(rng)
    tol = finite_number(tol, "tol", "kmeans_dd", 0)

    def fit(part: Dataset) -> State:
        return {"centres": k_means(part.data, min(int(k), len(part)), random, "kmeans_dd", tol)[1]}

    cluster, means = k_means(T.data, k, random, "kmeans_dd", tol)
    if are_independent(T) and len(T) >= _MANY * k:
        held_out = _each_left_out_of_its_mean(T.data, cluster, means)
    else:
        held_out = cross_validated(T, fit, _to_nearest_centre)
    # The mean of equal objects misses them by its rounding.
    rounding = 1e-10 * np.abs(means - T.data[0]).max() + 1e-15 * np.abs(means).max()
    held_out = np.maximum(held_out, T.shape[1] * rounding**2)
    return thresholded({"centres": means}, _to_nearest_centre, T.data, held_out, fracrej)


@trainable(compared_with_threshold(_to_nearest_centre), gives="margins")
def kcenter_dd(A: Dataset, fracrej: float = 0.1, k: int = 5, nrtries: int = 25, *, rng: Seed = None) -> State:
    """Accept objects by the squared distance to the nearest of `k` targets, `w.centres`, as `kcentres` chooses them.

    It keeps the best of `nrtries` random starts. A fraction `fracrej` of new targets is rejected.

    >>> T, S = gendat(oc_set(gendatb([200, 200], rng=0), 1), 0.5, rng=0)
    >>> S * kcenter_dd(T, rng=0) * dd_auc > 0.9
    True
    """
    T, random = training_targets(A, fracrej, "kcenter_dd"), generator(rng)
    k, nrtries = check_count(k, len(T), "centres", "kcenter_dd"), whole_number(nrtries, 0, "nrtries", "kcenter_dd")
    require_memory(16 * len(T) ** 2, f"kcenter_dd on {len(T)} targets", "Take fewer with gendat, or use kmeans_dd.")

    def fit(part: Dataset) -> State:
        X = part.data
        return {"centres": X[best_centres(squared_distances(X, X), min(k, len(X)), nrtries, random)]}

    learned = fit(T)
    if are_independent(T) and len(T) >= _MANY * k:
        held_out = _to_nearest_centre(learned, T.data)
    else:
        held_out = cross_validated(T, fit, _to_nearest_centre)
    return thresholded(learned, _to_nearest_centre, T.data, held_out, fracrej)
