"""The trade between rejecting objects and misclassifying them."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.curves import Curve, Curves
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.evaluation.decisions import class_logs, log_odds, winning_columns
from prpy.evaluation.performance import known_classes
from prpy.evaluation.roc import outputs_of

__all__ = ["reject"]


@fixed(takes="scores", gives="result", lists="whole")
def reject(A: Any, w: Any = None) -> Curves:
    """The errors that remain, as a share of all labelled objects, as those with the lowest posterior are rejected.

    >>> A = prdataset([[0], [1], [4], [5], [6]], [1, 1, 1, 2, 2])
    >>> e = reject(A, ldc(A))
    >>> e.xvalues, +e
    (array([0. , 0.2, 0.4, 0.6, 0.8, 1. ]), array([0.2, 0. , 0. , 0. , 0. , 0. ]))
    """
    outputs = outputs_of(A, w, "reject")
    title = f"Reject curve of {outputs[0].name}" if outputs[0].name else "Reject curve"
    return Curves(list(map(_reject_curve, outputs)), title, "share rejected", "error")


def _reject_curve(output: Dataset) -> Curve:
    logs, classes = class_logs(output, "reject")
    known, labelled = known_classes(output, classes, "reject"), output.nlab >= 0
    wrong = (known[winning_columns(logs)] != output.nlab)[labelled]
    _, level, ties = np.unique(log_odds(logs).max(axis=1)[labelled], return_inverse=True, return_counts=True)
    # Objects that are equally sure go together, so that their order in the dataset does not matter.
    rejected, removed = np.append(0, ties.cumsum()), np.append(0, np.bincount(level, wrong).cumsum())
    counts = np.arange(len(wrong) + 1)
    remaining = wrong.sum() - np.interp(counts, rejected, removed)
    return Curve(getattr(output, "made_by", ""), counts / len(wrong), remaining / len(wrong))
