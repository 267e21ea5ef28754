"""The linear program of the one-class classifier on dissimilarities (Pękalska, Tax and Duin).

    minimise    w₀ + Σ cᵢ ξᵢ
    subject to  yᵢ (Dᵢ·w - w₀) ≤ ξᵢ,   Σ w = 1,   w ≥ 0,   ξ ≥ 0

with y = 1 for a target and -1 for an example outlier. The solver gets its dual, whose multipliers are w and w₀:

    maximise    minⱼ Σᵢ pᵢ yᵢ Dᵢⱼ
    subject to  Σ yᵢ pᵢ = 1,   0 ≤ p ≤ c

Few weights and few prices p are positive, so small programs are solved, adding the violated rows and the improving
columns until there are none: the dense optimum.
"""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, gather
from prpy.core.threads import interruptible

_BATCH = 24
_TOLERANCE = 1e-9
_PRECISE = dict.fromkeys(["primal_feasibility_tolerance", "dual_feasibility_tolerance"], _TOLERANCE)
# The fastest first. HiGHS' own settings manage the nearly degenerate programs on which that fails.
_SETTINGS: tuple[dict[str, Any], ...] = (_PRECISE | {"presolve": "off", "simplex_scale_strategy": 0}, {})


def lowest_boundary(D: Floats, y: Floats, c: Floats, user: str) -> tuple[Floats, float]:
    """The optimal w, and w₀ raised just enough to accept the objects on the boundary. An infinite cᵢ forbids slack."""
    # So many targets may lie outside; with fewer rows the program would be unbounded.
    row_batch = math.ceil(1.25 / c[y > 0].min()) + _BATCH
    columns = _largest(-D[np.flatnonzero(y > 0)[:: 1 + len(D) // 256]].mean(axis=0), _BATCH)
    start = D[:, columns]
    rows = _largest(np.where(y > 0, start.mean(axis=1), -np.inf), row_batch)
    # The solver's tolerances are absolute, and nearly equal columns defeat it. As Σw = 1, a shift changes only w₀.
    shift = float(np.median(start))
    scale = max(float(np.median(np.abs(start[start != 0]))), -D.min()) if start.any() else 1.0
    tolerance = _TOLERANCE * scale
    while True:
        w, w0, prices = _solve((gather(D, rows, columns) - shift) / scale, y[rows], c[rows], user)
        support, w, w0 = columns[w > _TOLERANCE], w[w > _TOLERANCE], w0 * scale + shift
        w /= w.sum()
        violation = y * (D[:, support] @ w - w0)
        costs = (prices * y[rows])[prices > 0] @ D[rows[prices > 0]]
        gain = costs[support] @ w - costs
        rounding = violation[rows[(y[rows] > 0) & (prices < c[rows] - _TOLERANCE)]].max(initial=0)
        violation[rows] = gain[columns] = 0
        new_rows = _largest(violation, max(row_batch, len(support)), above=tolerance)
        new_columns = _largest(gain, max(_BATCH, len(support)), above=tolerance)
        if not (len(new_rows) or len(new_columns)):
            return np.bincount(support, w, D.shape[1]).astype(float), w0 + rounding + 2 * tolerance + 1e-14 * abs(w0)
        rows, columns = np.append(rows, new_rows), np.append(columns, new_columns)


def _solve(D: Floats, y: Floats, c: Floats, user: str) -> tuple[Floats, float, Floats]:
    """w, w₀ and the price p of each row."""
    import cvxpy as cp

    p, lowest = cp.Variable(len(D), bounds=[0, c]), cp.Variable()
    below_every_column, unit_sum = lowest <= (y[:, None] * D).T @ p, y @ p == 1
    program = cp.Problem(cp.Maximize(lowest), [below_every_column, unit_sum])
    for settings in _SETTINGS:
        # cvxpy raises ValueError for HiGHS' status "unknown". The simplex method leaves unused weights exactly zero.
        with suppress(cp.SolverError, ValueError):
            options = {"solver": "simplex", **settings}
            interruptible(partial(program.solve, cp.HIGHS, warm_start=False, highs_options=options))
            if program.status == cp.OPTIMAL:
                return np.ravel(below_every_column.dual_value), float(unit_sum.dual_value), np.ravel(p.value)
    raise ValueError(
        f"{user} cannot solve its linear program accurately; the largest dissimilarity is {np.abs(D).max():.0e} times "
        "a typical one. Clip such values, as in np.minimum(D, 1000), or leave their objects out."
    )


def _largest(values: Floats, count: int, above: float = -np.inf) -> Ints:
    candidates = np.flatnonzero(values > above)
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]
