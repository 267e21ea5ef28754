"""Matrices as spreadsheets hold them: with names in the first row and column, or as one triangle."""

from __future__ import annotations

import re

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.feedback import warn
from prpy.io.cells import LABEL, MISSING, name_in, without_zero_decimals
from prpy.io.guards import FileFault
from prpy.io.sheet import Sheet


def names_column(sheet: Sheet, taken: set[int], free: list[int], matrix: bool) -> int | None:
    """The column that gives each row a name of its own, if the header uses the same names."""
    if not sheet.names or not 1 < len(sheet) <= len(sheet.names) + 1:
        return None
    for key in sorted({*taken, *free[:3], *free[-1:]}):
        rows = list(map(name_in, sheet.cells(key)))
        shared = len(set(rows) & set(_header(sheet, rows, [j for j in free if j != key]).values()))
        is_text, is_whole = sheet.is_text(key), shared == len(sheet)
        fits = is_whole or (shared > 0 and (is_text or not sheet.names[key])) if matrix else is_whole and is_text
        if fits and len(set(rows)) == len(sheet):
            return key
    return None


def _header(sheet: Sheet, rows: list[str], columns: list[int]) -> dict[int, str]:
    """The names of these columns, spelled as the rows have them. R writes New.York and X1a for New York and 1a."""
    assert sheet.names
    header = {j: name_in(sheet.names[j]) for j in columns}
    unmatched, known = set(rows) - set(header.values()), set(rows)
    spellings = {_letters(row): row for row in unmatched}
    if not unmatched or len(spellings) < len(unmatched) or "" in spellings:
        return header
    return {j: name if name in known else spellings.get(_letters(name), name) for j, name in header.items()}


def _letters(name: str) -> str:
    return re.sub(r"^X(?=\d)|[\W_]", "", without_zero_decimals(name)).casefold()


def matrix_by_name(sheet: Sheet, key: int, free: list[int], has_labels: bool) -> tuple[Floats, list[int]]:
    """The matrix with its columns in the order of its rows, and the columns that are left over."""
    rows = list(map(name_in, sheet.cells(key)))
    header = _header(sheet, rows, free)
    numeric = [j for j in free if not sheet.is_text(j)]
    names = [header[j] for j in numeric]
    known = set(rows)
    if len(numeric) == len(rows) > 1 and names[1:] == rows[:-1] and names[0] not in known:
        # R prints a triangle without its first row and its last column.
        values = np.pad(sheet.numbers(numeric), ((1, 0), (0, 1)), constant_values=np.nan)
        return whole_matrix(values), [j for j in free if j not in numeric]
    is_triangle = len(numeric) == len(rows) - 1 and any(cell in MISSING for cell in sheet.cells(numeric[-1])[:1])
    in_place = all(name == row or name not in known for name, row in zip(names, rows, strict=False))
    if not (in_place and (len(numeric) == len(rows) or is_triangle)):
        position = {name: j for j, name in header.items()}
        absent = [row for row in rows if row not in position]
        if absent:
            line = sheet.line_of(rows.index(absent[0]))
            raise FileFault(
                f"no column is named like the row {absent[0]!r} in line {line}. Spell the names alike, or leave it out "
                f"with skip=[{line}]; or, if the columns are some of the objects, load it without kind= and use "
                "disdataset(A, prototypes=A[rows])."
            )
        numeric = [position[row] for row in rows]
    others = sorted(set(free) - set(numeric))
    # With the labels given, what else describes the objects before the matrix starts is of no concern.
    others = [j for j in others if not has_labels or j > min(numeric)]
    suspects = [j for j in others if j > min(numeric) or len(others) == 1]
    for j in (j for j in suspects if not sheet.is_text(j) and header[j] not in (LABEL, "")):
        raise FileFault(
            f"no row is named like the column {sheet.title(j)}. Check that the file was saved whole, or say what the "
            f"column is with labels={sheet.title(j)} or ignore={sheet.title(j)}; or, if the columns are other objects, "
            "load it without kind= and use disdataset(A, prototypes=...)."
        )
    return whole_matrix(sheet.numbers(numeric)), others


def whole_matrix(values: Floats, is_named: bool = True) -> Floats:
    """One triangle mirrored, and an empty diagonal made zero. Any other matrix as it is."""
    if len(values) == values.shape[1] + 1 and np.isnan(values[[0, -1]]).all(axis=1).any():
        is_lower = np.isnan(values[0]).all()
        values = np.pad(values, ((0, 0), (0, 1) if is_lower else (1, 0)), constant_values=np.nan)
    if len(values) != values.shape[1] or len(values) < 2:
        return values
    if np.isnan(values.diagonal()).all():
        np.fill_diagonal(values, 0)
    return mirrored(values, is_named)


def mirrored(values: Floats, is_named: bool = True) -> Floats:
    """A square matrix, whole if one triangle is empty. The first row and column rule that out for most."""
    for M in (values, values.T) if len(values) > 1 else ():
        is_empty = np.isnan(M[0, 1:]).all()
        if not is_empty and (len(M) <= 3 or M[0, 1:].any()):
            continue
        above = ~np.tri(len(M), dtype=bool)
        is_triangle = np.isnan(M[above]).all() if is_empty else not M[above].any() and M[above.T].any()
        if not is_triangle:
            continue
        if not is_named and M.diagonal().all() and np.ptp(M.diagonal()):
            raise FileFault(
                "it holds a triangle that seems to lack its diagonal. Add the diagonal, or a header that names all "
                "objects."
            )
        if not is_empty:
            warn("prload mirrors this matrix, as one of its triangles holds only zeros.")
        return np.where(above, M.T, M).astype(np.float64, copy=False)
    return values
