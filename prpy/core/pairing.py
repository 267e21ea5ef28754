"""Lining up two datasets of the same objects."""

from __future__ import annotations

from prpy.core.arrays import Ints, positions_of
from prpy.core.identity import Objects, Prototypes, are_same, share_origin


def pair_rows(first: Objects, second: Objects) -> Ints | None:
    """The order that puts `second` beside `first`, or None when it is there already."""
    if first is second:
        return None
    return _pair(first, second, first.ids, second.ids, share_origin(first.ids, second.ids), "objects")


def pair_columns(first: Prototypes, second: Prototypes) -> Ints | None:
    """As `pair_rows`. A matrix may be paired with its own reverse, so the same objects in the same order will do."""
    if are_same(first.keys, second.keys):
        return None
    return _pair(first, second, first.codes, second.codes, share_origin(first.keys, second.keys), "prototypes")


def _pair(first: Objects, second: Objects, codes: Ints, other_codes: Ints, related: bool, what: str) -> Ints | None:
    if are_same(codes, other_codes):
        return None
    if len(first) != len(second):
        raise ValueError(f"These datasets have {len(first)} and {len(second)} {what}; slice them to the same ones.")
    if related:
        order = positions_of(codes, other_codes)
        if (order < 0).any():
            raise ValueError(
                f"These datasets hold different {what} of one set. Split them together, as in gendat([A, B], 0.5), "
                "or use +B to go by position."
            )
        return order
    if not first.labels_agree(second):
        raise ValueError(
            f"The labels of the {what} differ between these datasets, so they cannot be paired by position; "
            "put them in the same order, or use +B."
        )
    return None
