"""The outputs of several classifiers, side by side: which class and which classifier each column belongs to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prpy.core.arrays import Array, Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.labels import label_positions
from prpy.core.scores import Scores, class_ranks
from prpy.evaluation.decisions import is_reject


@dataclass(frozen=True)
class Columns:
    output: Dataset
    classes: Array
    class_of: Ints
    """Each column's position in `classes`, or -1 for a prototype without a label."""
    user: str

    @staticmethod
    def of(A: Dataset, user: str) -> Columns:
        if isinstance(A, DisDataset) and len(A.prototypes.lablist):
            nlab = A.prototypes.nlab
            present = np.unique(nlab[nlab >= 0])
            return Columns(A, A.prototypes.lablist[present], label_positions(nlab, present), user)
        labels = class_ranks(A, user)[1]
        rejects = is_reject(labels)
        first = np.where(rejects, rejects.argmax(), label_positions(labels, labels))
        kept, class_of = np.unique(first, return_inverse=True)
        return Columns(A, labels[kept], class_of, user)

    @cached_property
    def members(self) -> list[Ints]:
        """The columns of each classifier. Where `horzcat` left no record, a repeated class starts the next one."""
        if isinstance(self.output, DisDataset):
            return [np.flatnonzero(self.output.parts == part) for part in np.unique(self.output.parts)]
        members: dict[tuple[int, int], list[int]] = {}
        seen: dict[tuple[int, int], int] = {}
        for column, key in enumerate(zip(self.output.parts.tolist(), self.class_of.tolist(), strict=True)):
            seen[key] = seen.get(key, 0) + 1
            members.setdefault((key[0], seen[key]), []).append(column)
        return [np.array(columns) for columns in members.values()]

    def votes(self) -> Ints:
        """The class that each classifier (row) gives each object (column)."""
        ranks = self.output.values if isinstance(self.output, Scores) else self.output.numbers(self.user)
        members = [columns[self.class_of[columns] >= 0] for columns in self.members]
        return np.array([self.class_of[columns][ranks[:, columns].argmax(axis=1)] for columns in members])

    def scores(self, values: Floats, exponential: bool = True) -> Scores:
        return Scores.of(self.output, values, self.classes, exponential=exponential, made_by=self.user)
