"""Where dissimilarities come from. A source returns any block of its matrix, in either direction."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, gather, row_blocks


class Source(ABC):
    has_reverse: bool = True
    symmetric: bool = False
    """Known to be the same in both directions."""
    finite: bool | None = None
    """None when only reading every block would tell."""
    costly: bool = False
    """Worth reading once, before the work is shared out."""
    depth: int = 0
    """How many sources lie under this one."""

    @abstractmethod
    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        """d(row, column) for each pair, or d(column, row) in the same layout."""


class Readable(Protocol):
    """A dissimilarity dataset, as the sources that are built on it see it."""

    @property
    def source(self) -> Source: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats: ...


class Stored(Source):
    """Arrays or memory maps. With `square`, the reverse is the transpose."""

    def __init__(
        self, forward: Array, backward: Array | None = None, *, square: bool = False, symmetric: bool = False
    ) -> None:
        self.forward, self.backward, self.square, self.symmetric = forward, backward, square, symmetric
        self.has_reverse = square or symmetric or backward is not None
        arrays = [forward] if backward is None else [forward, backward]
        if not any(isinstance(array, np.memmap) for array in arrays):
            self.finite = all(np.isfinite(array).all() for array in arrays)

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        matrix = self.forward
        if reverse and not self.symmetric:
            matrix = self.forward.T if self.backward is None else self.backward
        return np.asarray(gather(np.asarray(matrix), rows, columns), dtype=np.float64)


class _Derived(Source):
    def __init__(self, inputs: Sequence[Readable]) -> None:
        sources = [dataset.source for dataset in inputs]
        self.has_reverse = all(source.has_reverse for source in sources)
        self.symmetric = all(source.symmetric for source in sources)
        self.costly = any(source.costly for source in sources)
        self.depth = 1 + max(source.depth for source in sources)


class Computed(_Derived):
    """A function, entry by entry, of dissimilarities and of constants for all entries, each row or each column."""

    def __init__(self, function: Callable[..., Array], operands: Sequence[Any], symmetric: bool = False) -> None:
        super().__init__([operand for operand in operands if hasattr(operand, "block")])
        self.function, self.operands = function, operands
        self.symmetric |= symmetric

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        values = np.empty((len(rows), len(columns)))
        for part in row_blocks(len(rows), len(columns)):
            values[part] = self.function(*(_block_of(x, rows[part], columns, reverse) for x in self.operands))
        return values


def _block_of(operand: Any, rows: Ints, columns: Ints, reverse: bool) -> Any:
    if hasattr(operand, "block"):
        return operand.block(rows, columns, reverse)
    if not operand.ndim:
        return operand
    operand = operand if operand.shape[0] == 1 else operand[rows]
    return operand if operand.shape[1] == 1 else operand[:, columns]


class Joined(_Derived):
    """Datasets below (axis 0) or beside (axis 1) each other."""

    def __init__(self, pieces: Sequence[Readable], axis: int) -> None:
        super().__init__(pieces)
        self.pieces, self.axis = pieces, axis
        self.starts = np.cumsum([0] + [piece.shape[axis] for piece in pieces])

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        values = np.empty((len(rows), len(columns)))
        index = columns if self.axis else rows
        for piece, start, stop in zip(self.pieces, self.starts, self.starts[1:], strict=False):
            inside = (start <= index) & (index < stop)
            if not inside.any():
                continue
            if self.axis:
                values[:, inside] = piece.block(rows, index[inside] - start, reverse)
            else:
                values[inside] = piece.block(index[inside] - start, columns, reverse)
        return values
