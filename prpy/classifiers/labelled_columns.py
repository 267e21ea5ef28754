"""A dissimilarity dataset as the neighbour and Parzen rules see it: distances to prototypes of known classes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prpy.classifiers.neighbour_search import Distances, Given, Units
from prpy.core.arrays import Array, Floats, Ints, preview
from prpy.core.disdataset import DisDataset
from prpy.core.labels import merge_lablists, recode
from prpy.dissimilarity.symmetry import distances_for

_HELD_ENTRIES = 1 << 24


@dataclass(frozen=True, eq=False)
class LabelledColumns:
    """The labelled prototypes. Classes are positions in `lablist`, which has those of the rows and of the columns."""

    positions: Ints
    classes: Ints
    row_classes: Ints
    lablist: Array

    @staticmethod
    def of(D: DisDataset, user: str) -> LabelledColumns:
        nlab, names = D.prototypes.nlab, D.prototypes.lablist
        positions = np.flatnonzero(nlab >= 0)
        if not len(positions):
            raise ValueError(
                f"{user} needs labels for the prototypes, but the columns have none; give them with "
                "disdataset(M, labels, prototypes=their_labels), or use a classifier such as bayesl, which needs none."
            )
        lablist = merge_lablists([D.lablist, names[np.unique(nlab[positions])]])
        classes = recode(nlab[positions], names, lablist)
        return LabelledColumns(positions, classes, recode(D.nlab, D.lablist, lablist), lablist)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.classes, minlength=len(self.lablist))

    def by_class(self) -> LabelledColumns:
        order = self.classes.argsort(kind="stable")
        return LabelledColumns(self.positions[order], self.classes[order], self.row_classes, self.lablist)


def leaves_out(par: str, user: str) -> bool:
    if str(par).lower() not in ("loo", "all"):
        raise ValueError(f"{user} takes par='loo' to leave an object's own column out, or 'all', but not {par!r}.")
    return par.lower() == "loo"


def distances_in(D: DisDataset, user: str, leave_out: bool = False, squared: bool = False) -> Distances:
    """The values of D, read in blocks if they are many and cheap to read again."""

    def read(part: DisDataset) -> Floats:
        return np.square(distances_for(part, user)) if squared else part.numbers(user)

    units, (height, width) = D.units if leave_out else None, D.shape
    if D.source.costly or height * width <= _HELD_ENTRIES:
        return Given(read(D), units)
    return _InBlocks(D, read, np.arange(height), np.arange(width), units)


class _InBlocks(Distances):
    def __init__(
        self, D: DisDataset, read: Callable[[DisDataset], Floats], rows: Ints, columns: Ints, units: Units
    ) -> None:
        self.D, self.read, self.rows, self.columns = D, read, rows, columns
        self.units, self.shape = units, (len(rows), len(columns))

    def _reader(self, columns: slice) -> Callable[[slice], Floats]:
        tile = self.D.take(None, self.columns[columns])

        def block(rows: slice) -> Floats:
            try:
                return self.read(tile.take(self.rows[rows]))
            except ValueError as error:
                place = f"objects {preview(self.rows[rows], 3)} and columns {preview(self.columns[columns], 3)}"
                raise ValueError(f"{error} Positions count within the block of {place}") from None

        return block

    def take(self, rows: Ints | slice, columns: Ints | slice) -> _InBlocks:
        return _InBlocks(self.D, self.read, self.rows[rows], self.columns[columns], self._units_of(rows, columns))
