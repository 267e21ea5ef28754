"""The triangle inequality d(j, k) ≤ d(j, i) + d(i, k): how often a matrix breaks it, and the repair."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from prpy.core.arrays import row_blocks
from prpy.core.construct import as_square
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.randomness import Seed, generator
from prpy.core.results import Result
from prpy.core.sources import Stored
from prpy.core.tables import Table
from prpy.core.threads import in_threads
from prpy.dissimilarity.symmetry import ROUNDING, symmetric_distances_for

__all__ = ["makemetric", "nmf"]

_CACHED_ENTRIES = 1 << 15


@dataclass(frozen=True, eq=False, repr=False)
class NonMetricity(Result):
    fraction: float
    constant: float
    """The least that must be added between different objects to make the fraction zero."""

    def __pos__(self) -> float:
        return self.fraction

    def table(self) -> Table:
        return Table(f"Non-metric fraction {self.fraction:.3g}, repaired by adding {self.constant:.3g}", [], [], [])


@fixed(takes="dissimilarities", gives="result", lazy=True)
def nmf(D: DisDataset, n: int | None = None, *, rng: Seed = None) -> NonMetricity:
    """The share of the n²(n - 1) ordered triples that break the triangle inequality by more than rounding.

    With `n` it is estimated from that many random objects. `.constant` is the worst excess.

    >>> nmf(disdataset([[0, 1, 5], [1, 0, 1], [5, 1, 0]]))
    Non-metric fraction 0.111, repaired by adding 3
    """
    from prpy.dissimilarity.matrix_kernels import broken_triangles

    D = as_square(D, "nmf")
    if n is not None and not (isinstance(n, int | np.integer) and n >= 3):
        raise ValueError(f"nmf estimates from a whole number of objects, three or more, not from {n!r}.")
    if n is not None and n < len(D):
        sample = np.sort(generator(rng).permutation(len(D))[:n])
        D = D.take(sample, sample)
    distances, count = np.array(symmetric_distances_for(D, "nmf"), order="C"), len(D)
    blocks = row_blocks(count, count, _CACHED_ENTRIES)[::-1]
    parts = in_threads(lambda rows: broken_triangles(distances, rows.start, rows.stop, ROUNDING), blocks, "Triangles")
    broken, excesses = zip(*parts, strict=True)
    return NonMetricity(2 * sum(broken) / max(1, count**2 * (count - 1)), max(excesses))


@fixed(takes="dissimilarities", exempt={"batch": "repairs a square matrix as a whole"})
def makemetric(D: DisDataset) -> DisDataset:
    """Lower each dissimilarity to the shortest path through the other objects: the largest metric below D.

    >>> +makemetric(disdataset([[0, 1, 5], [1, 0, 1], [5, 1, 0]]))[0]
    array([[0., 1., 2.]])
    """
    from prpy.dissimilarity.matrix_kernels import shorten

    paths = np.array(symmetric_distances_for(D, "makemetric"), order="C")
    np.fill_diagonal(paths, 0)
    blocks = row_blocks(len(D), len(D), _CACHED_ENTRIES)
    for via in blocks:
        # These rows first, so that all others can then read them at once.
        shorten(paths, via.start, via.stop, via.start, via.stop)
        tasks = [(rows.start, rows.stop, via.start, via.stop) for rows in blocks if rows != via]
        in_threads(lambda task: shorten(paths, *task), tasks)
    return DisDataset.on(Stored(np.minimum(paths, paths.T), symmetric=True), D, D.prototypes)
