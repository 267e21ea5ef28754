"""Posteriors from a discriminant for each pair of classes."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.one_against_rest import likeliest_slope
from prpy.core.arrays import Floats
from prpy.core.compiled import compiled

_SUREST = 1e-7

slope_of_pair = compiled()(likeliest_slope)


@compiled()
def coupled(odds: Floats, classes: int) -> Floats:
    """The log posteriors p that minimise Σ (r_ji p_i - r_ij p_j)², from pairwise ones r (Wu, Lin and Weng, 2004)."""
    logs, system = np.ones((len(odds), classes)), np.empty((classes, classes))
    for row in range(len(odds)):
        # Adding (Σp)² makes the system regular, and changes p only by a factor.
        system[:], p, pair = 1, logs[row], 0
        for i in range(classes):
            for j in range(i + 1, classes):
                wins = min(max(1 / (1 + np.exp(-odds[row, pair])), _SUREST), 1 - _SUREST)
                system[i, j] -= wins * (1 - wins)
                system[i, i] += (1 - wins) ** 2
                system[j, j] += wins**2
                pair += 1
        _solve_symmetric(system, p)
        total = 0.0
        for i in range(classes):
            p[i] = max(p[i], _SUREST**2)
            total += p[i]
        for i in range(classes):
            p[i] = np.log(p[i] / total)
    return logs


@compiled()
def _solve_symmetric(upper: Floats, x: Floats) -> None:
    """In place, from the upper triangle of a positive definite matrix. A call of LAPACK would cost more than this."""
    for i in range(len(x)):
        for j in range(i + 1, len(x)):
            factor = upper[i, j] / upper[i, i]
            x[j] -= factor * x[i]
            for k in range(j, len(x)):
                upper[j, k] -= factor * upper[i, k]
    for i in range(len(x) - 1, -1, -1):
        for k in range(i + 1, len(x)):
            x[i] -= upper[i, k] * x[k]
        x[i] /= upper[i, i]
