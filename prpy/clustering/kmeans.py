"""k-means, on scikit-learn's compiled Lloyd iteration."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classifiers.covariance import class_means
from prpy.classifiers.tuning import whole_number
from prpy.clustering.centres import best_centres
from prpy.clustering.partition import Partition, check_count
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.core.functions import fixed
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.euclidean import squared_distances

__all__ = ["prkmeans"]

_SAMPLE = 100
_MOST_ITERATIONS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class MeansPartition(Partition):
    means: Floats


def lloyd(X: Floats, means: Floats, maxit: int, tol: float, user: str) -> tuple[Ints, Floats]:
    """The cluster of each object, and the means. With too few distinct objects there are fewer than at the start."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it is about empty clusters
        model = KMeans(len(means), init=means, n_init=1, max_iter=maxit, tol=tol).fit(X)
    if model.n_iter_ == maxit:
        warn(f"{user} used all its {maxit} iterations, so the clusters may not have settled.")
    filled = np.bincount(model.labels_, minlength=len(means)) > 0
    return (np.cumsum(filled) - 1)[model.labels_], model.cluster_centers_[filled]


def k_means(X: Floats, k: int, rng: np.random.Generator, user: str, tol: float = 1e-4) -> tuple[Ints, Floats]:
    """For the models that are built on clusters: `lloyd` from the default start of `prkmeans`."""
    return lloyd(X, _spread_objects(X, check_count(k, len(X), "clusters", user), rng), _MOST_ITERATIONS, tol, user)


def _spread_objects(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    sample: Floats = X[rng.choice(len(X), min(len(X), max(_SAMPLE, 5 * k)), replace=False)]
    return sample[best_centres(squared_distances(sample, sample), k, 1, rng)]


def _first_means(A: Dataset, k: int | None, init: Any, rng: np.random.Generator) -> Floats:
    if not isinstance(init, str):
        labelled = A.with_labels(init).labelled()
        if k not in (None, len(labelled.lablist)):
            raise ValueError(f"prkmeans got k={k} and first labels of {len(labelled.lablist)} clusters; leave k out.")
        return class_means(labelled)[0]
    k = check_count(2 if k is None else k, len(A), "clusters", "prkmeans")
    if init not in ("kcentres", "rand"):
        raise ValueError(f"prkmeans has no init {init!r}; give 'kcentres', 'rand' or a label for each object.")
    return A.data[rng.choice(len(A), k, replace=False)] if init == "rand" else _spread_objects(A.data, k, rng)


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
