"""Judging features by the distances (mᵢ - mⱼ)ᵀ G⁻¹ (mᵢ - mⱼ) between class means.

With a tuning set, the second difference is that of its means. Noise in the two then averages out instead of adding up.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from prpy.classifiers.covariance import PERFECT, class_means, pooling_factors
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.features.subsets import SubsetCriterion

SEPARATIONS = ("in-in", "maha-s", "maha-m", "eucl-s", "eucl-m")

# Unlike a pseudo-inverse, this share added to each variance keeps the criterion monotonic when G is singular.
_RIDGE = 1e-10
_LARGEST_STORED = 2000


class SeparationCriterion(SubsetCriterion):
    """G is ZᵀZ, standardised, plus a ridge. All candidates of a step share one small factorisation."""

    def __init__(self, A: Dataset, name: str, tuning_means: Floats | None) -> None:
        factors = pooling_factors(A) if name == "in-in" else np.full(len(A.lablist), (len(A) - 1) ** -0.5)
        means, Z = class_means(A, factors)
        self.features, self.monotonic = A.shape[1], tuning_means is None
        first, second = np.triu_indices(len(means), 1)
        both = [means] if tuning_means is None else [means, tuning_means]
        self.differences = np.array([M[first] - M[second] for M in both])
        self.combine: Callable[..., Any] = np.min if name.endswith("-m") else np.sum
        self.factor = 1 / (2 * len(first)) if name == "in-in" else 1.0
        if name.startswith("eucl"):
            self.Z, self.ridge, self.scale, self.variances = Z[:0], 1.0, np.ones(self.features), np.ones(self.features)
            return
        variances = np.einsum("ij,ij->j", Z, Z)
        # A feature that varies only between the classes separates them perfectly.
        scale = np.sqrt(variances + PERFECT * np.ptp(means, axis=0) ** 2)
        scale[scale == 0] = np.inf
        self.Z, self.ridge, self.scale, self.variances = Z, _RIDGE, scale, variances / scale**2 + _RIDGE
        self.differences /= scale

    @cached_property
    def _scatter(self) -> Floats:
        return self.Z.T @ self.Z

    def _block(self, rows: list[int], columns: list[int] | Ints) -> Floats:
        if rows and self.features <= min(len(self.Z), _LARGEST_STORED):
            block = self._scatter.take(rows, axis=0)
        else:
            block = self.Z.take(rows, axis=1).T @ self.Z
        return np.asarray(block.take(columns, axis=1) / self.scale[rows, None] / self.scale[columns])

    def _whitened(self, chosen: list[int]) -> tuple[Floats, Floats, Floats]:
        """W with W Wᵀ = G⁻¹, the differences times W, and the distance of each pair of classes as a column."""
        G = self._block(chosen, chosen) + self.ridge * np.eye(len(chosen))
        W = np.linalg.inv(np.linalg.cholesky(G)).T
        whitened = self.differences.take(chosen, axis=2) @ W
        return W, whitened, (whitened[0] * whitened[-1]).sum(axis=1, keepdims=True)

    def _value(self, distances: Floats) -> Floats:
        return np.asarray(self.combine(distances, axis=0) * self.factor)

    def with_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        W, whitened, distances = self._whitened(chosen)
        columns = np.array(candidates)
        explained = W.T @ self._block(chosen, columns)
        new = self.differences.take(columns, axis=2) - whitened @ explained
        variances = np.maximum(self.variances[columns] - (explained**2).sum(axis=0), self.ridge)
        return self._value(distances + new[0] * new[-1] / variances)

    def without_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        W, whitened, distances = self._whitened(chosen)
        rows = W[[chosen.index(feature) for feature in candidates]]
        lost = whitened @ rows.T
        return self._value(distances - lost[0] * lost[-1] / (rows**2).sum(axis=1))
