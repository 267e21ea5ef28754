"""Least squares and logistic regression on arrays, for a matrix of targets."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.classifiers.covariance import centred, feature_scales
from prpy.classifiers.one_against_rest import log_sigmoid
from prpy.core.arrays import Floats, row_blocks
from prpy.core.feedback import warn

_WORST_CONDITION = 1e-9  # normal equations then still give seven digits
_SMALLEST_GAIN = 1e-5
_MOST_STEPS = 200


def least_squares(X: Floats, targets: Floats) -> Floats:
    """The shortest weights that minimise |X w - t|. The columns of both have mean zero."""
    if len(X) > X.shape[1]:
        solution = _solved(X.T @ X, X.T @ targets)
    else:
        gram = X @ X.T
        # Centring took the constant direction away; the targets have none of it, so any size will do there.
        dual = _solved(gram + gram.trace() / len(X) ** 2, targets)
        solution = None if dual is None else X.T @ dual
    return np.asarray(np.linalg.lstsq(X, targets)[0] if solution is None else solution, np.float64)


def _solved(gram: Floats, right: Floats) -> Floats | None:
    """gram⁻¹ right, or None if that would be inaccurate. A row of zeros gets zero."""
    scale = np.sqrt(gram.diagonal())[:, None]
    scale[scale == 0] = 1
    gram = gram / scale / scale.T
    gram.flat[:: len(gram) + 1] = 1
    factor, solution, failed = scipy.linalg.lapack.dposv(gram, right / scale)
    if failed or scipy.linalg.lapack.dpocon(factor, 1.0)[0] < _WORST_CONDITION:
        return None
    return np.asarray(solution / scale)


def logistic_weights(X: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """The weights and intercepts that maximise Σ log sigmoid(sign (x w + b)), for each column of signs."""
    centre, basis = centred(X[:: 1 + len(X) // 256])[0], None
    design = np.empty((len(X), min(X.shape) + 1))
    design[:, -1] = 1
    if X.shape[1] > len(X):
        scale = feature_scales(X)
        axes, coordinates = np.linalg.qr(((X - centre) / scale).T)
        basis, design[:, :-1] = axes / scale[:, None], coordinates.T
    else:
        np.subtract(X, centre, out=design[:, :-1])
    squares = np.einsum("ij,ij->j", design, design)
    units = np.where(squares > 0, squares, 1) if basis is None else np.full(len(squares), squares.max())
    fitted = np.column_stack([_newton(design, column, units) for column in signs.T.copy()])
    weights = fitted[:-1] if basis is None else basis @ fitted[:-1]
    return weights, fitted[-1] - centre @ weights


def _start(X: Floats, signs: Floats, units: Floats) -> tuple[Floats, Floats, float]:
    """Weights, their margins and their likelihood: those of a sample if there are many objects, and it helps."""
    blind, step = -len(X) * np.log(2), len(X) // (100 * X.shape[1])
    if step >= 8:
        weights = _newton(X[::step].copy(), signs[::step], units)
        margins = signs * (X @ weights)
        if (likelihood := log_sigmoid(margins).sum()) > blind:
            return weights, margins, likelihood
    return np.zeros(X.shape[1]), np.zeros(len(X)), blind


def _hessian_factor(X: Floats, wrong: Floats, units: Floats) -> Floats:
    """The Cholesky factor, with a little added to the diagonal in proportion to `units`, for dependent features."""
    roots, hessian = np.sqrt(wrong * (1 - wrong)), np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1], max(1 << 16, 4 * hessian.size)):
        weighted = X[rows] * roots[rows, None]
        hessian += weighted.T @ weighted
    hessian.flat[:: len(hessian) + 1] += 1e-12 * max((hessian.diagonal() / units).sum(), 1e-100) * units
    return np.asarray(scipy.linalg.lapack.dpotrf(hessian)[0])


def _newton(X: Floats, signs: Floats, units: Floats) -> Floats:
    weights, margins, likelihood = _start(X, signs, units)
    factor, gain = None, 0.0
    for _ in range(_MOST_STEPS):
        wrong = 0.5 - 0.5 * np.tanh(margins / 2)
        gradient = (wrong * signs) @ X
        # Close to the optimum the last Hessian, which costs the most, still gives good steps.
        step = None if factor is None else scipy.linalg.lapack.dpotrs(factor, gradient)[0]
        if step is None or gradient @ step > gain / 200:
            factor = _hessian_factor(X, wrong, units)
            step = scipy.linalg.lapack.dpotrs(factor, gradient)[0]
        if (gain := gradient @ step) < 2 * _SMALLEST_GAIN:
            return np.asarray(weights + step)
        change, size = signs * (X @ step), 1.0
        while (reached := log_sigmoid(margins + size * change).sum()) < likelihood:
            size /= 2
        weights, margins, likelihood = weights + size * step, margins + size * change, reached
    warn(f"loglc stopped after {_MOST_STEPS} steps, short of its optimum; remove outliers or dependent features.")
    return weights
