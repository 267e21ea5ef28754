"""One-class classifiers that accept objects where a density estimate of the targets is high."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.covariance import centred, log_normal_densities, regularised, whitening
from prpy.classifiers.kernel_sums import log_kernel_means, most_likely_width
from prpy.classifiers.neighbour_search import SquaredEuclidean, Units
from prpy.classifiers.neighbours import among_themselves
from prpy.classifiers.parzen import width_table
from prpy.core.arguments import finite_number
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.memory import require_memory
from prpy.oneclass.threshold import (
    are_independent,
    compared_with_threshold,
    cross_validated,
    holds_own_prototypes,
    thresholded,
    training_targets,
)

__all__ = ["gauss_dd", "parzen_dd"]


def _mahalanobis(learned: State, X: Floats) -> Floats:
    return -2 * log_normal_densities(X, learned["mean"][None], learned["whitener"][None], np.zeros(1))[:, 0]


def _normal(X: Floats, r: float) -> tuple[State, Floats]:
    """The model, and its covariance before regularisation."""
    mean, deviations = centred(X)
    plain = deviations.T @ deviations / (len(X) - 1)
    covariance = regularised(plain, 0, r, None, "gauss_dd")
    whitener = whitening(covariance)[0]
    # A pseudo-inverse would accept objects that differ just where no target does.
    if whitener.shape[1] < X.shape[1]:
        remedy = "give a larger r, such as 0.001" if plain.any() else "they are all equal, so add others, or use knndd"
        raise ValueError(f"gauss_dd finds that the targets do not vary in every direction; {remedy}.")
    return {"mean": mean, "covariance": covariance, "whitener": whitener}, plain


def _on_filled_columns(X: Floats, r: float) -> State:
    filled = X.any(axis=0)
    return _normal(X[:, filled], r)[0] | {"filled": filled}


def _as_if_on_all_columns(learned: State, X: Floats) -> Floats:
    """A squared Mahalanobis distance grows with the number of columns, whatever their scale."""
    return np.asarray(_mahalanobis(learned, X[:, learned["filled"]]) / learned["filled"].mean())


def _each_left_out(X: Floats, learned: State, plain: Floats, r: float) -> Floats:
    """Leaving out an object changes the covariance by rank one, so Sherman and Morrison's formula gives all at once."""
    n = len(X)
    rescaled = whitening(learned["covariance"] + (1 - r) * plain / (n - 2))[0]
    squares = _mahalanobis(learned | {"whitener": rescaled}, X)
    remaining = 1 - (1 - r) * n / (n - 1) / (n - 2) * squares
    return np.asarray((n / (n - 1)) ** 2 * squares / np.maximum(remaining, np.finfo(float).eps))


@trainable(compared_with_threshold(_mahalanobis), gives="margins")
def gauss_dd(A: Dataset, fracrej: float = 0.1, r: float = 0.001) -> State:
    """Accept objects by their squared Mahalanobis distance, so that a fraction `fracrej` of new targets is rejected.

    The covariance G of the targets is regularised to (1 - r) G + r mean(diag(G)) I.

    >>> w = target_class(gendats(rng=0), 1) * gauss_dd(0.1)
    >>> prdataset([[0, 0], [5, 5]]) * w * labeld
    array(['target', 'outlier'], dtype='<U7')
    """
    T = training_targets(A, fracrej, "gauss_dd")
    r = finite_number(r, "r", "gauss_dd", 0, 1)
    require_memory(48 * T.shape[1] ** 2, f"gauss_dd on {T.shape[1]} features", "Put pcam before it.")
    learned, plain = _normal(T.data, r)
    if are_independent(T):
        held_out = _each_left_out(T.data, learned, plain, r)
    elif holds_own_prototypes(T):
        held_out = cross_validated(T, lambda part: _on_filled_columns(part.data, r), _as_if_on_all_columns)
    else:
        held_out = cross_validated(T, lambda part: _normal(part.data, r)[0], _mahalanobis)
    return thresholded(learned, _mahalanobis, T.data, held_out, fracrej)


def _minus_log_density(learned: State, X: Floats, units: Units = None) -> Floats:
    points, widths = learned["objects"].data, learned["widths"]
    squares = SquaredEuclidean((X - points[0]) / widths, (points - points[0]) / widths, units)
    log_volume = np.log(np.sqrt(2 * np.pi) * widths).mean() * X.shape[1]
    return np.asarray(log_volume - log_kernel_means(squares, np.array([len(points)]), 1.0)[:, 0])


@trainable(compared_with_threshold(_minus_log_density), gives="margins")
def parzen_dd(A: Dataset, fracrej: float = 0.1, h: Any = None) -> State:
    """Accept objects by the logarithm of their Parzen density, rejecting a fraction `fracrej` of new targets.

    The width `h` is one number or one a feature; by default `w.h` has the highest leave-one-out likelihood.

    >>> T, S = gendat(oc_set(gendatb([200, 200], rng=0), 1), 0.5, rng=0)
    >>> S * (T * parzen_dd) * dd_auc > 0.95
    True
    """
    T = training_targets(A, fracrej, "parzen_dd")
    h = most_likely_width(among_themselves(T), T.shape[1]) if h is None else h
    learned = {"h": h, "widths": width_table(h, 1, T.shape[1], "parzen_dd")[0], "objects": T.with_data(T.data)}
    if holds_own_prototypes(T):
        held_out = cross_validated(T, lambda part: learned | {"objects": part}, _minus_log_density)
    else:
        held_out = _minus_log_density(learned, T.data, (T.rows.units, T.rows.units))
    return thresholded(learned, _minus_log_density, T.data, held_out, fracrej)
