"""The tuning set of trees, networks and feature criteria."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, preview
from prpy.core.construct import as_dataset, as_features
from prpy.core.dataset import Dataset
from prpy.core.inputs import Inputs
from prpy.core.labels import label_positions


def tuning_set(T: Any, A: Dataset, user: str) -> tuple[Floats, Ints, Floats]:
    """The labelled objects of T in the columns and classes of A, and what an error on each adds to the error rate."""
    T = Inputs.of(A).find(as_features(as_dataset(T)), None, user).labelled()
    classes = label_positions(T.lablist, A.lablist)
    if not len(T) or (classes < 0).any():
        raise ValueError(
            f"{user} needs a tuning set T with labels of the training classes [{preview(A.lablist)}], "
            f"but its classes are [{preview(T.lablist)}]; split one dataset with gendat."
        )
    return T.numbers(user), classes[T.nlab], error_weights(T)


def error_weights(A: Dataset) -> Floats:
    """Each object's share of its class's prior."""
    return np.asarray((A.prior / A.class_sizes)[A.nlab])
