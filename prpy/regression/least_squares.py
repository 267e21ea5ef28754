"""Penalised least squares on arrays."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.core.threads import one_blas_thread

# The normal equations square the condition number; below this reciprocal one they lose too many digits.
_WELL_CONDITIONED = 1e-8
_BATCH = 32


def _cholesky(G: Floats) -> Floats | None:
    """R with RᵀR = G, if that can be found accurately."""
    scale = np.sqrt(G.diagonal())
    if not scale.all():
        return None
    correlations = G / scale / scale[:, None]
    try:
        R = np.linalg.cholesky(correlations).T  # SciPy's threads would wait for NumPy's, which still spin
    except np.linalg.LinAlgError:
        return None
    if scipy.linalg.lapack.dpocon(R, np.abs(correlations).sum(axis=0).max())[0] < _WELL_CONDITIONED:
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


def _fewer_rows(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A square system with the same squared error but for a constant, if X is tall and that is accurate."""
    if len(X) > X.shape[1] and (R := _cholesky(X.T @ X)) is not None:
        return R, scipy.linalg.lapack.dtrtrs(R, y @ X, trans=1)[0]
    return X, y


def lasso(X: Floats, y: Floats, reg: float) -> Floats:
    """The b that minimises ‖y - Xb‖² + reg (Σ|b|)².

    Once the signs of b are chosen, the penalty is one more row of a non-negative least-squares problem. Features join
    that problem while their correlation with the residual outweighs the penalty.
    """
    X, y = _fewer_rows(X, y)
    with one_blas_thread():
        return _lasso_by_rounds(X, y, reg)


def _lasso_by_rounds(X: Floats, y: Floats, reg: float) -> Floats:
    b, residuals, loss = np.zeros(X.shape[1]), y, np.inf
    rounding = 1e-11 * np.sqrt(np.einsum("ij,ij->j", X, X) * (y @ y))
    while True:
        correlations, used = residuals @ X, np.flatnonzero(b)
        excess = np.where(b, 0, np.abs(correlations) - reg * np.abs(b).sum() - rounding)
        new = np.argsort(-excess)[: min(np.count_nonzero(excess > 0), max(_BATCH, len(used)))]
        if not len(new):
            return b
        columns, signs = np.append(used, new), np.sign(np.append(b[used], correlations[new]))
        signed = X[:, columns] * signs
        rows, wanted = _fewer_rows(signed, y)
        rows = np.vstack([rows, np.full(len(columns), np.sqrt(reg))])
        sizes = scipy.optimize.nnls(rows, np.append(wanted, 0), maxiter=100 * len(columns))[0]
        residuals, before = y - signed @ sizes, loss
        b[columns], loss = signs * sizes + 0.0, residuals @ residuals + reg * sizes.sum() ** 2
        if loss >= before:
            return b
