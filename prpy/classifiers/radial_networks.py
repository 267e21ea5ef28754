"""The radial basis network, grown a unit at a time by orthogonal least squares (Chen, Cowan and Grant, 1991)."""

from __future__ import annotations

import math

import numpy as np

from prpy.classifiers.covariance import centred
from prpy.classifiers.linear import discriminant_scores, fisherc
from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.classifiers.one_against_rest import class_signs
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.memory import require_memory
from prpy.dissimilarity.vector_measures import radial_basis
from prpy.evaluation.decisions import log_posteriors

__all__ = ["rbnc"]

_LEAST_SPREAD = 0.5
_CANDIDATE_ENTRIES = 10_000_000


def _activations(X: Floats, centres: Floats, spread: float) -> Floats:
    """A half at a distance of `spread`."""
    return radial_basis(X, centres, spread / math.sqrt(math.log(2)))


def _radial_scores(w: Trained, A: Dataset) -> Floats:
    def scores(rows: slice) -> Floats:
        hidden = _activations((A.data[rows] - w.shift) / w.scale, w.centres, w.spread)
        return discriminant_scores(w, A[rows].with_data(hidden))

    return log_posteriors(np.concatenate([scores(rows) for rows in row_blocks(len(A), len(w.centres))]))


def _most_explaining(candidates: Floats, targets: Floats, count: int) -> Ints:
    """Columns that each in turn lower the squared error most. All have mean zero."""
    sizes = np.einsum("ij,ij->j", candidates, candidates)
    unexplained, products, basis = sizes.copy(), targets.T @ candidates, np.empty((count, len(candidates)))
    chosen: list[int] = []
    while len(chosen) < count:
        gains = (products**2).sum(axis=0) / np.where(unexplained > 1e-6 * sizes, unexplained, np.inf)
        if chosen and gains.max() < 1e-10:
            break
        done, direction = basis[: len(chosen)], candidates[:, gains.argmax()].copy()
        for _ in range(2):  # once leaves too much rounding
            direction -= (done @ direction) @ done
        direction /= np.linalg.norm(direction) or 1
        basis[len(chosen)], shared = direction, direction @ candidates
        unexplained -= shared**2
        products -= np.outer(direction @ targets, shared)
        chosen.append(int(gains.argmax()))
    return np.array(chosen)


@trainable(_radial_scores, gives="scores", ranges={"units": (2, 100)})
def rbnc(A: Dataset, units: int | None = None) -> State:
    """One layer of Gaussian units around training objects, on standardised features, with `fisherc` on top.

    There are at most `units`: by default a fifth of the objects, up to 100. Each halves at the distance `w.spread`:
    0.5, or more if that is needed for so many units to cover half of the objects.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> w = T * rbnc
    >>> w.centres.shape, float(S * w * testc) < 0.1
    ((20, 2), True)
    """
    count = min(math.ceil(len(A) / 5), 100) if units is None else whole_number(units, 1, "units", "rbnc")
    if count > len(A):
        raise ValueError(f"rbnc cannot place {count} units on {len(A)} objects; ask for fewer.")
    shift, X = centred(A.data)
    scale = np.where(X.any(axis=0), X.std(axis=0, ddof=1), np.inf)
    X /= scale
    # A fixed shuffle: a stride could fall in step with the order of the classes.
    shuffled = X[np.random.default_rng(0).permutation(len(X))[: max(2 * count, _CANDIDATE_ENTRIES // len(X))]]
    require_memory(24 * len(X) * len(shuffled), f"rbnc with {count} units", "Take fewer units or objects.")
    squares = SquaredEuclidean(X, shuffled[:count]).nearest(1)[1]
    spread = max(_LEAST_SPREAD, math.sqrt(np.median(squares[squares > 0]))) if squares.any() else _LEAST_SPREAD
    hidden = _activations(X, shuffled, spread)
    chosen = _most_explaining(centred(hidden)[1], centred(class_signs(A))[1], count)
    output = fisherc.definition.function(A.with_data(hidden[:, chosen]))
    return dict(output, shift=shift, scale=scale, centres=shuffled[chosen], spread=spread, units=len(chosen))
