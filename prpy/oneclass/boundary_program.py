"""The linear program of the one-class classifier on dissimilarities (Pękalska, Tax and Duin).

    minimise    w₀ + Σ cᵢ ξᵢ
    subject to  yᵢ (Dᵢ·w - w₀) ≤ ξᵢ,   Σ w = 1,   w ≥ 0,   ξ ≥ 0

with y = 1 for a target and -1 for an example outlier. Few weights are positive and few constraints bind, so small
programs are solved, adding the violated rows and the improving columns until there are none: the dense optimum.
"""

from __future__ import annotations

import math

import numpy as np

from prpy.core.arrays import Floats, Ints, gather

_BATCH = 24
_TOLERANCE = 1e-9


def lowest_boundary(D: Floats, y: Floats, c: Floats) -> tuple[Floats, float]:
    """The optimal w, and w₀ raised just enough to accept the objects on the boundary. An infinite cᵢ forbids slack."""
    # So many targets may lie outside; with fewer rows the program would be unbounded.
    row_batch = math.ceil(1.25 / c[y > 0].min()) + _BATCH
    columns = _largest(-D[y > 0][:: 1 + len(D) // 256].mean(axis=0), _BATCH)
    start = D[:, columns]
    rows = _largest(np.where(y > 0, start.mean(axis=1), -np.inf), row_batch)
    # The solver's tolerances are absolute.
    scale = float(np.median(np.abs(start[start != 0]))) if start.any() else 1.0
    tolerance = _TOLERANCE * scale
    while True:
        w, w0, prices = _solve(gather(D, rows, columns) / scale, y[rows], c[rows])
        support, w, w0 = columns[w > _TOLERANCE], w[w > _TOLERANCE], w0 * scale
        violation = y * (D[:, support] @ w - w0)
        costs = (prices * y[rows])[prices > 0] @ D[rows[prices > 0]]
        gain = costs[support] @ w - costs
        violation[rows] = gain[columns] = 0
        new_rows = _largest(violation, max(row_batch, len(support)), above=tolerance)
        new_columns = _largest(gain, max(_BATCH, len(support)), above=tolerance)
        if not (len(new_rows) or len(new_columns)):
            return np.bincount(support, w, D.shape[1]).astype(float), w0 + 2 * tolerance
        rows, columns = np.append(rows, new_rows), np.append(columns, new_columns)


def _solve(D: Floats, y: Floats, c: Floats) -> tuple[Floats, float, Floats]:
    """w, w₀ and the dual price of each row."""
    import cvxpy as cp

    soft = np.isfinite(c)
    w, w0 = cp.Variable(D.shape[1], bounds=[0, None]), cp.Variable()
    slack = cp.Variable(len(D), bounds=[0, np.where(soft, np.inf, 0)])
    inside = cp.multiply(y, D @ w - w0) <= slack
    program = cp.Problem(cp.Minimize(w0 + np.where(soft, c, 0) @ slack), [inside, cp.sum(w) == 1])
    # The simplex method ends on a vertex, where unused weights are exactly zero.
    tolerances = {"primal_feasibility_tolerance": _TOLERANCE, "dual_feasibility_tolerance": _TOLERANCE}
    program.solve(cp.HIGHS, highs_options={"solver": "simplex", "presolve": "off", **tolerances})
    return np.asarray(w.value), float(np.asarray(w0.value)), np.asarray(inside.dual_value).reshape(-1)


def _largest(values: Floats, count: int, above: float = -np.inf) -> Ints:
    candidates = np.flatnonzero(values > above)
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]
