"""A table as text, as HTML and as a data frame."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 60


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Any]
    index: Sequence[Any]
    cells: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()
    corner: str = ""
    digits: int = 3

    def _lines(self) -> list[list[str]]:
        body = [[str(name), *map(self._cell, row)] for name, row in zip(self.index, self.cells, strict=True)]
        if len(body) > _MOST_ROWS:
            body[_MOST_ROWS - 5 : -5] = [["..."] * (len(self.columns) + 1)]
        return [[self.corner, *map(str, self.columns)], *body] if body else []

    def _cell(self, value: Any) -> str:
        return f"{value:.{self.digits}f}" if isinstance(value, float) else "" if value is None else str(value)

    def text(self) -> str:
        lines = self._lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        rows = ["  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip() for line in lines]
        return "\n".join(filter(None, [self.title, *rows, *self.notes]))

    def html(self) -> str:
        rows = []
        for i, line in enumerate(self._lines()):
            tags = ["td" if i and j else "th" for j in range(len(line))]
            cells = (f"<{tag}>{escape(cell)}</{tag}>" for tag, cell in zip(tags, line, strict=True))
            rows.append(f"<tr>{''.join(cells)}</tr>")
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        body = f"<p>{escape(self.title)}</p><table>{''.join(rows)}</table>{notes}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # or $ in a label would start a formula

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        index = pd.Index(list(self.index), name=self.corner or None)
        return pd.DataFrame([list(row) for row in self.cells], index=index, columns=list(self.columns))


def wrapped(notes: Sequence[str]) -> list[str]:
    """Long notes, broken into lines that fit a terminal."""
    return [textwrap.fill(note, 110, subsequent_indent="  ") for note in notes]
