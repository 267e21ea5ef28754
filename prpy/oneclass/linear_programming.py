"""One-class classifiers that bound the targets by a plane in dissimilarity space."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arguments import positive
from prpy.core.arrays import Floats, log_sum_exp, row_blocks
from prpy.core.construct import as_square, prdataset
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.dissimilarity.proximity import proxm
from prpy.oneclass.boundary_program import lowest_boundary
from prpy.oneclass.description import (
    check_fraction,
    description,
    margins,
    required_targets,
    target_columns,
    targets_and_examples,
)
from prpy.oneclass.threshold import compared_with_threshold, cross_validated, thresholded, training_targets

__all__ = ["dlpdd", "lpdd"]

_PRICE_OF_AN_OUTLIER = 1e4  # with nu = 0: accepted only where no plane leaves it out


def _plane(D: DisDataset, nu: float, user: str) -> State:
    check_fraction(nu, user)
    targets = required_targets(D, user)
    rows, columns = targets_and_examples(D), target_columns(D, user, unlabeled=True)
    y = np.where(targets[rows], 1.0, -1.0)
    costs = np.full(len(y), 1 / (nu * targets.sum())) if nu else np.where(y > 0, np.inf, _PRICE_OF_AN_OUTLIER)
    weights = np.zeros(D.shape[1])
    weights[columns], threshold = lowest_boundary(D.take(rows, columns).numbers(user), y, costs, user)
    support = np.flatnonzero(weights)
    return description(threshold, weights=weights, support=support, columns=support)


def _weighted_dissimilarity(w: Trained, D: Dataset) -> Floats:
    return margins(D.data @ w.weights[w.support], w.threshold)


@trainable(_weighted_dissimilarity, takes="dissimilarities", gives="margins")
def dlpdd(D: DisDataset, nu: float = 0.1) -> State:
    """The linear programming one-class classifier: accepts an object when `d @ w.weights <= w.threshold`.

    At most a fraction `nu` of the training targets is rejected, and more only to keep out objects labelled 'outlier'.
    The matrix may be asymmetric or rectangular. `w.weights` has an entry for each column and sums to one; only the
    columns `w.support` have any weight, and a new object is compared with no others.

    >>> D = disdataset([[0, 1, 4], [1, 0, 3], [4, 3, 0]])
    >>> w = D * dlpdd(0)
    >>> w.weights, round(w.threshold, 6)
    (array([0.5, 0. , 0.5]), 2.0)
    >>> prdataset([[2, 1, 2], [5, 4, 1]]) * w * labeld
    array(['target', 'outlier'], dtype='<U7')
    """
    return _plane(D, nu, "dlpdd")


def _stretched_sigmoid(ratios: Floats, weights: Floats) -> Floats:
    """-log(1 - Σ w tanh(d / 2s)), from d / s: it rises with the weighted sigmoid, but never saturates."""
    sigmoid = np.tanh(ratios / 2) @ weights
    stretched, far = -np.log1p(-np.minimum(sigmoid, 0.99)), sigmoid > 0.99
    stretched[far] = -log_sum_exp(np.log(2 * weights) - np.logaddexp(0, ratios[far]))[:, 0]
    return np.asarray(stretched)


def _weighted_sigmoid(learned: State, X: Floats) -> Floats:
    measure, weights = learned["measure"], learned["weights"]
    blocks = (measure.map(prdataset(X[rows])).numbers("lpdd") for rows in row_blocks(len(X), len(weights)))
    return np.concatenate([_stretched_sigmoid(block / learned["s"], weights) for block in blocks])


@trainable(compared_with_threshold(_weighted_sigmoid), gives="margins")
def lpdd(A: Dataset, fracrej: float = 0.1, s: float = 1, dtype: Any = "d", dpar: float = 2) -> State:
    """The plane of `dlpdd` for features, on a sigmoid of d / `s`, where d is measured by `proxm(dtype, dpar)`.

    By default d is the squared distance. The plane is shifted so that a fraction `fracrej` of new targets is rejected.
    Objects labelled 'outlier' push it away. `w.support` has the positions of the objects that have `w.weights`.

    >>> T, S = gendat(oc_set(gendatb([100, 100], rng=0), 1), 0.5, rng=0)
    >>> S * (T * lpdd(0.1, 10)) * dd_auc > 0.95
    True
    """
    T, s = training_targets(A, fracrej, "lpdd"), positive(s, "s", "lpdd")
    rows = targets_and_examples(A)
    A = A.take(rows)

    def fit(part: Dataset) -> State:
        part = part.with_data(part.data)
        measure = proxm(part, dtype, dpar)
        D = as_square(measure.map(part), "lpdd")
        if D.data.diagonal().mean() > D.data.mean():
            raise ValueError(f"lpdd needs a dissimilarity, but {dtype!r} is a similarity; give a dtype such as 'd'.")
        plane = _plane(D.with_values(np.tanh(D.data / (2 * s))), fracrej, "lpdd")
        support = plane["support"]
        return {
            "s": s,
            "measure": measure.restricted(support),
            "weights": plane["weights"][support],
            "support": support,
        }

    learned = fit(A)
    learned["support"] = rows[learned["support"]]
    return thresholded(learned, _weighted_sigmoid, T.data, cross_validated(A, fit, _weighted_sigmoid), fracrej)
