"""What all one-class classifiers share: who the targets are, and the form of the output.

Each measures how remote an object is from the targets, and accepts it up to `w.threshold`. The two outputs are those
numbers negated, so that higher means more like a target and a tie is accepted.
"""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.identity import Objects

TARGET, OUTLIER = "target", "outlier"


def has_label(objects: Objects, label: str) -> Mask:
    return np.array([name == label for name in objects.lablist.tolist()] + [False])[objects.nlab]


def are_targets(objects: Objects) -> Mask:
    """Those labelled 'target', or, where that label is not in use, all but those labelled 'outlier'."""
    return has_label(objects, TARGET) if TARGET in objects.lablist.tolist() else ~has_label(objects, OUTLIER)


def required_targets(A: Dataset, user: str) -> Mask:
    targets = are_targets(A.rows)
    if not targets.any():
        raise ValueError(
            f"{user} needs target objects, but this dataset has none; name their class in oc_set(A, label)."
        )
    return targets


def targets_and_examples(A: Dataset) -> Ints:
    """The positions of the targets and of the example outliers."""
    return np.flatnonzero(are_targets(A.rows) | has_label(A.rows, OUTLIER))


def target_columns(D: DisDataset, user: str, unlabeled: bool = False) -> Ints:
    """The positions of the prototypes that are targets; with `unlabeled`, of all that are no outliers."""
    columns = np.flatnonzero(~has_label(D.prototypes, OUTLIER) if unlabeled else are_targets(D.prototypes))
    if not len(columns):
        raise ValueError(
            f"{user} needs targets among the prototypes, but there are none; select them from the targets."
        )
    return columns


def check_fraction(fraction: Any, user: str) -> None:
    if not (isinstance(fraction, numbers.Real) and 0 <= float(fraction) < 1):
        raise ValueError(
            f"{user} cannot reject a fraction {fraction!r} of the targets; give a number from 0 to below 1."
        )


def description(threshold: float, **learned: Any) -> State:
    """The state of a trained one-class classifier."""
    return {"threshold": float(threshold), "lablist": np.array([TARGET, OUTLIER]), **learned}


def margins(remoteness: Floats, threshold: float) -> Floats:
    outputs = np.empty((len(remoteness), 2))
    outputs[:, 0], outputs[:, 1] = -remoteness, -threshold
    return outputs
