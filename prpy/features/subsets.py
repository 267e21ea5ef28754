"""What a search asks of a criterion. Each kind answers for all candidates of a step at once, sharing their work."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from prpy.core.arrays import Floats


class SubsetCriterion(ABC):
    """Judges sets of features, given as lists of positions. More is better."""

    features: int
    monotonic = False
    """Whether removing a feature never raises the value."""

    @abstractmethod
    def with_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        """The value of the chosen features together with each one of the candidates."""

    @abstractmethod
    def without_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        """The value of the chosen features without each one of the candidates, which are among them."""

    def __call__(self, chosen: list[int]) -> float:
        return float(self.with_each(chosen[:-1], chosen[-1:])[0])

    def others(self, chosen: list[int]) -> list[int]:
        return list(np.delete(np.arange(self.features), chosen).tolist())
