"""The pair of datasets that a split gives."""

from __future__ import annotations

from typing import Any, NoReturn, Self, TypeVar

from prpy.core.arrays import Ints

Part = TypeVar("Part")


class Split(tuple[Part, Part]):
    """The chosen objects and the rest. `.indices` has the positions of both."""

    indices: tuple[Ints, ...]

    def __new__(cls, first: Part, second: Part, indices: tuple[Ints, ...]) -> Self:
        pair = super().__new__(cls, (first, second))
        pair.indices = indices
        return pair

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (*self, self.indices)

    def refuse(self, *_: Any, error: type[Exception] = TypeError) -> NoReturn:
        raise error("A split is a pair of datasets. Take the first with gendat(...)[0], or both: T, S = gendat(...).")

    def __mul__(self, other: Any) -> NoReturn:
        self.refuse()

    def __pos__(self) -> NoReturn:
        self.refuse()

    def __getattr__(self, name: str) -> NoReturn:
        self.refuse(error=AttributeError)
