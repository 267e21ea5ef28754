"""Class means and covariances, their regularisation, and whitening."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset

# On the scale of correlations, a variance below this is rounding.
_SINGULAR = 1e-11


def class_means(A: Dataset) -> tuple[Floats, Floats]:
    """The mean of each class of a labelled set, and each object minus its class mean."""
    X, nlab = A.data, A.nlab
    deviations = X - X[0]  # exactly zero in a constant feature
    means = (nlab == np.arange(len(A.lablist))[:, None]) @ deviations / A.class_sizes[:, None]
    deviations -= means.take(nlab, axis=0)
    return means + X[0], deviations


def pooled_covariance(A: Dataset, deviations: Floats) -> Floats:
    """The prior-weighted mean of the unbiased class covariances. It overwrites `deviations`."""
    deviations *= np.sqrt(A.prior / np.maximum(A.class_sizes - 1, 1))[A.nlab, None]
    return deviations.T @ deviations


def regularised(G: Floats, r: float, s: float, m: int | None, user: str) -> Floats:
    """(1 - r - s) G + r diag(G) + s mean(diag(G)) I, with all but the `m` largest eigenvalues then made equal."""
    if not (r >= 0 and s >= 0 and r + s <= 1):
        raise ValueError(f"{user} needs r ≥ 0, s ≥ 0 and r + s ≤ 1, but got r={r} and s={s}.")
    variances = G.diagonal()
    G = (1 - r - s) * G
    G.flat[:: len(G) + 1] += r * variances + s * variances.sum() / len(G)
    if m is None or m >= len(G):
        return G
    if m < 0 or m != int(m):
        raise ValueError(f"{user} needs a whole number of dimensions for m, but got {m}.")
    values, vectors = np.linalg.eigh(G)
    values[: len(G) - int(m)] = values[: len(G) - int(m)].mean()
    return np.asarray((vectors * values) @ vectors.T)


def whitening(G: Floats) -> tuple[Floats, float]:
    """W with W Wᵀ = G⁻¹, and the logarithm of the normal density at its mean. A singular G gets a pseudo-inverse.

    Features are scaled first, so that their units do not decide what counts as singular.
    """
    scale = np.sqrt(G.diagonal())
    scale[scale == 0] = 1
    correlations = G / scale / scale[:, None]
    factor, failed = scipy.linalg.lapack.dpotrf(correlations)
    roots = factor.diagonal()
    if not failed and roots.min() ** 2 > _SINGULAR * len(G):
        W = scipy.linalg.lapack.dtrtri(factor)[0]
    else:
        values, vectors = np.linalg.eigh(correlations)
        kept = values > _SINGULAR * values[-1]
        roots = np.sqrt(values[kept])
        W = vectors[:, kept] / roots
    return W / scale[:, None], -float(np.log(roots).sum() + np.log(scale).sum() + len(roots) * np.log(2 * np.pi) / 2)


def log_prior(A: Dataset) -> Floats:
    return np.log(np.maximum(A.prior, np.finfo(float).tiny))
