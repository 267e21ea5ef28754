"""Nearest neighbour classifiers, for features and for dissimilarities."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.neighbour_search import Distances, SquaredEuclidean
from prpy.classifiers.voting import errors_for_every_k, neighbour_scores
from prpy.core.arrays import Floats, Ints, counted
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["knnc"]


def whole_k(k: Any, available: int, user: str) -> int:
    if not (isinstance(k, int | float | np.number) and 1 <= k <= available and k == int(k)):
        raise ValueError(
            f"{user} cannot take k={k!r} neighbours out of {counted(available, 'object')}; give a whole number from 1 "
            "up to that."
        )
    return int(k)


def _given_or_best_k(distances: Distances, k: int | None, rows: Ints, columns: Ints, classes: int, user: str) -> State:
    if k is not None:
        return {"k": whole_k(k, len(columns), user)}
    errors = errors_for_every_k(distances, rows, columns, classes)
    return {"k": int(errors.argmin()) + 1, "error": float(errors.min()), "errors": errors}


def among_themselves(A: Dataset) -> SquaredEuclidean:
    """The leave-one-out distances within a dataset."""
    return SquaredEuclidean(A.data, A.data, (A.rows.units, A.rows.units))


def _feature_scores(w: Trained, A: Dataset) -> Floats:
    return neighbour_scores(SquaredEuclidean(A.data, w.objects.data), w.k, w.objects.nlab, len(w.lablist))


@trainable(_feature_scores, gives="scores")
def knnc(A: Dataset, k: int | None = None) -> State:
    """The k-nearest neighbour classifier. It ignores priors, and a tie in votes goes to the first class.

    Without `k` it takes the smallest with the lowest leave-one-out error: `w.k`, with that error as `w.error` and those
    of k = 1, 2, ... as `w.errors`.

    >>> w = gendatb(rng=0) * knnc
    >>> bool(w.error == w.errors[w.k - 1] < 0.1)
    True
    """
    chosen = _given_or_best_k(among_themselves(A), k, A.nlab, A.nlab, len(A.lablist), "knnc")
    return chosen | {"objects": A.with_data(A.data)}
