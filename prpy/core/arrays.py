"""Array types, and the few array routines that everything shares."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

BLOCK_ENTRIES = 1 << 21


def read_only(array: Array) -> Array:
    """A view that cannot be written through."""
    view = array.view()
    view.setflags(write=False)
    return view


def for_kernel(array: Array) -> Array:
    """Contiguous and read-only, so that numba compiles one version of a kernel for all inputs."""
    return read_only(np.ascontiguousarray(array))


def row_blocks(rows: int, width: int, entries: int = BLOCK_ENTRIES) -> list[slice]:
    """Consecutive slices of `rows` rows, each within `entries` numbers.

    They are of equal size and, if several, even in number, so that threads end together.
    """
    if rows * width <= entries:
        return [slice(0, rows)]
    count = -(-rows // max(1, entries // width))
    step = -(-rows // (count + count % 2))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def positions_of(wanted: Array, among: Array) -> Ints:
    """Where each wanted value first occurs, or -1."""
    if not len(among):
        return np.full(len(wanted), -1)
    order = among.argsort(kind="stable")
    found = order[np.minimum(among.searchsorted(wanted, sorter=order), len(among) - 1)]
    return np.where(among[found] == wanted, found, -1)


def as_positions(key: Any, size: int, axis: str) -> Ints:
    """Positions from an integer, a slice, a mask or a list of integers."""
    if isinstance(key, slice):
        return np.arange(*key.indices(size))
    index = np.asarray(key).reshape(-1)
    if index.dtype == bool:
        if len(index) != size:
            raise IndexError(f"The mask has {len(index)} entries for {size} {axis}s; give one for each.")
        return np.flatnonzero(index)
    if not len(index):
        return np.arange(0)
    if index.dtype.kind not in "iu":
        raise IndexError(f"Select {axis}s by integers, a slice or a mask, not by {key!r}.")
    index = index.astype(np.int64)
    lowest, highest = index.min(), index.max()
    if lowest < -size or highest >= size:
        outside = highest if highest >= size else lowest
        raise IndexError(f"There is no {axis} {outside}: positions run from 0 to {size - 1}.")
    return index % size if lowest < 0 else index


def gather(matrix: Array, rows: Ints, columns: Ints) -> Array:
    """`matrix[np.ix_(rows, columns)]`, read along the memory's grain; a view where that is possible."""
    if matrix.strides[0] < matrix.strides[1]:
        return gather(matrix.T, columns, rows).T
    row_run, column_run = as_run(rows), as_run(columns)
    if column_run is not None:
        return matrix[rows if row_run is None else row_run, column_run]
    if row_run is not None and matrix.flags.c_contiguous:
        return matrix[row_run].take(columns, axis=1)
    if len(columns) * 12 < matrix.shape[1]:
        return matrix[rows[:, None], columns]
    block = np.empty((len(rows), len(columns)), matrix.dtype)
    for part in row_blocks(len(rows), matrix.shape[1], 1 << 16):
        matrix[rows[part]].take(columns, axis=1, out=block[part], mode="clip")
    return block


def as_run(index: Ints) -> slice | None:
    """The slice of these positions, if they are consecutive."""
    if len(index) and index[-1] - index[0] == len(index) - 1 and not np.count_nonzero(index[1:] <= index[:-1]):
        return slice(index[0], index[-1] + 1)
    return None


def log_sum_exp(logs: Floats) -> Floats:
    """log Σ exp over each row, as a column. SciPy's costs more than a small classifier does."""
    if logs.shape[1] == 1:
        return logs.copy()
    top = logs.max(axis=1, keepdims=True)
    top[~np.isfinite(top)] = 0
    with np.errstate(divide="ignore"):
        total: Floats = np.log(np.exp(logs - top).sum(axis=1, keepdims=True)) + top
    return total


def is_one_image(array: Array) -> bool:
    """Whether this is a gray or a colour image, rather than a stack of images."""
    return array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4) and min(array.shape[:2]) > 4)


def preview(values: Any, limit: int = 8) -> str:
    """The first few values, for a message."""
    items = [str(value) for value in values[:limit]]
    return ", ".join(items + ["..."] * (len(values) > limit))


def counted(number: int, noun: str) -> str:
    """'1 class', '3 classes'."""
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
