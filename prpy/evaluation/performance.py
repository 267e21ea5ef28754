"""The error of a classifier on a test set."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, counted
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.labels import label_positions
from prpy.core.results import Each, Result
from prpy.core.scores import class_ranks
from prpy.core.tables import Table
from prpy.evaluation.decisions import classified

__all__ = ["testc"]


@dataclass(frozen=True, eq=False, repr=False)
class Performance(Result):
    """One number, with the misclassified objects of each class as `counts`."""

    value: float
    lablist: Array
    sizes: Ints
    counts: Ints
    classifier: str = ""

    def __pos__(self) -> float:
        return self.value

    @property
    def class_errors(self) -> Floats:
        return self.counts / np.maximum(self.sizes, 1)

    def table(self) -> Table:
        subject = f" of {self.classifier}" if self.classifier else ""
        title = f"Error{subject} on {counted(int(self.sizes.sum()), 'object')}: {self.value:.4f}"
        cells = list(zip(self.sizes.tolist(), self.counts.tolist(), self.class_errors.tolist(), strict=True))
        return Table(title, ["objects", "wrong", "error"], self.lablist.tolist(), cells, corner="class")


def assigned_nlab(output: Dataset, user: str) -> Ints:
    """The position in the test set's label list of each assigned label, or -1."""
    ranks, classes = class_ranks(output, user)
    if not output.class_sizes.any():
        raise ValueError(f"{user} needs labelled objects, but has none; give labels, or use labeld to classify.")
    known = label_positions(classes, output.lablist)
    if (known < 0).all():
        raise ValueError(
            f"{user} got labels {output.lablist[:8].tolist()}, but the columns are {classes[:8].tolist()}. "
            "Apply a classifier first, and label the test set as the training set: all numbers, or all text."
        )
    return np.asarray(known[ranks.argmax(axis=1)])


def prior_weighted(values: Floats, A: Dataset) -> float:
    """The mean of one value a class, weighted by the priors of the classes that A has objects of."""
    weights = A.prior * (A.class_sizes > 0)
    weights = weights if weights.any() else A.class_sizes.astype(float)
    return float(weights @ values / weights.sum())


@fixed(takes="scores", gives="result")
def testc(A: Dataset, w: Any = None) -> Performance:
    """The classification error, weighted by the priors of the test set. Unlabeled objects do not count.

    >>> A = prdataset([[0], [1], [4], [5], [6]], [1, 1, 1, 2, 2])
    >>> A * ldc(A) * testc
    Error of ldc on 5 objects: 0.2000
    class  objects  wrong  error
    1            3      1  0.333
    2            2      0  0.000
    """
    if isinstance(w, list):
        return Each(testc(A, item) for item in w)  # type: ignore[return-value]
    output = classified(A, w, "testc")
    nlab, sizes = output.nlab, output.class_sizes
    counts = np.bincount(nlab[assigned_nlab(output, "testc") != nlab] + 1, minlength=len(sizes) + 1)[1:]
    error = prior_weighted(counts / np.maximum(sizes, 1), output)
    return Performance(error, output.lablist, sizes, counts, getattr(output, "made_by", ""))
