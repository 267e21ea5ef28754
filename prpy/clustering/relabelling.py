"""Clustering by training a classifier on the clusters and letting it relabel them, until nothing changes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prpy.classifiers.covariance import class_whitenings
from prpy.classifiers.linear import nmc
from prpy.classifiers.mixture_fit import MixtureFit, check_labtype
from prpy.classifiers.normal import qdc
from prpy.clustering.kmeans import k_means
from prpy.clustering.partition import Partition
from prpy.core.arguments import check_count
from prpy.core.arrays import Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.feedback import warn
from prpy.core.functions import fixed
from prpy.core.inputs import Inputs
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed, draw_seeds, generator, own_stream
from prpy.evaluation.decisions import labeld
from prpy.evaluation.validation import untrained_list

__all__ = ["emclust"]

_MOST_STEPS = 500


@dataclass(frozen=True, eq=False, repr=False)
class ClassifiedPartition(Partition):
    mapping: Trained
    """Gives new objects the number of their cluster."""


def _first_clusters(A: Dataset, k: int | None, rng: np.random.Generator) -> Ints:
    """Counting from 0; an unlabeled object has -1."""
    if k is None and np.count_nonzero(A.class_sizes) > 1:
        return np.asarray(np.where(A.nlab < 0, -1, (A.class_sizes > 0).cumsum()[A.nlab] - 1))
    return k_means(A.data, check_count(2 if k is None else k, len(A), "clusters", "emclust", 2), rng, "emclust")[0]


def _trained(A: Dataset, cluster: Ints, classifier: Mapping, seed: int) -> Trained:
    if cluster.max() < 1:
        raise ValueError(f"emclust is left with one cluster under {classifier.name}; try another classifier or rng.")
    rows = replace(A.rows, nlab=cluster, lablist=np.arange(1, cluster.max() + 2))
    with own_stream(seed):  # or a random classifier would never settle
        trained: Trained = classifier.map(replace(A.with_data(A.data), rows=rows, given_prior=None))
    return trained


def _crisp(A: Dataset, cluster: Ints, classifier: Mapping, seed: int) -> Trained:
    seen = set()
    for _ in range(_MOST_STEPS):
        w = _trained(A, cluster, classifier, seed)
        seen.add(hash(cluster.tobytes()))
        present, cluster = np.unique(labeld(w.map(A)), return_inverse=True)
        if hash(cluster.tobytes()) in seen and len(present) == present[-1]:
            return w
    warn(f"emclust had not settled after {_MOST_STEPS} steps; ask for fewer clusters, or use a simpler classifier.")
    return w


def _soft(A: Dataset, cluster: Ints, classifier: Mapping) -> Trained:
    settings = {"qdc": classifier.params, "udc": {"r": 1}}.get(classifier.definition.name)
    if settings is None:
        raise ValueError(f"emclust has soft labels for qdc and udc only; use labtype='crisp' with {classifier.name}.")
    if (cluster < 0).any():
        cluster = np.where(cluster < 0, labeld(_trained(A, cluster, classifier, 0).map(A)) - 1, cluster)
    mixture = MixtureFit("emclust", **settings).started_from(A.data, cluster)
    whiteners, log_peaks = class_whitenings(mixture.means, mixture.covariances)
    state: State = {"means": mixture.means, "covariances": mixture.covariances, "whiteners": whiteners}
    state |= {"log_peaks": log_peaks + np.log(mixture.shares), "lablist": np.arange(1, len(log_peaks) + 1)}
    return Trained(qdc.definition, qdc.default.params | settings, classifier.name, state, Inputs.of(A))


@fixed(gives="result")
def emclust(
    A: Dataset, w_clust: Any = None, k: int | None = None, labtype: str = "crisp", *, rng: Seed = None
) -> ClassifiedPartition:
    """Cluster by retraining the untrained classifier `w_clust` on its own labels; with `nmc`, the default, k-means.

    It starts from `k` rough clusters, else from the classes of A, else from two. With `labtype='soft'` and `qdc` or
    `udc` it is expectation-maximisation for a normal mixture. The result's `.mapping` labels new objects.

    >>> clusters = emclust(prdataset([[0], [1], [2], [10], [12]], [1, 1, 2, 2, 2]))
    >>> +clusters, prdataset([[3], [9]]) * clusters.mapping * labeld
    (array([1, 1, 1, 2, 2]), array([1, 2]))
    """
    check_labtype(labtype, "emclust")
    (classifier,), stream = untrained_list([nmc if w_clust is None else w_clust], "emclust"), generator(rng)
    start = _first_clusters(A, k, stream)
    w = _soft(A, start, classifier) if labtype == "soft" else _crisp(A, start, classifier, *draw_seeds(stream, 1))
    cluster = labeld(w.map(A)) - 1
    found, wanted = np.count_nonzero(np.bincount(cluster)), k or start.max() + 1
    if found < wanted:
        warn(f"emclust found {found} clusters instead of {wanted}: {classifier.name} gives the others no objects.")
    return ClassifiedPartition(cluster, A, w)
