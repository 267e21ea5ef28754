"""Judging features by the share of objects whose nearest neighbour is of their own class."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from prpy.core.arrays import Floats, Ints, gather, row_blocks
from prpy.core.threads import in_threads
from prpy.features.subsets import SubsetCriterion

_TERMS_IN_A_BLOCK = 1 << 22
_WORTH_SORTING = 2000


class Points(NamedTuple):
    X: Floats
    classes: Ints
    units: Ints
    """Points of one unit are not each other's neighbours."""

    def for_kernel(self, rows: Ints, chosen: list[int], candidates: list[int]) -> tuple[Floats, Floats, Ints, Ints]:
        """Contiguous copies, so that the kernel is compiled for one layout only."""
        X, Y = (gather(self.X, rows, np.array(columns, int)).copy() for columns in (chosen, candidates))
        return X, Y, self.classes[rows], self.units[rows]


class NeighbourCriterion(SubsetCriterion):
    def __init__(self, training: Points, judged: Points) -> None:
        self.training, self.judged, self.features = training, judged, training.X.shape[1]

    def with_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        if chosen or len(self.training.X) < _WORTH_SORTING:
            return self._accuracies(chosen, candidates, removing=False)
        # Counting a lone feature twice changes no neighbour, and lets the search sort by it.
        return np.concatenate([self._accuracies([feature], [feature], removing=False) for feature in candidates])

    def without_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        return self._accuracies(chosen, candidates, removing=True)

    def _accuracies(self, chosen: list[int], candidates: list[int], removing: bool) -> Floats:
        from prpy.features.neighbour_kernels import right_neighbours

        X = self.training.X
        order = X[:, chosen[0]].argsort(kind="stable") if chosen else np.arange(len(X))
        shared, varied, classes, units = self.training.for_kernel(order, chosen, candidates)
        training = shared.T.copy(), varied, classes, units

        def count(rows: slice) -> Floats:
            points = self.judged.for_kernel(np.arange(rows.start, rows.stop), chosen, candidates)
            return right_neighbours(points, training, removing)

        blocks = row_blocks(len(self.judged.X), len(X) * (len(chosen) + len(candidates)), _TERMS_IN_A_BLOCK)
        return np.asarray(np.sum(in_threads(count, blocks, "neighbours"), axis=0) / len(self.judged.X))
