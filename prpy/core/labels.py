"""Labels are numbers or text. Inside they are positions in a sorted label list, with -1 for no label."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, positions_of, preview

NO_LABELS = np.arange(0)


def encode_labels(labels: Any, count: int, what: str = "labels") -> tuple[Ints, Array]:
    """The position of each label in the sorted label list, and that list."""
    if labels is None:
        return np.full(count, -1), NO_LABELS
    values = _as_vector(labels)
    if values.shape != (count,):
        raise ValueError(f"Expected {count} {what} in a flat list, but got shape {values.shape}; give one for each.")
    distinct, which = _distinct(values)
    if distinct.dtype.kind in "iU":
        return which, _of_one_type(distinct, what)
    present, nlab = _is_present(distinct), np.full(len(distinct), -1)
    lablist, nlab[present] = np.unique(_of_one_type(distinct[present], what), return_inverse=True)
    return nlab[which], lablist


def _distinct(values: Array) -> tuple[Array, Ints]:
    """Fewer values to look at, and which of them each one is. An array of one type gets them sorted."""
    if values.dtype.kind in "iUf":
        # Asking for counts makes NumPy sort, which for numbers is far quicker than its hashing.
        distinct = np.unique(values) if values.dtype.kind == "U" else np.unique(values, return_counts=True)[0]
        return distinct, distinct.searchsorted(values)
    items = values.tolist()
    if values.dtype != object or not set(map(type, items)) <= {str, int, type(None)}:
        return values, np.arange(len(values))
    position = {item: i for i, item in enumerate(set(items))}
    return np.array(list(position), object), np.fromiter(map(position.get, items), np.int64, len(items))


def _as_vector(labels: Any) -> Array:
    if hasattr(labels, "isna"):
        values = np.array(labels, dtype=object)
        values[np.asarray(labels.isna())] = None
    else:
        # NumPy would turn a list that mixes numbers and text into text.
        values = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    return values.reshape(-1) if values.ndim == 0 or (values.ndim == 2 and 1 in values.shape) else values


def _is_present(values: Array) -> Array:
    if values.dtype.kind not in "fO":
        return np.ones(len(values), bool)
    return np.asarray((values == values) & np.not_equal(values, None), bool)  # type: ignore[call-overload]


def _of_one_type(values: Array, what: str) -> Array:
    if values.dtype == object:
        types = set(map(type, values))
        if not (all(issubclass(t, str) for t in types) or all(issubclass(t, numbers.Real | np.bool_) for t in types)):
            names = " and ".join(sorted(t.__name__ for t in types))
            raise TypeError(f"The {what} hold {names}; make them all numbers or all text, with None for none.")
        values = np.array(values.tolist())
    if values.dtype.kind in "ST":
        return np.array([v.decode() if isinstance(v, bytes) else v for v in values.tolist()], dtype=str)
    if values.dtype.kind in "iu" or (values.dtype.kind == "f" and _are_whole(values)):
        return values.astype(np.int64)
    return values


def _are_whole(values: Floats) -> bool:
    return bool(((values == np.round(values)) & (np.abs(values) < 2**53)).all())


def decode_labels(nlab: Ints, lablist: Array) -> Array:
    """The labels themselves, with None for an object that has none."""
    if (nlab >= 0).all():
        return lablist[nlab]
    return np.array([*lablist.tolist(), None], dtype=object)[nlab]


def is_text(labels: Array) -> bool:
    return labels.dtype.kind == "U"


def label_positions(labels: Array, lablist: Array) -> Ints:
    """Where each label first stands in `lablist`, or -1. Text never equals a number."""
    if object in (labels.dtype, lablist.dtype) or is_text(labels) != is_text(lablist):
        first = {label: i for i, label in reversed(list(enumerate(lablist.tolist()))) if label is not None}
        return np.array([first.get(label, -1) for label in labels.tolist()], dtype=np.int64)
    return positions_of(labels, lablist)


def recode(nlab: Ints, lablist: Array, new_lablist: Array) -> Ints:
    """Positions in `lablist` as positions in `new_lablist`, with -1 for labels that it lacks."""
    if lablist is new_lablist:
        return nlab
    return np.append(label_positions(lablist, new_lablist), -1)[nlab]


def merge_lablists(lablists: Sequence[Array]) -> Array:
    """The sorted union."""
    filled = [lablist for lablist in lablists if len(lablist)]
    if len({is_text(lablist) for lablist in filled}) > 1:
        raise TypeError("One dataset has text labels and another has numbers; give them one kind with setlabels.")
    return np.unique(np.concatenate(filled)) if filled else NO_LABELS


def checked_prior(prior: Any, lablist: Array) -> Floats | None:
    """Priors in the order of `lablist`, from a list, a dict by label, or 0 for equal ones."""
    if prior is None:
        return None
    if isinstance(prior, Mapping):
        if set(prior) != set(lablist.tolist()):
            raise ValueError(f"Priors are given for {preview(list(prior))}; give one for each of {preview(lablist)}.")
        prior = [prior[label] for label in lablist.tolist()]
    values = np.array(prior, dtype=float).reshape(-1)
    if not len(values):
        return None
    if np.ndim(prior) == 0 and values[0] == 0:
        values = np.ones(len(lablist))
    if len(values) != len(lablist):
        raise ValueError(
            f"Got {len(values)} priors for {len(lablist)} classes; give one for each of {preview(lablist)}."
        )
    if not (np.isfinite(values).all() and values.min() >= 0 and values.sum() > 0):
        raise ValueError(f"Priors must be finite, not negative and not all zero, but got {preview(values)}.")
    return np.asarray(values / values.sum())
