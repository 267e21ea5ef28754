"""The soft-margin problem in its primal form, by Mehrotra's interior-point method.

    minimise ½‖w‖² + C Σξ   subject to   y(Φw + b) + ξ - 1 = s,  s ≥ 0,  ξ ≥ 0

The multipliers of s and ξ are α and C - α. A step solves one system of the size of w, and the number of steps hardly
depends on how the features are scaled.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from prpy.core.arrays import Floats, Mask

_GAP = 1e-8
_MOST_STEPS = 150
_TOWARDS_BOUNDARY = 0.99
_OPPOSITE = np.array([[1.0], [-1.0]])


@dataclass(frozen=True)
class Primal:
    weights: Floats
    bias: float
    alpha: Floats
    is_support: Mask
    gap: float
    """The primal objective less the dual one, as a share of it."""


def interior_point(features: Floats, signs: Floats, C: float) -> Primal:
    count, size = features.shape
    if size > count:
        return _in_their_span(features, signs, C)
    Z = np.empty((size + 1, count))
    np.multiply(features.T, signs, out=Z[:-1])
    Z[-1] = signs
    penalised = np.append(np.ones(size), 0)
    v, slacks, duals = np.zeros(size + 1), np.full((2, count), 2.0), np.full((2, count), C / 2)
    rounding = 1e-12 * np.abs(Z[:-1]).max(axis=1)
    for step in range(_MOST_STEPS + 1):
        shortfall, imbalance, products = 1 - v @ Z, Z @ duals[0] - penalised * v, slacks * duals
        complementarity, objective = products.sum(), v[:-1] @ v[:-1] / 2 + C * slacks[1].sum()
        if complementarity < _GAP * objective or step == _MOST_STEPS:
            unexplained = np.maximum(np.abs(imbalance[:-1]) - rounding * duals[0].sum(), 0)
            slack_cost = duals[0] @ np.maximum(-shortfall, 0) + duals[1] @ np.maximum(shortfall, 0)
            gap = (slack_cost + unexplained @ unexplained / 2 + abs(imbalance[-1] * v[-1])) / objective
            if gap < _GAP or complementarity < _GAP**2 * objective or step == _MOST_STEPS:
                break
        newton = _Newton(Z, penalised, slacks, duals, shortfall + slacks[0] - slacks[1], imbalance)
        _, slack_step, dual_step, reach = newton.direction(-products)
        length = min(1, reach)
        centring = (np.vdot(slacks + length * slack_step, duals + length * dual_step) / complementarity) ** 3
        target = centring * complementarity / products.size
        v_step, slack_step, dual_step, reach = newton.direction(target - products - length * slack_step * dual_step)
        length = min(1, _TOWARDS_BOUNDARY * reach)
        v, slacks, duals = v + length * v_step, slacks + length * slack_step, duals + length * dual_step
    return Primal(v[:-1], v[-1], duals[0], duals[0] > slacks[0] * duals[0].max(), gap)


class _Newton:
    """The linearised optimality conditions at one point, factorised for both the predictor and the corrector."""

    def __init__(
        self, Z: Floats, penalised: Floats, slacks: Floats, duals: Floats, infeasibility: Floats, imbalance: Floats
    ) -> None:
        self.Z, self.slacks, self.duals, self.infeasibility, self.imbalance = Z, slacks, duals, infeasibility, imbalance
        self.ratios = slacks / duals
        self.stiffness = 1 / (self.ratios[0] + self.ratios[1])
        scaled = Z * np.sqrt(self.stiffness)
        system = scaled @ scaled.T
        diagonal = system.ravel()[:: len(Z) + 1]
        diagonal += penalised
        for jitter in (1e-15, 1e-13, 1e-10, 1e-6, 1):  # rounding can make dependent features look indefinite
            diagonal *= 1 + jitter
            self.factor, failed = scipy.linalg.lapack.dpotrf(system.T, lower=True, clean=False)
            if not failed:
                break

    def direction(self, product_changes: Floats) -> tuple[Floats, Floats, Floats, float]:
        """The steps of (w, b), the slacks and the multipliers, and how far they go before one of those is zero."""
        changes = product_changes / self.duals
        pull = self.stiffness * (self.infeasibility + changes[0] - changes[1])
        v_step = scipy.linalg.lapack.dpotrs(self.factor, self.imbalance + self.Z @ pull, lower=True)[0]
        dual_step = _OPPOSITE * (pull - self.stiffness * (v_step @ self.Z))
        slack_step = changes - self.ratios * dual_step
        fastest_fall = -min((slack_step / self.slacks).min(), (dual_step / self.duals).min(), -1e-9)
        return v_step, slack_step, dual_step, 1 / fastest_fall


def _in_their_span(features: Floats, signs: Floats, C: float) -> Primal:
    """With more features than objects. Large features go first, which keeps the small ones accurate."""
    order = np.argsort(-np.abs(features).max(axis=0))
    basis, coordinates, objects = scipy.linalg.qr(features.T[order], mode="economic", pivoting=True)
    solution = interior_point(coordinates.T[objects.argsort()], signs, C)
    return replace(solution, weights=(basis @ solution.weights)[order.argsort()])


def factorised(K: Floats) -> Floats:
    """Features whose products are K, up to a shift of the origin: as few as its numerical rank."""
    centred = K - K.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    factor, pivots, rank, _ = scipy.linalg.lapack.dpstrf(centred, lower=True, tol=1e-15 * np.abs(K).max())
    return np.asarray(np.tril(factor[:, : max(rank, 1)])[pivots.argsort()])
