"""Reading Weka's ARFF into a sheet. SciPy's reader takes no strings, accents or sparse rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from prpy.core.arrays import Floats, counted
from prpy.io.guards import FileFault
from prpy.io.layout import lines_of
from prpy.io.regular_tables import regular_columns
from prpy.io.sheet import Sheet

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|[,\t])\s*((?:\d+\s+)?(?:{_QUOTED})|[^,\t%]*)[ ]*(?:%.*)?")


def is_arff(text: str) -> bool:
    first = next((line for line in map(str.strip, lines_of(text)) if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def read_arff(text: str) -> tuple[Sheet, int | None]:
    """The sheet, and the position of the class, which by Weka's custom is a nominal attribute that comes last."""
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    content = [(number, line) for number, line in lines if line and line[0] != "%"]
    start = next((i + 1 for i, (_, line) in enumerate(content) if line.lower().startswith("@data")), len(content))
    attributes = [found.groups() for _, line in content[:start] if (found := _ATTRIBUTE.match(line))]
    if start == len(content) or not attributes:
        raise FileFault("it has no @attribute lines, or no rows after @data. Check that it was saved whole.")
    # A sparse row leaves out zeros, and the first value of a nominal attribute.
    defaults = [_cells(kind[1:].rpartition("}")[0])[0] if kind[0] == "{" else "0" for _, kind in attributes]
    numeric = {j for j, (_, kind) in enumerate(attributes) if kind.lower().startswith(("numeric", "real", "integer"))}
    names = [_unquoted(name) for name, _ in attributes]
    sheet = Sheet(names, _columns(content[start:], defaults, numeric), lambda row: content[start + row][0], ".")
    return sheet, len(names) - 1 if attributes[-1][1][0] == "{" else None


def _columns(rows: list[tuple[int, str]], defaults: list[str], numeric: set[int]) -> Sequence[Floats | Sequence[str]]:
    text = "\n".join(line for _, line in rows)
    is_plain = not any(sign in text for sign in "'\"%{")
    if is_plain and (columns := regular_columns(text, 0, ",", ".", len(defaults), numeric)):
        return columns
    return list(zip(*(_row(line, number, defaults) for number, line in rows), strict=True))


def _row(line: str, number: int, defaults: list[str]) -> list[str]:
    if line[0] == "{":
        cells = list(defaults)
        for entry in filter(None, _cells(line[1:].rpartition("}")[0] if "}" in line else "?")):
            position, _, value = entry.partition(" ")
            if not position.isdecimal() or int(position) >= len(cells):
                raise FileFault(f"line {number} is no sparse row of {len(cells)} attributes. Mend or remove it.")
            cells[int(position)] = _unquoted(value.strip())
        return cells
    cells = _cells(line)
    if len(cells) != len(defaults):
        raise FileFault(
            f"line {number} has {counted(len(cells), 'value')} for {len(defaults)} attributes. Mend or remove it."
        )
    return cells


def _cells(text: str) -> list[str]:
    return [_unquoted(cell.strip()) for cell in _CELL.findall(text)]


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if len(cell) > 1 and cell[0] == cell[-1] in "'\"" else cell
