"""Checking a mapping's input, and finding in it the columns that the mapping was trained on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from prpy.core.arrays import Array, Ints, as_run, counted, positions_of
from prpy.core.construct import as_dissimilarities, as_features
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition
from prpy.core.disdataset import DisDataset
from prpy.core.identity import Prototypes, are_same, share_origin
from prpy.core.join import column_order
from prpy.core.sources import Stored

_NUMERIC = ("features", "targets", "dissimilarities")


def converted(A: Dataset, definition: Definition) -> Dataset:
    """A as the kind of dataset that the mapping takes."""
    if definition.takes == "dissimilarities":
        return as_dissimilarities(A, definition.name)
    return as_features(A) if definition.takes in _NUMERIC else A


def check_numbers(A: Dataset, definition: Definition) -> None:
    if definition.takes not in _NUMERIC or definition.missing:
        return
    if not (definition.lazy and isinstance(A, DisDataset)) or A.source.finite is False:
        A.numbers(definition.name)


def training_set(A: Dataset, definition: Definition) -> Dataset:
    """A, checked and in the form that the train function can rely on."""
    name = definition.name
    if not len(A) or not A.shape[1]:
        raise ValueError(
            f"{name} cannot be trained on an empty dataset, of shape {A.shape}; check how it was selected."
        )
    A = converted(A, definition)
    check_numbers(A, definition)
    if definition.takes == "targets" and A.targets is None:
        raise ValueError(f"{name} needs regression targets, but the dataset has none; make it with gendatr(X, y).")
    if not (definition.supervised or definition.gives == "scores"):
        return A
    A = A.labelled()
    if not len(A):
        raise ValueError(f"{name} needs labels, but the dataset has none; give them with prdataset(data, labels).")
    if len(A.lablist) < 2:
        raise ValueError(
            f"{name} needs two classes or more, but every labelled object is of class {A.lablist[0]}; "
            "add objects of another class, or use a one-class classifier such as gauss_dd."
        )
    return A


@dataclass(frozen=True, eq=False)
class Inputs:
    """The columns of a training set."""

    count: int
    featlab: Array | None = None
    prototypes: Prototypes | None = None

    @staticmethod
    def of(A: Dataset) -> Inputs:
        if isinstance(A, DisDataset):
            return Inputs(A.shape[1], prototypes=A.prototypes)
        return Inputs(A.shape[1], A.featlab)

    def find(self, A: Dataset, columns: Ints | None, user: str) -> Dataset:
        """The training columns at positions `columns`, or all of them, out of A."""
        if self.prototypes is None:
            self._check_count(A, "feature", user)
            A = A if self.featlab is None else A.take(None, column_order(self.featlab, A.featlab))
            return A if columns is None or as_run(columns) == slice(0, self.count) else A.take(None, columns)
        is_square = A.column_ids is not None and are_same(A.column_ids, A.ids)
        if is_square and share_origin(A.ids, self.prototypes.keys):
            A = as_dissimilarities(A, user)
        if isinstance(A, DisDataset):
            if are_same(A.prototypes.codes, self.prototypes.codes):
                return A.take(None, columns)
            found = positions_of(self.prototypes.codes[slice(None) if columns is None else columns], A.prototypes.codes)
            if (found >= 0).all():
                return A.take(None, found)
            if share_origin(A.prototypes.keys, self.prototypes.keys):
                raise ValueError(
                    f"{user} needs {counted(len(found), 'column')} of its training set, and this dataset lacks "
                    f"{(found < 0).sum()} of them. Give it the same prototypes and the same steps, such as eads; "
                    "T, S = gendat(D, 0.5) makes two sets that fit."
                )
        return self._by_position(A, self.prototypes, user).take(None, columns)

    def _by_position(self, A: Dataset, prototypes: Prototypes, user: str) -> DisDataset:
        self._check_count(A, "prototype", user)
        remedy = (
            "Say which objects its columns are with disdataset(M, labels, prototypes=T), where T holds them as rows."
        )
        if prototypes.reordered:
            raise ValueError(f"{user} was trained on reordered prototypes, so it cannot go by position. {remedy}")
        if not isinstance(A, DisDataset):
            # A table or a frame may name its columns by the classes of the prototypes.
            by_class = A.featlab is not None and set(A.featlab.tolist()) == set(prototypes.labels.tolist())
            columns = prototypes.with_labels(A.featlab) if by_class else prototypes
            A = DisDataset.on(Stored(A.numbers(user, finite=False)), A, columns)
        if not (prototypes.labels_agree(A.prototypes) and np.array_equal(prototypes.reversed, A.prototypes.reversed)):
            raise ValueError(
                f"The prototypes of this matrix have other labels than those {user} was trained on. {remedy}"
            )
        return replace(A, prototypes=prototypes)

    def _check_count(self, A: Dataset, noun: str, user: str) -> None:
        if A.is_raw:
            A.numbers(user)  # raises
        if A.shape[1] != self.count:
            raise ValueError(
                f"{user} was trained on {counted(self.count, noun)}, but got {counted(A.shape[1], 'column')}. "
                "Give it the same columns, or train the earlier steps with it, as in A * (u * v)."
            )
