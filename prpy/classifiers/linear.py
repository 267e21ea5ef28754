"""Linear classifiers that estimate no densities. Their outputs are posteriors."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import centred, class_means, log_prior
from prpy.classifiers.linear_fits import least_squares, logistic_weights
from prpy.classifiers.normal import linear_scores
from prpy.classifiers.one_against_rest import class_signs, likelihood_slopes, log_sigmoid
from prpy.core.arrays import Floats, log_sum_exp
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["fisherc", "loglc", "nmc"]


def discriminant_scores(w: Trained, A: Dataset) -> Floats:
    scores = linear_scores(w, A)
    return log_sigmoid(scores) if w.against_rest else scores


def normaliser(w: Trained, A: Dataset) -> Floats:
    return -log_sum_exp(discriminant_scores(w, A))[:, 0]


def discriminants(weights: Floats, bias: Floats) -> State:
    """The state for log odds of each class against the rest. Two classes share theirs, and need no sigmoid."""
    if len(bias) > 1:
        return {"weights": weights, "bias": bias, "against_rest": True}
    halves = np.array([0.5, -0.5])
    return {"weights": weights * halves, "bias": bias * halves, "against_rest": False}


def scaled_to_posteriors(A: Dataset, weights: Floats, bias: Floats) -> State:
    slopes = likelihood_slopes(A, A.data @ weights + bias)
    return discriminants(weights * slopes, bias * slopes)


@trainable(discriminant_scores, gives="scores", offset=normaliser)
def nmc(A: Dataset) -> State:
    """The nearest mean classifier. Its labels depend on the scale of the features, and not on the priors.

    >>> A = prdataset([[0], [2], [5], [9]], ["a", "a", "b", "b"])
    >>> prdataset([[3.9], [4.1]]) * nmc(A) * labeld
    array(['a', 'b'], dtype='<U1')
    """
    return nearest_mean_state(A, 1.0)


def nearest_mean_state(A: Dataset, signs: float | Floats) -> State:
    """`signs` has those of the features in a squared distance."""
    means, deviations = class_means(A)
    centre = means.sum(axis=0) / len(means)
    weights = ((means - centre) * signs).T
    bias = -centre @ weights - (weights.T * (means - centre)).sum(axis=1) / 2
    if len(means) == 2:
        return scaled_to_posteriors(A, 2 * weights[:, :1], -2 * centre @ weights[:, :1]) | {"means": means}
    scatter = np.bincount(A.nlab, np.einsum("ij,ij->i", deviations, deviations))
    variance = (scatter / np.maximum(A.class_sizes - 1, 1)).mean() / A.shape[1]
    variance = max(variance, 1e-12 * (weights**2).mean()) or 1.0
    return {"means": means, "weights": weights / variance, "bias": bias / variance, "against_rest": False}


@trainable(discriminant_scores, gives="scores", offset=normaliser)
def fisherc(A: Dataset) -> State:
    """Fisher's least squares discriminant, for each class against the rest.

    With more features than objects it is the pseudo-Fisher rule: the exact fit with the shortest weights.

    >>> A = gendatd([5, 5], 20, rng=0)
    >>> float(A * fisherc(A) * testc)
    0.0
    """
    mean, X = centred(A.data)
    mean_sign, signs = centred(class_signs(A))
    weights = least_squares(X, signs)
    return scaled_to_posteriors(A, weights, mean_sign - mean @ weights)


@trainable(discriminant_scores, gives="scores", offset=normaliser)
def loglc(A: Dataset) -> State:
    """The logistic linear classifier, by maximum likelihood, for each class against the rest.

    On separable classes, where the likelihood has no maximum, the weights grow until it hardly rises any more.

    >>> A = prdataset([[0], [1], [5], [6]], [1, 1, 2, 2])
    >>> (+(prdataset([[0], [3]]) * loglc(A))).round(2)
    array([[1. , 0. ],
           [0.5, 0.5]])
    """
    weights, bias = logistic_weights(A.data, class_signs(A))
    odds = log_prior(A) - np.log(np.maximum(1 - A.prior, np.finfo(float).tiny))
    to_priors = odds - np.log(A.class_sizes / (len(A) - A.class_sizes))
    return discriminants(weights, bias + to_priors[: len(bias)])
