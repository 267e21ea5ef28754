"""Reading a long, regular table with pandas, which is many times as fast as the csv module."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.threads import in_threads, thread_count
from prpy.io.cells import MISSING

_SHORTEST = 1 << 15  # characters; less is not worth loading pandas for
_SHORTEST_PIECE = 1 << 20
_PIECE_A_COLUMN = 4000  # each piece pays for each column


def regular_columns(
    text: str, start: int, delimiter: str, mark: str | None, width: int, numeric: set[int]
) -> list[Floats | Sequence[str]] | None:
    """Numbers for the numeric columns of `text[start:]`, and cells for the others.

    None for anything unusual, which is left to the reader that can name the line. Without a decimal mark, only whole
    numbers pass.
    """
    size = len(text) - start
    if size < _SHORTEST or not numeric or mark == delimiter or not delimiter.isascii():
        return None
    count = min(thread_count(), 1 + size // max(_SHORTEST_PIECE, _PIECE_A_COLUMN * width))
    ends = {text.find("\n", start + size * i // count) + 1 or len(text) for i in range(1, count + 1)}
    spans = list(pairwise([start, *sorted(ends)]))
    others = sorted(set(range(width)) - numeric)
    try:
        pieces = in_threads(lambda span: _piece(text[slice(*span)], delimiter, mark, width, others), spans)
    except ValueError:
        return None
    numbers = iter(np.hstack([values.T for values, _ in pieces]))
    cells = (list(chain(*parts)) for parts in zip(*(texts for _, texts in pieces), strict=True))
    return [next(numbers) if j in numeric else next(cells) for j in range(width)]


def _piece(
    text: str, delimiter: str, mark: str | None, width: int, others: list[int]
) -> tuple[Floats, list[list[str]]]:
    """A piece that was cut inside a quoted cell is refused too."""
    import pandas as pd

    def read(**options: Any) -> Any:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if delimiter == " " else delimiter,
            header=None,
            dtype=dict.fromkeys(others, object),
            skipinitialspace=True,
            low_memory=False,
            **options,
        )

    frame = read(decimal=mark or "\x01", na_values=MISSING, keep_default_na=False)
    if frame.shape[1] != width:
        raise ValueError
    columns = [frame.pop(j).tolist() for j in others]
    if any(float in set(map(type, cells)) for cells in columns):  # text such as '-' was taken for a missing number
        columns = read(usecols=others, na_filter=False).to_numpy().T.tolist()
    texts = [list(map(str.strip, cells)) for cells in columns]
    values = frame.to_numpy()
    # A row without numbers may be a note, or belong to a triangle.
    if values.dtype.kind not in "if" or np.isnan(values[np.isnan(values[:, 0])]).all(axis=1).any():
        raise ValueError
    # pandas fills up a short row without a word.
    if "" in texts[-1] if width - 1 in others else np.isnan(values[:, -1]).any():
        count = len(text.split()) if delimiter == " " else text.count(delimiter) + len(values)
        if count != len(values) * width or '"' in text:
            raise ValueError
    return values.astype(np.float64, copy=False), texts
