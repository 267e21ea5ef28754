"""Turning a requested size into a number of objects for each class."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints


def class_counts(size: Any, prior: Floats, available: Ints | None = None) -> Ints:
    """Counts from a total, which the priors divide, or from one count a class.

    Given the `available` objects, a fraction, or one a class, is also taken; it rounds up. A lone 1.0 is all
    objects, but a list of whole numbers, such as `np.ones(classes)`, is counts.
    """
    wanted = np.atleast_1d(np.squeeze(size))
    if wanted.dtype.kind not in "iuf" or wanted.ndim > 1 or not (wanted >= 0).all():
        raise ValueError(f"A size is a count, a fraction, or a list with one for each class, but got {size!r}.")
    if len(wanted) not in (1, len(prior)):
        raise ValueError(f"Got {len(wanted)} sizes for {len(prior)} classes; give one for each class, or one total.")
    are_fractions = wanted.dtype.kind == "f" and (wanted <= 1).all() and (len(wanted) == 1 or (wanted % 1).any())
    if available is not None and are_fractions:
        return np.asarray(np.ceil(np.round(wanted * available, 9)), np.int64)
    if (wanted != np.round(wanted)).any():
        raise ValueError(f"A count of objects is a whole number, but got {size!r}.")
    wanted = wanted.astype(np.int64)
    if len(wanted) == len(prior):
        limit = wanted if available is None else available
    else:
        limit = wanted if available is None else available.sum(keepdims=True)
    if (wanted > limit).any():
        raise ValueError(
            f"Asked for {wanted.tolist()} objects where there are {limit.tolist()}; ask for fewer, or draw with "
            "replacement by gendat(A)."
        )
    return wanted if len(wanted) == len(prior) else _apportioned(int(wanted[0]), prior, available)


def _apportioned(total: int, prior: Floats, available: Ints | None) -> Ints:
    """Largest remainders, with what a class cannot supply going to the others."""
    counts = np.zeros(len(prior), np.int64)
    room = np.full(len(prior), total) if available is None else available
    while left := total - int(counts.sum()):
        weights = np.where(counts < room, prior + 1e-300, 0)
        shares = left * weights / weights.sum()
        extra = np.floor(shares).astype(np.int64)
        extra[np.argsort(extra - shares, kind="stable")[: left - extra.sum()]] += 1
        counts = np.minimum(counts + extra, room)
    return counts
