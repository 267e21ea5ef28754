"""Missing values. Whatever is estimated to fill them is learned in training, so no test object has a say."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, as_positions
from prpy.core.construct import as_features
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import TrainableFunction
from prpy.core.inputs import Inputs
from prpy.core.mapping import Fixed, Mapping, Trained, Untrained

__all__ = ["misval"]

_LEARNED = ("mean", "median", "majority", "f-remove")


def _fixed_or_untrained(definition: Definition, params: dict[str, Any]) -> Mapping:
    val = params["val"]
    if isinstance(val, Real) or val == "remove":
        return Fixed(definition, params)
    if val in ("c-mean", "c-median", "c-majority"):
        raise ValueError(
            f"misval({val!r}) would fill an object according to its label, which gives the answer away to a "
            f"classifier; use misval({val[2:]!r})."
        )
    if val not in _LEARNED:
        raise ValueError(f"misval has no method {val!r}; give a number, 'remove', or one of {list(_LEARNED)}.")
    return Untrained(definition, params)


class _TrainedIfNeeded(TrainableFunction):
    _makes = staticmethod(_fixed_or_untrained)  # type: ignore[assignment]

    def __init__(self, train: Callable[..., State]) -> None:
        super().__init__(Definition("misval", train, _apply, takes="objects", shows="fill", sample="'mean'"))


def _handled(A: Dataset, features: Any) -> Ints:
    return as_positions(slice(None) if features is None else features, A.shape[1], "feature")


def _apply(w: Mapping, A: Dataset) -> Dataset:
    A = as_features(A)
    if isinstance(w, Trained):
        A = Inputs(w.count, w.featlab).find(A, None, "misval")
        return A.take(None, w.kept) if w.val == "f-remove" else A.map(_filled, w.fill[None])
    val, X = w.params["val"], A.numbers("misval", finite=False)
    handled = _handled(A, w.params["features"])
    if val == "remove":
        return A.take(np.flatnonzero(~np.isnan(X)[:, handled].any(axis=1)))
    return A.map(_filled, np.where(np.isin(np.arange(A.shape[1]), handled), val, np.nan)[None])


def _filled(X: Floats, fill: Floats) -> Floats:
    return np.where(np.isnan(X), fill, X)


def _majority(known: Floats) -> Any:
    values, counts = np.unique(known, return_counts=True)
    return values[counts.argmax()]


@_TrainedIfNeeded
def misval(A: Dataset, val: Any = "remove", features: Any = None) -> State:
    """Deal with the NaNs in all features, or in those at the positions `features`.

    'remove' drops the incomplete objects and a number takes the place of NaN; these need no training. 'mean', 'median'
    and 'majority' (the lowest of the commonest values) fill in, and 'f-remove' drops the incomplete features; these
    are trained, so put them in the pipeline, as in `misval('mean') * ldc`. `+w` has the values.

    >>> A = prdataset([[1, 5], [np.nan, 6], [3, 7]])
    >>> len(A * misval)
    2
    >>> +(A * (A * misval("mean")))[1]
    array([[2., 6.]])
    """
    A = as_features(A)
    X, handled = A.numbers("misval", finite=False), _handled(A, features)
    known, fill = ~np.isnan(X), np.full(A.shape[1], np.nan)
    counts = np.count_nonzero(known, axis=0)
    state = {"count": A.shape[1], "featlab": A.featlab, "fill": fill}
    if isinstance(A, DisDataset):
        state["columns"] = np.arange(A.shape[1])  # so that its prototypes are found by identity
    if val == "f-remove":
        return state | {"kept": np.setdiff1d(np.arange(A.shape[1]), handled[counts[handled] < len(A)])}
    if not counts[handled].all():
        raise ValueError(
            f"misval cannot take the {val} of feature {handled[counts[handled].argmin()]}, which no training object "
            "has; drop that feature, or fill it with a number, as in misval(0)."
        )
    if val == "mean":
        fill[handled] = np.where(known, X, 0).sum(axis=0)[handled] / counts[handled]
    else:
        estimate = np.median if val == "median" else _majority
        fill[handled] = [estimate(column[~np.isnan(column)]) for column in X.T[handled]]
    return state
