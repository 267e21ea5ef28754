"""Which objects the rows and the columns of a dataset are.

An identity is an origin in the high bits and a position in the low ones. The origin of a matrix is a digest of its
numbers, so the same matrix has the same identities in every process.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from prpy.core.arrays import BLOCK_ENTRIES, Array, Floats, Ints, Mask, counted, positions_of, preview
from prpy.core.frozen import cached, changed, field_values, made
from prpy.core.labels import decode_labels, encode_labels, merge_lablists, recode

_POSITION_BITS = 28
_HASHED_ENTRIES = 1 << 14


def new_ids(count: int, content: Array | None = None, role: str = "objects") -> Ints:
    """Identities that follow from a matrix, or unique ones for raw objects."""
    if content is None:
        digest = os.urandom(8)
    else:
        # Evenly spaced rows tell matrices apart without reading a whole memory map. Most count by their sums alone.
        sample = np.ascontiguousarray(content[:: 1 + content.size // BLOCK_ENTRIES], dtype="<f8")
        hashed = hashlib.sha256(f"{role} {content.shape}".encode())
        if sample.size > _HASHED_ENTRIES:
            hashed.update(np.einsum("ij->i", sample.view("<u8")).astype("<u8").data)
        hashed.update(np.ascontiguousarray(sample[:: 1 + sample.size // _HASHED_ENTRIES]).data)
        digest = hashed.digest()
    origin = int.from_bytes(digest[:8], "little") >> (_POSITION_BITS + 1)
    return (origin << _POSITION_BITS) + np.arange(count)


def are_same(ids: Ints, other_ids: Ints) -> bool:
    """`np.array_equal`, which takes longer than a small mapping does."""
    return ids is other_ids or (len(ids) == len(other_ids) and ids.tobytes() == other_ids.tobytes())


def share_origin(ids: Ints, other_ids: Ints) -> bool:
    """Whether some of both come from one dataset."""
    return bool(np.isin(np.unique(ids >> _POSITION_BITS), other_ids >> _POSITION_BITS).any())


def _group_units(groups: Array, ids: Ints) -> Ints:
    """A number for each group that is the same in every dataset, and negative so that it is no identity."""
    codes, names = encode_labels(groups, len(ids), "groups")
    digests = [hashlib.sha256(str(name).encode()).digest()[:7] for name in names.tolist()]
    units = np.array([-1 - int.from_bytes(digest, "little") for digest in digests] + [0])
    return np.where(codes >= 0, units[codes], ids)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Objects:
    """The identities and labels of some objects."""

    ids: Ints
    nlab: Ints
    lablist: Array
    units: Ints
    """Equal for objects that no split may part: copies of one object, and members of one group."""
    groups: Array | None = None
    targets: Floats | None = None
    reordered: bool = False

    _per_object: ClassVar[tuple[str, ...]] = ("ids", "nlab", "units", "groups", "targets")

    @staticmethod
    def new(ids: Ints, labels: Any = None, groups: Any = None) -> Objects:
        nlab, lablist = encode_labels(labels, len(ids))
        return Objects(ids=ids, nlab=nlab, lablist=lablist, units=ids).with_groups(groups)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return counted(len(self), type(self).__name__.lower()[:-1]) + f" labelled {preview(self.labels)}"

    def __getstate__(self) -> dict[str, Any]:
        return field_values(self)

    @property
    def labels(self) -> Array:
        return decode_labels(self.nlab, self.lablist)

    @cached
    def unit_count(self) -> int:
        units = self.units.copy()
        units.sort(kind="stable")  # they are mostly in order, which np.unique does not exploit
        return min(len(units), 1) + int(np.count_nonzero(units[1:] != units[:-1]))

    def with_labels(self, labels: Any) -> Self:
        nlab, lablist = encode_labels(labels, len(self))
        return changed(self, nlab=nlab, lablist=lablist)

    def with_groups(self, groups: Any) -> Self:
        if groups is None:
            return self
        groups = decode_labels(*encode_labels(groups, len(self), "groups"))
        return changed(self, groups=groups, units=_group_units(groups, self.ids))

    def take(self, index: Ints) -> Self:
        entries = vars(self)
        taken = {name: entries[name][index] for name in self._per_object if entries[name] is not None}
        return changed(self, **taken, reordered=self.reordered or np.count_nonzero(index[1:] < index[:-1]) > 0)

    @classmethod
    def join(cls, pieces: Sequence[Self]) -> Self:
        lablist = merge_lablists([piece.lablist for piece in pieces])
        pieces = [changed(piece, nlab=recode(piece.nlab, piece.lablist, lablist)) for piece in pieces]
        if any(piece.groups is not None for piece in pieces):
            pieces = [p if p.groups is not None else changed(p, groups=np.full(len(p), None)) for p in pieces]
        if len({piece.targets is None for piece in pieces}) > 1:
            raise ValueError("Some of these datasets have regression targets and some do not; set them with gendatr.")
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(piece, name) for piece in pieces])
            for name in cls._per_object
            if getattr(pieces[0], name) is not None
        }
        return cls(**joined, lablist=lablist, reordered=any(piece.reordered for piece in pieces))

    def labels_agree(self, other: Objects) -> bool:
        """Whether the labels are the same, one by one, wherever both have one."""
        both = (self.nlab >= 0) & (other.nlab >= 0)
        return bool((recode(other.nlab, other.lablist, self.lablist) == self.nlab)[both].all())

    def units_among(self, rows: Objects) -> Ints:
        """The units of these objects, as `rows` knows them."""
        if rows.groups is None and self.groups is None:
            return self.units
        row = positions_of(self.ids, rows.ids)
        return np.where(row >= 0, rows.units[row], self.units)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Prototypes(Objects):
    """The columns of a dissimilarity dataset: objects, each with a direction."""

    keys: Ints
    """The identities as first given. `ids` change when horzcat pairs the objects with those of another matrix."""
    reversed: Mask
    parts: Ints
    """Which of several joined matrices a column comes from."""

    _per_object: ClassVar[tuple[str, ...]] = (*Objects._per_object, "keys", "reversed", "parts")

    @staticmethod
    def of(objects: Objects) -> Prototypes:
        count = len(objects.ids)
        own = {"targets": None, "keys": objects.ids, "reversed": np.zeros(count, bool), "parts": np.zeros(count, int)}
        return made(Prototypes, **field_values(objects) | own)

    @property
    def directions(self) -> Array:
        """'forward' for d(object, prototype), 'reverse' for d(prototype, object)."""
        return np.where(self.reversed, "reverse", "forward")

    @cached
    def codes(self) -> Ints:
        """Equal for columns that hold the same measurement. The product overflows on purpose, to spread the codes."""
        return self.keys ^ ((2 * self.parts + self.reversed) * 0x1E3779B97F4A7C15)
