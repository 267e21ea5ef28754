"""Judging features by the share of objects whose nearest neighbour is of their own class."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.threads import in_threads
from prpy.features.subsets import SubsetCriterion

_TERMS_IN_A_BLOCK = 1 << 22


class Points(NamedTuple):
    X: Floats
    classes: Ints
    units: Ints
    """Points of one unit are not each other's neighbours."""

    def take(self, rows: Ints | slice) -> Points:
        return Points(self.X[rows], self.classes[rows], self.units[rows])

    def shuffled(self) -> Points:
        """In sorted data the first near neighbour comes late, and until then no other can be skipped."""
        return self.take(np.random.default_rng(0).permutation(len(self.X)))


class NeighbourCriterion(SubsetCriterion):
    def __init__(self, training: Points, judged: Points) -> None:
        self.training, self.judged, self.features = training.shuffled(), judged.shuffled(), training.X.shape[1]

    def with_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        return self._accuracies(chosen, candidates, removing=False)

    def without_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        return self._accuracies(chosen, candidates, removing=True)

    def _accuracies(self, chosen: list[int], candidates: list[int], removing: bool) -> Floats:
        from prpy.features.neighbour_kernels import right_neighbours

        X, classes, units = self.training
        training = X.take(chosen, axis=1).T.copy(), X.take(candidates, axis=1), classes, units

        def count(rows: slice) -> Floats:
            Y, classes, units = self.judged.take(rows)
            points = Y.take(chosen, axis=1), Y.take(candidates, axis=1), classes, units
            return right_neighbours(points, training, removing)

        blocks = row_blocks(len(self.judged.X), len(X) * (len(chosen) + len(candidates)), _TERMS_IN_A_BLOCK)
        return np.asarray(np.sum(in_threads(count, blocks, "neighbours"), axis=0) / len(self.judged.X))
