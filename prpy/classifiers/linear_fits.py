"""Least squares and logistic regression on centred arrays, for a matrix of targets."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.classifiers.one_against_rest import log_sigmoid
from prpy.core.arrays import Floats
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
    return np.linalg.lstsq(X, targets)[0] if solution is None else solution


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
    scale = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    scale[scale == 0] = 1
    basis = None
    if X.shape[1] > len(X):
        basis = np.linalg.qr((X / scale).T)[0]
    design = np.ones((len(X), min(X.shape) + 1))
    design[:, :-1] = X / scale if basis is None else X / scale @ basis
    fitted = np.column_stack([_newton(design, column) for column in signs.T.copy()])
    return (fitted[:-1] if basis is None else basis @ fitted[:-1]) / scale[:, None], fitted[-1]


def _newton(X: Floats, signs: Floats) -> Floats:
    weights, margins, likelihood = np.zeros(X.shape[1]), np.zeros(len(X)), -len(X) * np.log(2)
    for _ in range(_MOST_STEPS):
        wrong = scipy.special.expit(-margins)
        weighted = X * np.sqrt(wrong * (1 - wrong))[:, None]
        hessian, gradient = weighted.T @ weighted, (wrong * signs) @ X
        hessian.flat[:: len(hessian) + 1] += 1e-12 * hessian.trace()
        step = scipy.linalg.lapack.dposv(hessian, gradient)[1]
        change = signs * (X @ step)
        if gradient @ step < 2 * _SMALLEST_GAIN:
            return np.asarray(weights + step)
        size = 1.0
        while (reached := log_sigmoid(margins + size * change).sum()) < likelihood:
            size /= 2
        weights, margins, likelihood = weights + size * step, margins + size * change, reached
    warn(f"loglc stopped after {_MOST_STEPS} steps, short of its optimum; remove outliers or dependent features.")
    return weights
