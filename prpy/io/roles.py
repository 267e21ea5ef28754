"""Which columns of a sheet are labels, groups and features."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from prpy.core.construct import disdataset, prdataset
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.io.cells import GROUP, LABEL, OBJECT, PROTOTYPE, TARGET, is_word, labels_in, name_in
from prpy.io.guards import FileFault
from prpy.io.identities import with_copies, with_own_prototypes
from prpy.io.kinds import with_column_labels
from prpy.io.odd_rows import refuse_notes, refuse_total
from prpy.io.sheet import Sheet, column_positions
from prpy.io.square_tables import matrix_by_name, names_column, whole_matrix

_REREAD_INDEX = "Unnamed: 0"  # as pandas names the index of a file that it wrote itself


@dataclass(frozen=True)
class Roles:
    """The user's word on the columns. Labels and groups are a name, a position, or the values themselves."""

    labels: Any = None
    groups: Any = None
    ignore: Any = None

    @property
    def names(self) -> list[str]:
        ignored = self.ignore if isinstance(self.ignore, list | tuple) else [self.ignore]
        return [item for item in (self.labels, self.groups, *ignored) if isinstance(item, str)]

    def as_text(self, names: list[str] | None, width: int, matrix: bool) -> set[int]:
        """The columns whose spelling may matter."""
        own = [j for j, name in enumerate(names or ()) if name in (LABEL, GROUP, _REREAD_INDEX)]
        first = [0] if names and (matrix or not is_word(names[0])) else []
        return {*own, *first, *self.taken(names, width)}

    def taken(self, names: list[str] | None, width: int) -> set[int]:
        ignored = column_positions(self.ignore, names, width, "ignore")
        return {*ignored, *self._column("labels", names, width), *self._column("groups", names, width)}

    def _column(self, role: str, names: list[str] | None, width: int) -> list[int]:
        given = getattr(self, role)
        return column_positions(given, names, width, role) if isinstance(given, str | int | np.integer) else []

    def dataset(self, sheet: Sheet, matrix: bool, all_rows: bool = True) -> Dataset:
        """Without `all_rows`, a row that seems to be a note or a total is an error."""
        if not all_rows:
            refuse_notes(sheet, matrix)
        names, width = sheet.names, len(sheet.columns)
        labels, targets = self._column("labels", names, width), sheet.named(TARGET)
        groups = sheet.named(GROUP) if self.groups is None else self._column("groups", names, width)
        taken = {*groups, *targets, *sheet.named(OBJECT), *self.taken(names, width)}
        free = [j for j in range(width) if j not in taken and not sheet.is_blank(j)]
        key = names_column(sheet, self.taken(names, width), free, matrix)
        if key is not None:
            values, others = matrix_by_name(sheet, key, [j for j in free if j != key], self.labels is not None)
            features, fallback = [], [key] * (key in free)
        else:
            fallback = [free.pop(0)] if free and _holds_row_names(sheet, free[0]) else []
            named = sheet.named(LABEL) if self.labels is None else []
            others = [j for j in free if sheet.is_text(j) or j in named or _is_index(sheet, j)]
            features, fallback = [j for j in free if j not in others], [j for j in fallback if sheet.is_text(j)]
            if not features:
                raise FileFault("it has no rows with numbers. If its cells were not told apart, give delimiter=.")
            values = sheet.numbers(features)
            if not all_rows and not (matrix and len(values) == len(features)):
                refuse_total(sheet, values)
            values = whole_matrix(values, bool(names)) if matrix else values
        if self.labels is None:
            labels = [j for j in sheet.named(LABEL) if j in others] or (others if len(others) == 1 else [])
            labels = labels if others else fallback
        _refuse_unused(sheet, [j for j in others if j not in labels], bool(labels) or self.labels is not None)
        A = prdataset(
            values,
            _per_object(sheet, labels, self.labels, len(values), key),
            groups=_per_object(sheet, groups, self.groups, len(values), key),
        )
        _warn_of_lookalikes(A.lablist.tolist() if key is None else [])
        if targets:
            columns = sheet.numbers(targets)
            A = replace(A, rows=replace(A.rows, targets=columns[:, 0].copy() if len(targets) == 1 else columns))
        if key is not None:
            return disdataset(A)
        titles = [names[j] for j in features] if names else []
        return _with_identities(A, titles, sheet, matrix) if sheet.named(OBJECT) else _with_names(A, titles, matrix)


def _warn_of_lookalikes(classes: list[Any]) -> None:
    spellings: dict[str, str] = {}
    for label in (label for label in classes if isinstance(label, str)):
        plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if len(plain) > 2 and plain[0].isalpha() and spellings.setdefault(plain, label) != label:
            warn(f"prload keeps {spellings[plain]!r} and {label!r} as two classes. If they are one, spell them alike.")
            return


def _is_index(sheet: Sheet, column: int) -> bool:
    """Whether this is the nameless first column of pandas or R. As a feature, its count would leak sorted labels."""
    names = sheet.names or []
    is_first = bool(names) and not any(islice(names, column + 1)) and all(names[column + 1 : column + 2])
    if not is_first and names[column : column + 1] != [_REREAD_INDEX]:
        return False
    return all(isinstance(name, str | int) for name in sheet.labels(column))


def _holds_row_names(sheet: Sheet, column: int) -> bool:
    """An index that repeats may hold the classes."""
    return _is_index(sheet, column) and len(set(sheet.labels(column))) == len(sheet)


def _refuse_unused(sheet: Sheet, columns: list[int], has_labels: bool) -> None:
    if not columns:
        return
    titles = [sheet.title(j) for j in columns]
    listed = ", ".join(titles[:10]) + ", ..." * (len(titles) > 10)
    labels = "" if has_labels else f"Name the labels, as in labels={titles[-1]}. "
    first = sheet.cells(columns[0])[:1]
    example = f" (line {sheet.line_of(0)} has {first[0][:40]!r})" if first else ""
    raise FileFault(
        f"these columns are not part of the numbers: {listed}{example}. {labels}Leave out the rest with "
        f"ignore=[{titles[0]}{', ...' * (len(titles) > 1)}], or keep objects together by one with groups=."
    )


def _per_object(sheet: Sheet, column: list[int], given: Any, count: int, key: int | None) -> Any:
    if not column:
        return given
    if count == len(sheet):
        return sheet.labels(column[0])
    # A triangle without a diagonal names its first object only in the header.
    first = next(name for name in (sheet.names or [])[column[0] + 1 :] if name) if column == [key] else ""
    return labels_in([first, *sheet.cells(column[0])])


def _with_identities(A: Dataset, names: list[str], sheet: Sheet, matrix: bool) -> Dataset:
    objects = sheet.numbers(sheet.named(OBJECT))[:, 0]
    A, marks = with_copies(A, objects), [mark for name in names if (mark := PROTOTYPE.fullmatch(name))]
    if len(marks) < len(names):
        return _with_names(A, names, matrix)
    prototypes = [int(mark[1]) for mark in marks]
    if prototypes == objects.tolist():
        return disdataset(A)
    return with_own_prototypes(disdataset(A, prototypes=labels_in([mark[2] for mark in marks])), objects, prototypes)


def _with_names(A: Dataset, names: list[str], matrix: bool) -> Dataset:
    if not any(names) or len(names) != A.shape[1]:
        return A
    featlab = labels_in(names)
    classes = A.lablist.tolist()
    if matrix and len(A) == len(names) and set(featlab) == set(classes) and featlab != A.labels.tolist():
        raise FileFault(
            "its rows and columns are named by class, in different orders, so they cannot be matched. Give each object "
            "a name of its own; or, if the columns are other objects, use disdataset(prload(...), prototypes=...)."
        )
    return with_column_labels(A, featlab if classes and set(featlab) & set(classes) else list(map(name_in, names)))
