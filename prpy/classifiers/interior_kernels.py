"""One step of the interior-point method. `slacks` has the rows s and ξ, and `duals` their multipliers α and C - α."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.compiled import VECTORISED_SUMS, compiled

_TOWARDS_BOUNDARY = 0.99


@compiled(fastmath=VECTORISED_SUMS)
def advance(
    Z: Floats, factor: Floats, v: Floats, slacks: Floats, duals: Floats, shortfall: Floats, imbalance: Floats
) -> None:
    """The predictor and the corrector, in place. `factor` is the upper Cholesky factor of their shared system."""
    count = slacks.shape[1]
    changes, complementarity, predicted = np.empty_like(slacks), 0.0, 0.0
    for k in range(2):
        for i in range(count):
            changes[k, i] = -slacks[k, i] * duals[k, i]
            complementarity -= changes[k, i]
    _, slack_step, dual_step, reach = _direction(Z, factor, slacks, duals, shortfall, imbalance, changes)
    length = min(1.0, reach)
    for k in range(2):
        for i in range(count):
            predicted += (slacks[k, i] + length * slack_step[k, i]) * (duals[k, i] + length * dual_step[k, i])
    target = (predicted / complementarity) ** 3 * complementarity / slacks.size
    for k in range(2):
        for i in range(count):
            changes[k, i] += target - length * slack_step[k, i] * dual_step[k, i]
    v_step, slack_step, dual_step, reach = _direction(Z, factor, slacks, duals, shortfall, imbalance, changes)
    length = min(1.0, _TOWARDS_BOUNDARY * reach)
    for j in range(len(v)):
        v[j] += length * v_step[j]
    for k in range(2):
        for i in range(count):
            slacks[k, i] += length * slack_step[k, i]
            duals[k, i] += length * dual_step[k, i]


@compiled(fastmath=VECTORISED_SUMS)
def _direction(
    Z: Floats, factor: Floats, slacks: Floats, duals: Floats, shortfall: Floats, imbalance: Floats, changes: Floats
) -> tuple[Floats, Floats, Floats, float]:
    """The steps that change slacks × duals by `changes`, and how far they go before a slack or a multiplier is zero."""
    count = len(shortfall)
    stiffness, pull = np.empty(count), np.empty(count)
    for i in range(count):
        stiffness[i] = 1 / (slacks[0, i] / duals[0, i] + slacks[1, i] / duals[1, i])
        infeasibility = shortfall[i] + slacks[0, i] - slacks[1, i]
        pull[i] = stiffness[i] * (infeasibility + changes[0, i] / duals[0, i] - changes[1, i] / duals[1, i])
    v_step = np.dot(Z, pull)
    for j in range(len(v_step)):
        v_step[j] += imbalance[j]
    _solve(factor, v_step)
    margins, slack_step, dual_step = np.dot(v_step, Z), np.empty_like(slacks), np.empty_like(duals)
    fastest_fall = 1e-9
    for k in range(2):
        for i in range(count):
            dual_step[k, i] = (1 - 2 * k) * (pull[i] - stiffness[i] * margins[i])
            slack_step[k, i] = (changes[k, i] - slacks[k, i] * dual_step[k, i]) / duals[k, i]
            fastest_fall = max(fastest_fall, -slack_step[k, i] / slacks[k, i], -dual_step[k, i] / duals[k, i])
    return v_step, slack_step, dual_step, 1 / fastest_fall


@compiled(fastmath=VECTORISED_SUMS)
def _solve(R: Floats, x: Floats) -> None:
    """(RᵀR)⁻¹ x in place, as numba has no triangular solver."""
    for j in range(len(x)):
        x[j] /= R[j, j]
        row, rest = R[j, j + 1 :], x[j + 1 :]
        for i in range(len(row)):
            rest[i] -= row[i] * x[j]
    for j in range(len(x) - 1, -1, -1):
        row, rest, total = R[j, j + 1 :], x[j + 1 :], 0.0
        for i in range(len(row)):
            total += row[i] * rest[i]
        x[j] = (x[j] - total) / R[j, j]
