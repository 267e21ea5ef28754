"""The Kullback-Leibler divergence Σ p log(p / q) between objects whose values are scaled to sum to one."""

from __future__ import annotations

from functools import partial

import numpy as np

from prpy.core.arrays import Array, Floats, Mask, row_blocks
from prpy.core.measured import Measure, PairError

# Below this the product has lost more than half of its digits, and the pair is summed directly.
_CANCELLED = 1e-7


def kullback_leibler(*, smoothing: float = 0.2) -> Measure:
    """A share `smoothing` of each object's mass is spread evenly, or an empty bin would be infinitely far."""
    if not 0 <= smoothing < 1:
        raise ValueError(f"smoothing is the share of the mass that is spread evenly, from 0 up to 1, not {smoothing}.")
    return Measure(partial(_divergences, smoothing), costly=False)


def _divergences(smoothing: float, X: Array, Y: Array, todo: Mask | None) -> Floats:
    P, Q = _masses(X, smoothing, 0), _masses(Y, smoothing, 1)
    for i, j in np.argwhere(P @ (Q == 0).T)[:1] if not Q.all() else ():
        raise PairError(i, j, "the first has mass where the second has none, which is infinitely far; raise smoothing.")
    log_p, log_q = (np.log(np.where(masses > 0, masses, 1)) for masses in (P, Q))
    values: Floats = P @ -log_q.T
    values += np.einsum("ij,ij->i", P, log_p)[:, None]
    rows, columns = np.divmod(np.flatnonzero(values < _CANCELLED), len(Q))
    for part in row_blocks(len(rows), P.shape[1]):
        i, j = rows[part], columns[part]
        values[i, j] = np.einsum("ij,ij->i", P[i], log_p[i] - log_q[j]).clip(0)
    return values


def _masses(X: Floats, smoothing: float, side: int) -> Floats:
    totals = X.sum(axis=1, keepdims=True)
    for i in np.flatnonzero((X.min(axis=1) < 0) | (totals[:, 0] == 0))[:1]:
        reason = f"the {('first', 'second')[side]} has negative values or only zeros; 'kl' needs counts or masses."
        raise PairError(i * (1 - side), i * side, reason)
    return np.asarray(X * ((1 - smoothing) / totals) + smoothing / X.shape[1])
