"""What a clustering gives: a cluster number for each object."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Ints, counted, read_only
from prpy.core.dataset import Dataset
from prpy.core.results import Result
from prpy.core.tables import Table


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Result):
    """Serves as a vector of labels, which count from 1."""

    cluster: Ints
    """Counting from 0."""
    objects: Dataset

    @property
    def labels(self) -> Ints:
        return read_only(self.cluster + 1)

    @property
    def dataset(self) -> Dataset:
        """The objects, labelled by their clusters."""
        return self.objects.with_labels(self.labels)

    def __pos__(self) -> Ints:
        return self.labels

    def __len__(self) -> int:
        return len(self.cluster)

    def __getitem__(self, key: Any) -> Any:
        return self.labels[key]

    def __iter__(self) -> Any:
        return iter(self.labels.tolist())

    def _columns(self) -> dict[str, list[Any]]:
        return {"objects": np.bincount(self.cluster).tolist()}

    def table(self) -> Table:
        columns = self._columns()
        cells = list(zip(*columns.values(), strict=True))
        title = f"{counted(len(self), 'object')} in {counted(len(cells), 'cluster')}"
        return Table(title, list(columns), range(1, len(cells) + 1), cells, corner="cluster")
