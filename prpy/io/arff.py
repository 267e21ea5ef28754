"""Reading Weka's ARFF into a sheet. SciPy's reader takes no strings, accents or sparse rows."""

from __future__ import annotations

import re

from prpy.core.arrays import counted
from prpy.io.guards import FileFault
from prpy.io.sheet import Sheet

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|[,\t])\s*((?:\d+\s+)?(?:{_QUOTED})|[^,\t%]*)[ ]*(?:%.*)?")


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def read_arff(lines: list[str]) -> tuple[Sheet, int | None]:
    """The sheet, and the position of the class, which by Weka's custom is a nominal attribute that comes last."""
    content = [(number, line) for number, line in enumerate(map(str.strip, lines), 1) if line and line[0] != "%"]
    start = next((i + 1 for i, (_, line) in enumerate(content) if line.lower().startswith("@data")), len(content))
    attributes = [found.groups() for _, line in content[:start] if (found := _ATTRIBUTE.match(line))]
    if start == len(content) or not attributes:
        raise FileFault("it has no @attribute lines, or no rows after @data. Check that it was saved whole.")
    # A sparse row leaves out zeros, and the first value of a nominal attribute.
    defaults = [_cells(kind[1:].rpartition("}")[0])[0] if kind[0] == "{" else "0" for _, kind in attributes]
    rows = [_row(line, number, defaults) for number, line in content[start:]]
    names = [_unquoted(name) for name, _ in attributes]
    sheet = Sheet(names, list(zip(*rows, strict=True)), lambda row: content[start + row][0], ".")
    return sheet, len(names) - 1 if attributes[-1][1][0] == "{" else None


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
