"""Posteriors from two-class discriminants: each class against the rest, through a sigmoid.

With margins f_j(x) that are positive on the side of class j, P(j | x) ∝ sigmoid(slope_j f_j(x)). Two classes need
one discriminant, that of the first class.
"""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, log_sum_exp
from prpy.core.dataset import Dataset

_SMALLEST_GAIN = 1e-6  # on separable classes the likelihood has no maximum, and this sets the slope
_FLATTEST = 0.1
_LARGEST_LOG = 600.0


def class_signs(A: Dataset) -> Floats:
    """A column for each discriminant: 1 for the objects of its class, -1 for the rest."""
    count = len(A.lablist)
    return np.where(A.nlab[:, None] == np.arange(count if count > 2 else 1), 1.0, -1.0)


def log_sigmoid(x: Floats) -> Floats:
    logs: Floats = np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x)))
    return logs


def likelihood_slopes(A: Dataset, margins: Floats) -> Floats:
    """The factor for each column of training margins that makes the labels most likely.

    As in PRTools, an object weighs as much as the prior of its side.
    """
    signs = class_signs(A)
    prior = A.prior[: signs.shape[1]]
    weights = np.where(signs > 0, prior, 1 - prior) / len(A)
    signed = signs * margins
    return np.array([likeliest_slope(*columns) for columns in zip(signed.T.copy(), weights.T.copy(), strict=True)])


def likeliest_slope(margins: Floats, weights: Floats) -> float:
    """Newton's method from zero. The curvature only falls from there, so no step overshoots. numba can compile it."""
    largest = np.abs(margins).max()
    if largest == 0:
        return 1.0
    shares = margins / largest  # the squares of the margins could overflow
    size = largest * (shares @ shares / len(margins)) ** 0.5
    margins = margins / size
    first = weights * margins
    second, slope, gain = first * margins, 0.0, 1.0
    while gain > _SMALLEST_GAIN and slope >= 0:
        wrong = 1 / (1 + np.exp(np.minimum(slope * margins, _LARGEST_LOG)))
        gradient = float(first @ wrong)
        step = gradient / max(float(second @ (wrong - wrong * wrong)), 1e-300)
        slope, gain = slope + step, gradient * step
    return float(max(slope, _FLATTEST) / size)


def sigmoid_scores(margins: Floats) -> Floats:
    """Log posteriors, a column for each class, from margins that have been multiplied by their slopes."""
    if margins.shape[1] == 1:
        both = np.minimum([margins[:, 0], -margins[:, 0]], 0)
        both -= np.log1p(np.exp(-np.abs(margins[:, 0])))
        return np.asarray(both.T)
    logs = log_sigmoid(margins)
    logs -= log_sum_exp(logs)
    return logs
