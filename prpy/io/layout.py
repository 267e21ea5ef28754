"""How delimited text is laid out: its delimiter, and where its titles, its header and its data are."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prpy.io.cells import MISSING, is_number, is_word, number_in
from prpy.io.guards import FileFault

_DELIMITERS = "\t;|, "  # where two explain a line equally well, the earlier one wins


class Row(NamedTuple):
    line: int
    """Where it starts, counted from 1."""
    cells: list[str]


def rows_of(lines: Sequence[str], delimiter: str, start: int = 0) -> Iterator[Row]:
    """The rows from `lines[start]` on, without blank ones. A space as the delimiter stands for any run of blanks."""
    blanks = delimiter == " "
    texts = (line.replace("\t", " ").strip() if blanks else line for line in lines[start:])
    reader = csv.reader((text + "\n" for text in texts), delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n") and start + reader.line_num == len(lines):
                raise csv.Error("the file ends inside it")
            cells = list(map(str.strip, cells))
            if any(cells) and not _is_comment(cells):
                yield Row(line, cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise FileFault(f"a cell in line {line} opens with a quote that never closes ({error}). Close it.") from None


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") and not any(cells[1:])


def find_delimiter(lines: Sequence[str]) -> str:
    """The one that turns most of some lines into numbers."""

    def explained(delimiter: str) -> int:
        rows = [line[:300].split(None if delimiter == " " else delimiter) for line in lines]
        cells = [cell.strip().strip('"') for row in rows if len(row) > 1 for cell in row]
        return sum(len(cell) + 1 for cell in cells if cell and not is_word(cell))

    scores = {d: explained(d) if any(d in line for line in lines) else 0 for d in _DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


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
    for i, row in enumerate(head if header is not False else []):
        if _is_header(row.cells, numeric, width, names):
            return row, i + 1
        if len(row.cells) >= width and 2 * sum(is_number(row.cells[j]) for j in numeric) > len(numeric):
            break
        if matrix and is_number(row.cells[-1]) and len(row.cells) > 1 + (len(numeric) < width):
            break
    first = next((i for i, row in enumerate(head) if not _is_title(row.cells, width)), 0)
    if header or (header is None and _has_numbers_for_names(head[first:], numeric, matrix)):
        return head[first], first + 1
    if matrix and first and _starts_triangle(head[first].cells):
        return None, first - 1
    return None, first


def _is_header(cells: list[str], numeric: list[int], width: int, names: Collection[str]) -> bool:
    if len(cells) < width - 1 or _is_title(cells, width) and sum(map(bool, cells)) < min(2, len(numeric)):
        return False
    above = [cells[j] for j in numeric if j < len(cells)] if len(cells) >= width else cells
    is_named = len(cells) >= width and sum(map(bool, cells)) > 1 and any(cell in names for cell in cells)
    return is_named or 2 * sum(map(is_word, above)) > len(numeric) > 0


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    is_short = len(cells) < width and not any(map(is_number, filled))
    return width > 1 and is_word(filled[0]) and (len(filled) == 1 or is_short or cells[0].startswith("# "))


def _starts_triangle(cells: list[str]) -> bool:
    """Whether this is the second row of a triangle without a diagonal, whose first row is a name only."""
    filled = [cell for cell in cells if cell]
    return len(filled) == 2 and is_word(filled[0]) and is_number(filled[1]) and _numbers(filled[1:])[0] != 0


def _numbers(cells: Sequence[str]) -> list[float]:
    return [
        value for cell in cells if cell not in MISSING and (value := number_in(cell.replace(",", "."), ".")) is not None
    ]


def _has_numbers_for_names(rows: list[Row], numeric: list[int], matrix: bool) -> bool:
    """Whether the first row names the columns by numbers, as pandas, a spectrometer or a numbered matrix do."""
    first, below = rows[0].cells, [row.cells for row in rows[1:]]
    if len(below) < 2:
        return False
    if not is_number(first[0]):
        names, firsts = set(first[1:]), [cells[0] for cells in below]
        if (
            len(set(firsts)) == len(firsts) > 2
            and names.issuperset(firsts)
            and is_number(below[0][1:2] and below[0][1] or "")
        ):
            return True
    values = _numbers([first[j] for j in numeric if j < len(first)])
    if (
        len(values) < 3
        or not _is_monotonic(values)
        or 2 * sum(_is_monotonic(_numbers(c)) for c in below[:8]) > len(below[:8])
    ):
        return False
    counts = values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    texts = [j for j, cell in enumerate(first) if not is_number(cell)]
    tallies = [Counter(cells[j] for cells in below if j < len(cells)) for j in texts]
    stands_alone = any(first[j] not in tally for j, tally in zip(texts, tallies, strict=True))
    if counts and (first[0] == "" or (stands_alone and len(values) > 7)):
        return True
    is_only_single = stands_alone and len(below) > 9 and any(min(tally.values(), default=0) > 1 for tally in tallies)
    is_odd = counts and not texts and (len(values) > 7 or any(x % 1 for c in below for x in _numbers(c)))
    if is_only_single or (is_odd and not (matrix and below[0][1:2] == first[:1])):
        raise FileFault(
            f"line {rows[0].line} ({', '.join(first[:4])}, ...) could be the names of the columns or the first object. "
            "Say which with header=True or header=False."
        )
    return False


def _is_monotonic(values: list[float]) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())
