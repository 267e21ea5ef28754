"""The inner loop of sequential minimal optimisation."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import compiled


@compiled()
def improve_pairs(
    K: Floats, low: Floats, high: Floats, beta: Floats, residuals: Floats, tolerance: float, most_steps: int
) -> int:
    """Move weight within the pair that gains most (Fan, Chen and Lin, 2005), in place. Returns the number of steps."""
    count = len(beta)
    diagonal, cannot_rise, cannot_fall = np.empty(count), np.empty(count), np.empty(count)
    merits = np.empty(count)
    bits = merits.view(np.int64)
    for k in range(count):
        diagonal[k] = K[k, k]
        cannot_rise[k], cannot_fall[k] = _barrier(high[k] - beta[k]), _barrier(beta[k] - low[k])
    for step in range(most_steps):
        for k in range(count):
            merits[k] = residuals[k] - cannot_rise[k]
        i = _highest(bits)
        top, row, flattest, violators = merits[i], K[i], 1e-14 * abs(diagonal[i]) + 1e-100, 0
        for k in range(count):
            slope = max(top - residuals[k] - cannot_fall[k], 0.0)
            violators += slope > tolerance
            merits[k] = slope * slope / max(diagonal[i] + diagonal[k] - 2 * row[k], flattest)
        if not violators:
            return step
        j = _highest(bits)
        rise, fall, other = high[i] - beta[i], beta[j] - low[j], K[j]
        move = min((top - residuals[j]) / max(diagonal[i] + diagonal[j] - 2 * row[j], flattest), rise, fall)
        beta[i], beta[j] = high[i] if move == rise else beta[i] + move, low[j] if move == fall else beta[j] - move
        for k in (i, j):
            cannot_rise[k], cannot_fall[k] = _barrier(high[k] - beta[k]), _barrier(beta[k] - low[k])
        for k in range(count):
            residuals[k] -= move * (row[k] - other[k])
    return most_steps


@compiled()
def extremes(low: Floats, high: Floats, beta: Floats, residuals: Floats) -> tuple[float, float]:
    """The highest residual of a weight that can rise, and the lowest of one that can fall."""
    top, bottom = -np.inf, np.inf
    for k in range(len(beta)):
        top = max(top, residuals[k] - _barrier(high[k] - beta[k]))
        bottom = min(bottom, residuals[k] + _barrier(beta[k] - low[k]))
    return top, bottom


@compiled()
def sums_without_own(
    K: Floats,
    low: Floats,
    high: Floats,
    beta: Floats,
    residuals: Floats,
    tolerance: float,
    most_steps: int,
    push: float,
) -> Floats:
    """For each object that has weight, its Kβ once a residual of `push` has driven that weight to the others."""
    sums = np.zeros(len(beta))
    for i in range(len(beta)):
        if beta[i] > 0:
            others, pushed = beta.copy(), residuals.copy()
            pushed[i] = push
            improve_pairs(K, low, high, others, pushed, tolerance, most_steps)
            others[i] = 0
            for k in range(len(beta)):
                sums[i] += K[i, k] * others[k]
    return sums


@compiled()
def _highest(bits: Ints) -> int:
    """The position of the highest float, by its bits: a maximum of integers vectorises, and one of floats does not."""
    top = _in_order(bits[0])
    for k in range(len(bits)):
        top = max(top, _in_order(bits[k]))
    top, position = _in_order(top), 0
    for k in range(len(bits)):
        position = max(position, k if bits[k] == top else 0)
    return position


@compiled()
def _in_order(bits: int) -> int:
    """An integer that sorts as the float with these bits does, and back."""
    return bits ^ (bits >> 63 & 0x7FFFFFFFFFFFFFFF)


@compiled()
def _barrier(room: float) -> float:
    return 0.0 if room > 0 else np.inf
