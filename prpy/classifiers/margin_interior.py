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


@dataclass(frozen=True)
class Primal:
    weights: Floats
    bias: float
    alpha: Floats
    is_support: Mask
    gap: float
    """The primal objective less the dual one, as a share of it."""


def interior_point(features: Floats, signs: Floats, C: float) -> Primal:
    from prpy.classifiers.interior_kernels import advance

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
        shortfall, imbalance = 1 - v @ Z, Z @ duals[0] - penalised * v
        complementarity, objective = np.vdot(slacks, duals), v[:-1] @ v[:-1] / 2 + C * slacks[1].sum()
        if complementarity < _GAP * objective or step == _MOST_STEPS:
            unexplained = np.maximum(np.abs(imbalance[:-1]) - rounding * duals[0].sum(), 0)
            slack_cost = duals[0] @ np.maximum(-shortfall, 0) + duals[1] @ np.maximum(shortfall, 0)
            gap = (slack_cost + unexplained @ unexplained / 2 + abs(imbalance[-1] * v[-1])) / objective
            if gap < _GAP or complementarity < _GAP**2 * objective or step == _MOST_STEPS:
                break
        advance(Z, _newton_factor(Z, penalised, slacks / duals), v, slacks, duals, shortfall, imbalance)
    return Primal(v[:-1], v[-1], duals[0], duals[0] > slacks[0] * duals[0].max(), gap)


def _newton_factor(Z: Floats, penalised: Floats, ratios: Floats) -> Floats:
    """The upper Cholesky factor of the linearised optimality conditions."""
    scaled = Z / np.sqrt(ratios[0] + ratios[1])
    system = scaled @ scaled.T
    diagonal = system.ravel()[:: len(Z) + 1]
    diagonal += penalised
    for jitter in (1e-15, 1e-13, 1e-10, 1e-6, 1):  # rounding can make dependent features look indefinite
        diagonal *= 1 + jitter
        factor, failed = scipy.linalg.lapack.dpotrf(system.T, lower=True, clean=False)
        if not failed:
            break
    return np.asarray(factor.T)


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
