"""A user's function of two objects as a measure."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask, row_blocks
from prpy.core.measured import PairError
from prpy.core.workers import run_tasks

_BLOCKS = 64


def call_pairs(
    function: Callable[[Any, Any], float], n_jobs: int | None, X: Array, Y: Array, todo: Mask | None
) -> Floats:
    todo = np.ones((len(X), len(Y)), bool) if todo is None else todo
    blocks = row_blocks(len(X), 1, -(-len(X) // _BLOCKS))
    tasks = ((function, X[rows], Y, todo[rows], rows.start) for rows in blocks)
    return np.vstack(run_tasks(_call_block, tasks, len(blocks), title="Measuring", n_jobs=n_jobs))


def _call_block(function: Callable[[Any, Any], float], X: Array, Y: Array, todo: Mask, first_row: int) -> Floats:
    values, prototypes = np.empty(todo.shape), list(Y)
    for i, x in enumerate(X):
        for j in np.flatnonzero(todo[i]).tolist():
            try:
                values[i, j] = float(function(x, prototypes[j]))
            except Exception as error:
                raise PairError(first_row + i, j, f"{type(error).__name__}: {error}") from error
    return values
