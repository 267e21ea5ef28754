"""Agglomerative clustering, on SciPy's linkage."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from prpy.clustering.partition import Partition
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats, positions_of, read_only
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.dissimilarity.symmetry import symmetric_distances_for

__all__ = ["hclust"]

_LINKAGES = {key: name for name in ("single", "complete", "average") for key in (name, name[0])}


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram(Result):
    """`+dendrogram` is SciPy's linkage matrix: for each merge its two parts, its level and its size."""

    merges: Floats
    objects: Dataset

    def __pos__(self) -> Floats:
        return read_only(self.merges)

    def cut(self, k: int) -> Cut:
        """Exactly k clusters, numbered in order of appearance."""
        k = check_count(k, len(self.objects), "clusters", "hclust")
        # By the order of the merges: cutting by level would give fewer clusters where levels are equal.
        count, top = len(self.objects), np.arange(2 * len(self.objects) - k)
        top[self.merges[: count - k, :2].astype(np.int64)] = top[count:, None]
        for _ in range((count - k).bit_length()):
            top = top[top]
        first = positions_of(top[:count], top[:count])
        return Cut((np.cumsum(first == np.arange(count)) - 1)[first], self.objects, self)

    def table(self) -> Table:
        levels = self.merges[::-1, 2:3][:10].tolist()
        title = f"Dendrogram of {len(self.objects)} objects: the last merges"
        return Table(title, ["level"], range(1, len(levels) + 1), levels, corner="clusters left")


@dataclass(frozen=True, eq=False, repr=False)
class Cut(Partition):
    dendrogram: Dendrogram


@fixed(takes="dissimilarities", gives="result")
def hclust(D: DisDataset, type: str = "single", k: int | None = None) -> Dendrogram | Cut:
    """Hierarchical clustering of a symmetric matrix by 'single', 'complete' or 'average' linkage.

    With `k` the result is that many clusters, and has the `.dendrogram`. Without, it is the dendrogram, which `plotdg`
    draws and `.cut(k)` turns into clusters.

    >>> +hclust(distm(prdataset([[0], [10], [1], [12], [30]])), "complete", 3)
    array([1, 2, 1, 2, 3])
    """
    if str(type) not in _LINKAGES:
        raise ValueError(f"hclust has no linkage {type!r}; choose from {list(_LINKAGES)}.")
    values = symmetric_distances_for(D, "hclust")
    if len(D) < 2:
        raise ValueError("hclust needs at least two objects; check how the dataset was selected.")
    pairs = scipy.spatial.distance.squareform(values, checks=False)
    dendrogram = Dendrogram(scipy.cluster.hierarchy.linkage(pairs, _LINKAGES[type]), D)
    return dendrogram if k is None else dendrogram.cut(k)
