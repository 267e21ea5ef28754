"""Least squares and logistic regression on arrays, for a matrix of targets."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy

from prpy.classifiers.covariance import centred, feature_scales
from prpy.classifiers.normal_equations import by_normal_equations
from prpy.classifiers.one_against_rest import log_sigmoid
from prpy.core.arrays import Floats, row_blocks
from prpy.core.feedback import warn

_WORST_CONDITION = 1e9  # normal equations then still give seven digits
_SMALLEST_GAIN = 1e-5
_MOST_STEPS = 200
_SETTLED = 8.0  # a margin beyond which an object hardly counts


def least_squares(X: Floats, targets: Floats) -> Floats:
    """The shortest weights that minimise |X w - t|. The columns of both have mean zero."""
    solution = by_normal_equations(X, targets, 0, len(X) <= X.shape[1], _WORST_CONDITION)
    if solution is None:  # centred again, as the rounding of a large mean would pass for a direction
        return np.asarray(np.linalg.lstsq(X - X.mean(axis=0), targets)[0], np.float64)
    return solution


def logistic_weights(X: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """The weights and intercepts that maximise Σ log sigmoid(sign (x w + b)), for each column of signs."""
    if X.shape[1] > len(X):
        (centre, deviations), scale = centred(X), feature_scales(X)
        _, roots, axes = np.linalg.svd(deviations / scale, full_matrices=False)
        basis = axes[roots > 1e-10 * roots[0]].T / scale[:, None]
        weights, bias = logistic_weights(deviations @ basis, signs)
        return basis @ weights, bias - centre @ basis @ weights
    # Unlike the mean, the median of a few rows is not carried off by an outlier.
    sample = np.sort(X[:: 1 + len(X) // 64], axis=0)
    centre, design = sample[len(sample) // 2], np.empty((len(X), X.shape[1] + 1))
    np.subtract(X, centre, out=design[:, :-1])
    design[:, -1] = 1
    fitted = np.column_stack([_newton(design, column) for column in signs.T.copy()])
    return fitted[:-1], fitted[-1] - centre @ fitted[:-1]


def _start(X: Floats, signs: Floats) -> tuple[Floats, Floats, float]:
    """Weights, their margins and their likelihood: those of a sample if there are many objects, and it helps."""
    blind, step = -len(X) * np.log(2), len(X) // (100 * X.shape[1])
    if step >= 8:
        weights = _newton(X[::step].copy(), signs[::step])
        margins = signs * (X @ weights)
        # An object far on the wrong side adds no curvature, which would make the next step wild.
        if margins.min() > -2 * _SETTLED and (likelihood := log_sigmoid(margins).sum()) > blind:
            return weights, margins, likelihood
    return np.zeros(X.shape[1]), np.zeros(len(X)), blind


def _inverse_hessian(X: Floats, wrong: Floats) -> Callable[[Floats], Floats]:
    """A little is added to the diagonal, for features that are constant or depend on others."""
    roots, hessian = np.sqrt(wrong * (1 - wrong)), np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1], max(1 << 16, 4 * hessian.size)):
        weighted = X[rows] * roots[rows, None]
        hessian += weighted.T @ weighted
    diagonal = hessian.diagonal()
    hessian.flat[:: len(hessian) + 1] = diagonal * (1 + 1e-12 * len(hessian)) + (diagonal == 0)
    factor = scipy.linalg.lapack.dpotrf(hessian)[0]
    return lambda gradient: scipy.linalg.lapack.dpotrs(factor, gradient)[0]


def _newton(X: Floats, signs: Floats) -> Floats:
    weights, margins, likelihood = _start(X, signs)
    solve, gain = None, 0.0
    for _ in range(_MOST_STEPS):
        wrong = 0.5 - 0.5 * np.tanh(margins / 2)
        gradient = (wrong * signs) @ X
        # Close to the optimum the last Hessian, which costs the most, still gives good steps.
        if solve is None or gradient @ (step := solve(gradient)) > gain / 200:
            solve = _inverse_hessian(X, wrong)
            step = solve(gradient)
        gain, change = float(gradient @ step), signs * (X @ step)
        if gain < 2 * _SMALLEST_GAIN:
            # A distant object on the right side can hold nearly all the curvature, and hide what the others gain.
            last, settled = weights + step, margins > _SETTLED
            if settled.all() or not (change[settled] > 0.1).any():
                return np.asarray(last)
            wrong[settled] = 0
            step = _inverse_hessian(X, wrong)((wrong * signs) @ X)
            change = signs * (X @ step)
            if not max(log_sigmoid(margins + size * change).sum() for size in (1, 0.1)) > likelihood + 1e-3:
                return np.asarray(last)
        size = 1.0
        while (reached := log_sigmoid(margins + size * change).sum()) < likelihood:
            size /= 2
        weights, margins, likelihood = weights + size * step, margins + size * change, reached
    warn(f"loglc stopped after {_MOST_STEPS} steps, short of its optimum; remove outliers or dependent features.")
    return weights
