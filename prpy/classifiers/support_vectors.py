"""The support vector classifier, and the choice of its optimiser."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.kernel_expansion import LINEAR, TrainingKernel, margins, positive, type_and_parameter
from prpy.classifiers.margin_interior import factorised, interior_point
from prpy.classifiers.margin_pairs import Dual
from prpy.classifiers.one_against_rest import class_signs, likelihood_slopes, sigmoid_scores
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.feedback import warn
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.memory import require_memory
from prpy.core.threads import one_blas_thread

__all__ = ["svc"]

_FEW_OBJECTS = 150
_WHOLE_MATRIX = 2000
_MOST_FEATURE_ENTRIES = 50_000_000
_ACCEPTED_GAP = 1e-4
_ACCEPTED_VIOLATION = 1e-2


def margin_scores(w: Trained, A: Dataset) -> Floats:
    return sigmoid_scores(margins(w, A) * w.slopes)


@trainable(
    margin_scores,
    takes="objects",
    gives="scores",
    passes_rows=True,
    older_form=type_and_parameter,
    ranges={"C": (1e-2, 1e2)},
)
def svc(A: Dataset, kernel: Any = LINEAR, C: float = 1) -> State:
    """The support vector classifier, each class against the rest. `w.support` has the positions of its support objects.

    `kernel` is an untrained `proxm`, linear by default, on features centred at the training mean; the older
    `svc(A, 'p', 2, C)` works too. With `kernel=0` the data are a kernel matrix against the training objects. A
    dissimilarity, known by its zero diagonal, is negated. Features need no scaling for it to reach the optimum.

    >>> A = prdataset([[0], [1], [3], [9]], [1, 1, 2, 2])
    >>> w = A * svc(proxm("p", 1), 10)
    >>> w.support, prdataset([[1.9], [2.1]]) * w * labeld
    (array([1, 2]), array([1, 2]))
    """
    gram, C = TrainingKernel(A, kernel, "svc"), positive(C, "C", "svc")
    state, outputs = _optimised(gram, np.ascontiguousarray(class_signs(A).T), C)
    return state | {"slopes": likelihood_slopes(A, outputs)}


def _optimised(gram: TrainingKernel, signs: Floats, C: float) -> tuple[State, Floats]:
    """The state and the training margins, by pairs while they promise to be quicker than the interior-point method."""
    count, size = signs.shape[1], gram.monomial_count
    if count > _FEW_OBJECTS and size**2 <= 30 * count:
        return _on_features(gram, signs, C)
    is_linear = size <= gram.A.shape[1] + 1
    if count <= _WHOLE_MATRIX and is_linear:
        K: Any = gram.features @ gram.features.T
    else:
        K = gram.block if count > _WHOLE_MATRIX and gram.is_computed_in_blocks else gram.matrix
    duals = [Dual(K, column, C) for column in signs]
    budget = 10 * count + min(count, size) ** 2 / 4
    if not all(dual.improve(budget) for dual in duals):
        if is_linear or count * size <= _MOST_FEATURE_ENTRIES:
            return _on_features(gram, signs, C)
        duals = _on_factors(gram, signs, C, budget)
    beta, bias = np.transpose([dual.beta for dual in duals]), [dual.bias for dual in duals]
    outputs = (signs - [dual.residuals for dual in duals]).T + bias
    if is_linear:
        return gram.polynomial(gram.features.T @ beta, bias, np.flatnonzero(beta.any(axis=1))), outputs
    return gram.expansion(beta, bias), outputs


def _on_features(gram: TrainingKernel, signs: Floats, C: float) -> tuple[State, Floats]:
    """A polynomial's own coefficients are exact where its kernel values have rounded the small features away."""
    with one_blas_thread():
        solutions = [interior_point(gram.features, column, C) for column in signs]
    gap = np.max([solution.gap for solution in solutions])
    if not gap <= _ACCEPTED_GAP:
        _warn_short(f"a relative duality gap of {gap:.1g}")
    weights, bias = np.transpose([s.weights for s in solutions]), [s.bias for s in solutions]
    support = np.flatnonzero(np.any([s.is_support for s in solutions], axis=0))
    return gram.polynomial(weights, bias, support), gram.features @ weights + bias


def _on_factors(gram: TrainingKernel, signs: Floats, C: float, budget: float) -> list[Dual]:
    """The interior-point solution on a factor of the kernel matrix, made sparse and then finished by pairs."""
    require_memory(
        48 * signs.shape[1] ** 2, "svc on this ill-conditioned kernel", "Put scalem('variance') before it, or lower C."
    )
    features, duals = factorised(gram.matrix), []
    for column in signs:
        solution = interior_point(features, column, C)
        negligible = solution.alpha * np.abs(gram.matrix.diagonal()).max() < 1e-6
        alpha = np.where(negligible & ~solution.is_support, 0, np.minimum(solution.alpha, C))
        dual = Dual(gram.matrix, column, C, column * alpha)
        if not dual.improve(budget) and dual.violation > _ACCEPTED_VIOLATION:
            _warn_short(f"a margin that is off by {dual.violation:.1g}")
        duals.append(dual)
    return duals


def _warn_short(fault: str) -> None:
    warn(
        f"svc stopped short of its optimum, with {fault}, as the kernel values span too many orders of magnitude. "
        "Put scalem('variance') before it, or lower C."
    )
