"""Copies of an object, and prototypes that are rows, in files that have no place for identities.

Without them, validation of a reloaded set would train on its test objects. So objects get numbers from 1, the same for
copies. A prototype gets the number of the row that it is, minus that of a row in its group, or 0.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arrays import Ints, positions_of
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.io.guards import FileFault


def has_copies(A: Dataset) -> bool:
    return len(np.unique(A.ids)) < len(A)


def object_numbers(A: Dataset) -> Ints:
    return positions_of(A.ids, A.ids) + 1


def prototype_numbers(D: DisDataset) -> Ints:
    row_units, column_units = D.units
    own, mate = positions_of(D.prototypes.ids, D.ids), positions_of(column_units, row_units)
    return np.where(own >= 0, own + 1, -(mate + 1))


def with_copies(A: Dataset, numbers: Any) -> Dataset:
    first = positions_of(_whole(numbers, len(A)), _whole(numbers, len(A)))
    rows = replace(A.rows, ids=A.ids[first], units=A.rows.units[first])
    return replace(A, rows=rows, column_ids=None)


def with_own_prototypes(D: DisDataset, objects: Any, prototypes: Any) -> DisDataset:
    numbers, old = _whole(prototypes, D.shape[1]), D.prototypes
    row = positions_of(np.abs(numbers), _whole(objects, len(D)))
    ids = np.where((row >= 0) & (numbers > 0), D.ids[row], old.ids)
    return replace(D, prototypes=replace(old, ids=ids, units=np.where(row >= 0, D.rows.units[row], old.units)))


def _whole(numbers: Any, count: int) -> Ints:
    values = np.asarray(numbers)
    if values.shape != (count,) or values.dtype.kind not in "if" or (values != values.round()).any():
        raise FileFault("the numbers that prsave gave its objects no longer fit. Give each a whole number.")
    return values.astype(np.int64)
