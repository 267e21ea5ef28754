"""Regression by the nearest neighbours."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["knnr"]


def _mean_target(w: Trained, A: Dataset) -> Floats:
    neighbours, _ = SquaredEuclidean(A.data, w.objects.data).nearest(w.k)
    return np.asarray(w.objects.targets[neighbours].mean(axis=1))


@trainable(_mean_target, takes="targets")
def knnr(A: Dataset, k: int = 3) -> State:
    """Predict the mean target of the `k` nearest training objects.

    >>> np.array([[0.4]]) * knnr(gendatr([0, 1, 5], [2, 4, 9]), 2)
    array([[3.]])
    """
    return {"k": check_count(k, len(A), "neighbours", "knnr"), "objects": A.with_data(A.data)}
