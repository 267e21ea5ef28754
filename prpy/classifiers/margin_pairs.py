"""The soft-margin problem in its dual form, by sequential minimal optimisation.

    maximise y·β - ½ βᵀKβ   subject to   Σβ = 0,  0 ≤ yβ ≤ C

Fast where K is well conditioned, and hopeless where it is not, so it works within a budget of steps.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from prpy.core.arrays import Floats, Ints, Mask, positions_of, row_blocks

Gram: TypeAlias = Floats | Callable[[Ints, Ints], Floats]
"""The kernel matrix, or a function that computes a block of it."""

TOLERANCE = 1e-4
"""By how much an object may miss its condition, where the margin is 1."""

_WORK_BETWEEN_INTERRUPTS = 50_000_000
_KEPT_ENTRIES = 25_000_000
_NEWCOMERS = 256
_LARGEST_WORKING_SET = 4000


class _KeptRows:
    """Rows of a kernel that is computed. Those of objects between their bounds are kept, as those change again."""

    def __init__(self, block: Callable[[Ints, Ints], Floats], count: int) -> None:
        self.block, self.everyone = block, np.arange(count)
        self.rows = np.empty((min(count, _KEPT_ENTRIES // count), count))  # its pages are taken as they fill
        self.owners = np.full(len(self.rows), -1)

    def times(self, rows: Ints, weights: Floats, is_free: Mask) -> Floats:
        """weights @ K[rows]"""
        slots = positions_of(rows, self.owners)
        by_slot = np.bincount(slots[slots >= 0], weights[slots >= 0])
        total: Floats = by_slot @ self.rows[: len(by_slot)]
        rows, weights = rows[slots < 0], weights[slots < 0]
        self.owners[~is_free[self.owners]] = -1
        vacant = np.flatnonzero(self.owners < 0)
        places = np.cumsum(is_free[rows]) - 1
        slots = np.where(is_free[rows], np.append(vacant, -1)[np.minimum(places, len(vacant))], -1)
        self.owners[slots[slots >= 0]] = rows[slots >= 0]
        for part in row_blocks(len(rows), len(self.everyone)) if len(rows) else ():
            block, keep = self.block(rows[part], self.everyone), slots[part] >= 0
            self.rows[slots[part][keep]] = block[keep]
            total += weights[part] @ block
        return total


class Dual:
    """A feasible β and its residuals y - Kβ, which `improve` changes."""

    def __init__(self, K: Gram, y: Floats, low: Floats, high: Floats, start: Floats | None = None) -> None:
        self.K, self.low, self.high = K, low, high
        self.beta = np.zeros(len(y)) if start is None else start
        self.residuals = y.copy() if start is None else y - self._times(start)

    @staticmethod
    def of_classes(K: Gram, signs: Floats, C: float, start: Floats | None = None) -> Dual:
        bounds = C * signs
        return Dual(K, signs, np.minimum(bounds, 0.0), np.maximum(bounds, 0.0), start)

    def _times(self, beta: Floats) -> Floats:
        if not callable(self.K):
            return beta @ self.K
        (rows,), everyone = beta.nonzero(), np.arange(len(beta))
        return np.asarray(sum(beta[rows[b]] @ self.K(rows[b], everyone) for b in row_blocks(len(rows), len(beta))))

    def _extremes(self) -> tuple[float, float]:
        """The bias must lie above the first and below the second."""
        from prpy.classifiers.margin_kernels import extremes

        return extremes(self.low, self.high, self.beta, self.residuals)

    @property
    def violation(self) -> float:
        top, bottom = self._extremes()
        return top - bottom

    @property
    def bias(self) -> float:
        return sum(self._extremes()) / 2

    def improve(self, budget: float) -> bool:
        """Take at most about so many steps, and tell whether that reached the optimum."""
        from prpy.classifiers.margin_kernels import improve_pairs

        K = _KeptRows(self.K, len(self.beta)) if callable(self.K) else self.K
        while (violation := self.violation) > TOLERANCE and budget > 0:
            if not isinstance(K, _KeptRows):
                steps = int(min(budget, _WORK_BETWEEN_INTERRUPTS // len(self.beta))) + 1
                budget -= improve_pairs(K, self.low, self.high, self.beta, self.residuals, TOLERANCE, steps)
                continue
            rows = self._working_set()
            beta, steps = self.beta[rows], _WORK_BETWEEN_INTERRUPTS // len(rows)
            state = self.low[rows], self.high[rows], beta, self.residuals[rows]
            budget -= len(rows) + improve_pairs(K.block(rows, rows), *state, max(TOLERANCE, violation / 50) / 2, steps)
            change = beta - self.beta[rows]
            self.beta[rows] = beta
            is_free = (self.low < self.beta) & (self.beta < self.high)
            self.residuals -= K.times(rows[change != 0], change[change != 0], is_free)
        return violation <= TOLERANCE

    def _working_set(self) -> Ints:
        """The objects between their bounds, and those at a bound that most want to leave it."""
        order = self.residuals.argsort()
        at_low, at_high = (self.beta == self.low)[order], (self.beta == self.high)[order]
        free, half = order[~(at_low | at_high)], _LARGEST_WORKING_SET // 2
        rising, falling = order[at_low][-_NEWCOMERS:], order[at_high][:_NEWCOMERS]
        return np.unique(np.concatenate([free[:half], free[-half:], rising, falling]))
