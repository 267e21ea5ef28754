"""Support vector classifiers with a given kernel and a given cost of errors."""

from __future__ import annotations

from itertools import combinations, starmap
from typing import Any

import numpy as np

from prpy.classifiers.kernel_expansion import LINEAR, TrainingKernel, margins, training_kernel, type_and_parameter
from prpy.classifiers.margin_solver import Discriminant, optimised, stored
from prpy.classifiers.one_against_rest import class_signs, likelihood_slopes, sigmoid_scores
from prpy.core.arguments import positive
from prpy.core.arrays import Floats, Ints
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
    "precomputed": "kernel",
    "older_form": type_and_parameter,
    "ranges": {"C": (1e-2, 1e2)},
}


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


def _pairwise_scores(w: Trained, A: Dataset) -> Floats:
    from prpy.classifiers.pairwise_kernels import coupled

    classes = len(w.lablist)
    return margin_scores(w, A) if classes == 2 else coupled(np.multiply(margins(w, A), w.slopes, order="C"), classes)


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
    from prpy.classifiers.pairwise_kernels import slope_of_pair

    gram, C = training_kernel(A, kernel, "libsvc", centred=False), positive(C, "C", "libsvc")
    members, pairs = A.nlab == np.arange(len(A.lablist))[:, None], list(combinations(range(len(A.lablist)), 2))
    prior, sizes = A.prior.tolist(), A.class_sizes.tolist()

    def of_pair(i: int, j: int) -> tuple[Ints, Discriminant, float]:
        (rows,) = (members[i] | members[j]).nonzero()
        signs = np.where(members[i][rows], 1.0, -1.0)
        found = optimised(gram.among(rows) if len(rows) < len(A) else gram, signs, C)
        share = prior[i] / (prior[i] + prior[j]) if prior[i] or prior[j] else sizes[i] / len(rows)
        weights = np.where(signs > 0, share / len(rows), (1 - share) / len(rows))
        return rows, found, slope_of_pair(signs * found.margins, weights)

    subsets, found, slopes = zip(*collect(starmap(of_pair, pairs), len(pairs), "libsvc"), strict=True)
    return stored(gram, list(found), list(subsets)) | {"slopes": np.array(slopes)}
