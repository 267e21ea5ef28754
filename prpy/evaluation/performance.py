"""Judging a classifier on a test set: `testc`, `testd` and `testauc`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, counted, preview
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.core.functions import fixed
from prpy.core.labels import encode_labels, label_positions, recode
from prpy.core.results import Each
from prpy.core.scores import class_ranks
from prpy.core.tables import Table
from prpy.evaluation.class_criteria import CRITERIA, Criterion, Decisions
from prpy.evaluation.decisions import (
    classified,
    classifier_optional,
    holds_mappings,
    is_reject,
    winning_columns,
)
from prpy.evaluation.outcome import Outcome
from prpy.evaluation.roc import class_position

__all__ = ["testauc", "testc", "testd"]


@dataclass(frozen=True, eq=False, repr=False)
class Performance(Outcome):
    """One number, with the misclassified objects of each class as `counts`."""

    value: float
    lablist: Array
    sizes: Ints
    counts: Ints
    classifier: str = ""
    criterion: str = "Error"
    other: float | None = None
    """PRTools' second output for one target class."""
    notes: tuple[str, ...] = ()
    is_error: bool = True
    """False where more is better."""

    further_outputs = "counts and other"

    def __pos__(self) -> float:
        return self.value

    @property
    def class_errors(self) -> Floats:
        return self.counts / np.maximum(self.sizes, 1)

    def table(self) -> Table:
        subject = f" of {self.classifier}" if self.classifier else ""
        title = f"{self.criterion}{subject} on {counted(int(self.sizes.sum()), 'object')}: {self.value:.4f}"
        cells = list(zip(self.sizes.tolist(), self.counts.tolist(), self.class_errors.tolist(), strict=True))
        return Table(title, ["objects", "wrong", "error"], self.lablist.tolist(), cells, self.notes, "class")


def known_classes(output: Dataset, classes: Array, user: str) -> Ints:
    """The position in the test set's label list of each class of a classifier, or -1."""
    if not output.class_sizes.any():
        raise ValueError(f"{user} needs labelled objects, but has none; give labels, or use labeld to classify.")
    known = label_positions(classes, output.lablist)
    if (known < 0).all():
        raise ValueError(
            f"{user} got labels {output.lablist[:8].tolist()}, but the columns are {classes[:8].tolist()}. "
            "Apply a classifier first, and label the test set as the training set: all numbers, or all text."
        )
    return known


def assigned_nlab(output: Dataset, user: str) -> Ints:
    """The position in the test set's label list of each assigned label, or -1."""
    ranks, classes = class_ranks(output, user)
    return np.asarray(known_classes(output, classes, user)[winning_columns(ranks)])


def prior_weighted(values: Floats, A: Dataset) -> float:
    """The mean of one value a class, weighted by the priors of the classes that A has objects of."""
    weights = A.prior * (A.class_sizes > 0)
    weights = weights if weights.any() else A.class_sizes.astype(float)
    return float(weights @ values / weights.sum())


def _judged_objects(output: Dataset, criterion: Criterion) -> tuple[Decisions, list[str]]:
    """Without the rejected objects and those of classes that the classifier lacks, and a note on each."""
    ranks, classes = class_ranks(output, "testc")
    if len(classes) == len(output.lablist) and (classes == output.lablist).all() and output.class_sizes.any():
        return Decisions(output, winning_columns(ranks)), []
    known, winners, notes = known_classes(output, classes, "testc"), winning_columns(ranks), []
    rejects, kept = is_reject(classes), np.isin(output.nlab, known[known >= 0])
    if foreign := int((~kept & (output.nlab >= 0)).sum()):
        names = preview(output.lablist[np.setdiff1d(np.flatnonzero(output.class_sizes), known)])
        notes.append(f"Left out: {counted(foreign, 'object')} of classes that the classifier lacks ({names}).")
        warn(f"testc: {notes[0]} testd counts them as errors.")
    if rejects.any():
        if criterion.other is None:
            raise ValueError(f"testc has no {criterion.title.lower()} with rejection; test the plain classifier.")
        notes.append(f"Left out: {counted(int((kept & rejects[winners]).sum()), 'rejected object')}.")
        kept &= ~rejects[winners]
    if not kept.any():
        raise ValueError(f"testc has no objects left to judge. {' '.join(notes)} Use testd or confmat.")
    return Decisions(output.take(np.flatnonzero(kept)), known[winners[kept]]), notes


def _for_lists(function: Callable[..., Any], A: Any, w: Any, *args: Any, **options: Any) -> Any:
    """A result for each dataset and classifier. A list of lists of classifiers has a row for each dataset."""
    if not isinstance(A, list | tuple):
        return Each(function(A, item, *args, **options) for item in w)
    rows = w if isinstance(w, list) and all(isinstance(row, list) for row in w) else [w] * len(A)
    if len(rows) != len(A):
        raise ValueError(
            f"{function.__name__} got {len(A)} datasets and {len(rows)} lists of classifiers; "
            "give a list for each dataset, or one list for all."
        )
    return Each(function(dataset, row, *args, **options) for dataset, row in zip(A, rows, strict=True))


def _has_lists(A: Any, w: Any) -> bool:
    return isinstance(A, list | tuple) or (isinstance(w, list) and holds_mappings(w))


@fixed(takes="scores", gives="result", lists="whole", older_form=classifier_optional)
def testc(A: Any, w: Any = None, type: str = "crisp", label: Any = None, *, index: int | None = None) -> Performance:
    """The classification error, or another criterion, weighted by the priors of the test set.

    `type` is 'crisp', 'FN', 'TP', 'sensitivity', 'precision', 'soft', 'F', 'mse', 'nmse' or 'auc', which is 1 - AUC.
    With a `label` it is that class's figure, and `.other` is the false positive rate, the true negative rate or the
    recall. Unlabeled and rejected objects do not count.

    >>> A = prdataset([[0], [1], [4], [5], [6]], [1, 1, 1, 2, 2])
    >>> A * ldc(A) * testc
    Error of ldc on 5 objects: 0.2000
    class  objects  wrong  error
    1            3      1  0.333
    2            2      0  0.000
    """
    if _has_lists(A, w):
        each: Performance = _for_lists(testc, A, w, type, label, index=index)
        return each
    criterion = CRITERIA.get(str(type).lower())
    if criterion is None:
        raise ValueError(f"testc has no criterion {type!r}; choose from {list(CRITERIA)}.")
    decisions, notes = _judged_objects(classified(A, w, "testc"), criterion)
    output, values, title, other = decisions.output, criterion.by_class(decisions), criterion.title, None
    if label is None and index is None:
        value = prior_weighted(values, output)
    else:
        target = class_position(output, label, index, "testc")
        value, title = float(values[target]), f"{title} for class {output.lablist[target]}"
        if criterion.other:
            other = float(criterion.other(decisions)[target])
            notes.append(f"{criterion.other_title}: {other:.4f}")
    return _performance(value, decisions, title, other, tuple(notes), criterion.is_error)


def _performance(value: float, decisions: Decisions, *details: Any) -> Performance:
    output = decisions.output
    made_by = getattr(output, "made_by", "")
    return Performance(value, output.lablist, output.class_sizes, decisions.wrong, made_by, *details)


@fixed(takes="scores", gives="result", lists="whole")
def testd(A: Any, w: Any = None) -> Performance:
    """The share of labelled objects that get another label, whatever the priors. `w` may also be those labels.

    >>> float(testd(prdataset([[0], [1], [2], [3]], [1, 1, 1, 2], prior=[0.5, 0.5]), [1, 1, 1, 1]))
    0.25
    """
    if _has_lists(A, w):
        each: Performance = _for_lists(testd, A, w)
        return each
    if w is None or holds_mappings(w) or not np.ndim(w):
        output = classified(A, w, "testd")
        decisions = Decisions(output, assigned_nlab(output, "testd"))
    else:
        nlab, lablist = encode_labels(w, len(A), "assigned labels")
        known_classes(A, lablist, "testd")
        decisions = Decisions(A, recode(nlab, lablist, A.lablist))
    return _performance(float(decisions.wrong.sum() / decisions.output.class_sizes.sum()), decisions)


@fixed(takes="scores", gives="result", lists="whole")
def testauc(A: Any, w: Any = None) -> Performance:
    """One minus the area under the ROC of each class against the rest, averaged without priors.

    >>> A = prdataset([[0], [2], [1], [3]], ["a", "a", "b", "b"])
    >>> float(testauc(A, ldc(A)))
    0.25
    """
    if _has_lists(A, w):
        each: Performance = _for_lists(testauc, A, w)
        return each
    criterion = CRITERIA["auc"]
    decisions, notes = _judged_objects(classified(A, w, "testauc"), criterion)
    value = criterion.by_class(decisions)[decisions.output.class_sizes > 0].mean()
    return _performance(float(value), decisions, criterion.title, None, tuple(notes))
