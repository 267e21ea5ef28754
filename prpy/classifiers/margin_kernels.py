"""The inner loop of sequential minimal optimisation."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.compiled import compiled


@compiled()
def improve_pairs(
    K: Floats, low: Floats, high: Floats, beta: Floats, residuals: Floats, tolerance: float, most_steps: int
) -> int:
    """Move weight within the pair that gains most (Fan, Chen and Lin, 2005), in place. Returns the number of steps."""
    count = len(beta)
    diagonal, cannot_rise, cannot_fall = np.empty(count), np.empty(count), np.empty(count)
    gains = np.empty(count)
    for k in range(count):
        diagonal[k] = K[k, k]
        cannot_rise[k], cannot_fall[k] = _barrier(high[k] - beta[k]), _barrier(beta[k] - low[k])
    for step in range(most_steps):
        i, top, bottom = 0, -np.inf, np.inf
        for k in range(count):
            if residuals[k] - cannot_rise[k] > top:
                i, top = k, residuals[k] - cannot_rise[k]
            bottom = min(bottom, residuals[k] + cannot_fall[k])
        if top - bottom <= tolerance:
            return step
        row, flattest = K[i], 1e-14 * abs(diagonal[i]) + 1e-100
        for k in range(count):
            slope = max(top - residuals[k] - cannot_fall[k], 0.0)
            gains[k] = slope * slope / max(diagonal[i] + diagonal[k] - 2 * row[k], flattest)
        j, best = 0, -1.0
        for k in range(count):
            if gains[k] > best:
                j, best = k, gains[k]
        rise, fall, other = high[i] - beta[i], beta[j] - low[j], K[j]
        move = min((top - residuals[j]) / max(diagonal[i] + diagonal[j] - 2 * row[j], flattest), rise, fall)
        beta[i], beta[j] = high[i] if move == rise else beta[i] + move, low[j] if move == fall else beta[j] - move
        for k in (i, j):
            cannot_rise[k], cannot_fall[k] = _barrier(high[k] - beta[k]), _barrier(beta[k] - low[k])
        for k in range(count):
            residuals[k] -= move * (row[k] - other[k])
    return most_steps


@compiled()
def _barrier(room: float) -> float:
    return 0.0 if room > 0 else np.inf
