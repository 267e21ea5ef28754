"""Rows that read as objects and may be none: column names that are numbers, units, totals and footnotes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from prpy.core.arrays import Floats
from prpy.io.cells import MISSING, is_number, is_word, numbers_among, without_zero_decimals
from prpy.io.guards import FileFault
from prpy.io.sheet import Sheet

_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


def names_by_numbers(rows: list[list[str]], line: int, matrix: bool) -> bool:
    """Whether the first row names the columns by numbers, as pandas, a spectrometer or a numbered matrix do."""
    first, below = rows[0], [cells for cells in rows[1:] if len(cells) > 1]
    if len(below) < 2:
        return False
    row_names, values = {cells[0] for cells in below}, numbers_among(first)
    counts = bool(values) and values[0] in (0, 1) and all(b - a == 1 for a, b in pairwise(values))
    are_names = len(row_names) == len(below) > 2 or (first[0] == "" and matrix)
    if not is_number(first[0]) and are_names and _plain(row_names) <= _plain(first[1:]):
        # A symmetric matrix with an empty diagonal repeats its first row in its first column too.
        if counts or not {first[0], below[0][1]} <= MISSING:
            return True
        if any(x % 1 for x in values):
            return False
        raise _doubt(first, line)
    has_empty_corner = matrix and first[0] == "" and below[0][1] not in MISSING and len(values) == len(first) - 1
    if has_empty_corner and not counts:
        raise _doubt(first, line)
    columns = [[cells[j] for cells in below if j < len(cells)] for j in range(len(first))]
    texts = [(cell, Counter(column)) for cell, column in zip(first, columns, strict=True) if not is_number(cell)]
    is_new = bool(texts) and all(cell not in tally for cell, tally in texts)
    if len(values) < 2 or not _is_monotonic(values) or (texts and not is_new):
        return False
    if (
        counts
        and is_new
        and ((first[0] == "" and all(name.isdecimal() or is_word(name) for name in row_names)) or len(values) > 7)
    ):
        return True
    others = [numbers_among(cells) for cells in below[:8]]
    is_rare = len(values) > 2 and 2 * sum(map(_is_monotonic, others)) <= len(others)
    is_only_single = len(below) > 9 and any(min(tally.values(), default=0) > 1 for _, tally in texts)
    has_diagonal = matrix and below[0][1] == first[0]
    is_spelled_apart = not re.search("[.,]", "".join(first)) and all(any(x % 1 for x in row) for row in others)
    is_count = counts and not has_diagonal and (is_spelled_apart or (is_rare and len(values) > 3))
    if is_count or (is_rare and is_only_single) or (len(values) > 2 and len(below) > 2 and _lies_apart(first, columns)):
        raise _doubt(first, line)
    return False


def _plain(names: Iterable[str]) -> set[str]:
    return set(map(without_zero_decimals, names))


def _doubt(cells: list[str], line: int) -> FileFault:
    return FileFault(
        f"line {line} ({', '.join(cells[:4])}, ...) could be the names of the columns or the first object. "
        "Say which with header=True or header=False."
    )


def _is_monotonic(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _lies_apart(cells: list[str], columns: list[list[str]]) -> bool:
    """Whether each number is far from all those below it, as a year or a wavelength is."""
    pairs = [(numbers_among([cell]), numbers_among(column)) for cell, column in zip(cells, columns, strict=True)]
    return all(abs(own[0] - rest[0]) > 3 * (max(rest) - min(rest)) for own, rest in pairs if own and rest)


def refuse_notes(sheet: Sheet, matrix: bool) -> None:
    """Raise an error if the first row holds only dashes for units, or the last one is a footnote or a total."""
    if len(sheet) < 3:
        return
    texts = [cells for j in range(len(sheet.columns)) if (cells := sheet.cells(j))]
    all_text = len(texts) == len(sheet.columns)
    words = [cells[-1] for cells in texts if is_word(cells[-1]) and cells.count(cells[-1]) == 1]
    starts_triangle = matrix and sum(cells[0] == "-" for cells in texts) == 1
    if all_text and sheet.names and {cells[0] for cells in texts} <= {"", "-"} and not starts_triangle:
        raise _no_object(sheet.line_of(0), "holds only dashes")
    if all_text and words and len(texts) > 1 and sum(bool(cells[-1]) for cells in texts) == 1 and not matrix:
        raise _no_object(sheet.line_of(len(sheet) - 1), f"holds only {words[0][:40]!r}")
    if any(_SUMMARY.fullmatch(word) and word not in (sheet.names or ()) for word in words):
        raise _no_object(sheet.line_of(len(sheet) - 1), "is named like a summary of the others")


def refuse_total(sheet: Sheet, values: Floats) -> None:
    """Raise an error if the last row is the sum of the others, whatever it is named."""
    if len(values) < 6:
        return
    first = values[:, :8]
    if np.mean(np.abs(first[-1]) > np.abs(first[:-1]).max(axis=0)) > 0.5:
        with np.errstate(all="ignore"):
            if np.isclose(np.nansum(first[:-1], axis=0), first[-1], rtol=1e-4, atol=0).mean() > 0.5:
                raise _no_object(sheet.line_of(len(sheet) - 1), "is the sum of the others")


def _no_object(line: int, reason: str) -> FileFault:
    return FileFault(f"line {line} {reason}. Leave it out with skip=[{line}], or keep it as an object with skip=[].")
