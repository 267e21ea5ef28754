"""One-class classifiers that accept objects near the targets, for features and for dissimilarities."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.neighbour_search import Distances, Given, SquaredEuclidean, Units
from prpy.classifiers.neighbours import among_themselves
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats, Ints, positions_of
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.oneclass.description import target_columns
from prpy.oneclass.threshold import (
    are_independent,
    compared_with_threshold,
    cross_validated,
    holds_own_prototypes,
    thresholded,
    training_targets,
)

__all__ = ["dknndd", "knndd", "nndd"]

_LARGEST_SEARCHED_K = 20
_SEARCHED_ROWS = 500


def _checked(k: Any, method: str, methods: tuple[str, ...], units: tuple[Ints, Ints], user: str) -> State:
    if method not in methods:
        raise ValueError(f"{user} has no method {method!r}; choose from {list(methods)}.")
    available = _fewest_neighbours(units)
    if isinstance(k, int | float | np.number) and k <= 0:
        k = min(round(np.sqrt(len(units[1]))), available)
    return {"k": check_count(k, available, "neighbours", user), "method": method}


def _fewest_neighbours(units: tuple[Ints, Ints]) -> int:
    """The columns that are left for the row that must do without the most."""
    distinct, counts = np.unique(units[1], return_counts=True)
    return len(units[1]) - int(counts[positions_of(distinct, units[0]) >= 0].max(initial=0))


def _most_likely_k(squares: SquaredEuclidean, largest: int) -> int:
    """The k under which k / (the volume that holds k neighbours) has the highest mean logarithm."""
    some = squares.take(slice(None, None, 1 + squares.shape[0] // _SEARCHED_ROWS), slice(None))
    radii = some.nearest(largest)[1]
    radii = radii[radii[:, 0] > 0]  # equal objects would have an infinite density
    if not len(radii):
        return 1
    return int(np.argmax(np.log(np.arange(1, largest + 1)) - squares.X.shape[1] / 2 * np.log(radii).mean(axis=0))) + 1


def _kth_or_mean(learned: State, distances: Distances) -> Floats:
    nearest = distances.nearest(learned["k"])[1]
    return np.asarray(nearest[:, -1] if learned["method"] == "kappa" else nearest.mean(axis=1))


def _in_features(learned: State, X: Floats, units: Units = None) -> Floats:
    points = learned["objects"].data
    squares = SquaredEuclidean(X, points, units)
    if learned["method"] != "delta":
        return _kth_or_mean(learned, squares)
    offsets = sum(points[column] - X for column in squares.nearest(learned["k"])[0].T) / learned["k"]
    return np.asarray(np.einsum("ij,ij->i", offsets, offsets))


@trainable(compared_with_threshold(_in_features), gives="margins")
def knndd(A: Dataset, fracrej: float = 0.1, k: int | None = None, method: str = "kappa") -> State:
    """Accept objects by their `k` nearest targets, rejecting a fraction `fracrej` of new targets.

    The `method` takes the squared distance to the k-th ('kappa') or to their mean ('delta'), or the mean squared
    distance ('gamma'). By default `w.k` has the highest leave-one-out likelihood, of 1 to 20; `k=0` takes √n.

    >>> w = prdataset([[0], [1], [2], [4]]) * knndd(0, 1)
    >>> prdataset([[6], [6.5]]) * w * labeld
    array(['target', 'outlier'], dtype='<U7')
    """
    T = training_targets(A, fracrej, "knndd")
    units = T.rows.units, T.rows.units
    if k is None:
        k = _most_likely_k(among_themselves(T), min(_LARGEST_SEARCHED_K, _fewest_neighbours(units)))
    learned = _checked(k, method, ("kappa", "delta", "gamma"), units, "knndd") | {"objects": T.with_data(T.data)}

    def fit(part: Dataset) -> State:
        return learned | {"k": min(learned["k"], len(part)), "objects": part}

    held_out = (
        cross_validated(T, fit, _in_features) if holds_own_prototypes(T) else _in_features(learned, T.data, units)
    )
    return thresholded(learned, _in_features, T.data, held_out, fracrej)


def _in_matrix(learned: State, values: Floats, units: Units = None) -> Floats:
    return _kth_or_mean(learned, Given(values, units))


@trainable(compared_with_threshold(_in_matrix), takes="dissimilarities", gives="margins")
def dknndd(D: DisDataset, fracrej: float = 0.1, k: int = 1, method: str = "kappa") -> State:
    """`knndd` on dissimilarities: by that to the k-th nearest target prototype ('kappa'), or the mean of k ('gamma').

    The matrix may be asymmetric or rectangular. `k=0` takes the root of the number of target prototypes.

    >>> w = prdataset(["cat", "cart", "card", "care"]) * (proxm("edit") * dknndd(0))
    >>> prdataset(["cars", "horse"]) * w * labeld
    array(['target', 'outlier'], dtype='<U7')
    """
    columns = target_columns(D, "dknndd")
    T = training_targets(D, fracrej, "dknndd").take(None, columns)
    learned = _checked(k, method, ("kappa", "gamma"), T.units, "dknndd") | {"columns": columns}
    return thresholded(learned, _in_matrix, T.data, _in_matrix(learned, T.data, T.units), fracrej)


def _relative_to_spacing(learned: State, X: Floats) -> Floats:
    nearest, squares = SquaredEuclidean(X, learned["objects"].data).nearest(1)
    return np.asarray(squares[:, 0] / learned["spacing"][nearest[:, 0]])


def _spacing_of_distinct(T: Dataset) -> State:
    distinct = T.with_data(T.data).take(np.sort(np.unique(T.data, axis=0, return_index=True)[1]))
    if len(distinct) < 2:
        raise ValueError("nndd divides by the distances between targets, but nearly all are equal; use knndd.")
    own = np.arange(len(distinct))
    return {
        "objects": distinct,
        "spacing": SquaredEuclidean(distinct.data, distinct.data, (own, own)).nearest(1)[1][:, 0],
    }


@trainable(compared_with_threshold(_relative_to_spacing), gives="margins")
def nndd(A: Dataset, fracrej: float = 0.1) -> State:
    """Accept objects by the squared distance to the nearest target, over that from this target to its own nearest.

    So the boundary is tight where the targets are dense. A fraction `fracrej` of new targets is rejected.

    >>> w = prdataset([[0], [1], [2], [100], [110], [120]]) * nndd(0)
    >>> prdataset([[10], [128]]) * w * labeld
    array(['outlier', 'target'], dtype='<U7')
    """
    T = training_targets(A, fracrej, "nndd")
    neighbours, squares = among_themselves(T).nearest(2)
    if are_independent(T) and squares.all():
        learned, nearest = {"objects": T.with_data(T.data), "spacing": squares[:, 0].copy()}, neighbours[:, 0]
        is_mutual = nearest[nearest] == np.arange(len(T))
        held_out = squares[:, 0] / np.where(is_mutual, squares[nearest, 1], squares[nearest, 0])
    else:
        learned, held_out = _spacing_of_distinct(T), cross_validated(T, _spacing_of_distinct, _relative_to_spacing)
    return thresholded(learned, _relative_to_spacing, T.data, held_out, fracrej)
