"""Support vector classifiers with a given kernel and a given cost of errors."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np

from prpy.classifiers.kernel_expansion import LINEAR, TrainingKernel, margins, training_kernel, type_and_parameter
from prpy.classifiers.margin_solver import Discriminant, optimised, stored
from prpy.classifiers.one_against_rest import class_signs, likelihood_slopes, sigmoid_scores
from prpy.core.arguments import positive
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State, Traits
from prpy.core.feedback import collect
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["libsvc", "svc"]

_TRAITS: Traits = {
    "takes": "objects",
    "gives": "scores",
    "passes_rows": True,
    "older_form": type_and_parameter,
    "ranges": {"C": (1e-2, 1e2)},
}
_SUREST = 1e-7


def margin_scores(w: Trained, A: Dataset) -> Floats:
    return sigmoid_scores(margins(w, A) * w.slopes)


def against_the_rest(A: Dataset, gram: TrainingKernel, found: list[Discriminant]) -> State:
    """The state for `margin_scores`, from a discriminant for each column of `class_signs`."""
    return stored(gram, found) | {"slopes": likelihood_slopes(A, np.transpose([f.margins for f in found]))}


@trainable(margin_scores, **_TRAITS)
def svc(A: Dataset, kernel: Any = LINEAR, C: float = 1) -> State:
    """The support vector classifier, each class against the rest. `w.support` has the positions of its support objects.

    `kernel` is an untrained `proxm`, linear by default, on features centred at the training mean; the older
    `svc(A, 'p', 2, C)` works too. With `kernel=0` the data are a symmetric kernel matrix against the training objects.
    A dissimilarity, known by its low diagonal, is negated. Features need no scaling for it to reach the optimum.

    >>> A = prdataset([[0], [1], [3], [9]], [1, 1, 2, 2])
    >>> w = A * svc(proxm("p", 1), 10)
    >>> w.support, prdataset([[1.9], [2.1]]) * w * labeld
    (array([1, 2]), array([1, 2]))
    """
    gram, C, signs = training_kernel(A, kernel, "svc"), positive(C, "C", "svc"), class_signs(A).T.copy()
    return against_the_rest(A, gram, collect((optimised(gram, row, C) for row in signs), len(signs), "svc"))


def _coupled(odds: Floats, classes: int) -> Floats:
    """The log posteriors p that minimise Σ (r_ji p_i - r_ij p_j)², from pairwise ones r (Wu, Lin and Weng, 2004)."""
    first, second = np.triu_indices(classes, 1)
    wins = np.zeros((len(odds), classes, classes))
    wins[:, first, second] = np.clip(0.5 + 0.5 * np.tanh(odds / 2), _SUREST, 1 - _SUREST)
    wins[:, second, first] = 1 - wins[:, first, second]
    # Adding (Σp)² makes the system regular, and changes p only by a factor.
    system = 1 - wins * wins.swapaxes(1, 2)
    system[:, range(classes), range(classes)] += np.einsum("nji,nji->ni", wins, wins)
    shares = np.maximum(np.linalg.solve(system, np.ones(classes)), _SUREST**2)
    return np.asarray(np.log(shares / shares.sum(axis=1, keepdims=True)))


def _pairwise_scores(w: Trained, A: Dataset) -> Floats:
    classes = len(w.lablist)
    if classes == 2:
        return margin_scores(w, A)
    odds = margins(w, A) * w.slopes
    return np.concatenate([_coupled(odds[rows], classes) for rows in row_blocks(len(A), classes**2, 1 << 18)])


@trainable(_pairwise_scores, **_TRAITS)
def libsvc(A: Dataset, kernel: Any = LINEAR, C: float = 1) -> State:
    """LIBSVM's classifier: a support vector machine for each pair of classes, with their posteriors coupled.

    The arguments are those of `svc`, but features are not centred. It runs on the optimisers of `svc`, as LIBSVM's own
    stops short on unscaled features.

    >>> T, S = gendat(prdatasets("iris"), 0.5, rng=0)
    >>> w = T * libsvc(proxm("r", 2), 10)
    >>> len(w.bias), float(S * w * testc) < 0.1
    (3, True)
    """
    gram, C = training_kernel(A, kernel, "libsvc", centred=False), positive(C, "C", "libsvc")
    subsets = [np.flatnonzero((A.nlab == i) | (A.nlab == j)) for i, j in combinations(range(len(A.lablist)), 2)]

    def of_pair(rows: Ints) -> Discriminant:
        nlab = A.nlab[rows]
        return optimised(gram.among(rows) if len(rows) < len(A) else gram, np.where(nlab == nlab.min(), 1.0, -1.0), C)

    found = collect(map(of_pair, subsets), len(subsets), "libsvc")
    labelled = A.with_data(np.empty((len(A), 0)))
    slopes = [
        likelihood_slopes(labelled.take(rows).labelled(), f.margins[:, None])
        for rows, f in zip(subsets, found, strict=True)
    ]
    return stored(gram, found, subsets) | {"slopes": np.concatenate(slopes)}
