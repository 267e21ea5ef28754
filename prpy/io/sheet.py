"""The columns of a text file, and the numbers and labels in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, preview, row_blocks
from prpy.io.cells import MISSING, decimal_mark, is_number, is_quantity, labels_in, number_in
from prpy.io.guards import FileFault


@dataclass(frozen=True)
class Sheet:
    names: list[str] | None
    columns: Sequence[Floats | Sequence[str]]
    """Cells, or the numbers of a column that held nothing else."""
    line_of: Callable[[int], int]
    """The line of the file where a row is."""
    decimal: str | None = None
    point_may_group: bool = False
    """Whether 1.234 could be a thousand and more, as between semicolons."""

    def __len__(self) -> int:
        return len(self.columns[0])

    def title(self, column: int) -> str:
        """How a user names the column."""
        return repr(self.names[column]) if self.names and self.names[column] else str(column)

    def named(self, name: str) -> list[int]:
        return [j for j, own in enumerate(self.names or ()) if own == name]

    def cells(self, column: int) -> Sequence[str]:
        """Nothing for a column that is known to hold only numbers."""
        cells = self.columns[column]
        return () if isinstance(cells, np.ndarray) else cells

    def is_text(self, column: int) -> bool:
        """Whether it has words and no numbers. One with both is at fault when its numbers are asked for."""
        cells = self.cells(column)
        first = next((cell for cell in cells if cell not in MISSING), None)
        if first is None or is_number(first):
            return False
        return not any(is_number(cell) or is_quantity(cell) for cell in set(cells))

    def is_blank(self, column: int) -> bool:
        return bool(self.cells(column)) and not any(self.cells(column)) and not (self.names and self.names[column])

    def labels(self, column: int) -> Any:
        return labels_in(self.cells(column)) or self.columns[column]

    def numbers(self, columns: Sequence[int]) -> Floats:
        mark = self.decimal or self._decimal_mark(columns)
        parsed = [self._column_numbers(column, mark) for column in columns]
        values = np.empty((len(self), len(columns)))
        for rows in row_blocks(*values.shape, 1 << 18):  # so that both layouts stay in the cache
            values[rows] = np.transpose([column[rows] for column in parsed])
        return values

    def _decimal_mark(self, columns: Sequence[int]) -> str:
        mark, doubtful = decimal_mark(chain.from_iterable(map(self.cells, columns)))
        parsed = (values for values in self.columns if isinstance(values, np.ndarray))
        if (mark == "," or doubtful) and any((values != values.round()).any() for values in parsed):
            return "."
        if doubtful and ("," in doubtful or self.point_may_group):
            column = next(column for column in columns if doubtful in self.cells(column))
            raise FileFault(
                f"{self._place(column, doubtful)}, which reads as {doubtful.replace(',', '.')} or as a thousand times "
                "that. Say which mark starts the decimals with decimal=',' or decimal='.'."
            )
        return mark or "."

    def _column_numbers(self, column: int, mark: str) -> Floats:
        cells = self.columns[column]
        if isinstance(cells, np.ndarray):
            return cells
        with suppress(ValueError):
            return _plain_numbers(cells, mark)
        meaning = {cell: number_in(cell, mark) for cell in dict.fromkeys(cells)}
        for cell in (cell for cell, number in meaning.items() if number is None):
            title = self.title(column)
            remedy = (
                f"The file's decimal mark is {mark!r}; mend the cell, or give decimal=."
                if is_number(cell)
                else f"Mend the cell, or say what the column is with labels={title} or ignore={title}. If the line is "
                f"no object, leave it out with skip=[{self._line(column, cell)}]."
            )
            raise FileFault(f"{self._place(column, cell)}, which is no plain number. {remedy}")
        return np.array([meaning[cell] for cell in cells])

    def _place(self, column: int, cell: str) -> str:
        return f"line {self._line(column, cell)} has {cell[:40]!r} in column {self.title(column)}"

    def _line(self, column: int, cell: str) -> int:
        return self.line_of(self.cells(column).index(cell))


def _plain_numbers(cells: Sequence[str], mark: str) -> Floats:
    """A whole column at once, if no cell groups its digits."""
    text = "\n".join(["nan" if cell in MISSING else cell for cell in cells])
    if "_" in text or (mark == "," and "." in text) or text.count("\n") >= len(cells):
        raise ValueError
    return np.array(text.replace(mark, ".").split("\n"), np.float64)


def column_positions(given: Any, names: list[str] | None, width: int, argument: str) -> list[int]:
    """The columns that a name, a position or a list of those stand for."""
    items: Iterable[Any] = [] if given is None else [given] if isinstance(given, str | int | np.integer) else given
    positions = []
    for item in items:
        if isinstance(item, str) and names and names.count(item) == 1:
            positions.append(names.index(item))
        elif isinstance(item, int | np.integer) and -width <= item < width:
            positions.append(int(item) % width)
        else:
            known = f"one of {preview(names, 30)}, or " if names else "as the file has no header, "
            raise FileFault(
                f"{argument}={item!r} is not one column of it. Give {known}a position from 0 to {width - 1}."
            )
    return positions
