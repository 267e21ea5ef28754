"""The dissimilarity dataset: row and column positions on a source, so that slices cost nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask, counted, positions_of, read_only
from prpy.core.dataset import Dataset
from prpy.core.frozen import cached, changed, field_values, made
from prpy.core.identity import Prototypes, are_same
from prpy.core.labels import merge_lablists, recode
from prpy.core.memory import require_memory
from prpy.core.pairing import pair_columns
from prpy.core.sources import Computed, Source, Stored

_NO_VALUES = np.empty((0, 0))
_DEEPEST_SOURCE = 32  # a long loop of arithmetic would overflow the stack


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DisDataset(Dataset):
    """Objects against prototypes. Make one with `disdataset` or `proxm`.

    >>> D = disdataset([[0, 1, 4], [2, 0, 5], [3, 6, 0]], ["a", "a", "b"])
    >>> +D[:1, 1:].reverse
    array([[2., 3.]])
    """

    prototypes: Prototypes
    source: Source
    source_rows: Ints
    source_columns: Ints
    flipped: Mask
    """The columns that read the reverse of the source."""

    @staticmethod
    def on(source: Source, A: Dataset, prototypes: Prototypes) -> DisDataset:
        """All of a source, whose rows are the objects of A."""
        return made(
            DisDataset,
            values=_NO_VALUES,
            rows=A.rows,
            name=A.name,
            given_prior=A.given_prior,
            prototypes=prototypes,
            source=source,
            source_rows=np.arange(len(A)),
            source_columns=np.arange(len(prototypes)),
            flipped=np.zeros(len(prototypes), bool),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source_rows), len(self.source_columns)

    @property
    def featlab(self) -> Array:
        return read_only(self.prototypes.labels)

    @property
    def parts(self) -> Ints:
        return read_only(self.prototypes.parts)

    @property
    def prototype_nlab(self) -> Ints:
        """Each prototype's position in `lablist`, or -1."""
        return recode(self.prototypes.nlab, self.prototypes.lablist, self.rows.lablist)

    @cached
    def is_square(self) -> bool:
        """Whether the columns are the rows, in their order."""
        return are_same(self.rows.ids, self.prototypes.ids)

    @property
    def units(self) -> tuple[Ints, Ints]:
        """A number for each row and each column: leave-one-out skips the entries where they are equal."""
        return self.rows.units, self.prototypes.units_among(self.rows)

    @cached
    def data(self) -> Array:
        require_memory(
            8 * len(self) * self.shape[1],
            f"A {len(self)} x {self.shape[1]} matrix",
            "Take fewer objects with gendat, or fewer prototypes with selection(k, 'random').",
        )
        return read_only(self._read(self.source_rows, self.source_columns, self.flipped))

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        return self._read(self.source_rows[rows], self.source_columns[columns], self.flipped[columns] ^ reverse)

    def _read(self, rows: Ints, columns: Ints, flipped: Mask) -> Floats:
        count = int(np.count_nonzero(flipped))
        if count in (0, len(columns)):
            return self.source.block(rows, columns, count > 0)
        values = np.hstack([self.source.block(rows, columns[flipped == way], way) for way in (False, True)])
        return values if flipped[-count:].all() else values.take(flipped.argsort(kind="stable").argsort(), axis=1)

    @property
    def _is_finite(self) -> bool:
        return bool(self.source.finite or np.isfinite(self.data).all())

    @property
    def reverse(self) -> DisDataset | None:
        """The other direction, d(prototype, object), or None when it is unknown."""
        if not self.source.has_reverse:
            return None
        prototypes = changed(self.prototypes, reversed=~self.prototypes.reversed)
        return changed(self, prototypes=prototypes, flipped=~self.flipped)

    def required_reverse(self, user: str) -> DisDataset:
        """The other direction, or an error that says how to supply it."""
        reverse = self.reverse
        if reverse is None:
            raise ValueError(
                f"{user} needs both directions, but this dataset has only d(object, prototype). Supply the other with "
                "disdataset(M, labels, prototypes=P, reverse=R), where R[i, j] is d(prototype j, object i), or split "
                "one square disdataset with gendat."
            )
        return reverse

    def take(self, rows: Ints | None = None, columns: Ints | None = None) -> Self:
        changes: dict[str, Any] = {}
        if rows is not None:
            changes.update(rows=self.rows.take(rows), source_rows=self.source_rows[rows])
        if columns is not None:
            changes.update(
                prototypes=self.prototypes.take(columns),
                source_columns=self.source_columns[columns],
                flipped=self.flipped[columns],
            )
        return changed(self, **changes) if changes else self

    def as_one_part(self) -> Self:
        return changed(self, prototypes=changed(self.prototypes, parts=np.zeros_like(self.parts)))

    def with_labels(self, labels: Any) -> Self:
        """The same objects under other labels, which the prototypes among them take too."""
        relabelled = super().with_labels(labels)
        rows, old = relabelled.rows, self.prototypes
        row = positions_of(old.ids, rows.ids)
        others = old.lablist[np.unique(old.nlab[(row < 0) & (old.nlab >= 0)])]
        lablist = merge_lablists([rows.lablist, others])
        nlab = recode(old.nlab, old.lablist, lablist).copy()
        nlab[row >= 0] = recode(rows.nlab, rows.lablist, lablist)[row[row >= 0]]
        return changed(relabelled, prototypes=changed(old, nlab=nlab, lablist=lablist))

    def with_values(self, values: Array) -> DisDataset:
        return self.on(Stored(values), self, self.prototypes)

    def map(self, function: Callable[..., Array], *operands: Any) -> DisDataset:
        source = Computed(function, [self, *map(self._operand, operands)])
        mapped = self.on(source, self, self.prototypes)
        return mapped.stored() if source.depth > _DEEPEST_SOURCE else mapped

    def _operand(self, operand: Any) -> Any:
        if isinstance(operand, Dataset):
            operand = self._paired(operand)
        if isinstance(operand, DisDataset) and operand.shape == self.shape:
            return operand.take(None, pair_columns(self.prototypes, operand.prototypes))
        values = np.array(operand, dtype=np.float64)
        if not values.ndim:
            return values
        values = np.atleast_2d(values)
        if np.broadcast_shapes(values.shape, self.shape) != self.shape:
            raise ValueError(f"An array of shape {values.shape} does not fit dissimilarities of shape {self.shape}.")
        if values.shape != self.shape or 1 in values.shape:
            return values
        return self.on(Stored(values, square=self.is_square), self, self.prototypes)

    def stored(self) -> DisDataset:
        """The same dataset on arrays of its own, with everything read or measured."""
        forward, reverse = self.data, self.reverse
        if reverse is None or self.source.symmetric:
            source = Stored(forward, symmetric=self.source.symmetric)
        elif self.is_square and np.array_equal(reverse.data, forward.T, equal_nan=True):
            source = Stored(forward, square=True)
        else:
            source = Stored(forward, reverse.data)
        return self.on(source, self, self.prototypes)

    def __getstate__(self) -> dict[str, Any]:
        stored = self.stored()
        return field_values(stored)

    def _size_text(self) -> str:
        count = len(np.unique(self.prototypes.ids))
        columns = f" in {self.shape[1]} columns" if count != self.shape[1] else ""
        known = (
            "symmetric" if self.source.symmetric else "both directions" if self.source.has_reverse else "one direction"
        )
        return f"{counted(len(self), 'object')} by {counted(count, 'prototype')}{columns} ({known})"
