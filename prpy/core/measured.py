"""Dissimilarities that are measured when they are first needed."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask, gather
from prpy.core.sources import Source

# Remembering costs nine bytes a pair; beyond this a pair that is asked for twice is measured twice.
_MOST_REMEMBERED_PAIRS = 1 << 27


@dataclass(frozen=True)
class Measure:
    """`matrix(X, Y, todo)[i, j]` is d(X[i], Y[j]). Entries where the mask `todo` is false may be left unset."""

    matrix: Callable[[Array, Array, Mask | None], Floats]
    symmetric: bool = False
    costly: bool = True
    """Slower than looking a pair up, so that each pair is measured only once."""


class PairError(Exception):
    """Raised by a measure as PairError(i, j, reason) when it fails on X[i] and Y[j]."""


class Measured(Source):
    """Objects against prototypes under a measure. Without `prototypes`, against themselves."""

    def __init__(self, measure: Measure, objects: Array, prototypes: Array | None = None) -> None:
        self.measure, self.objects, self.square = measure, objects, prototypes is None
        self.prototypes = objects if prototypes is None else prototypes
        self.symmetric, self.costly = measure.symmetric, measure.costly
        self._memos: dict[bool, tuple[Floats, Mask]] = {}
        self._complete: dict[bool, Floats] = {}

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        reverse = reverse and not self.symmetric
        if reverse and self.square:
            return self.block(columns, rows, False).T
        if not self.costly or len(self.objects) * len(self.prototypes) > _MOST_REMEMBERED_PAIRS:
            return self._measure(rows, columns, reverse, None)
        if reverse not in self._memos | self._complete and self._is_everything(rows, columns):
            self._complete[reverse] = self._measure(rows, columns, reverse, None)
        if reverse in self._complete:
            return gather(self._complete[reverse], rows, columns)
        if reverse not in self._memos:
            # Column by column, so that the pages of unused prototypes are never touched.
            shape = len(self.objects), len(self.prototypes)
            self._memos[reverse] = np.empty(shape, order="F"), np.zeros(shape, bool, order="F")
        self._remember(np.unique(rows), np.unique(columns), reverse)
        return gather(self._memos[reverse][0], rows, columns)

    def _is_everything(self, rows: Ints, columns: Ints) -> bool:
        """Whether these are all pairs in their order, and none is the mirror of another."""
        sides = (rows, self.objects), (columns, self.prototypes)
        return not (self.square and self.symmetric) and all(np.array_equal(i, np.arange(len(x))) for i, x in sides)

    def _remember(self, rows: Ints, columns: Ints, reverse: bool) -> None:
        values, known = self._memos[reverse]
        todo = ~gather(known, rows, columns)
        mirrored = self.square and self.symmetric
        if mirrored:
            todo &= ~(np.isin(rows, columns)[:, None] & np.isin(columns, rows) & (rows[:, None] > columns))
        if not todo.any():
            return
        measured = self._measure(rows, columns, reverse, todo)
        if todo.all() and not mirrored:
            place = slice(None) if len(rows) == len(values) else rows[:, None], columns
            values[place], known[place] = measured, True
            return
        for i in np.flatnonzero(todo.any(axis=0)):
            column, new = columns[i], rows[todo[:, i]]
            values[new, column], known[new, column] = measured[todo[:, i], i], True
            if mirrored:
                values[column, new], known[column, new] = values[new, column], True

    def _measure(self, rows: Ints, columns: Ints, reverse: bool, todo: Mask | None) -> Floats:
        if not len(rows) or not len(columns):
            return np.empty((len(rows), len(columns)))
        X, Y = self.objects.take(rows, axis=0), self.prototypes.take(columns, axis=0)
        try:
            if reverse:
                return self.measure.matrix(Y, X, None if todo is None else todo.T).T
            return self.measure.matrix(X, Y, todo)
        except PairError as error:
            first, second, reason = error.args
            i, j = (second, first) if reverse else (first, second)
            pair = [f"object {rows[i]} ({reprlib.repr(X[i])})", f"prototype {columns[j]} ({reprlib.repr(Y[j])})"]
            start, end = pair[::-1] if reverse else pair
            raise ValueError(f"The measure failed from {start} to {end}: {reason}") from error.__cause__
