"""Leave-one-out scores of `ldc` from one factorisation a class.

Leaving out an object that lies at d from the mean of its class c takes a multiple of d dᵀ from a covariance that all of
c shares, so the Sherman-Morrison formula gives its Mahalanobis distances.
"""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import PERFECT, class_covariances, class_means, log_prior, regular_whitenings
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset

_NEARLY_SINGULAR = 1e-5


def held_out_scores(A: Dataset, r: float, s: float, m: float | None) -> Floats | None:
    """None where training would regularise or take a pseudo-inverse, which is no such update."""
    sizes = A.class_sizes
    if r or s or m is not None or sizes.min() < 3 or A.shape[1] >= len(A) - len(sizes):
        return None
    means, deviations = class_means(A)
    shares = class_covariances(A, deviations, "ldc") * A.prior[:, None, None]
    shared = shares.sum(axis=0) + shares / (sizes - 2)[:, None, None]
    regular = regular_whitenings(shared, PERFECT / _NEARLY_SINGULAR * np.ptp(means, axis=0) ** 2)
    if regular is None:
        return None
    squares = np.empty((len(A), len(sizes)))
    for c, (W, n) in enumerate(zip(regular[0], sizes, strict=True)):
        members, weight = A.nlab == c, A.prior[c] * n / ((n - 1) * (n - 2))
        d, offsets = deviations[members] @ W, (means[c] - means) @ W
        lengths, across = np.einsum("ij,ij->i", d, d)[:, None], d @ offsets.T
        remaining = 1 - weight * lengths
        if remaining.min() < _NEARLY_SINGULAR:
            return None
        found = lengths + 2 * across + (offsets**2).sum(axis=1) + weight * (lengths + across) ** 2 / remaining
        found[:, c] *= (n / (n - 1)) ** 2  # its own mean moves away
        squares[members] = found
    return log_prior(A) - squares / 2
