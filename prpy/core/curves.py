"""A result that is one or more curves, which `plote` draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats
from prpy.core.results import Result
from prpy.core.tables import Table


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    x: Array
    y: Floats
    std: Floats | None = None
    apparent: Floats | None = None
    """The same quantity on the training set."""


@dataclass(frozen=True, eq=False, repr=False)
class Curves(Result):
    """`+curves` is the y values: a vector for one curve, else a row for each, or a list if their lengths differ."""

    curves: Sequence[Curve]
    title: str
    xlabel: str
    ylabel: str
    log_x: bool = False

    def __pos__(self) -> Any:
        rows = [np.array(curve.y) for curve in self.curves]
        return rows[0] if len(rows) == 1 else np.array(rows) if len(set(map(len, rows))) == 1 else rows

    @property
    def names(self) -> list[str]:
        return [curve.name for curve in self.curves]

    @property
    def xvalues(self) -> Array:
        return self.curves[0].x

    @property
    def error(self) -> Floats:
        """As in PRTools, this, `std` and `apperror` have a row for each curve, with NaN for what was not measured."""
        return self._rows("y")

    @property
    def std(self) -> Floats:
        return self._rows("std")

    @property
    def apperror(self) -> Floats:
        return self._rows("apparent")

    def _rows(self, field: str) -> Floats:
        rows = np.full((len(self.curves), max(len(curve.y) for curve in self.curves)), np.nan)
        for row, curve in zip(rows, self.curves, strict=True):
            if (values := getattr(curve, field)) is not None:
                row[: len(values)] = values
        return rows

    def table(self) -> Table:
        title = f"{self.title}: {self.ylabel}" if self.title else self.ylabel
        if all(np.array_equal(curve.x, self.xvalues) for curve in self.curves):
            cells = np.transpose([curve.y for curve in self.curves]).tolist()
            return Table(
                title, self.names, [f"{x:.4g}" if x % 1 else int(x) for x in self.xvalues], cells, corner=self.xlabel
            )
        points = [
            (curve.name, [float(x), float(y)]) for curve in self.curves for x, y in zip(curve.x, curve.y, strict=True)
        ]
        return Table(self.title, [self.xlabel, self.ylabel], [name for name, _ in points], [xy for _, xy in points])
