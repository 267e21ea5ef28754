"""The sweeps of the perceptrons. A row of Z is an object times its sign, so that it is right if Z w > 0."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Mask
from prpy.core.compiled import VECTORISED_SUMS, compiled


@compiled(fastmath=VECTORISED_SUMS, inline="always")
def _add_if_wrong(Z: Floats, i: int, weights: Floats, total: Floats, step: float) -> bool:
    margin = 0.0
    for j in range(len(weights)):
        margin += Z[i, j] * weights[j]
    if margin > 0:
        return False
    for j in range(len(weights)):
        total[j] += step * Z[i, j]
    return True


@compiled(fastmath=VECTORISED_SUMS)
def sweep(Z: Floats, weights: Floats, step: float, mistakes: Mask) -> None:
    """Correct the weights at each wrong object in turn, and mark it."""
    for i in range(len(Z)):
        mistakes[i] = _add_if_wrong(Z, i, weights, weights, step)


@compiled(fastmath=VECTORISED_SUMS)
def iterate(Z: Floats, weights: Floats, best: Floats, fewest: int, step: float, in_turn: bool, count: int) -> int:
    """Judge and then correct the weights, `count` times. `best` keeps the best; their errors are returned."""
    change, mistakes = np.empty_like(weights), np.empty(len(Z), np.bool_)
    for _ in range(count):
        change[:] = 0
        errors = 0
        for i in range(len(Z)):
            errors += _add_if_wrong(Z, i, weights, change, step)
        if errors <= fewest:
            best[:], fewest = weights, errors
        if not errors:
            break
        if in_turn:
            sweep(Z, weights, step, mistakes)
        else:
            weights += change
    return fewest
