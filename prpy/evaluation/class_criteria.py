"""The criteria of `testc`, each as one number for every class."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask
from prpy.core.dataset import Dataset
from prpy.core.labels import label_positions
from prpy.core.scores import class_ranks
from prpy.evaluation.decisions import (
    class_logs,
    log_posteriors,
)
from prpy.evaluation.roc import area_under_roc, class_evidence, scores_of_class


@dataclass(frozen=True, eq=False)
class Decisions:
    """A classifier's output, and each object's assigned class as a position in the test set's labels, or -1."""

    output: Dataset
    assigned: Ints

    @property
    def wrong(self) -> Ints:
        return self._by_class(self.output.nlab[self.assigned != self.output.nlab])

    @property
    def intruders(self) -> Ints:
        """For each class, the objects of other classes that are assigned to it."""
        nlab = self.output.nlab
        return self._by_class(self.assigned[(self.assigned != nlab) & (nlab >= 0)])

    def _by_class(self, nlab: Ints) -> Ints:
        return np.bincount(nlab + 1, minlength=len(self.output.lablist) + 1)[1:]

    def share_of_class(self, totals: Array) -> Floats:
        return totals / np.maximum(self.output.class_sizes, 1)

    def share_of_others(self, totals: Array) -> Floats:
        sizes = self.output.class_sizes
        return np.asarray(totals / np.maximum(sizes.sum() - sizes, 1))


def _errors(d: Decisions) -> Floats:
    return d.share_of_class(d.wrong)


def _hits(d: Decisions) -> Floats:
    return 1 - _errors(d)


def _false_positives(d: Decisions) -> Floats:
    return d.share_of_others(d.intruders)


def _true_negatives(d: Decisions) -> Floats:
    return 1 - _false_positives(d)


def _precision(d: Decisions) -> Floats:
    right = d.output.class_sizes - d.wrong
    return np.asarray(right / np.maximum(right + d.intruders, 1))


def _class_outputs(d: Decisions, normalise: bool) -> tuple[Floats, Mask]:
    """The output of each labelled object for each class of the test set, and whether that is its own class."""
    output = d.output
    if normalise:
        logs, classes = class_logs(output, "testc")
        values = np.exp(log_posteriors(logs))
    else:
        values, classes = output.data, class_ranks(output, "testc")[1]
    labelled, columns = output.nlab >= 0, label_positions(output.lablist, classes)
    return values[labelled][:, columns], output.nlab[labelled, None] == np.arange(len(columns))


def _shortfall(d: Decisions, power: int, normalise: bool) -> Floats:
    values, own = _class_outputs(d, normalise)
    return d.share_of_class((np.where(own, 1 - values, 0) ** power).sum(axis=0))


def _soft_errors(d: Decisions) -> Floats:
    """Halved, as what one class lacks another has too much."""
    posteriors, own = _class_outputs(d, normalise=True)
    return d.share_of_class(np.abs(posteriors - own).sum(axis=0) / 2)


def _area_errors(d: Decisions) -> Floats:
    evidence, areas = class_evidence(d.output, "testc"), np.ones(len(d.output.lablist))
    for position in np.flatnonzero(d.output.class_sizes).tolist():
        areas[position] = area_under_roc(*scores_of_class(d.output, evidence, position, "testc"))
    return 1 - areas


@dataclass(frozen=True)
class Criterion:
    title: str
    by_class: Callable[[Decisions], Floats]
    other_title: str = ""
    other: Callable[[Decisions], Floats] | None = None
    """Only criteria that count decisions have a second number, and only those have a meaning with rejection."""
    is_error: bool = True


CRITERIA = {
    "crisp": Criterion("Error", _errors, "False positive rate", _false_positives),
    "fn": Criterion("False negative rate", _errors, "False positive rate", _false_positives),
    "tp": Criterion("True positive rate", _hits, "True negative rate", _true_negatives, is_error=False),
    "sensitivity": Criterion("Sensitivity", _hits, "Specificity", _true_negatives, is_error=False),
    "precision": Criterion("Precision", _precision, "Recall", _hits, is_error=False),
    "soft": Criterion("Soft error", _soft_errors),
    "f": Criterion("Lissack-Fu error", lambda d: _shortfall(d, 1, normalise=True)),
    "mse": Criterion("Mean squared error", lambda d: _shortfall(d, 2, normalise=False)),
    "nmse": Criterion("Normalised mean squared error", lambda d: _shortfall(d, 2, normalise=True)),
    "auc": Criterion("Area above the ROC", _area_errors),
}
