"""Bayes classifiers for normal densities. Their outputs are prior times density."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import class_means, log_prior, pooled_covariance, regularised, whitening
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["bayesl", "ldc"]


def linear_scores(w: Trained, A: Dataset) -> Floats:
    scores: Floats = A.data @ w.weights
    scores += w.bias
    return scores


def _shared_quadratic_term(w: Trained, A: Dataset) -> Floats:
    whitened = (A.data - w.centre) @ w.whitener
    return np.asarray(w.log_peak - np.einsum("ij,ij->i", whitened, whitened) / 2)


def _train_linear(A: Dataset, r: float, s: float, m: int | None, user: str) -> State:
    means, deviations = class_means(A)
    covariance = regularised(pooled_covariance(A, deviations), r, s, m, user)
    # A feature that varies only between classes separates them perfectly; a pseudo-inverse would drop it.
    between = np.ptp(means, axis=0) ** 2
    perfect = np.flatnonzero(covariance.diagonal() < 1e-24 * between)
    covariance[perfect, perfect] = 1e-12 * between[perfect]
    whitener, log_peak = whitening(covariance)
    centre = A.prior @ means
    whitened_means = (means - centre) @ whitener
    weights = whitener @ whitened_means.T
    bias = log_prior(A) - (whitened_means**2).sum(axis=1) / 2 - centre @ weights
    density = {"centre": centre, "whitener": whitener, "log_peak": log_peak}
    return {"means": means, "covariance": covariance, "weights": weights, "bias": bias, **density}


@trainable(linear_scores, gives="scores", offset=_shared_quadratic_term, ranges={"r": (1e-8, 0.5), "s": (1e-8, 0.5)})
def ldc(A: Dataset, r: float = 0, s: float = 0, m: int | None = None) -> State:
    """The linear classifier for normal classes that share the prior-weighted mean G of their covariances.

    G is regularised to (1 - r - s) G + r diag(G) + s mean(diag(G)) I; with `m`, only that many of its principal
    directions keep their own variance. A singular G gets a pseudo-inverse.

    >>> T, S = gendat(gendatd(rng=0), 0.5, rng=0)
    >>> float(S * (T * ldc) * testc) < 0.3
    True
    """
    return _train_linear(A, r, s, m, "ldc")


@trainable(linear_scores, gives="scores", offset=_shared_quadratic_term, ranges={"reg": (1e-8, 0.5)})
def bayesl(A: Dataset, reg: float = 0.01) -> State:
    """The regularised linear classifier of the asymmetry paper: `ldc(reg, reg)`.

    >>> D = np.sqrt(distm(gendatb(rng=0)))
    >>> float(prcrossval(D, selection(10) * bayesl, 5, rng=0)) < 0.1
    True
    """
    return _train_linear(A, reg, reg, None, "bayesl")
