"""Measures on the differences of features, for four objects and four features in each pass over a strip."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy import uint64

from prpy.core.arrays import Floats
from prpy.core.compiled import compiled

_TILE = 4
_STRIP = 256
_ABSOLUTE, _SQUARED, _LARGEST, _COUNTED = range(4)


@compiled()
def in_columns(Y: Floats) -> Floats:
    """A column for each prototype. Zeros fill the features up to whole tiles, and add nothing."""
    others = np.zeros((Y.shape[1] + -Y.shape[1] % _TILE, len(Y)))
    for j in range(len(Y)):
        for f in range(Y.shape[1]):
            others[f, j] = Y[j, f]
    return others


@compiled()
def absolute_differences(X: Floats, others: Floats, values: Floats) -> None:
    _in_tiles(X, others, values, _ABSOLUTE)


@compiled(fastmath={"contract"})
def squared_differences(X: Floats, others: Floats, values: Floats) -> None:
    _in_tiles(X, others, values, _SQUARED)


@compiled()
def largest_differences(X: Floats, others: Floats, values: Floats) -> None:
    _in_tiles(X, others, values, _LARGEST)


@compiled()
def counted_differences(X: Floats, others: Floats, values: Floats) -> None:
    _in_tiles(X, others, values, _COUNTED)


@compiled(inline="always")
def _in_tiles(X: Floats, others: Floats, values: Floats, kind: int) -> None:
    """Offsets are unsigned, or the compiler would check whether they wrap around."""
    sums, objects = np.zeros(_TILE * _STRIP), np.zeros((_TILE, len(others)))
    for first in range(0, others.shape[1], _STRIP):
        offset, count = uint64(first), uint64(min(_STRIP, others.shape[1] - first))
        for i in range(0, len(X), _TILE):
            rows = min(_TILE, len(X) - i)
            for row in range(rows):
                for f in range(X.shape[1]):
                    objects[row, f] = X[i + row, f]
                for k in range(count):
                    sums[k + uint64(row * _STRIP)] = 0
            for f in range(0, len(others), _TILE):
                a, b, c, d = _four(objects, 0, f), _four(objects, 1, f), _four(objects, 2, f), _four(objects, 3, f)
                for k in range(count):
                    j = offset + k
                    y = others[f, j], others[f + 1, j], others[f + 2, j], others[f + 3, j]
                    _add(sums, k, a, y, kind)
                    _add(sums, k + uint64(_STRIP), b, y, kind)
                    _add(sums, k + uint64(2 * _STRIP), c, y, kind)
                    _add(sums, k + uint64(3 * _STRIP), d, y, kind)
            for row in range(rows):
                for k in range(count):
                    values[i + row, offset + k] = sums[k + uint64(row * _STRIP)]


@compiled(inline="always")
def _four(objects: Floats, i: int, f: int) -> tuple[float, ...]:
    return objects[i, f], objects[i, f + 1], objects[i, f + 2], objects[i, f + 3]


@compiled(inline="always")
def _add(sums: Floats, k: Any, x: tuple[float, ...], y: tuple[float, ...], kind: int) -> None:
    a, b, c, d = x[0] - y[0], x[1] - y[1], x[2] - y[2], x[3] - y[3]
    if kind == _ABSOLUTE:
        sums[k] += (abs(a) + abs(b)) + (abs(c) + abs(d))
    elif kind == _SQUARED:
        sums[k] += a * a + b * b + c * c + d * d
    elif kind == _LARGEST:
        sums[k] = _larger(sums[k], _larger(_larger(abs(a), abs(b)), _larger(abs(c), abs(d))))
    else:
        sums[k] += ((1.0 if a else 0.0) + (1.0 if b else 0.0)) + ((1.0 if c else 0.0) + (1.0 if d else 0.0))


@compiled(inline="always")
def _larger(a: float, b: float) -> float:
    """One instruction, which `max` is not."""
    return a if a > b else b
