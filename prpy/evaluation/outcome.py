"""A result that a script treats as the matrix which PRTools returns."""

from __future__ import annotations

from typing import Any, ClassVar, NoReturn

import numpy as np

from prpy.core.results import Result


class Outcome(Result):
    further_outputs: ClassVar[str]

    @property
    def shape(self) -> tuple[int, ...]:
        return np.asarray(+self).shape

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(+self)[key]

    def __iter__(self) -> NoReturn:
        """Unpacking the numbers would pass them off as MATLAB's outputs."""
        raise TypeError(
            f"This result cannot be unpacked. Its numbers are +result, and MATLAB's further outputs are its "
            f"attributes {self.further_outputs}."
        )
