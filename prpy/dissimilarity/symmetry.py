"""Whether a matrix is square and symmetric, and the refusal of methods that need it to be."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from prpy.core.arguments import finite_number
from prpy.core.arrays import Floats, Mask, row_blocks
from prpy.core.construct import as_dissimilarities, as_square
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed

__all__ = ["asymmetry", "issquare", "issym"]

ROUNDING = 1e-6
"""Differences below this share of the entries are rounding; single precision has seven digits."""
_TILE = 256


@fixed(takes="objects", gives="result")
def issquare(D: Dataset) -> bool:
    """Whether the columns of D are its rows, in the same order. Being as wide as it is high is not enough.

    >>> T, S = gendat(distm(gendatb(rng=0)), 0.5, rng=0)
    >>> S.shape, issquare(T), issquare(S)
    ((50, 50), True, False)
    """
    try:
        return as_dissimilarities(D, "issquare").is_square
    except (TypeError, ValueError):
        return False


@fixed(takes="dissimilarities", gives="result")
def issym(D: DisDataset, delta: float | None = None) -> bool:
    """Whether both directions of a square matrix differ by `delta` at most; by default, by no more than rounding.

    >>> issym(disdataset([[0, 0.3], [0.1 + 0.2, 0]])), issym(disdataset([[0, 1], [2, 0]]))
    (True, False)
    """
    values, delta = as_square(D, "issym").data, None if delta is None else finite_number(delta, "delta", "issym", 0)
    return D.source.symmetric or unequal_pair(values, delta) is None


@fixed(takes="dissimilarities", gives="result")
def asymmetry(D: DisDataset) -> float:
    """The mean over all entries of |D - Dᵀ| / (|D| + |Dᵀ|), from 0 to 1. See also `asymmetry_coefficient`.

    >>> asymmetry(disdataset([[0, 1], [3, 0]]))
    0.25
    """
    total = 0.0
    for row, column, forward, reverse in _mirrored_tiles(as_square(D, "asymmetry").data):
        total += relative_skew(forward, reverse).sum() * (1 if row == column else 2)
    return float(total / max(1, len(D)) ** 2)


def relative_skew(forward: Floats, reverse: Floats) -> Floats:
    return np.asarray(np.abs(forward - reverse) / (np.abs(forward) + np.abs(reverse) + np.finfo(float).tiny))


def _mirrored_tiles(values: Floats) -> Iterator[tuple[int, int, Floats, Floats]]:
    """The tiles of the upper triangle, each with its corner and its mirror image; small enough for the cache."""
    parts = row_blocks(len(values), 1, _TILE)
    for i, rows in enumerate(parts):
        for columns in parts[i:]:
            yield rows.start, columns.start, values[rows, columns], values[columns, rows].T


def unequal_pair(values: Floats, delta: float | None = None) -> tuple[int, int] | None:
    floor = None
    for row, column, forward, reverse in _mirrored_tiles(values):
        if np.array_equal(forward, reverse):
            continue
        # The floor is for entries that should be zero. A median, since one huge entry must not excuse all the others.
        floor = np.median(np.abs(values[:: 1 + len(values) // 16])) if floor is None else floor
        allowed = ROUNDING * np.maximum(np.abs(forward), floor) if delta is None else delta
        for i, j in np.argwhere(np.abs(forward - reverse) > allowed)[:1]:
            return row + i, column + j
    return None


def distances_for(D: DisDataset, user: str) -> Floats:
    """The values of D, which must not be negative by more than rounding."""
    values = D.numbers(user)
    if values.min(initial=0) >= 0:
        return values
    if values.min() < -ROUNDING * values.max():
        i, j = np.unravel_index(values.argmin(), values.shape)
        raise ValueError(
            f"{user} needs dissimilarities that are not negative, but object {i} has {values[i, j]:g} in column {j}. "
            "Convert similarities with score2dis, or add a constant."
        )
    return np.maximum(values, 0)


def symmetric_distances_for(D: DisDataset, user: str) -> Floats:
    """The values of D, which must be square, and symmetric up to rounding."""
    values = distances_for(as_square(D, user), user)
    require_symmetry(D, user, "Put symavg before it, or makesym('min') or makesym('max').")
    return values


def require_symmetry(D: DisDataset, user: str, remedy: str) -> None:
    if not D.source.symmetric and (pair := unequal_pair(D.data)):
        i, j = pair
        raise ValueError(
            f"{user} needs a symmetric matrix, but d({i}, {j}) is {D.data[i, j]:.8g} and d({j}, {i}) is "
            f"{D.data[j, i]:.8g}. {remedy}"
        )


def own_entries(D: DisDataset) -> Mask:
    """Where an object meets itself: the diagonal, wherever slicing or joining has put it."""
    return np.asarray(D.ids[:, None] == D.prototypes.ids)
