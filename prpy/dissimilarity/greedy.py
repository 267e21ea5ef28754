"""Choosing columns of a matrix one at a time, and improving a choice."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, Mask, for_kernel, row_blocks

# Sums this close, relative to their size, are ties; otherwise rescaling a matrix could change a choice.
_TIE = 1e-11


def first_lowest(scores: Floats, allowed: Mask, scale: float | None = None) -> int:
    """The first allowed position whose score is the lowest, up to rounding."""
    lowest = scores[allowed].min()
    tolerance = _TIE * (abs(lowest) if scale is None else scale) if np.isfinite(lowest) else 0
    return int(np.argmax(allowed & (scores <= lowest + tolerance)))


def centre_of_largest_class(values: Floats, units: tuple[Ints, Ints], labels: tuple[Ints, Ints], allowed: Mask) -> int:
    """The prototype of the largest class whose farthest classmate is nearest."""
    sizes = np.bincount(labels[0])
    largest = np.argmax(sizes * np.isin(np.arange(len(sizes)), labels[1][allowed]))
    rows, columns = np.flatnonzero(labels[0] == largest), np.flatnonzero(allowed & (labels[1] == largest))
    distances = np.where(units[0][rows, None] == units[1][columns], -np.inf, values[rows][:, columns])
    return int(columns[first_lowest(distances.max(axis=0), allowed[columns])])


class ForwardSearch:
    """Keeps, for every candidate, the nearest-prototype errors and the sum of distances that adding it would give.

    Adding a prototype changes the nearest one for few objects, and only those objects are rescored.
    """

    def __init__(self, values: Floats, units: tuple[Ints, Ints], labels: tuple[Ints, Ints]) -> None:
        self.values = for_kernel(values)
        self.units, self.labels = (units[0].copy(), units[1].copy()), (labels[0].copy(), labels[1].copy())
        self.nearest = np.array([np.ones(len(values)), np.full(len(values), np.inf)])
        self.scored, self.scale = self.nearest.copy(), np.inf
        self.totals = np.zeros((2, values.shape[1]))

    @property
    def error(self) -> float:
        return float(self.nearest[0].mean())

    def add(self, column: int) -> None:
        distances = self.values[:, column]
        nearer = (distances < self.nearest[1]) & (self.units[0] != self.units[1][column])
        self.nearest[:, nearer] = self.labels[0][nearer] != self.labels[1][column], distances[nearer]

    def best(self, allowed: Mask) -> int:
        self._rescore()
        errors, sums = self.totals
        scale = self.scale if np.isfinite(self.scale) else None
        return first_lowest(sums, allowed & (errors == errors[allowed].min()), scale)

    def _rescore(self) -> None:
        from prpy.dissimilarity.greedy_kernels import rescore

        scale = np.abs(self.nearest[1]).sum()
        # Updates carry the rounding of the sums that they started from, so start anew once those have shrunk.
        subtract = bool(np.isfinite(self.scale) and scale > self.scale / 100)
        if subtract:
            changed = np.flatnonzero(self.nearest[1] != self.scored[1])
        else:
            changed, self.scale, self.totals[:] = np.arange(len(self.values)), scale, 0
        rescore(self.values, changed, self.units, self.labels, self.scored, self.nearest, subtract, self.totals)
        self.scored = self.nearest.copy()


def greedy_medoids(values: Floats, k: int, allowed: Mask) -> list[int]:
    """Each next column lowers the mean distance to the nearest one most."""
    same_class = np.zeros(len(values), np.int64), np.zeros(values.shape[1], np.int64)
    search = ForwardSearch(values, (same_class[0], same_class[1] + 1), same_class)
    chosen, allowed = [], allowed.copy()
    for _ in range(k):
        chosen.append(search.best(allowed))
        search.add(chosen[-1])
        allowed[chosen[-1]] = False
    return chosen


def greedy_centres(values: Floats, k: int, allowed: Mask) -> list[int]:
    """Each next column lowers the largest distance to the nearest one most."""
    chosen, allowed, nearest = [], allowed.copy(), np.full(len(values), np.inf)
    for _ in range(k):
        largest, farthest_first = np.full(values.shape[1], -np.inf), np.argsort(-nearest)
        for block in row_blocks(len(values), values.shape[1], 1 << 16):
            rows = farthest_first[block]
            if nearest[rows[0]] <= largest.min():
                break  # these objects, and all after them, can raise no candidate's maximum
            np.maximum(largest, np.minimum(values[rows], nearest[rows, None]).max(axis=0), out=largest)
        chosen.append(first_lowest(largest, allowed))
        nearest, allowed[chosen[-1]] = np.minimum(nearest, values[:, chosen[-1]]), False
    return chosen


def refined(values: Floats, chosen: list[int], allowed: Mask, spread: Any) -> list[int]:
    """Move each prototype to the column with the least `spread` (max or sum) over its objects, while that helps."""
    chosen, moved = list(chosen), True
    while moved:
        owner = values[:, chosen].argmin(axis=1)
        before, previous = spread(values[:, chosen].min(axis=1)), list(chosen)
        for i in np.unique(owner):
            free = allowed.copy()
            free[chosen[:i] + chosen[i + 1 :]] = False
            members = np.flatnonzero(owner == i)
            if spread is np.max:
                chosen[i] = _centre(values, members, free)
            else:
                chosen[i] = first_lowest(spread(values[members], axis=0), free)
        moved = spread(values[:, chosen].min(axis=1)) < before - _TIE * abs(before)
    return previous


def _centre(values: Floats, rows: Ints, allowed: Mask) -> int:
    """The column whose largest value in these rows is the lowest. A few rows bound all columns from below."""
    bounds = values[rows[0]].copy()
    while True:
        column = first_lowest(bounds, allowed)
        farthest = rows[values[rows, column].argmax()]
        if values[farthest, column] <= bounds[column]:
            return column
        np.maximum(bounds, values[farthest], out=bounds)
