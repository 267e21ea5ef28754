"""Categorical features as numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, as_positions, counted
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.labels import encode_labels, recode
from prpy.core.mapping import Trained

__all__ = ["cat2real"]


def _table(A: Dataset) -> Array:
    table = np.array(A.data.tolist(), dtype=object) if A.is_raw else A.data
    if A.is_raw and all(isinstance(item, str) for item in A.data):
        return table[:, None]
    if table.ndim != 2:
        raise ValueError("cat2real needs rows of one length, such as prdataset([('red', 1.5), ('blue', 2)], labels).")
    return table


def _one_hot(column: Array, categories: Array) -> Floats:
    codes, found = encode_labels(column, len(column), "categories")
    position = recode(codes, found, categories)[:, None]
    if len(categories) <= 2:
        encoded = np.where(position < 0, 0.5, position)
    else:
        encoded = (position == np.arange(len(categories))) * np.sqrt(0.5)
    return np.where(codes[:, None] < 0, np.nan, encoded)


def _encoded(w: Trained, A: Dataset) -> Floats:
    table = _table(A)
    if table.shape[1] != w.count:
        raise ValueError(
            f"cat2real was trained on {counted(w.count, 'feature')}, but got {counted(table.shape[1], 'column')}. "
            "Give it the same columns."
        )
    encoded = {j: _one_hot(table[:, j], names) for j, names in zip(w.categorical, w.categories, strict=True)}
    columns = [encoded[j] if j in encoded else table[:, [j]].astype(np.float64) for j in range(w.count)]
    return np.hstack(sorted(columns, key=lambda block: block.shape[1] > 1))


@trainable(_encoded, takes="objects", shows="categories")
def cat2real(A: Dataset, features: Any = None) -> State:
    """Learn to turn categories into numbers, such that two different categories are a distance 1 apart.

    The objects are rows that hold numbers and text. Text is categorical, and so are the numbers in `features`. Two
    categories become 0 and 1 in place; more get a column each, at the end. A missing value gives NaN, and a category
    that training did not see is equally far from all.

    >>> A = prdataset([("red", 1.5), ("blue", 2.0), ("red", 4.0)], [1, 1, 2])
    >>> +(A * (A * cat2real))
    array([[1. , 1.5],
           [0. , 2. ],
           [1. , 4. ]])
    """
    table = _table(A)
    text = [j for j, column in enumerate(table.T) if A.is_raw and any(isinstance(value, str) for value in column)]
    categorical = np.union1d(text, as_positions(features if features is not None else [], table.shape[1], "feature"))
    categories = [encode_labels(table[:, int(j)], len(A), f"categories of feature {j:g}")[1] for j in categorical]
    return {"count": table.shape[1], "categorical": categorical.astype(np.int64), "categories": categories}
