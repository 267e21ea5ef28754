"""Reading a regular table with NumPy, which is several times as fast as the csv module.

Anything unusual raises ValueError, and is left to the reader that can name the line.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.io.cells import MISSING

_AS_NAN = dict.fromkeys(MISSING, "nan")


def regular_columns(
    lines: list[str], delimiter: str, mark: str | None, width: int, numeric: set[int]
) -> list[Floats | Sequence[str]]:
    """Numbers for the numeric columns and cells for the others. Without a decimal mark, only whole numbers pass."""
    lines = [line for line in lines if line.strip(delimiter + " \t")]
    if not numeric or mark == delimiter or lines[-1].count('"') % 2:
        raise ValueError
    table = None
    if mark == ".":
        with suppress(ValueError):
            table = _table(lines, delimiter, [float if j in numeric else object for j in range(width)])
    if table is not None:
        cells = numbers = [table[name] for name in table.dtype.names]
    else:
        plain = (_respelled(line, delimiter, mark) for line in lines)
        table = _table(plain, delimiter, [float if j in numeric else "U1" for j in range(width)])
        numbers = [table[name] for name in table.dtype.names]
        # A first or last row without numbers may be a note, or belong to a triangle.
        if np.isnan([numbers[j][[0, -1]] for j in numeric]).all(axis=0).any():
            raise ValueError
        others = sorted(set(range(width)) - numeric)
        texts = _table(lines, delimiter, [object] * len(others), usecols=others) if others else {}
        cells = [None if j in numeric else texts[f"f{others.index(j)}"] for j in range(width)]
    stripped = {j: list(map(str.strip, cells[j])) for j in range(width) if j not in numeric}
    # NumPy sees no quote after a space, and no line break within quotes.
    if len(table) != len(lines) or any('"' in "".join(column) for column in stripped.values()):
        raise ValueError
    return [stripped.get(j, numbers[j]) for j in range(width)]


def _table(lines: Iterable[str], delimiter: str, types: list[Any], usecols: list[int] | None = None) -> Any:
    record = np.dtype([("", kind) for kind in types])
    return np.loadtxt(lines, record, None, delimiter.strip(" ") or None, usecols=usecols, ndmin=1, quotechar='"')


def _respelled(line: str, delimiter: str, mark: str | None) -> str:
    """With decimal points and 'nan'. This spoils its text, which is therefore read apart."""
    if mark != ".":
        line = line.replace(".", "!").replace(mark or ".", ".")
    cells = line.split(delimiter.strip(" ") or None)
    return line if MISSING.isdisjoint(cells) else delimiter.join(map(_AS_NAN.get, cells, cells))
