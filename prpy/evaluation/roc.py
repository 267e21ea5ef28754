"""Receiver operating characteristics, and the area under them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Floats, Ints, Mask, preview
from prpy.core.curves import Curve, Curves
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.labels import label_positions
from prpy.core.scores import Scores, log_scores
from prpy.evaluation.decisions import class_logs, classified, classifier_optional, log_odds

__all__ = ["prroc", "roc"]


def roc_points(scores: Floats, is_target: Mask, thresholds: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """The share of targets rejected and of others accepted, accepting scores from each threshold; and the thresholds.

    Without thresholds it is the whole curve, from (0, 1) to (1, 0).
    """
    targets, others = np.sort(scores[is_target]), np.sort(scores[~is_target])
    levels = np.append(np.unique(scores), np.inf) if thresholds is None else thresholds
    rejected, accepted = targets.searchsorted(levels) / len(targets), 1 - others.searchsorted(levels) / len(others)
    rejected[levels == np.inf], accepted[levels == np.inf] = 1, 0
    return rejected, accepted, levels


def area_under_roc(scores: Floats, is_target: Mask) -> float:
    """The chance that a target scores higher than another object, with ties counting half."""
    targets, others = np.sort(scores[is_target]), np.sort(scores[~is_target])
    beaten = others.searchsorted(targets, "left").sum() + others.searchsorted(targets, "right").sum()
    return float(beaten / (2 * len(targets) * len(others)))


def class_evidence(output: Dataset, user: str) -> tuple[Floats, Ints]:
    """Finite scores that rank the objects as their posteriors do, and the column of each class of the test set."""
    if np.count_nonzero(output.class_sizes) < 2:
        raise ValueError(f"{user} needs labelled objects of two classes or more, but got {output!r}; add the others.")
    logs, classes = class_logs(output, user)
    if len(classes) == 1:  # a column on its own has nothing to be weighed against
        evidence = log_scores(output, user).max(axis=1, keepdims=True) if isinstance(output, Scores) else logs
    else:
        evidence = log_odds(logs)
    if len(classes) > 2:
        evidence = evidence.round(11)  # or rounding would break the ties of equal votes
    return np.nan_to_num(evidence), label_positions(output.lablist, classes)


def class_position(A: Dataset, label: Any, index: int | None, user: str) -> int:
    """The position in the label list of a class that is named by its label or by that position."""
    if label is not None and index is not None:
        raise ValueError(f"{user} got both a label and index=; name the class by one of them.")
    found = (index or 0) if label is None else label_positions(np.atleast_1d(label), A.lablist)[0]
    if np.ndim(label) or not 0 <= found < len(A.lablist) or not A.class_sizes[found]:
        raise ValueError(
            f"{user} needs labelled objects of class {found if label is None else label!r}, but the dataset has "
            f"[{preview(A.lablist[A.class_sizes > 0])}]; name one of those, or give its position as index=."
        )
    return int(found)


def scores_of_class(output: Dataset, evidence: tuple[Floats, Ints], position: int, user: str) -> tuple[Floats, Mask]:
    """The score of each labelled object for one class, and whether it is of that class."""
    scores, columns = evidence
    if columns[position] < 0:
        raise ValueError(
            f"{user} finds no output for class {output.lablist[position]}; the columns are "
            f"[{preview(output.featlab)}]. Label the test set as the training set."
        )
    labelled = output.nlab >= 0
    return scores[labelled, columns[position]], output.nlab[labelled] == position


def outputs_of(A: Any, w: Any, user: str) -> list[Dataset]:
    """The output of each classifier on each dataset, for results that draw a curve for each."""
    datasets, classifiers = (x if isinstance(x, list | tuple) else [x] for x in (A, w))
    return [classified(dataset, classifier, user) for dataset in datasets for classifier in classifiers]


def _class_and_points(*args: Any) -> tuple[Any, ...]:
    return (args[0], None, None, args[2]) if len(args) == 3 and is_empty(args[1]) else classifier_optional(*args)


@fixed(takes="scores", gives="result", lists="whole", older_form=_class_and_points)
def prroc(A: Any, w: Any = None, label: Any = None, n: float = 100, *, index: int | None = None) -> Curves:
    """The ROC curve of one class, the first by default: the error on the others against the error on that class.

    It has `n` + 1 points; `n=np.inf` takes every threshold. A list of classifiers gives a curve for each.

    >>> A = prdataset([[0], [2], [1], [3]], ["a", "a", "b", "b"])
    >>> e = prroc(A, ldc(A), "a", np.inf)
    >>> e.xvalues, +e
    (array([0. , 0. , 0.5, 0.5, 1. ]), array([1. , 0.5, 0.5, 0. , 0. ]))
    """
    if not (n == math.inf or (n >= 2 and n % 1 == 0)):
        raise ValueError(f"prroc needs a whole number of points from 2, or np.inf for all, but got {n}.")
    curves = []
    for output in outputs_of(A, w, "prroc"):
        evidence, position = class_evidence(output, "prroc"), class_position(output, label, index, "prroc")
        thresholds = None if n == math.inf else _spread_thresholds(evidence[0], int(n))
        rejected, accepted, _ = roc_points(*scores_of_class(output, evidence, position, "prroc"), thresholds)
        curves.append(Curve(getattr(output, "made_by", ""), rejected, accepted))
    title = f"ROC of {output.name}" if output.name else "ROC"
    return Curves(curves, title, f"error on class {output.lablist[position]}", "error on the other classes")


roc = prroc


def _spread_thresholds(scores: Floats, n: int) -> Floats:
    ranks = -(-np.arange(1, n) * scores.size // (n - 1)) - 1
    return np.concatenate([[-np.inf], np.sort(scores, axis=None)[ranks], [np.inf]])
