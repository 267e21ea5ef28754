"""Class means and covariances, their regularisation, and whitening."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.core.arrays import Floats, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.memory import require_memory
from prpy.core.threads import in_threads

# On the scale of correlations, a variance below this is rounding.
_SINGULAR = 1e-11
# A feature that varies only between classes gets this share of that variance within them.
PERFECT = 1e-12


def centred(X: Floats) -> tuple[Floats, Floats]:
    """The mean, and X without it: exactly zero in a constant feature."""
    mean = np.ones(len(X)) @ X / len(X)
    # A sum loses the digits of a feature that hardly varies; its differences keep them.
    delicate = np.abs(mean - X[0]) <= 1e-6 * np.abs(mean)
    if np.count_nonzero(delicate):
        mean[delicate] = X[0, delicate] + (X[:, delicate] - X[0, delicate]).mean(axis=0)
    return mean, X - mean


def feature_scales(X: Floats, if_constant: float | Floats = 1.0) -> Floats:
    """The standard deviation of each feature, to divide by."""
    deviations = centred(X)[1]
    variances = np.einsum("ij,ij->j", deviations, deviations) / max(1, len(X) - 1)
    return np.where(variances > 0, np.sqrt(variances), if_constant)


def _class_sums(A: Dataset, X: Floats) -> Floats:
    classes = len(A.lablist)
    if classes * len(A) < 1 << 15:  # a sparse matrix takes longer to build than this product does
        return np.asarray((A.nlab == np.arange(classes)[:, None]) @ X)
    return np.asarray(scipy.sparse.csc_array((np.ones(len(A)), A.nlab, np.arange(len(A) + 1)), (classes, len(A))) @ X)


def class_means(A: Dataset, factors: Floats | None = None) -> tuple[Floats, Floats]:
    """The mean of each class of a labelled set, and each object minus its class mean, times its class's factor."""
    X, nlab = A.data, A.nlab
    deviations = X - X[0]  # exactly zero in a constant feature
    means = _class_sums(A, deviations) / A.class_sizes[:, None]

    def finish(rows: slice) -> None:
        block = deviations[rows]
        block -= means.take(nlab[rows], axis=0)
        if factors is not None:
            block *= factors[nlab[rows], None]

    in_threads(finish, row_blocks(len(X), X.shape[1], 1 << 17))
    return means + X[0], deviations


def pooling_factors(A: Dataset) -> Floats:
    """For `class_means`, so that the scatter of its deviations is the prior-weighted mean of the class covariances."""
    return np.asarray(np.sqrt(A.prior / np.maximum(A.class_sizes - 1, 1)))


def class_variances(A: Dataset, deviations: Floats) -> Floats:
    """A row of unbiased variances for each class. It overwrites `deviations`."""
    squares = np.square(deviations, out=deviations)
    return np.asarray(_class_sums(A, squares) / np.maximum(A.class_sizes - 1, 1)[:, None])


def class_covariances(A: Dataset, deviations: Floats, user: str) -> Floats:
    """The unbiased covariance matrix of each class."""
    classes, features = len(A.lablist), A.shape[1]
    require_memory(32 * classes * features**2, f"{user} on {features} features", "Put pcam before it, or use udc.")
    members = (deviations[A.nlab == label] if classes > 1 else deviations for label in range(classes))
    return np.array([X.T @ X / max(len(X) - 1, 1) for X in members])


def regularised(G: Floats, r: float, s: float, m: float | None, user: str) -> Floats:
    """(1 - r - s) G + r diag(G) + s mean(diag(G)) I, with all but the `m` largest eigenvalues then made equal."""
    if not (r >= 0 and s >= 0 and r + s <= 1):
        raise ValueError(f"{user} needs r ≥ 0, s ≥ 0 and r + s ≤ 1, but got r={r} and s={s}.")
    variances = G.diagonal()
    G = (1 - r - s) * G
    G.flat[:: len(G) + 1] += r * variances + s * variances.sum() / len(G)
    if m is None or m >= len(G):
        return G
    if m < 0 or (m > 1 and m != int(m)):
        raise ValueError(f"{user} needs a whole number of dimensions or a share of the variance for m, but got {m}.")
    values, vectors = np.linalg.eigh(G)
    kept = min(len(G) - 1, max(1, (np.cumsum(values[::-1]) <= m * values.sum()).sum())) if 0 < m < 1 else int(m)
    values[: len(G) - kept] = values[: len(G) - kept].mean()
    return np.asarray((vectors * values) @ vectors.T)


def whitening(G: Floats) -> tuple[Floats, float]:
    """W with W Wᵀ = G⁻¹, and the logarithm of the normal density at its mean. A singular G gets a pseudo-inverse.

    Features are scaled first, so that their units do not decide what counts as singular. A vector of variances
    stands for a diagonal G, and gives a vector W.
    """
    if G.ndim == 1:
        roots = np.sqrt(G)
        return np.divide(1, roots, out=np.zeros_like(G), where=G > 0), _log_peak(roots[G > 0])
    regular = regular_whitenings(G[None])
    return (regular[0][0], float(regular[1][0])) if regular else _pseudo_whitening(G)


def regular_whitenings(covariances: Floats, rounding: float | Floats = 0) -> tuple[Floats, Floats] | None:
    """`whitening` of each matrix by its Cholesky factor, or None if any is singular or has a variance of `rounding`."""
    variances, lapack = covariances.diagonal(axis1=1, axis2=2), scipy.linalg.lapack
    if (variances <= rounding).any():
        return None
    whiteners = np.empty_like(covariances)
    for W, G in zip(whiteners, covariances, strict=True):
        factor, failed = lapack.dpotrf(G)
        if failed:
            return None
        W[:] = lapack.dtrtri(factor)[0]
    # The variance of each feature that those before it leave unexplained.
    residuals = whiteners.diagonal(axis1=1, axis2=2) ** -2.0
    if (residuals <= _SINGULAR * variances.shape[1] * variances).any():
        return None
    return whiteners, np.log(2 * np.pi * residuals).sum(axis=1) / -2


def _pseudo_whitening(G: Floats) -> tuple[Floats, float]:
    axes, variances, log_scale = _principal_axes(G)
    return axes / np.sqrt(variances), _log_peak(np.sqrt(variances)) - log_scale


def _principal_axes(G: Floats) -> tuple[Floats, Floats, float]:
    """The axes of the standardised features that have any variance, that variance, and Σ log of the scales."""
    scale = np.sqrt(G.diagonal())
    scale[scale == 0] = 1
    values, vectors = np.linalg.eigh(G / scale / scale[:, None])
    kept = values > _SINGULAR * values[-1]
    return vectors[:, kept] / scale[:, None], values[kept], float(np.log(scale).sum())


def _log_peak(deviations: Floats) -> float:
    return -float(np.log(deviations).sum() + len(deviations) * np.log(2 * np.pi) / 2)


def class_whitenings(means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """`whitening` for each class, such that their densities can be compared even if some are singular.

    Directions in which no two objects differ are left out. In those where only a class does not vary, it borrows the
    mean variance that all classes have there.
    """
    rounding = (PERFECT * (means.max(axis=0) - means.min(axis=0))) ** 2
    if covariances.ndim == 3 and (regular := regular_whitenings(covariances, rounding)):
        return regular
    pooled, spread = covariances.sum(axis=0) / len(means), centred(means)[1]
    if pooled.ndim == 1:
        floor = PERFECT * (spread**2).max(axis=0)
        variances = np.where(covariances > PERFECT * floor, covariances, np.maximum(pooled, floor))
        whiteners, log_peaks = zip(*map(whitening, variances), strict=True)
        return np.array(whiteners), np.array(log_peaks)
    axes, _, log_scale = _principal_axes(pooled + spread.T @ spread / len(means))
    values, vectors = np.linalg.eigh(axes.T @ covariances @ axes)
    directions = axes @ vectors
    for own, along in zip(values, directions, strict=True):
        flat = own <= _SINGULAR * own.max(initial=PERFECT)
        if flat.any():
            own[flat] = max(np.sum(along[:, flat] * (pooled @ along[:, flat])) / flat.sum(), PERFECT)
    roots = np.sqrt(values)
    return directions / roots[:, None], np.array([_log_peak(row) for row in roots]) - log_scale


def whitened(X: Floats, W: Floats) -> Floats:
    return X @ W if W.ndim == 2 else X * W


def log_normal_densities(X: Floats, means: Floats, whiteners: Floats, log_peaks: Floats) -> Floats:
    """A column for each normal density, given as by `class_whitenings`."""
    squares = np.empty((len(X), len(means)), order="F")  # sums over a few columns are much faster so

    def fill(rows: slice) -> None:
        for column, (mean, W) in enumerate(zip(means, whiteners, strict=True)):
            white = whitened(X[rows] - mean, W)
            squares[rows, column] = np.einsum("ij,ij->i", white, white)

    in_threads(fill, row_blocks(len(X), X.shape[1], max(1 << 16, 128 * X.shape[1])))
    return log_peaks - squares / 2


def log_prior(A: Dataset) -> Floats:
    return np.log(np.maximum(A.prior, np.finfo(float).tiny))
