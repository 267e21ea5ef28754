"""What the measures on raw objects share: checking each object, and sharing out the pairs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask, row_blocks
from prpy.core.measured import PairError
from prpy.core.threads import in_threads

Converted = TypeVar("Converted")

LANES = 16
"""Kernels measure an object against this many prototypes at once, one in each lane of the vector registers."""
_STEPS_IN_A_TASK = 1 << 26


def converted(convert: Callable[[Any], Converted], X: Array, Y: Array) -> tuple[list[Converted], list[Converted]]:
    """`convert` of each object of both sides. What it refuses is reported with the object."""
    sides: tuple[list[Converted], list[Converted]] = [], []
    for side, objects in enumerate((X, Y)):
        for i, item in enumerate(objects):
            try:
                sides[side].append(convert(item))
            except (TypeError, ValueError) as error:
                raise PairError(i * (1 - side), i * side, f"the {('first', 'second')[side]} {error}") from None
    return sides


def as_table(item: Any, expected: str) -> Floats:
    """Finite numbers in rows and columns; a vector is one column."""
    try:
        table = np.asarray(item, dtype=np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"is not an array of numbers; give {expected}.") from None
    if table.ndim not in (1, 2) or not table.size:
        raise ValueError(f"has shape {table.shape}; give {expected}.")
    if not np.isfinite(table).all():
        raise ValueError("has missing or infinite values; remove or replace them.")
    return table.reshape(len(table), -1)


def require_alike(sizes: Sequence[Any], other_sizes: Sequence[Any], what: str, remedy: str) -> None:
    if len({*sizes, *other_sizes}) > 1:
        j = next((j for j, size in enumerate(other_sizes) if size != sizes[0]), 0)
        i = next(i for i, size in enumerate(sizes) if size != other_sizes[j])
        raise PairError(i, j, f"they have {sizes[i]} and {other_sizes[j]} {what}; {remedy}.")


def packed(tables: Sequence[Floats]) -> tuple[Floats, Ints]:
    """The rows of all tables, and where each table starts, with the end last."""
    return np.ascontiguousarray(np.concatenate(tables)), np.cumsum([0, *map(len, tables)])


def in_lanes(
    measure: Callable[[Ints, Ints], Floats], count: int, order: Ints, todo: Mask | None, steps: float
) -> Floats:
    """The matrix of `measure(rows, columns)`, asked for LANES columns at a time, on all cores.

    The columns are grouped in the given order, and one pair takes about so many `steps`.
    """
    values = np.empty((len(order), count)).T
    tasks = []
    for start in range(0, len(order), LANES):
        columns = order[start : start + LANES]
        rows = np.arange(count) if todo is None else np.flatnonzero(todo[:, columns].any(axis=1))
        parts = row_blocks(len(rows), int(LANES * steps), _STEPS_IN_A_TASK) if len(rows) else []
        tasks += [(rows[part], columns) for part in parts]

    def fill(task: tuple[Ints, Ints]) -> None:
        rows, columns = task
        values[rows[:, None], columns] = measure(rows, columns)[:, : len(columns)]

    in_threads(fill, tasks, "Measuring")
    return values
