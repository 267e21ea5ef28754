"""Whether the columns of a loaded matrix are features, its own objects, or other objects."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.construct import disdataset, with_featlab
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.io.guards import FileFault
from prpy.io.identities import prototype_numbers
from prpy.io.square_tables import mirrored


def with_column_labels(A: Dataset, featlab: Any) -> Dataset:
    """A square set whose column labels are its labels is dissimilarities, if not always to its own objects."""
    named = with_featlab(A, featlab)
    if not isinstance(named, DisDataset) or compares_with_itself(A.data):
        return named
    return disdataset(A, prototypes=featlab)


def compares_with_itself(M: Floats) -> bool:
    """A test set against a training set of the same class sizes is square too, but its diagonal is nothing special."""
    diagonal = M.diagonal()
    extreme = max(np.mean(diagonal <= M.min(axis=1)), np.mean(diagonal >= M.max(axis=1)))
    return bool(extreme > 0.75 or np.ptp(diagonal) == 0 or np.allclose(M, M.T, equal_nan=True))


def _may_be_square(D: DisDataset) -> bool:
    return D.reverse is None and D.featlab.tolist() == D.labels.tolist() and not prototype_numbers(D).any()


def as_kind(A: Dataset, kind: str | None) -> Dataset:
    in_doubt = isinstance(A, DisDataset) and _may_be_square(A)
    if kind is None:
        if in_doubt:
            warn(
                "prload takes the columns of this square matrix for other objects than its rows, as its diagonal does "
                "not stand out. If they are the same objects, load it with kind='dissimilarity'."
            )
        return A
    if isinstance(A, DisDataset) and not in_doubt:
        return A
    if len(A) == A.shape[1] and not A.is_raw:
        return disdataset(A.with_data(mirrored(A.values if type(A) is Dataset else A.data)))
    if A.featlab is not None and set(A.featlab.tolist()) & set(A.lablist.tolist()):
        return disdataset(A, prototypes=A.featlab)
    raise FileFault(
        f"its matrix is {len(A)} x {A.shape[1]}, not square. Name a column of labels with labels=; or, if the columns "
        "are other objects, load it without kind= and use disdataset(A, prototypes=...)."
    )
