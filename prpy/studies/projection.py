"""Maps of classifiers and of problems, by classical scaling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.construct import disdataset
from prpy.core.mapping import Trained
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.dissimilarity.embedding import mds_cs
from prpy.studies.disagreements import Disagreement
from prpy.studies.space import ProblemSpace, chosen_space

__all__ = ["cps", "pps"]


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Result):
    """`+result` has two coordinates for each name."""

    title: str
    names: Sequence[str]
    mapping: Trained
    """The `mds_cs` that made it, which places new points."""
    marked: dict[str, Sequence[str]] = field(default_factory=dict)
    """The names that have some role, such as 'boundary'."""

    def __pos__(self) -> Floats:
        return np.array(+self.mapping)

    @property
    def explained(self) -> float:
        """The squared distances on the map over the true ones. Non-Euclidean dissimilarities can take it past 1."""
        total = self.mapping.scatter
        return float(self.mapping.spectrum.sum() / total) if total > 0 else 1.0

    def table(self) -> Table:
        return Table(f"{self.title}, {self.explained:.0%} explained", ["x", "y"], self.names, (+self).tolist())


def cps(result: Disagreement) -> Projection:
    """The classifier projection space: a map on which distances resemble disagreements. `plote` draws it.

    >>> space = cps(standard_space()["Highleyman-20"])
    >>> (+space).shape, 0.5 < space.explained < 1
    ((13, 2), True)
    """
    if not isinstance(result, Disagreement):
        raise TypeError(f"cps projects disagreements, but got {result!r}; use cps(disagreement(A)).")
    title = f"Classifiers on {result.problem}" if result.problem else "Classifiers"
    return Projection(title, result.names, disdataset(result.matrix) * mds_cs(2))


def pps(space: ProblemSpace | None = None) -> Projection:
    """The problem projection space: a map of the problems of a space, by default the standard one. `plote` draws it.

    >>> (+pps()).shape
    (18, 2)
    """
    space = chosen_space(space, "pps")
    marked: dict[str, Sequence[str]] = {"representation": space.representation, "boundary": space.boundary}
    return Projection("Problems", space.names, disdataset(space.distances) * mds_cs(2), marked)
