"""Penalised least squares on arrays."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.core.arrays import Floats

# The normal equations square the condition number; below this reciprocal one they lose too many digits.
_WELL_CONDITIONED = 1e-8


def _cholesky(G: Floats) -> Floats | None:
    """R with RᵀR = G, if that can be found accurately."""
    scale = np.sqrt(G.diagonal())
    if not scale.all():
        return None
    correlations = G / scale / scale[:, None]
    R, failed = scipy.linalg.lapack.dpotrf(correlations)
    if failed or scipy.linalg.lapack.dpocon(R, np.abs(correlations).sum(axis=0).max())[0] < _WELL_CONDITIONED:
        return None
    return np.asarray(R * scale)


def ridge(X: Floats, y: Floats, reg: float) -> Floats:
    """The b that minimises ‖y - Xb‖² + reg ‖b‖²; the shortest one if there are many."""
    wide = X.shape[1] > len(X)
    G = X @ X.T if wide else X.T @ X
    G.flat[:: len(G) + 1] += reg
    if (R := _cholesky(G)) is not None:
        solution = scipy.linalg.lapack.dpotrs(R, y if wide else y @ X)[0]
        return np.asarray(solution @ X if wide else solution)
    if wide:
        basis, R = np.linalg.qr(X.T)
        return np.asarray(basis @ ridge(R.T, y, reg))
    # Scaled, or a feature in small units would count as rounding.
    scale = np.sqrt(G.diagonal()) + (G.diagonal() == 0)
    rows = np.vstack([X, np.sqrt(reg) * np.eye(len(G))]) / scale
    U, singular, V = np.linalg.svd(rows, full_matrices=False)
    kept = singular > singular[0] * np.finfo(float).eps * max(len(rows), 1000)
    b = (y @ U[: len(X), kept] / singular[kept]) @ V[kept] / scale
    undetermined = np.linalg.qr((V[~kept] / scale).T)[0]
    return np.asarray(b - undetermined @ (b @ undetermined))


def lasso(X: Floats, y: Floats, reg: float) -> Floats:
    """The b that minimises ‖y - Xb‖² + reg (Σ|b|)².

    With b = u - v and u, v ≥ 0, the penalty is one more row of a non-negative least-squares problem.
    """
    if len(X) > X.shape[1] and (R := _cholesky(X.T @ X)) is not None:
        X, y = R, scipy.linalg.solve_triangular(R, y @ X, trans="T", check_finite=False)
    rows = np.vstack([np.hstack([X, -X]), np.full(2 * X.shape[1], np.sqrt(reg))])
    u, v = np.split(scipy.optimize.nnls(rows, np.append(y, 0), maxiter=100 * rows.shape[1])[0], 2)
    return np.asarray(u - v)
