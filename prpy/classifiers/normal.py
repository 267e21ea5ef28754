"""Bayes classifiers for normal densities. Their outputs are prior times density."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import (
    PERFECT,
    centred,
    class_covariances,
    class_means,
    class_variances,
    class_whitenings,
    log_normal_densities,
    log_prior,
    pooling_factors,
    regularised,
    whitened,
    whitening,
)
from prpy.classifiers.normal_held_out import held_out_scores
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.memory import require_memory

__all__ = ["bayesl", "ldc", "nmsc", "qdc", "udc"]

_RANGES = {"r": (1e-8, 0.5), "s": (1e-8, 0.5)}


def linear_scores(w: Trained, A: Dataset) -> Floats:
    weights = w.weights
    scores = np.empty((len(A), weights.shape[1]), order="F")
    if weights.shape[1] == 2 and np.array_equal(weights[:, 0], -weights[:, 1]):
        np.negative(np.matmul(A.data, weights[:, 0], out=scores[:, 0]), out=scores[:, 1])
    else:
        np.matmul(weights.T, A.data.T, out=scores.T)
    scores += w.bias
    return scores


def shared_quadratic_term(w: Trained, A: Dataset) -> Floats:
    return log_normal_densities(A.data, w.centre[None], w.whitener[None], np.array([w.log_peak]))[:, 0]


def _train_linear(A: Dataset, r: float, s: float, m: float | None, user: str) -> State:
    require_memory(48 * A.shape[1] ** 2, f"The covariance of {A.shape[1]} features", "Put pcam first, or use fisherc.")
    means, Z = class_means(A, pooling_factors(A))
    return _linear_state(A, means, regularised(Z.T @ Z, r, s, m, user))


def _linear_state(A: Dataset, means: Floats, covariance: Floats) -> State:
    """The covariance is a matrix, or a vector of variances."""
    # A feature that varies only between classes separates them perfectly; a pseudo-inverse would drop it.
    between = np.ptp(means, axis=0) ** 2
    variances = np.einsum("ii->i", covariance) if covariance.ndim == 2 else covariance  # a view
    np.maximum(variances, PERFECT * between, out=variances)  # with less, the scores of other classes would cancel
    whitener, log_peak = whitening(covariance)
    centre, offsets = centred(means)
    whitened_means = whitened(offsets, whitener)
    weights = whitened(whitened_means, whitener.T).T
    if len(means) == 2:
        weights[:, 1] = -weights[:, 0]  # exactly, so that one product serves both
    bias = log_prior(A) - (whitened_means**2).sum(axis=1) / 2 - centre @ weights
    density = {"centre": centre, "whitener": whitener, "log_peak": log_peak}
    return {"means": means, "covariance": covariance, "weights": weights, "bias": bias, **density}


@trainable(linear_scores, gives="scores", offset=shared_quadratic_term, held_out=held_out_scores, ranges=_RANGES)
def ldc(A: Dataset, r: float = 0, s: float = 0, m: float | None = None) -> State:
    """The linear classifier for normal classes that share the prior-weighted mean G of their covariances.

    G is regularised to (1 - r - s) G + r diag(G) + s mean(diag(G)) I; with `m`, only that many of its principal
    directions keep their own variance, or for m < 1 those within that share of it.
    A singular G gets a pseudo-inverse.

    >>> T, S = gendat(gendatd(rng=0), 0.5, rng=0)
    >>> float(S * (T * ldc) * testc) < 0.3
    True
    """
    return _train_linear(A, r, s, m, "ldc")


@trainable(linear_scores, gives="scores", offset=shared_quadratic_term, ranges={"reg": (1e-8, 0.5)})
def bayesl(A: Dataset, reg: float = 0.01) -> State:
    """The regularised linear classifier of the asymmetry paper: `ldc(reg, reg)`.

    >>> D = np.sqrt(distm(gendatb(rng=0)))
    >>> float(prcrossval(D, selection(10) * bayesl, 5, rng=0)) < 0.1
    True
    """
    return _train_linear(A, reg, reg, None, "bayesl")


@trainable(linear_scores, gives="scores", offset=shared_quadratic_term)
def nmsc(A: Dataset) -> State:
    """The scaled nearest mean classifier: `ldc` for uncorrelated features. Unlike `nmc` it ignores their units.

    >>> A = gendatd(rng=0)
    >>> B = A * np.diag([1, 1000])
    >>> bool((A * nmsc(A) * labeld == B * nmsc(B) * labeld).all())
    True
    """
    means, deviations = class_means(A)
    return _linear_state(A, means, A.prior @ class_variances(A, deviations))


def quadratic_scores(w: Trained, A: Dataset) -> Floats:
    return log_normal_densities(A.data, w.means, w.whiteners, w.log_peaks)


def _quadratic_state(A: Dataset, means: Floats, covariances: Floats) -> State:
    whiteners, log_peaks = class_whitenings(means, covariances)
    return {"means": means, "covariances": covariances, "whiteners": whiteners, "log_peaks": log_peaks + log_prior(A)}


@trainable(quadratic_scores, gives="scores")
def udc(A: Dataset) -> State:
    """The quadratic classifier for normal classes with uncorrelated features.

    A class that is constant in a feature gets the mean variance of the classes there.

    >>> T, S = gendat(gendath(rng=0), 0.5, rng=0)
    >>> float(S * (T * udc) * testc) < 0.2
    True
    """
    means, deviations = class_means(A)
    return _quadratic_state(A, means, class_variances(A, deviations))


@trainable(quadratic_scores, gives="scores", ranges=_RANGES)
def qdc(A: Dataset, r: float = 0, s: float = 0, m: float | None = None) -> State:
    """The quadratic classifier for normal classes, each with its own covariance, regularised as in `ldc`.

    In directions where a class does not vary, it gets the mean variance of the classes there.

    >>> T, S = gendat(gendath(rng=0), 0.5, rng=0)
    >>> float(S * (T * qdc) * testc) < 0.2
    True
    """
    means, deviations = class_means(A)
    covariances = [regularised(G, r, s, m, "qdc") for G in class_covariances(A, deviations, "qdc")]
    return _quadratic_state(A, means, np.array(covariances))
