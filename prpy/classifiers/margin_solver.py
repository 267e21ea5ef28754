"""The choice of optimiser for the soft-margin problem: pairs while they promise to be quick, else interior points."""

from __future__ import annotations

import math
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classifiers.kernel_expansion import WHOLE_MATRIX, OfVectors, TrainingKernel
from prpy.classifiers.margin_interior import factorised, interior_point
from prpy.classifiers.margin_pairs import Dual
from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.definition import State
from prpy.core.feedback import warn
from prpy.core.memory import require_memory
from prpy.core.threads import one_blas_thread

_FEW_OBJECTS = 150
_MOST_FEATURE_ENTRIES = 50_000_000
_ACCEPTED_GAP = 1e-4
_ACCEPTED_VIOLATION = 1e-2


@dataclass(frozen=True)
class Discriminant:
    beta: Floats
    """Each training object's multiplier, with the sign of its class."""
    is_support: Mask
    bias: float
    margins: Floats
    """Its values for the training objects."""
    weights: Floats | None = None
    """A polynomial's own coefficients, which are exact where its kernel values have rounded small features away."""


def optimised(gram: TrainingKernel, signs: Floats, C: float, start: Floats | None = None) -> Discriminant:
    count, K, size = len(signs), None, math.inf
    if isinstance(gram, OfVectors):
        size = gram.monomial_count
        if count > _FEW_OBJECTS and size**2 <= 30 * count:
            return _on_features(gram, signs, C)
        K = gram.block if count > WHOLE_MATRIX else None
    # About as many steps as the interior-point method would take time.
    budget = 10 * count + min(count, size) ** 2 / 4 + 100_000 / count
    # Kernels have threads of their own, which idle BLAS threads would hold up.
    with one_blas_thread() if count > _FEW_OBJECTS else nullcontext():
        dual = Dual.of_classes(K or gram.matrix, signs, C, start)
        is_optimal = dual.improve(budget)
    if not is_optimal:
        if isinstance(gram, OfVectors) and count * size <= max(_MOST_FEATURE_ENTRIES, 2 * gram.X.size):
            return _on_features(gram, signs, C)
        dual = _on_factors(gram, signs, C, budget)
    bias = dual.bias
    return Discriminant(dual.beta, dual.beta != 0, bias, signs - dual.residuals + bias)


def _on_features(gram: OfVectors, signs: Floats, C: float) -> Discriminant:
    with one_blas_thread():
        found = interior_point(gram.features, signs, C)
    if not found.gap <= _ACCEPTED_GAP:
        _warn_short(gram.user, f"a relative duality gap of {found.gap:.1g}")
    outputs = gram.features @ found.weights + found.bias
    return Discriminant(signs * found.alpha, found.is_support, found.bias, outputs, found.weights)


def _on_factors(gram: TrainingKernel, signs: Floats, C: float, budget: float) -> Dual:
    """The interior-point solution on a factor of the kernel matrix, made sparse and then finished by pairs."""
    remedy = "Put scalem('variance') before it, or lower C."
    require_memory(48 * len(signs) ** 2, f"{gram.user} on this ill-conditioned kernel", remedy)
    found = interior_point(factorised(gram.matrix), signs, C)
    negligible = found.alpha * np.abs(gram.matrix.diagonal()).max() < 1e-6
    alpha = np.where(negligible & ~found.is_support, 0, np.minimum(found.alpha, C))
    dual = Dual.of_classes(gram.matrix, signs, C, signs * alpha)
    if not dual.improve(budget) and dual.violation > _ACCEPTED_VIOLATION:
        _warn_short(gram.user, f"a margin that is off by {dual.violation:.1g}")
    return dual


def _warn_short(user: str, fault: str) -> None:
    warn(
        f"{user} stopped short of its optimum, with {fault}, as the kernel values span too many orders of magnitude. "
        "Put scalem('variance') before it, or lower C."
    )


def stored(gram: TrainingKernel, found: list[Discriminant], subsets: list[Ints] | None = None) -> State:
    """The state for `margins`. With `subsets`, each discriminant was trained on only those objects."""
    parts: list[Any] = [slice(None)] * len(found) if subsets is None else subsets
    count = len(found[0].beta) if subsets is None else max(rows.max() for rows in subsets) + 1
    beta = np.zeros((count, len(found)))
    for column, (rows, f) in enumerate(zip(parts, found, strict=True)):
        beta[rows, column] = f.beta * f.is_support
    support = np.flatnonzero(beta.any(axis=1))
    state = {"support": support, "bias": np.array([f.bias for f in found])}
    # Monomials are exact, and fewer than the entries of the support objects unless the degree is high.
    if isinstance(gram, OfVectors) and (
        gram.monomial_count <= gram.X.shape[1] + len(support) or any(f.weights is not None for f in found)
    ):
        summed = beta[support].T @ gram.among(support).features
        weights = [own if f.weights is None else f.weights for own, f in zip(summed, found, strict=True)]
        return state | gram.polynomial(np.transpose(weights))
    return state | gram.expansion(support, beta[support])
