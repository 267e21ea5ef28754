"""Reading CSV and other delimited text into a sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from prpy.core.arrays import Floats, counted
from prpy.io.cells import LABEL, decimal_mark, is_word
from prpy.io.guards import FileFault
from prpy.io.layout import Row, find_delimiter, find_header, line_start, lines_of, numeric_columns, rows_of
from prpy.io.regular_tables import regular_columns
from prpy.io.roles import Roles
from prpy.io.sheet import Sheet

_HEAD_ROWS = 30
_WITH_COMMA = re.compile(r"-?\d+(,\d+)?")


@dataclass(frozen=True)
class Delimited:
    """The user's word on how a file is written; None leaves it to the file."""

    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | Sequence[int] = 0
    """So many lines at the top, or these lines, counted from 1."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ",") or (self.delimiter is not None and len(self.delimiter) != 1):
            raise ValueError("prload takes '.' or ',' as decimal=, and one character as delimiter=, or ' ' for blanks.")
        if (
            not isinstance(self.header, bool | None)
            or min(self._skipped, default=1) < 1
            or np.any(np.less(self.skip, 0))
        ):
            raise ValueError(
                "prload takes True or False as header=, and as skip= the number of lines above the table, or a list "
                "of lines counted from 1."
            )

    @property
    def lists_lines(self) -> bool:
        """Whether the user has said which lines are no objects."""
        return np.ndim(self.skip) > 0

    @property
    def _skipped(self) -> Sequence[int]:
        return range(1, self.skip + 1) if isinstance(self.skip, int | np.integer) else self.skip

    def _without_skipped(self, text: str) -> str:
        """Blank lines take their place, so that the others keep their numbers."""
        skipped = set(self._skipped)
        lines = text.split("\n", max(skipped, default=0))
        return "\n".join("" if number in skipped else line for number, line in enumerate(lines, 1))

    def read(self, text: str, roles: Roles, matrix: bool) -> Sheet:
        text = self._without_skipped(text)
        sample = list(islice(filter(str.strip, lines_of(text)), _HEAD_ROWS))
        delimiter = self.delimiter or _in_one_column(sample, self.decimal)
        delimiter = delimiter or find_delimiter(sample[len(sample) // 2 :][-4:])
        head = list(islice(rows_of(text, delimiter), _HEAD_ROWS))
        header, first = find_header(head, self.header, {LABEL, *roles.names}, matrix) if head else (None, 0)
        if first == len(head):
            raise FileFault("it has no rows of data. Check that it was saved whole.")
        head, start = head[first:], head[first].line - 1
        width = max(len(row.cells) for row in head)
        if matrix and len(head[0].cells) < width:  # a triangle
            width = max(len(row.cells) for row in rows_of(text, delimiter, start))
        names = header and _names(header, head, width, delimiter, matrix)
        columns: Sequence[Floats | Sequence[str]] | None = None
        decimal = self.decimal
        if names is None or len(names) == width:
            numeric = set(numeric_columns(head)) - roles.as_text(names, width, matrix)
            mark = decimal or decimal_mark(c for row in head for j, c in enumerate(row.cells) if j in numeric)[0]
            offset = line_start(text, start)
            columns = regular_columns(text, offset, delimiter, mark or _usual_mark(delimiter), width, numeric)
            decimal = decimal if columns is None else mark
        if columns is None:
            columns = _any_columns(list(rows_of(text, delimiter, start)), names, matrix)
            names = names and names + [""] * (len(columns) - len(names))
        line_of = partial(_line_of, text, delimiter, start)
        return Sheet(names, columns, line_of, decimal, point_may_group=not _usual_mark(delimiter))


def _in_one_column(lines: list[str], decimal: str | None) -> str | None:
    """A semicolon if the commas of these lines are decimal marks; an error if a lone cell or a zero hints at that."""
    is_alone = bool(lines) and "," not in lines[0]
    lines = lines[is_alone:]
    numbers = [found for line in lines if (found := _WITH_COMMA.fullmatch(line.strip()))]
    if len(numbers) < len(lines) or not any(found[1] for found in numbers) or decimal == ".":
        return None
    if decimal == ",":
        return ";"
    if is_alone or any(not found[1] or re.match(r",0\d", found[1]) for found in numbers):
        example = next(found[0] for found in numbers if found[1])
        raise FileFault(
            f"{example} could be one number with a decimal comma, or two cells. Say which with decimal=',' or "
            "delimiter=','."
        )
    return None


def _usual_mark(delimiter: str) -> str | None:
    """Between semicolons, 1.234 could be a thousand and more."""
    return None if delimiter == ";" else "."


def _names(header: Row, head: list[Row], width: int, delimiter: str, matrix: bool) -> list[str]:
    cells = header.cells[1:] if delimiter == " " and header.cells[:-1][:1] == ["#"] else header.cells
    cells = [cells[0].removeprefix("# "), *cells[1:]]  # as np.savetxt writes it
    # R writes no cell above its row names.
    is_short = len(cells) == width - 1 and any(row.cells[-1] for row in head if len(row.cells) == width)
    if matrix and len(head[0].cells) < width:
        is_short = cells[0] != "" and (len(cells) == width - 1 or cells[0] in (row.cells[0] for row in head))
    return [""] * is_short + cells


def _line_of(text: str, delimiter: str, start: int, row: int) -> int:
    return next(islice(rows_of(text, delimiter, start), row, None)).line


def _any_columns(rows: list[Row], names: list[str] | None, matrix: bool) -> list[Sequence[str]]:
    lengths = [len(row.cells) for row in rows]
    steps = set(np.diff(lengths).tolist())
    if matrix and steps == {-1}:
        named = int(any(map(is_word, [row.cells[0] for row in rows])))
        padded = [row.cells[:named] + [""] * i + row.cells[named:] for i, row in enumerate(rows)]
        return list(zip(*padded, strict=True))
    width = max(lengths) if matrix and steps == {1} else _common_width(rows, names, matrix)
    width = max(width, len(names or ()))
    if set(lengths) == {width}:
        return list(zip(*(row.cells for row in rows), strict=True))
    return list(zip(*(row.cells[:width] + [""] * (width - len(row.cells)) for row in rows), strict=True))


def _common_width(rows: list[Row], names: list[str] | None, matrix: bool) -> int:
    """Empty cells may follow the last column, but no row may be short of it or go beyond it."""
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    filled = [row.cells for row in rows if len(row.cells) == usual] + [names or []]
    width = max(j + 1 for j in range(max(map(len, filled))) if any(j < len(cells) and cells[j] for cells in filled))
    width = len(names) if names and len(names) < width else width
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            triangle = "" if matrix else " A triangular matrix needs kind='dissimilarity'."
            raise FileFault(
                f"line {line} has {counted(len(cells), 'cell')} where {width} were expected. Mend that line, leave it "
                f"out with skip=[{line}], or give delimiter=.{triangle}"
            )
    return width
