"""The perceptron and the voted perceptron, for each class against the rest."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.covariance import centred, feature_scales
from prpy.classifiers.linear import discriminant_scores, normaliser, scaled_to_posteriors
from prpy.classifiers.one_against_rest import class_signs
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained, Untrained
from prpy.core.memory import require_memory
from prpy.core.randomness import Seed, generator
from prpy.core.threads import in_threads

__all__ = ["perlc", "vpc"]

_ENTRIES_BETWEEN_INTERRUPTS = 1 << 27


def _with_ones(X: Floats) -> Floats:
    extended = np.ones((len(X), X.shape[1] + 1))
    extended[:, :-1] = X
    return extended


def _given_start(w_ini: Any, A: Dataset, count: int) -> Floats:
    """A row of weights and bias for each class against the rest."""
    w = A * w_ini if isinstance(w_ini, Untrained) else w_ini
    fits = isinstance(w, Trained) and np.shape(w.state.get("weights", ())) == (A.shape[1], len(A.lablist))
    if not (fits and "bias" in w.state and np.array_equal(w.lablist, A.lablist)):
        raise ValueError("perlc needs a linear classifier for the same features and classes as w_ini, such as nmc(A).")
    rows = np.vstack([w.weights, w.bias]).T
    others = 0 if w.state.get("against_rest") else (rows.sum(axis=0) - rows) / (len(rows) - 1)
    return np.asarray((rows - others)[:count])


def _pocket(Z: Floats, start: Floats, step: float, in_turn: bool, iterations: int) -> Floats:
    from prpy.classifiers.perceptron_kernels import iterate

    weights, best, fewest = start.copy(), start.copy(), len(Z)
    # One more than asked, since an iteration judges the weights of the one before.
    for part in row_blocks(iterations + 1, Z.size, _ENTRIES_BETWEEN_INTERRUPTS):
        fewest = fewest and iterate(Z, weights, best, fewest, step, in_turn, part.stop - part.start)
    return best


@trainable(discriminant_scores, gives="scores", offset=normaliser, ranges={"eta": (1e-6, 0.9)})
def perlc(
    A: Dataset, maxiter: int = 1000, eta: float = 0.1, w_ini: Any = None, type: str = "batch", *, rng: Seed = None
) -> State:
    """The perceptron, on standardised features. If it finds no separation, it keeps the weights with the fewest errors.

    Each of at most `maxiter` passes corrects for all wrong objects at once ('batch') or in turn ('seq'), at the rate
    `eta`. It starts from small random weights, or from the linear classifier `w_ini`.

    >>> A = prdataset([[0, 0], [1, 2], [3, 1], [4, 4]], [1, 1, 2, 2])
    >>> float(A * perlc(A) * testc)
    0.0
    """
    maxiter, stream = whole_number(maxiter, 0, "maxiter", "perlc"), generator(rng)
    if type not in ("batch", "seq") or not 0 < eta < np.inf:
        raise ValueError(f"perlc needs a positive eta and the type 'batch' or 'seq', but got {eta!r} and {type!r}.")
    (mean, X), scale, signs = centred(A.data), feature_scales(A.data), class_signs(A)
    if w_ini is None:
        starts = stream.uniform(-0.01, 0.01, (signs.shape[1], A.shape[1] + 1))
        starts[:, :-1] *= X.any(axis=0)  # nothing would ever correct the weight of a constant feature
    else:
        given = _given_start(w_ini, A, signs.shape[1])
        starts = np.column_stack([given[:, :-1] * scale, given[:, -1] + given[:, :-1] @ mean])
    order = stream.permutation(len(A)) if type == "seq" else slice(None)
    X, signs = _with_ones(X[order] / scale), signs[order]
    pairs = zip(signs.T, starts, strict=True)
    fitted = np.column_stack([_pocket(X * own[:, None], w, 2.0 * eta, type == "seq", maxiter) for own, w in pairs])
    weights = fitted[:-1] / scale[:, None]
    return scaled_to_posteriors(A, weights, fitted[-1] - mean @ weights)


def _perceptrons(Z: Floats, sweeps: int) -> tuple[Floats, Floats]:
    """The weights after each mistake, and for how many objects they lasted."""
    from prpy.classifiers.perceptron_kernels import sweep

    weights, mistakes = np.zeros(Z.shape[1]), np.empty((sweeps, len(Z)), bool)
    for marks in mistakes:
        sweep(Z, weights, 1.0, marks)
    moments = np.flatnonzero(mistakes)
    require_memory(16 * len(moments) * Z.shape[1], f"vpc with {len(moments)} perceptrons", "Ask for fewer sweeps.")
    return Z[moments % len(Z)].cumsum(axis=0), np.diff(moments, append=mistakes.size).astype(float)


def _voted_scores(w: Trained, A: Dataset) -> Floats:
    X, votes = _with_ones(A.data), np.empty((len(A), len(w.counts)))
    parts = [slice(end - count, end) for count, end in zip(w.counts, w.counts.cumsum(), strict=True)]

    def fill(rows: slice) -> None:
        signs = np.sign(X[rows] @ w.perceptrons.T)
        for column, part in enumerate(parts):
            votes[rows, column] = signs[:, part] @ w.lifetimes[part]

    in_threads(fill, row_blocks(len(X), len(w.perceptrons), max(1 << 17, 16 * len(w.perceptrons))), "vpc")
    votes = np.hstack([votes, -votes]) if len(parts) == 1 else votes
    in_favour = (votes + w.lifetimes[parts[0]].sum()) / 2 + 1
    return np.asarray(np.log(in_favour / in_favour.sum(axis=1, keepdims=True)))


@trainable(_voted_scores, gives="scores", ranges={"n": (1, 100)})
def vpc(A: Dataset, n: int = 10, *, rng: Seed = None) -> State:
    """The voted perceptron: every weight vector of `n` sweeps votes, as often as it lasted without a mistake.

    The outputs are shares of the votes, of which each class starts with one. The features are not scaled.

    >>> T, S = gendat(gendats(200, 2, 4, rng=0), 0.5, rng=0)
    >>> float(S * (T * vpc(rng=0)) * testc) < 0.1
    True
    """
    n, order = whole_number(n, 1, "the sweeps n", "vpc"), generator(rng).permutation(len(A))
    X = _with_ones(A.data[order])
    weights, lifetimes = zip(*(_perceptrons(X * own[:, None], n) for own in class_signs(A)[order].T), strict=True)
    counts = np.array([len(part) for part in lifetimes])
    return {"perceptrons": np.concatenate(weights), "lifetimes": np.concatenate(lifetimes), "counts": counts}
