"""What the text in a cell stands for: a number, a label or nothing."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

# The columns that prsave writes beside the features.
LABEL, GROUP, TARGET, OBJECT = "label", "prpy:group", "prpy:target", "prpy:object"
PROTOTYPE = re.compile(r"prpy:(-?\d+):(.*)", re.DOTALL)
"""The name of a column that tells which object it is, and its label."""

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "-"})
_MISSING_LABELS = MISSING - {"-", "null"}  # these two also name classes
_GROUPING = " \u00a0\u202f'\u2019"


def _number_pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+)"
    fraction = r"(?:\.\d*)?" if mark == "." else r"(?:,\d+)?"
    return re.compile(rf"[-+\u2212]?(?:(?:{whole}{fraction}|[{mark}]\d+)(?:e[-+\u2212]?\d+)?|inf|infinity)", re.I)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({mark: ".", "\u2212": "-"} | dict.fromkeys(other + _GROUPING, ""))
    for mark, other in (".,", ",.")
}
_QUANTITY = re.compile(r"[-+(]*[$€£¥] ?-?[\d.,]+\)?|[-+]?[\d., ]+\s?[%$€£¥]|\(\d[\d.,]*\)")


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def is_quantity(cell: str) -> bool:
    """A percentage or a sum of money: no plain number, but no label either."""
    return bool(_QUANTITY.fullmatch(cell))


def number_in(cell: str, mark: str) -> float | None:
    """The number under this decimal mark, NaN if it is missing, or None if the cell holds something else."""
    if _NUMBER[mark].fullmatch(cell):
        return float(cell.translate(_PLAIN[mark]))
    return math.nan if cell in MISSING else None


def numbers_among(cells: Iterable[str]) -> list[float]:
    """A first look at some cells, before the decimal mark of the file is known."""
    numbers = (number_in(cell.replace(",", "."), ".") for cell in cells if cell not in MISSING)
    return [number for number in numbers if number is not None]


def decimal_mark(cells: Iterable[str]) -> tuple[str | None, str | None]:
    """The mark that the first telling cell shows, and else the first cell that reads both ways, such as 1,234."""
    doubtful = None
    for cell in cells:
        if "," in cell or "." in cell:
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0], None
            doubtful = doubtful or (cell if marks else None)
    return None, doubtful


def labels_in(cells: Sequence[str]) -> list[Any]:
    """Numbers if all are, and no two spellings become one number; else text. None where a label is missing."""
    present = set(cells) - _MISSING_LABELS
    numbers = {cell: _exact_number(cell) for cell in present}
    # 1 and 1.0 are one class, but 01 and 1, or 1.10 and 1.1, are codes.
    merges = len(set(numbers.values())) < len({without_zero_decimals(cell).lstrip("+") for cell in present})
    meaning = {cell: name_in(cell) for cell in present} if None in numbers.values() or merges else numbers
    return list(map(meaning.get, cells))


def without_zero_decimals(cell: str) -> str:
    """7 for 7.00, as a spreadsheet may format a name that is a number."""
    whole = re.fullmatch(r"([-+]?\d+)[.,]0+", cell)
    return whole[1] if whole else cell


def _exact_number(cell: str) -> float | None:
    if re.fullmatch(r"[-+]?\d+", cell):
        return int(cell) if len(cell) < 19 else None
    return float(cell.replace(",", ".")) if re.fullmatch(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?", cell) else None


def name_in(cell: str) -> str:
    """The text of a cell, without the apostrophes of `protected`."""
    texts = [text for text in (cell[1:], cell[1:-1]) if protected(text) == cell] if cell.startswith("'") else []
    return texts[0] if texts else unicodedata.normalize("NFC", cell)


def protected(text: str) -> str:
    """With an apostrophe before text that a spreadsheet would take for a formula, or prload for something else."""
    misread = text == LABEL or text.startswith("prpy:") or text != unicodedata.normalize("NFC", text).strip()
    if misread or text.startswith(("=", "+", "-", "@", "'", "#")) or not is_word(text) or is_quantity(text):
        return f"'{text}" + "'" * text.rstrip("'")[-1:].isspace()  # or the blanks at its end would be stripped
    return text
