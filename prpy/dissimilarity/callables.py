"""A user's function of two objects as a measure, and any slow measure on joblib's workers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask, row_blocks
from prpy.core.measured import PairError
from prpy.core.workers import run_tasks

_BLOCKS = 64


def call_pairs(function: Callable[[Any, Any], float], X: Array, Y: Array, todo: Mask) -> Floats:
    values, prototypes = np.empty(todo.shape), list(Y)
    for i, x in enumerate(X):
        for j in np.flatnonzero(todo[i]).tolist():
            try:
                values[i, j] = float(function(x, prototypes[j]))
            except Exception as error:
                raise PairError(i, j, f"{type(error).__name__}: {error}") from error
    return values


def on_workers(matrix: Callable[..., Floats], n_jobs: int | None, X: Array, Y: Array, todo: Mask | None) -> Floats:
    """`matrix(X, Y, todo)` in blocks along its longer side, under a progress bar."""
    todo = np.ones((len(X), len(Y)), bool) if todo is None else todo
    axis = int(len(Y) > len(X))
    parts = row_blocks(todo.shape[axis], 1, -(-todo.shape[axis] // _BLOCKS))
    blocks = [(slice(0, None), part) if axis else (part, slice(0, None)) for part in parts]
    tasks = ((matrix, X[rows], Y[columns], todo[rows, columns], rows.start, columns.start) for rows, columns in blocks)
    return np.concatenate(run_tasks(_block, tasks, len(blocks), title="Measuring", n_jobs=n_jobs), axis)


def _block(matrix: Callable[..., Floats], X: Array, Y: Array, todo: Mask, row: int, column: int) -> Floats:
    try:
        return matrix(X, Y, todo)
    except PairError as error:
        i, j, reason = error.args
        raise PairError(row + i, column + j, reason) from error.__cause__
