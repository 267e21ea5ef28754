"""What evaluations and studies return: objects that print as tables and give their numbers through `+`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from prpy.core.tables import Table

if TYPE_CHECKING:
    import pandas as pd


class Result(NDArrayOperatorsMixin, ABC):
    """Compares and computes as its numbers do. Subclasses are `@dataclass(frozen=True, eq=False, repr=False)`."""

    __hash__ = object.__hash__

    @abstractmethod
    def __pos__(self) -> Any:
        """The numbers: a float or an array."""

    @abstractmethod
    def table(self) -> Table:
        """What is printed."""

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()

    def to_frame(self) -> pd.DataFrame:
        table = self.table()
        return (table if table.cells else Table("", ["value"], [table.title], [[+self]])).frame()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(+self, dtype=dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Result) for target in options.get("out", ())):
            del options["out"]
        return getattr(ufunc, method)(*(+x if isinstance(x, Result) else x for x in inputs), **options)

    def __float__(self) -> float:
        numbers = np.asarray(+self)
        if numbers.size != 1:
            raise TypeError(f"This result holds {numbers.size} numbers; take them with +result.")
        return float(numbers.item())

    def __round__(self, digits: int | None = None) -> float:
        return round(float(self), digits)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)

    def __mul__(self, other: Any) -> Any:
        return other(self) if getattr(other, "draws_results", False) else super().__mul__(other)


class Each(list[Any]):
    """One result for each item of a list, like a MATLAB cell array. `*` goes on to every item."""

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, list):
            return Each(item * other for item in self)
        return other(self) if getattr(other, "draws_results", False) else other.__rmul__(self)

    def __pos__(self) -> Any:
        values = [+item for item in self]
        return np.array(values) if all(isinstance(item, Result | Each) for item in self) else values

    def __repr__(self) -> str:
        return "[" + ",\n ".join(repr(item).replace("\n", "\n ") for item in self) + "]"
