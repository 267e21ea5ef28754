"""The confusion matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Array, Ints, counted
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.labels import encode_labels, label_positions
from prpy.core.results import Each
from prpy.core.scores import Scores, class_ranks
from prpy.core.tables import Table
from prpy.evaluation.decisions import classified, holds_mappings, is_reject, winning_columns
from prpy.evaluation.outcome import Outcome
from prpy.evaluation.performance import known_classes

__all__ = ["confmat"]

_METHODS = ("count", "disagreement", "ids")


@dataclass(frozen=True, eq=False, repr=False)
class Confusion(Outcome):
    """A row for each true label and a column for each assigned one. None is unlabeled, or rejected."""

    true_labels: list[Any]
    assigned_labels: list[Any]
    cells: Ints
    """The cell of each object, counted row by row."""
    method: str
    classifier: str

    further_outputs = "errors, true_labels and assigned_labels"

    @property
    def counts(self) -> Ints:
        shape = len(self.true_labels), len(self.assigned_labels)
        return np.bincount(self.cells, minlength=shape[0] * shape[1]).reshape(shape)

    @property
    def errors(self) -> int:
        """The labelled objects that got another label; rejected ones do not count."""
        rows, columns = self.true_labels, self.assigned_labels
        wrong = [[None not in (true, assigned) and true != assigned for assigned in columns] for true in rows]
        return int(self.counts[np.array(wrong)].sum())

    def __pos__(self) -> Array:
        counts = self.counts
        if self.method == "count":
            return counts
        if self.method == "disagreement":
            return np.asarray(
                (1 - counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)) / max(max(counts.shape) - 1, 1)
            )
        positions = np.split(self.cells.argsort(kind="stable"), counts.cumsum()[:-1])
        return np.fromiter(positions, object, counts.size).reshape(counts.shape)

    @property
    def names(self) -> tuple[list[Any], list[Any]]:
        """The headings of the rows and of the columns."""
        rows = ["(unlabeled)" if label is None else label for label in self.true_labels]
        return rows, ["(rejected)" if label is None else label for label in self.assigned_labels]

    @property
    def title(self) -> str:
        subject = f" of {self.classifier}" if self.classifier else ""
        comparable = set(self.true_labels) & set(self.assigned_labels) - {None}
        verdict = counted(self.errors, "error") if comparable else "no shared labels"
        return f"Confusion matrix{subject}: {verdict} in {counted(len(self.cells), 'object')}"

    def table(self) -> Table:
        rows, columns = self.names
        cells = (+self if self.method == "disagreement" else self.counts).tolist()
        return Table(self.title, columns, rows, cells, corner="true/assigned")


def _labels_as_data(*args: Any) -> tuple[Any, ...]:
    first: Any = args[0] if args else None
    if isinstance(first, str):
        return None, None, *args
    if len(args) == 2 and isinstance(args[1], str):
        return first, None, args[1]
    is_labels = not is_empty(first) and not holds_mappings(first) and not isinstance(first, Dataset)
    if is_labels and len(args) > 1 and not holds_mappings(args[1]):
        return prdataset(np.zeros((max(np.shape(first), default=1), 1)), first), *args[1:]
    return args


@fixed(takes="scores", gives="result", older_form=_labels_as_data)
def confmat(A: Dataset, w: Any = None, method: str = "count") -> Confusion:
    """The confusion matrix of `A * w`, or of two lists of labels: `confmat(true, assigned)`.

    `+C` is the counts; with 'disagreement' their complement in each row, and with 'ids' the positions of the objects.

    >>> confmat(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    Confusion matrix: 1 error in 4 objects
    true/assigned  a  b
    a              1  1
    b              0  2
    """
    if method not in _METHODS:
        raise ValueError(f"confmat has no method {method!r}; choose from {list(_METHODS)}.")
    if isinstance(w, list) and holds_mappings(w):
        return cast(Confusion, Each(confmat(A, item, method) for item in w))
    if w is None or holds_mappings(w) or not np.ndim(w):
        A = classified(A, w, "confmat")
        ranks, classes = class_ranks(A, "confmat")
        if not isinstance(A, Scores):  # named features are no classes
            known_classes(A, classes, "confmat")
        assigned = winning_columns(ranks)
    else:
        assigned, classes = encode_labels(w, len(A), "assigned labels")
    if not A.class_sizes.any():
        raise ValueError("confmat needs labelled objects, but has none; give labels, or use labeld to classify.")
    # The true classes come first, so that the diagonal is right; unless these are other labels, such as clusters.
    shared = A.lablist.tolist() if (label_positions(classes, A.lablist) >= 0).any() else []
    if not shared and set(map(str, A.lablist)) & set(map(str, classes)):
        raise ValueError("confmat got numbers as one set of labels and text as the other; make them of one kind.")
    columns = list(dict.fromkeys(shared + classes[~is_reject(classes)].tolist()))
    position = {label: i for i, label in enumerate(columns)}
    column = np.array([position.get(label, len(columns)) for label in [*classes.tolist(), None]])[assigned]
    row = np.where(A.nlab < 0, len(A.lablist), A.nlab)
    columns += [None] * bool((column == len(columns)).any())
    rows = A.lablist.tolist() + [None] * bool((A.nlab < 0).any())
    return Confusion(rows, columns, row * len(columns) + column, method, getattr(A, "made_by", ""))
