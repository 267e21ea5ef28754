"""How well a one-class classifier does: its two errors, its ROC curve and the area under that."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Mask, counted, preview
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.results import Each, Result
from prpy.core.tables import Table
from prpy.evaluation.decisions import class_logs, classified, classifier_optional, holds_mappings, labeld
from prpy.evaluation.roc import roc_points
from prpy.oneclass.description import OUTLIER, TARGET, has_label
from prpy.oneclass.sets import isocset

__all__ = ["dd_auc", "dd_error", "dd_roc"]

_ERRORS = ["targets rejected", "outliers accepted"]
_EXEMPT = dict.fromkeys(["forms", "unchanged", "uint8", "labels", "pickle"], "needs the labels 'target' and 'outlier'")


def _share(part: int, whole: int) -> float:
    return part / whole if whole else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class OneClassErrors(Result):
    """The fractions of targets rejected and of outliers accepted. A fraction of no objects is NaN."""

    targets: int
    outliers: int
    targets_rejected: int
    outliers_accepted: int

    def __pos__(self) -> Floats:
        return np.array([_share(self.targets_rejected, self.targets), _share(self.outliers_accepted, self.outliers)])

    def __getitem__(self, key: Any) -> Any:
        return (+self)[key]

    @property
    def precision(self) -> float:
        hits = self.targets - self.targets_rejected
        return _share(hits, hits + self.outliers_accepted)

    @property
    def recall(self) -> float:
        return _share(self.targets - self.targets_rejected, self.targets)

    def table(self) -> Table:
        counts = [(self.targets_rejected, self.targets), (self.outliers_accepted, self.outliers)]
        cells = [[part, whole, part / whole if whole else None] for part, whole in counts]
        return Table("", ["objects", "of", "fraction"], _ERRORS, cells)


@dataclass(frozen=True, eq=False, repr=False)
class OneClassRoc(Result):
    """`+roc` has a row for each threshold, with the fractions of targets rejected and of outliers accepted."""

    err: Floats
    thr: Floats
    op: Floats
    """The two fractions at the classifier's own threshold."""
    output: Dataset

    def __pos__(self) -> Floats:
        return self.err.copy()

    def __mul__(self, other: Any) -> Any:
        return self.output * other if holds_mappings(other) else super().__mul__(other)

    def table(self) -> Table:
        title = f"ROC of {counted(len(self.output), 'object')}, with an area of {dd_auc(self.output):.3f}"
        return Table(title, _ERRORS, [f"{level:.4g}" for level in self.thr], self.err.tolist(), corner="threshold")


def _judged(A: Dataset, w: Any, user: str) -> tuple[Dataset, Mask]:
    """The output for the labelled objects, and which of them are targets."""
    output = classified(A, w, user)
    if not isocset(output):
        raise ValueError(
            f"{user} needs labels 'target' and 'outlier' on the test set, but it has [{preview(output.lablist)}]; "
            "relabel it with oc_set, or make it with gendatoc."
        )
    if hasattr(output, "prototypes") or output.featlab is None or not {TARGET, OUTLIER} <= set(output.featlab.tolist()):
        raise ValueError(
            f"{user} needs the outputs 'target' and 'outlier', but got {output!r}; use S * (T * gauss_dd) * {user}."
        )
    output = output.labelled()
    return output, has_label(output.rows, TARGET)


def _errors(output: Dataset, targets: Mask) -> OneClassErrors:
    accepted = labeld(output) == TARGET
    return OneClassErrors(*(int(mask.sum()) for mask in (targets, ~targets, targets & ~accepted, ~targets & accepted)))


@fixed(takes="scores", gives="result", exempt=_EXEMPT)
def dd_error(A: Dataset, w: Any = None) -> OneClassErrors:
    """The fractions of targets rejected and of outliers accepted, NaN for none; with `.precision` and `.recall`.

    >>> w = prdataset([[0], [1], [2]]) * knndd(0)
    >>> dd_error(gendatoc([[1], [3], [4], [2]], [[9]]), w)
                       objects  of  fraction
    targets rejected         1   4     0.250
    outliers accepted        0   1     0.000
    """
    if isinstance(w, list):
        return Each(dd_error(A, item) for item in w)  # type: ignore[return-value]
    return _errors(*_judged(A, w, "dd_error"))


def _roc(A: Dataset, w: Any, user: str) -> OneClassRoc:
    output, targets = _judged(A, w, user)
    if targets.all() or not targets.any():
        remedy = "generate some with gendatout" if targets.any() else "add some with gendatoc"
        raise ValueError(
            f"{user} ranks targets against outliers, but this set has no {OUTLIER if targets.any() else TARGET}s; "
            f"{remedy}, or use dd_error."
        )
    values, classes = class_logs(output, user)
    scores, thresholds = (values[:, classes.tolist().index(label)] for label in (TARGET, OUTLIER))
    if (thresholds != thresholds[0]).any():  # the folds of a validation, or a classifier of two classes
        scores = np.subtract(scores, thresholds, out=np.zeros(len(scores)), where=scores != thresholds)
    rejected, accepted, levels = roc_points(np.nan_to_num(scores), targets)
    return OneClassRoc(np.column_stack([rejected, accepted]), levels, +_errors(output, targets), output)


@fixed(takes="scores", gives="result", exempt=_EXEMPT)
def dd_roc(A: Dataset, w: Any = None) -> OneClassRoc:
    """The two errors of `dd_error` at every threshold, as `.err`, with `.thr` and the classifier's own point `.op`.

    >>> w = prdataset([[0], [1], [2]]) * knndd(0)
    >>> dd_roc(gendatoc([[1], [5]], [[4]]), w).err
    array([[0. , 1. ],
           [0.5, 1. ],
           [0.5, 0. ],
           [1. , 0. ]])
    """
    if isinstance(w, list):
        return Each(dd_roc(A, item) for item in w)  # type: ignore[return-value]
    return _roc(A, w, "dd_roc")


def _curve_or_output(*args: Any) -> tuple[Any, ...]:
    return classifier_optional(*(x.output if isinstance(x, OneClassRoc) else x for x in args))


@fixed(takes="scores", gives="result", older_form=_curve_or_output, exempt=_EXEMPT)
def dd_auc(A: Dataset, w: Any = None, bnd: Any = (0, 1)) -> float:
    """The area under the ROC curve of an output or of `dd_roc`: 1 is perfect, unlike with `testauc`.

    `bnd` limits it to a range of the fraction of outliers accepted; an upper bound above 1 is a number of outliers.

    >>> w = prdataset([[0], [1], [2]]) * knndd(0)
    >>> gendatoc([[1], [5]], [[4], [9]]) * w * dd_auc
    0.75
    """
    if isinstance(w, list):
        return Each(dd_auc(A, item, bnd) for item in w)  # type: ignore[return-value]
    roc = _roc(A, w, "dd_auc")
    outliers = has_label(roc.output.rows, OUTLIER).sum()
    low, high = (bnd[0], bnd[1] / outliers if bnd[1] > 1 else bnd[1]) if np.shape(bnd) == (2,) else (1, 0)
    if not 0 <= low < high <= 1:
        raise ValueError(f"dd_auc needs bounds such as [0.05, 0.5], rising and within 0 and 1, but got bnd={bnd!r}.")
    x, y = roc.err[::-1, 1], 1 - roc.err[::-1, 0]
    edges, steps = x.clip(low, high), np.flatnonzero(np.diff(x))
    middles = ((edges[steps] + edges[steps + 1]) / 2 - x[steps]) / np.diff(x)[steps]
    return float(np.diff(edges)[steps] @ (y[steps] + middles * np.diff(y)[steps]))
