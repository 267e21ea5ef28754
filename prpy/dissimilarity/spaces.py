"""Dissimilarity spaces that use both directions: extended by the reverse, or symmetrised."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arrays import Array, row_blocks
from prpy.core.construct import as_square
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.identity import Prototypes
from prpy.core.sources import Computed, Stored

__all__ = ["asymmetry_coefficient", "eads", "makesym", "symavg"]


@fixed(takes="dissimilarities", lazy=True, columnwise=True)
def eads(D: DisDataset) -> DisDataset:
    """The extended asymmetric dissimilarity space: [d(x, r₁) … d(x, rₖ), d(r₁, x) … d(rₖ, x)].

    >>> D = disdataset([[0, 1, 4], [2, 0, 5], [3, 6, 0]], ["a", "a", "b"])
    >>> +(D[2:, :2] * eads)
    array([[3., 6., 4., 5.]])
    """
    reverse = D.required_reverse("eads")
    return replace(
        D,
        prototypes=Prototypes.join([D.prototypes, reverse.prototypes]),
        source_columns=np.tile(D.source_columns, 2),
        flipped=np.concatenate([D.flipped, reverse.flipped]),
    )


@fixed(takes="dissimilarities", lazy=True, columnwise=True)
def symavg(D: DisDataset) -> DisDataset:
    """The mean of both directions, (d(x, r) + d(r, x)) / 2.

    >>> +(disdataset([[0, 1], [2, 0]]) * symavg)
    array([[0. , 1.5],
           [1.5, 0. ]])
    """
    return _symmetrised(D, _mean, "symavg")


@fixed(takes="dissimilarities", lazy=True, columnwise=True)
def makesym(D: DisDataset, proc: str = "average") -> DisDataset:
    """Symmetrise by the 'average', 'min' or 'max' of both directions, or mirror the 'lower' or 'upper' triangle.

    A triangle needs a square matrix. The skew part is `(D - D.reverse) / 2`.

    >>> +makesym(disdataset([[0, 1], [2, 0]]), "max")
    array([[0., 2.],
           [2., 0.]])
    """
    if proc in ("lower", "upper"):
        values = as_square(D, f"makesym({proc!r})").data
        below = np.tri(len(D), dtype=bool)
        mirrored = np.where(below if proc == "lower" else below.T, values, values.T)
        return DisDataset.on(Stored(mirrored, symmetric=True), D, D.prototypes)
    if str(proc) not in _RULES:
        raise ValueError(f"makesym takes 'average', 'min', 'max', 'lower' or 'upper', not {proc!r}.")
    return _symmetrised(D, _RULES[proc], "makesym")


def _mean(forward: Array, reverse: Array) -> Any:
    return (forward + reverse) / 2


_RULES: dict[str, Callable[[Array, Array], Any]] = {"average": _mean, "min": np.minimum, "max": np.maximum}


def _symmetrised(D: DisDataset, rule: Callable[[Array, Array], Any], user: str) -> DisDataset:
    if D.source.symmetric:
        return D
    return DisDataset.on(Computed(rule, [D, D.required_reverse(user)], symmetric=True), D, D.prototypes)


@fixed(takes="dissimilarities", gives="result", lazy=True)
def asymmetry_coefficient(D: DisDataset) -> float:
    """Σ over i < j of |dᵢⱼ - dⱼᵢ| / min(dᵢⱼ, dⱼᵢ), divided by n(n - 1).

    If two different objects are at zero, 0.0001 is added to all denominators.

    >>> asymmetry_coefficient(disdataset([[0, 1], [2, 0]]))
    0.5
    """
    D = as_square(D, "asymmetry_coefficient")
    n, exact, padded, has_zero = len(D), 0.0, 0.0, False
    if n < 2:
        raise ValueError("asymmetry_coefficient needs at least two objects.")
    for block in row_blocks(n, n, 1 << 17):
        rows, columns = np.arange(block.start, block.stop), np.arange(block.start, n)
        forward, reverse = D.block(rows, columns, False), D.block(rows, columns, True)
        smaller, difference = np.minimum(forward, reverse), np.abs(forward - reverse)
        skipped = (rows[:, None] >= columns) | (D.ids[rows, None] == D.ids[columns])
        smaller[skipped], difference[skipped] = 1, 0
        lowest = smaller.min()
        if not (lowest >= 0 and np.isfinite(difference.sum())):
            i, j = np.argwhere(~(smaller >= 0) | ~np.isfinite(difference))[0]
            raise ValueError(
                f"asymmetry_coefficient needs finite dissimilarities that are not negative, but objects {rows[i]} and "
                f"{columns[j]} have {forward[i, j]} and {reverse[i, j]}; replace missing values, shift negative ones."
            )
        has_zero |= lowest == 0
        exact += 0 if has_zero else (difference / smaller).sum()
        padded += (difference / (smaller + 1e-4)).sum()
    return float((padded if has_zero else exact) / (n * (n - 1)))
