"""One-class classifiers that bound the targets by a plane in dissimilarity space."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.oneclass.boundary_program import lowest_boundary
from prpy.oneclass.description import OUTLIER, check_fraction, description, has_label, margins, required_targets

__all__ = ["dlpdd"]

_PRICE_OF_AN_OUTLIER = 1e4  # with nu = 0: accepted only where no plane leaves it out


def _plane(D: DisDataset, nu: float, user: str) -> State:
    check_fraction(nu, user)
    targets = required_targets(D, user)
    rows = np.flatnonzero(targets | has_label(D.rows, OUTLIER))
    columns = np.flatnonzero(~has_label(D.prototypes, OUTLIER))
    if not len(columns):
        raise ValueError(
            f"{user} needs targets among the prototypes, but all are outliers; select them from the targets."
        )
    y = np.where(targets[rows], 1.0, -1.0)
    costs = np.full(len(y), 1 / (nu * targets.sum())) if nu else np.where(y > 0, np.inf, _PRICE_OF_AN_OUTLIER)
    weights = np.zeros(D.shape[1])
    weights[columns], threshold = lowest_boundary(D.take(rows, columns).numbers(user), y, costs)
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
