"""The linear programs of classifiers on dissimilarities, as in DisTools.

    minimise    ‖w‖₁ + Σ cᵢ ξᵢ      subject to  yᵢ (Dᵢ·w + b) ≥ 1 - ξᵢ,  ξ ≥ 0
or  minimise    Σ cᵢ ξᵢ - μ ρ       subject to  yᵢ (Dᵢ·w + b) ≥ ρ - ξᵢ,  ξ ≥ 0,  ‖w‖₁ ≤ 1,  ρ ≥ 0

They are solved in their dual form, with a price λᵢ for each object and a constraint |Σ λᵢ yᵢ Dᵢⱼ| ≤ θ for each
prototype, whose multiplier is wⱼ. Often few of those bind, so the violated ones are added until there are none.
"""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.threads import interruptible

_BATCH = 32
_SOLVED_WHOLE = 15_000  # entries; formulating a second program would take longer
_TOLERANCE = 1e-7


def sparse_plane(D: Floats, y: Floats, c: Floats, with_bias: bool, mu: float | None = None) -> tuple[Floats, float]:
    """The optimal w and b of the first program, or with `mu` of the second. D should be of about unit size."""
    columns = np.argsort(-np.abs(y @ D), kind="stable")[: _BATCH if D.size > _SOLVED_WHOLE else None]
    while True:
        weights, bias, prices, bound = _solve(D[:, columns], y, c, with_bias, mu)
        pulls = np.abs((prices * y) @ D)
        pulls[columns] = 0
        violated = np.flatnonzero(pulls > bound + _TOLERANCE * max(bound, 1))
        if not len(violated):
            # With θ at zero, no plane is better than none.
            plane = np.zeros(D.shape[1])
            plane[columns] = weights * (bound > _TOLERANCE)
            return plane, bias
        worst = violated[np.argsort(-pulls[violated], kind="stable")]
        columns = np.append(columns, worst[: max(_BATCH, np.count_nonzero(weights))])
        if np.count_nonzero(weights) > max(_BATCH, D.shape[1] / 12):  # more rounds would cost more than the whole
            columns = np.arange(D.shape[1])


def _solve(D: Floats, y: Floats, c: Floats, with_bias: bool, mu: float | None) -> tuple[Floats, float, Floats, float]:
    """w, b, λ and θ."""
    import cvxpy as cp

    prices, pulls = cp.Variable(len(D), bounds=[0, c]), cp.Variable(D.shape[1])
    bound = cp.Constant(1.0) if mu is None else cp.Variable()
    positive, negative, balance = pulls <= bound, pulls >= -bound, y @ prices == 0
    constraints = [(D.T * y) @ prices == pulls, positive, negative] + [balance] * with_bias
    if mu is None:
        program = cp.Problem(cp.Maximize(cp.sum(prices)), constraints)
    else:
        program = cp.Problem(cp.Minimize(bound), [*constraints, cp.sum(prices) >= mu])
    # The simplex method ends on a vertex, where unused weights are exactly zero.
    interruptible(lambda: program.solve(cp.HIGHS, highs_options={"solver": "simplex", "presolve": "off"}))
    weights = np.ravel(positive.dual_value) - np.ravel(negative.dual_value)
    bias = float(np.asarray(balance.dual_value)) if with_bias else 0.0
    return weights, bias, np.asarray(prices.value), float(np.asarray(bound.value))
