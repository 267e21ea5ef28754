"""Dividing objects so that nothing held out reaches training. Every split and validation goes through here."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from prpy.core.arguments import is_whole
from prpy.core.arrays import Ints, positions_of
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.data.sizes import class_counts

Data = TypeVar("Data", bound=Dataset)


def hold_out(A: Data, train: Ints, test: Ints) -> tuple[Data, Data]:
    """The training and the test set. Of the prototypes that are rows of A, only training objects stay."""
    if not isinstance(A, DisDataset):
        return A.take(train), A.take(test)
    if A.is_square:
        return A.take(train, train), A.take(test, train)
    row_units, column_units = A.units
    is_row = np.isin(A.prototypes.ids, A.ids)
    stays = np.where(is_row, np.isin(A.prototypes.ids, A.ids[train]), ~np.isin(column_units, row_units[test]))
    if not stays.any():
        raise ValueError(
            "Every prototype is a held-out object. Split first, and select prototypes on the training set."
        )
    columns = np.flatnonzero(stays)
    return A.take(train, columns), A.take(test, columns)


def unit_numbers(A: Dataset) -> tuple[Ints, Ints]:
    """For each object the number of its unit, in order of appearance, and the first object of each unit."""
    first, number = np.unique(positions_of(A.rows.units, A.rows.units), return_inverse=True)
    return number, first


def strata(A: Dataset) -> Ints:
    """The class of each object, with the unlabeled ones as a last class."""
    return np.where(A.nlab < 0, len(A.lablist), A.nlab)


def the_rest(A: Dataset, chosen: Ints) -> Ints:
    """The objects that are neither chosen nor copies or group mates of a chosen one."""
    return np.flatnonzero(~np.isin(A.rows.units, A.rows.units[chosen]))


def draw(A: Dataset, size: Any, rng: np.random.Generator) -> Ints:
    """Sorted positions of a stratified sample. Units come whole, so with groups the size is approximate."""
    stratum = strata(A)
    available = np.bincount(stratum, minlength=len(A.lablist))
    prior = A.prior
    if len(available) > len(prior):
        unlabeled = available[-1] / len(A)
        prior = np.append(prior * (1 - unlabeled), unlabeled)
        if np.size(size) == len(A.lablist) > 1:
            size = [*size, 0]
    wanted = class_counts(size, prior, available)
    unit, first = unit_numbers(A)
    if len(first) == len(A):
        order = rng.permutation(len(A))
        order = order[stratum[order].argsort(kind="stable")]
        rank = np.arange(len(A)) - np.repeat(np.cumsum(available) - available, available)
        return np.sort(order[rank < np.repeat(wanted, available)])
    content, have = _unit_content(unit, stratum, len(wanted)), np.zeros_like(wanted)
    taken = np.zeros(len(first), bool)
    for candidate in rng.permutation(len(first)):
        after = have + content[candidate]
        first_of_class = ((have == 0) & (after > 0) & (wanted > 0)).any()
        if first_of_class or np.abs(after - wanted).sum() < np.abs(have - wanted).sum():
            have, taken[candidate] = after, True
    return np.flatnonzero(taken[unit])


def bootstrap(A: Dataset, rng: np.random.Generator) -> Ints:
    """Sorted positions of a sample with replacement: as many units of each class as there are."""
    unit, first = unit_numbers(A)
    stratum = strata(A)[first]
    drawn = [rng.choice(np.flatnonzero(stratum == s), np.count_nonzero(stratum == s)) for s in np.unique(stratum)]
    return np.repeat(np.arange(len(A)), np.bincount(np.concatenate(drawn), minlength=len(first))[unit])


def assign_folds(A: Dataset, folds: int | None, rng: np.random.Generator) -> Ints:
    """A stratified fold for each object. Without `folds`, each unit is a fold."""
    unit, first = unit_numbers(A)
    if len(first) < 2 or not (folds is None or (is_whole(folds) and 2 <= folds <= len(A))):
        raise ValueError(
            f"Cannot make {folds or 'leave-one-out'!r} folds of {len(first)} separate objects or groups; "
            "ask for a whole number from 2 to that many."
        )
    if folds is None or folds >= len(first):
        return unit
    folds = int(folds)
    stratum, order = strata(A), rng.permutation(len(first))
    fold = np.empty(len(first), np.int64)
    if len(first) == len(A):
        fold[order[stratum[order].argsort(kind="stable")]] = np.arange(len(A)) % folds
        return fold
    content = _unit_content(unit, stratum, int(stratum.max()) + 1)
    filled = np.zeros((folds, content.shape[1]), np.int64)
    for candidate in order[(-content.sum(axis=1)[order]).argsort(kind="stable")]:
        fold[candidate] = np.lexsort((filled.sum(axis=1), filled @ content[candidate]))[0]
        filled[fold[candidate]] += content[candidate]
    return fold[unit]


def rotations(fold: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The training and test positions of each fold."""
    for number in range(fold.max() + 1):
        yield (fold != number).nonzero()[0], (fold == number).nonzero()[0]


def _unit_content(unit: Ints, stratum: Ints, classes: int) -> Ints:
    return np.bincount(unit * classes + stratum, minlength=(unit.max() + 1) * classes).reshape(-1, classes)
