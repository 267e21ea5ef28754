"""Making datasets from what users have."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Array, read_only
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.frozen import changed
from prpy.core.identity import Objects, Prototypes, are_same, new_ids
from prpy.core.labels import checked_prior, decode_labels, encode_labels
from prpy.core.sources import Stored
from prpy.core.split import Split

__all__ = ["Dataset", "DisDataset", "dataset", "disdataset", "prdataset"]


def prdataset(
    data: Any,
    labels: Any = None,
    *,
    prior: Any = None,
    featlab: Any = None,
    groups: Any = None,
    name: str | None = None,
) -> Dataset:
    """A dataset from a matrix, a data frame or a list of raw objects.

    Arrays are copied; memory maps and raw objects are borrowed. Images of one size become features that remember
    their shape. Labels are numbers or text, with None for an unlabeled object; for a frame they may be the name of a
    column. `prior` is a list in the order of the sorted labels, a dict, or 0 for equal priors. Objects with the same
    value in `groups` stay on one side of every split.

    >>> prdataset([[1, 2], [3, 4], [5, 6]], ["a", "b", "a"], name="Toy")
    Toy: 3 objects by 2 features, 2 classes (a: 2, b: 1)
    >>> prdataset(["cat", "cart", "dog"], [1, 1, None])
    3 raw objects, 1 class (1: 2), 1 unlabeled
    """
    if is_frame(data):
        if isinstance(labels, str):
            data, labels = _without_label_column(data, labels)
        if featlab is None and all(isinstance(column, str) for column in data.columns):
            data = data[list(data.index)] if _names_rows_in_other_order(data) else data
            featlab = list(data.columns)
    if isinstance(data, Dataset):
        A = as_features(data)
    else:
        values, featsize = _as_values(data)
        ids = new_ids(len(values), None if values.dtype == object else values)
        square = values.shape == (len(values),) * 2
        A = Dataset(values=values, rows=Objects.new(ids), featsize=featsize, column_ids=ids if square else None)
    A = _described(A, labels, prior, groups, name)
    return A if featlab is None else with_featlab(A, featlab)


dataset = prdataset


def disdataset(
    M: Any,
    labels: Any = None,
    *,
    prototypes: Any = None,
    reverse: Any = None,
    prior: Any = None,
    groups: Any = None,
    name: str | None = None,
) -> DisDataset:
    """A dataset of dissimilarities: `M[i, j]` is d(object i, object j), which need not be symmetric.

    With `prototypes` the columns are other objects than the rows, whatever the shape. Give their labels, or the dataset
    whose rows they are. `reverse[i, j]` is then d(prototype j, object i), which `eads` and `symavg` need.

    >>> D = disdataset([[0, 1, 4], [2, 0, 5], [3, 6, 0]], ["a", "a", "b"])
    >>> D
    3 objects by 3 prototypes (both directions), 2 classes (a: 2, b: 1)
    >>> disdataset([[1, 2, 7]], ["a"], prototypes=D)
    1 object by 3 prototypes (one direction), 1 class (a: 1)
    """
    if prototypes is None:
        if reverse is not None:
            raise ValueError("The reverse of a square matrix is its transpose; give reverse= only with prototypes=.")
        if is_frame(M) and _names_rows_in_other_order(M) and not isinstance(M.columns[0], str):
            raise ValueError(
                "The rows and the columns of this frame have the same numbers in different orders. Give "
                "frame[frame.index] to match them by number, or frame.to_numpy() to go by position."
            )
        A = prdataset(M, labels) if is_frame(M) else as_dataset(M)
        D, labels = as_dissimilarities(A, "disdataset"), None if is_frame(M) else labels
    else:
        D = _against_prototypes(M, prototypes, reverse)
    described = _described(D, labels, prior, groups, name)
    assert isinstance(described, DisDataset)
    return (
        replace(described, prototypes=Prototypes.of(described.rows)) if prototypes is None and D is not M else described
    )


def _against_prototypes(M: Any, prototypes: Any, reverse: Any) -> DisDataset:
    forward = _as_matrix(M)
    if isinstance(prototypes, Dataset | Objects):
        objects = prototypes.rows if isinstance(prototypes, Dataset) else prototypes
    else:
        objects = Objects.new(new_ids(len(prototypes), forward, "prototypes"), prototypes)
    if len(objects) != forward.shape[1]:
        raise ValueError(f"The matrix has {forward.shape[1]} columns for {len(objects)} prototypes; give one for each.")
    backward = None if reverse is None else _as_matrix(reverse)
    if backward is not None and backward.shape != forward.shape:
        raise ValueError(
            f"reverse has shape {backward.shape}, but M has {forward.shape}. "
            "reverse[i, j] is d(prototype j, object i), so a prototypes-by-objects matrix needs a transpose."
        )
    rows = M if isinstance(M, Dataset) else Dataset(values=forward, rows=Objects.new(new_ids(len(forward), forward)))
    columns = objects if isinstance(objects, Prototypes) else Prototypes.of(objects)
    return DisDataset.on(Stored(forward, backward), rows, columns)


def _described(A: Dataset, labels: Any, prior: Any, groups: Any, name: str | None) -> Dataset:
    if labels is not None:
        labels = np.full(len(A), labels) if np.isscalar(labels) else labels
        A = A.with_labels(None if is_empty(labels) else labels)
    given_prior = A.given_prior if prior is None else checked_prior(prior, A.lablist)
    return changed(A, rows=A.rows.with_groups(groups), given_prior=given_prior, name=name or A.name)


def with_featlab(A: Dataset, featlab: Any) -> Dataset:
    """A with labels for its columns. A square matrix that gets its own labels becomes dissimilarities."""
    if isinstance(A, DisDataset):
        return replace(A, prototypes=A.prototypes.with_labels(featlab))
    names = decode_labels(*encode_labels(featlab, A.shape[1], "feature labels"))
    if _may_be_dissimilarities(A) and len(A.lablist) and names.tolist() == A.labels.tolist():
        return as_dissimilarities(A, "setfeatlab")
    return replace(A, column_labels=names)


def is_frame(data: Any) -> bool:
    return hasattr(data, "to_numpy") and hasattr(type(data), "columns")


def _names_rows_in_other_order(frame: Any) -> bool:
    columns = list(frame.columns)
    rows = list(frame.index) if hasattr(frame, "index") and len(frame) == len(columns) else columns
    return rows != columns and len(set(rows)) == len(rows) and set(rows) == set(columns)


def _without_label_column(frame: Any, column: str) -> tuple[Any, Any]:
    if column not in frame.columns:
        raise ValueError(f"The frame has no column {column!r} to take labels from; it has {list(frame.columns)}.")
    return frame[[name for name in frame.columns if name != column]], frame[column]


def _frame_values(frame: Any) -> Array:
    text = [name for name, dtype in zip(frame.columns, frame.dtypes, strict=True) if dtype.kind not in "biuf"]
    if text:
        raise TypeError(
            f"Column {text[0]!r} of the frame is not numeric. Drop it, or make it the labels: "
            f"prdataset(frame, {text[0]!r})."
        )
    return np.asarray(frame.to_numpy(dtype=float, na_value=np.nan))


def _as_matrix(data: Any) -> Array:
    values, featsize = _as_values(+data if isinstance(data, Dataset) else data)
    if values.dtype == object or featsize:
        raise TypeError(
            "Dissimilarities are a matrix of numbers; measure raw objects with prdataset(objects) * proxm(f)."
        )
    return values


def _as_values(data: Any) -> tuple[Array, tuple[int, ...] | None]:
    """A matrix with the shape of one image, or a vector of raw objects."""
    if isinstance(data, Split):
        data.refuse()
    if isinstance(data, str | bytes | dict) or not hasattr(data, "__iter__"):
        raise TypeError(f"Expected a matrix, a frame or a list of objects, but got {data!r}; read a file with prload.")
    if is_frame(data):
        data = _frame_values(data)
    elif hasattr(data, "toarray"):
        data = data.toarray()
    elif not isinstance(data, np.ndarray):
        data = np.asarray(data) if hasattr(data, "__array__") else _stacked_or_raw(list(data))
    if data.dtype.kind not in "biuf":
        if data.ndim == 1 and data.dtype.kind != "c":
            return as_raw(data.tolist()), None
        data = _real_numbers(data)
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(np.float64), np.nan)
    borrowed = isinstance(data, np.memmap) and data.ndim == 2
    values = read_only(data if borrowed else np.array(data, dtype=np.float64, order="C"))
    return values.reshape(len(values), math.prod(values.shape[1:])), values.shape[1:] if values.ndim > 2 else None


def _real_numbers(data: Array) -> Array:
    if data.dtype.kind == "c":
        raise TypeError("The data are complex; take np.abs, or put the real and imaginary parts in separate columns.")
    try:
        return data.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"The matrix holds something that is not a number ({error}); pass labels apart.") from None


def _stacked_or_raw(items: list[Any]) -> Array:
    if all(isinstance(item, list | tuple | np.ndarray | float | int | np.number) for item in items):
        try:
            stacked = np.array(items)
        except ValueError:  # ragged
            return as_raw(items)
        if stacked.dtype.kind in "biufc":
            return stacked
    if any(isinstance(item, Dataset) for item in items):
        raise TypeError("Expected one dataset, but got a list of them; join them with vertcat or horzcat.")
    return as_raw(items)


def as_raw(items: Any) -> Array:
    """A vector that holds the items themselves, whatever they are."""
    return np.fromiter(items, dtype=object, count=len(items))


def as_dataset(data: Any) -> Dataset:
    """The dataset itself, or an unlabeled one of an array or a frame."""
    return data if isinstance(data, Dataset) else prdataset(data)


def as_features(A: Dataset) -> Dataset:
    """Raw objects that are arrays of one shape as features; any other dataset as it is."""
    if not A.is_raw:
        return A
    values, featsize = _as_values(list(A.data))
    return A if values.dtype == object else A.with_data(values, featsize=featsize)


def _may_be_dissimilarities(A: Dataset) -> bool:
    return not A.is_raw and len(A) == A.shape[1] and (A.column_ids is None or are_same(A.column_ids, A.ids))


def as_dissimilarities(data: Any, user: str) -> DisDataset:
    """Dissimilarities as they are, or a square matrix as its objects against themselves."""
    A = as_dataset(data)
    if isinstance(A, DisDataset):
        return A
    if A.is_raw:
        raise TypeError(f"{user} needs dissimilarities, but these are raw objects; put proxm(measure) before it.")
    if not _may_be_dissimilarities(A):
        raise ValueError(
            f"{user} needs dissimilarities, but the columns of this {len(A)} x {A.shape[1]} matrix are not its rows. "
            "Make the square matrix a disdataset before you slice or split it, name the columns with "
            "disdataset(M, labels, prototypes=P), or put proxm first if these are features."
        )
    values = A.values if type(A) is Dataset else A.data
    return DisDataset.on(Stored(values, square=True), A, Prototypes.of(A.rows))


def as_square(data: Any, user: str) -> DisDataset:
    """Dissimilarities whose columns are their rows, in that order."""
    D = as_dissimilarities(data, user)
    if not D.is_square:
        raise ValueError(
            f"{user} needs objects against themselves, in one order, but got {D!r}. Use a square disdataset, or the "
            "training set that gendat makes of one, before any selection or eads."
        )
    return D
