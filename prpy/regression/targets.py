"""Datasets with a number to predict for each object, and the error of such predictions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, counted
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.frozen import changed
from prpy.core.functions import fixed
from prpy.core.results import Each, Result
from prpy.core.tables import Table
from prpy.evaluation.decisions import classified

__all__ = ["gendatr", "gettargets", "testr"]

_MEASURES = {"mse": ("Mean squared error", np.square), "mad": ("Mean absolute deviation", np.abs)}


def gendatr(X: Any, y: Any) -> Dataset:
    """A regression dataset: the objects of X, each with one target from y.

    >>> gendatr([1, 2, 3], [2.1, 3.9, 6.0])
    3 objects by 1 feature, with targets
    """
    A, targets = as_dataset(X), np.array(y)
    if targets.shape not in ((len(A),), (len(A), 1), (1, len(A))):
        raise ValueError(
            f"gendatr got targets of shape {targets.shape} for {len(A)} objects; give one number for each."
        )
    try:
        targets = targets.astype(np.float64).ravel()
    except (TypeError, ValueError) as error:
        raise TypeError(f"gendatr needs numbers as targets ({error}); for classes use prdataset(X, labels).") from None
    if not np.isfinite(targets).all():
        row = np.isfinite(targets).argmin()
        raise ValueError(f"gendatr needs finite targets, but object {row} has {targets[row]}; leave such objects out.")
    return changed(A, rows=changed(A.rows, targets=targets))


def gettargets(A: Dataset) -> Floats:
    """The regression targets; for a dataset with classes instead, a column of ones and zeros for each class.

    >>> gettargets(gendatr([1, 2], [5, 7]))
    array([5., 7.])
    """
    if A.targets is None and len(A.lablist):
        return np.equal.outer(A.nlab, np.arange(len(A.lablist))).astype(np.float64)
    return required_targets(A, "gettargets")


def required_targets(A: Dataset, user: str) -> Floats:
    if A.targets is None:
        raise ValueError(f"{user} needs regression targets, but the dataset has none; make it with gendatr(X, y).")
    return A.targets


@dataclass(frozen=True, eq=False, repr=False)
class RegressionError(Result):
    value: float
    measure: str
    count: int
    classifier: str = "regression"

    def __pos__(self) -> float:
        return self.value

    def table(self) -> Table:
        return Table(f"{self.measure} on {counted(self.count, 'object')}: {self.value:.4g}", [], [], [])


@fixed(
    takes="objects",
    gives="result",
    exempt=dict.fromkeys(["forms", "unchanged", "uint8", "labels", "pickle", "unlabeled"], "judges predictions"),
)
def testr(A: Dataset, w: Any = None, type: str = "mse") -> RegressionError:
    """The error of a regression: the mean squared error 'mse', or the mean absolute deviation 'mad'.

    >>> A = gendatr([0, 1, 2], [0, 3, 0])
    >>> A * linearr(A) * testr
    Mean squared error on 3 objects: 2
    >>> round(A * linearr(A) * testr("mad"), 2)
    1.33
    """
    if isinstance(w, list):
        return Each(testr(A, item, type) for item in w)  # type: ignore[return-value]
    w, type = (None, w) if isinstance(w, str) else (w, type)
    if type not in _MEASURES:
        raise ValueError(f"testr has no measure {type!r}; choose from {list(_MEASURES)}.")
    output = classified(A, w, "testr")
    targets = required_targets(output, "testr")
    if output.shape[1] != 1 or not len(output):
        raise ValueError(
            f"testr needs a prediction for each object, but got {output!r}; use S * (T * linearr) * testr."
        )
    name, loss = _MEASURES[type]
    return RegressionError(float(loss(output.numbers("testr")[:, 0] - targets).mean()), name, len(output))
