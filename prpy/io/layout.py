"""How delimited text is laid out: its delimiter, and where its titles, its header and its data are."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from prpy.io.cells import is_number, is_word, numbers_among
from prpy.io.guards import FileFault
from prpy.io.odd_rows import names_by_numbers

_DELIMITERS = "\t;|,"  # where two explain a line equally well, the earlier one wins
_LINE = re.compile(r".*\n|.+")
_END = "\0"  # which no text that gets here holds


class Row(NamedTuple):
    line: int
    """Where it starts, counted from 1."""
    cells: list[str]


def lines_of(text: str) -> Iterator[str]:
    """One by one, as the first few often do."""
    return (line[0].removesuffix("\n") for line in _LINE.finditer(text))


def line_start(text: str, skipped: int) -> int:
    """Where the text goes on after so many lines."""
    return sum(len(line) + 1 for line in islice(lines_of(text), skipped))


def rows_of(text: str, delimiter: str, start: int = 0) -> Iterator[Row]:
    """The rows after `start` lines, without blank ones. A space as the delimiter stands for any run of blanks."""
    lines: Iterator[str] = islice(lines_of(text), start, None)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(chain((line + "\n" for line in lines), [_END]), delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error("the file ends inside it")
            cells = list(map(str.strip, cells))
            if any(cells[1:]) or (any(cells) and not cells[0].startswith("# ")):  # not blank, nor a comment
                yield Row(line, cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise FileFault(f"a cell in line {line} opens with a quote that never closes ({error}). Close it.") from None


def find_delimiter(lines: Sequence[str]) -> str:
    """The one that turns most of some lines into numbers."""

    def cells(delimiter: str) -> list[str]:
        rows = [line[:300].split(None if delimiter == " " else delimiter) for line in lines]
        return [cell.strip().strip('"') for row in rows if len(row) > 1 for cell in row]

    def explained(delimiter: str) -> int:
        return sum(len(cell) + 1 for cell in cells(delimiter) if cell and not is_word(cell))

    scores = {d: explained(d) for d in _DELIMITERS if any(d in line for line in lines)}
    best = max(scores, key=scores.__getitem__, default=",")
    # Blanks also part the words of a label such as 'class 1', so they must be needed to tell two numbers apart.
    joined = [cell for cell in cells(best) if best == "," or is_word(cell)]
    needs_blanks = not scores.get(best) or any(sum(map(is_number, cell.split())) > 1 for cell in joined)
    return " " if needs_blanks and explained(" ") > scores.get(best, 0) else best


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Those with a number near the end of these rows, where no title or header is."""
    last = [row.cells for row in rows[len(rows) // 2 :][-4:]]
    return [j for j in range(max(map(len, last))) if any(j < len(row) and is_number(row[j]) for row in last)]


def find_header(head: list[Row], header: bool | None, names: Collection[str], matrix: bool) -> tuple[Row | None, int]:
    """The header among the first rows of a file, and the position of the first row of data.

    `names` are columns that the user asked for. Only rows that cannot be data count as titles.
    """
    numeric = numeric_columns(head)
    width = max(len(row.cells) for row in head[len(head) // 2 :])
    is_object = partial(_has_class_of_others, [] if matrix else head, numeric, width)
    for i, row in enumerate(head if header is not False else []):
        if is_object(row) and not any(cell in names for cell in row.cells):
            break
        if _is_header(row.cells, numeric, width, names):
            if len(row.cells) < width and any(_is_header(r.cells, numeric, width, names) for r in head[i + 1 : i + 2]):
                continue
            return row, i + 1
        if len(row.cells) >= width and 2 * sum(is_number(row.cells[j]) for j in numeric) > len(numeric):
            break
        if matrix and is_number(row.cells[-1]) and len(row.cells) > 1 + (len(numeric) < width):
            break
    first = next((i for i, row in enumerate(head) if is_object(row) or not _is_title(row.cells, width)), 0)
    if header or (header is None and names_by_numbers([r.cells for r in head[first:]], head[first].line, matrix)):
        return head[first], first + 1
    if matrix and first and _starts_triangle(head[first].cells):
        return None, first - 1
    return None, first


def _has_class_of_others(head: list[Row], numeric: list[int], width: int, row: Row) -> bool:
    """Then it is an object, even if all its numbers are missing or misspelled."""
    texts = [j for j in set(range(width)) - set(numeric) if len(row.cells) >= width and is_word(row.cells[j])]
    objects = [other.cells for other in head if len(other.cells) >= width and any(map(is_number, other.cells))]
    return any(cells[j] == row.cells[j] for j in texts for cells in objects if cells is not row.cells)


def _is_header(cells: list[str], numeric: list[int], width: int, names: Collection[str]) -> bool:
    if len(cells) < width - 1 or _is_title(cells, width) and sum(map(bool, cells)) < min(2, len(numeric)):
        return False
    above = [cells[j] for j in numeric if j < len(cells)] if len(cells) >= width else cells
    is_named = len(cells) >= width and sum(map(bool, cells)) > 1 and any(cell in names for cell in cells)
    has_row_names = not cells[0] and numeric[:1] == [0]
    return is_named or (2 * sum(map(is_word, above)) > len(numeric) - has_row_names and bool(numeric))


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    is_short = len(cells) < width and not any(map(is_number, filled))
    return width > 1 and is_word(filled[0]) and (len(filled) == 1 or is_short or cells[0].startswith("# "))


def _starts_triangle(cells: list[str]) -> bool:
    """Whether this is the second row of a triangle without a diagonal, whose first row is a name only."""
    filled = [cell for cell in cells if cell]
    return len(filled) == 2 and is_word(filled[0]) and is_number(filled[1]) and numbers_among(filled[1:]) != [0]
