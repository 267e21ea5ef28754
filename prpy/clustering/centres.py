"""Clusterings of a dissimilarity matrix in which one object stands for each cluster."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classifiers.neighbour_search import Given
from prpy.clustering.partition import Partition
from prpy.core.arguments import check_count, whole_number
from prpy.core.arrays import Floats, Ints
from prpy.core.construct import as_square
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.greedy import greedy_centres, refined

__all__ = ["kcentres", "modeseek"]


@dataclass(frozen=True, eq=False, repr=False)
class CentredPartition(Partition):
    centres: Ints
    """The position of the object that stands for each cluster."""
    radii: Floats
    """The largest dissimilarity from a member to it."""

    @staticmethod
    def of(D: DisDataset, cluster: Ints, centres: Ints) -> CentredPartition:
        radii = np.full(len(centres), -np.inf)
        np.maximum.at(radii, cluster, D.data[np.arange(len(D)), centres[cluster]])
        return CentredPartition(cluster, D, centres, radii)

    def _columns(self) -> dict[str, list[Any]]:
        return super()._columns() | {"centre": self.centres.tolist(), "radius": self.radii.tolist()}


def best_centres(values: Floats, k: int, trials: int, rng: np.random.Generator) -> Ints:
    """The k columns that leave the smallest largest distance, from so many random starts, or from a greedy one."""
    allowed = np.ones(values.shape[1], bool)
    starts = [rng.choice(len(allowed), k, replace=False).tolist() for _ in range(trials)]
    found = [refined(values, start, allowed, np.max) for start in starts or [greedy_centres(values, k, allowed)]]
    return np.sort(min(found, key=lambda centres: values[:, centres].min(axis=1).max()))


@fixed(takes="dissimilarities", gives="result")
def kcentres(D: DisDataset, k: int = 1, n: int = 1, *, rng: Seed = None) -> CentredPartition:
    """Cluster around `k` objects, chosen so that the largest d(object, nearest centre) is small.

    The best of `n` random starts is kept; `n=0` makes one greedy start. The result has `.centres` and `.radii`.

    >>> kcentres(np.sqrt(distm(prdataset([[0], [1], [2], [10], [12], [13]]))), 2, 0)
    6 objects in 2 clusters
    cluster  objects  centre  radius
    1              3       1   1.000
    2              3       4   2.000
    """
    D = as_square(D, "kcentres")
    k = check_count(k, len(D), "clusters", "kcentres")
    centres = best_centres(D.data, k, whole_number(n, 0, "n", "kcentres"), generator(rng))
    cluster = D.data[:, centres].argmin(axis=1)
    cluster[centres] = np.arange(k)  # also when two centres coincide
    return CentredPartition.of(D, cluster, centres)


@fixed(takes="dissimilarities", gives="result")
def modeseek(D: DisDataset, k: int = 10) -> CentredPartition:
    """Cluster by climbing from each object to the densest of its `k` nearest, itself included, up to a mode.

    An object is the denser, the nearer the last of those k. The modes are `.centres`; a larger k gives fewer.

    >>> modeseek(np.sqrt(distm(prdataset([[0], [1], [2], [10], [12], [13]]))), 3).centres
    array([1, 4])
    """
    D = as_square(D, "modeseek")
    k, own = check_count(k, len(D), "neighbours", "modeseek", least=2), np.arange(len(D))
    others, distances = Given(D.data, (own, own)).nearest(k - 1)
    # Ranks have no ties, so that equally dense neighbours share one mode.
    densest_first = distances[:, -1].argsort(kind="stable")
    rank = densest_first.argsort()
    mode = densest_first[np.minimum(rank, rank[others].min(axis=1))]
    while (mode[mode] != mode).any():
        mode = mode[mode]
    centres, cluster = np.unique(mode, return_inverse=True)
    return CentredPartition.of(D, cluster, centres)
