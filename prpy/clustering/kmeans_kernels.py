"""The inner loop of k-means."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import VECTORISED_SUMS, compiled

_CHUNK = 256


@compiled(fastmath=VECTORISED_SUMS)
def reassign(X: Floats, means: Floats, moves: Floats, cluster: Ints, lead: Floats, sums: Floats, sizes: Ints) -> int:
    """Give each object to its nearest mean, and update each cluster's sum and size. Returns how many changed.

    `lead` is by how much an object's own mean is at least nearer than any other. Until the `moves` of the means have
    used that up, the object needs no distances (Hamerly, 2010).
    """
    stale, count, farthest = np.empty(len(X), np.int64), 0, moves.max()
    for i in range(len(X)):
        lead[i] -= moves[cluster[i]] + farthest
        stale[count] = i
        count += lead[i] <= 0
    lengths, factors, changes = (means * means).sum(axis=1), -2 * means.T, 0
    block = np.empty((min(count, _CHUNK), X.shape[1]))
    for start in range(0, count, _CHUNK):
        rows, own_lengths = stale[start : min(start + _CHUNK, count)], np.zeros(_CHUNK)
        for row, i in enumerate(rows):
            length = 0.0
            for f in range(X.shape[1]):
                block[row, f] = X[i, f]
                length += X[i, f] ** 2
            own_lengths[row] = length
        products = block[: len(rows)] @ factors
        for row, i in enumerate(rows):
            best, first, second = 0, np.inf, np.inf
            for j in range(len(means)):
                square = products[row, j] + lengths[j]
                second = min(second, max(first, square))
                best, first = (j if square < first else best), min(first, square)
            lead[i] = np.sqrt(max(second + own_lengths[row], 0)) - np.sqrt(max(first + own_lengths[row], 0))
            if best != cluster[i]:
                for f in range(X.shape[1]):
                    sums[cluster[i], f] -= X[i, f]
                    sums[best, f] += X[i, f]
                sizes[cluster[i]] -= 1
                sizes[best] += 1
                cluster[i] = best
                changes += 1
    return changes


@compiled()
def recentre(means: Floats, sums: Floats, sizes: Ints, moves: Floats) -> float:
    """Move the mean of each cluster that has objects. Returns the sum of the squared moves."""
    for j in range(len(means)):
        square = 0.0
        for f in range(means.shape[1] if sizes[j] else 0):
            square += (sums[j, f] / sizes[j] - means[j, f]) ** 2
            means[j, f] = sums[j, f] / sizes[j]
        moves[j] = np.sqrt(square)
    return float((moves * moves).sum())
