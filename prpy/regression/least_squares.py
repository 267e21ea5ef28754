"""Penalised least squares on arrays."""

from __future__ import annotations

import numpy as np
import scipy

from prpy.classifiers.normal_equations import accurate_factor, by_normal_equations, solved
from prpy.core.arrays import Floats
from prpy.core.threads import one_blas_thread

_WORST_CONDITION = 1e7
_BATCH = 32


def ridge(X: Floats, y: Floats, reg: float) -> Floats:
    """The b that minimises ‖y - Xb‖² + reg ‖b‖². Without `reg`, the shortest one, for X and y of mean zero."""
    wide = X.shape[1] > len(X)
    if (solution := by_normal_equations(X, y, reg, wide, _WORST_CONDITION)) is not None:
        return solution
    # The rounding of a large mean would pass for a direction.
    return (_in_row_space if wide else _by_singular_values)(X if reg else X - X.mean(axis=0), y, reg)


def _scaled_svd(X: Floats) -> tuple[Floats, Floats, Floats, Floats, int]:
    """With the lengths that the columns were divided by, as small units would count as rounding, and the rank."""
    scale = np.linalg.norm(X, axis=0)
    scale[scale == 0] = 1
    U, singular, V = np.linalg.svd(X / scale, full_matrices=False)
    return U, singular, V, scale, int((singular > singular[0] * np.finfo(float).eps * max(*X.shape, 1000)).sum())


def _by_singular_values(X: Floats, y: Floats, reg: float) -> Floats:
    U, singular, V, scale, rank = _scaled_svd(np.vstack([X, np.sqrt(reg) * np.eye(X.shape[1])]))
    b = (y @ U[: len(X), :rank] / singular[:rank]) @ V[:rank] / scale
    undetermined = np.linalg.qr((V[rank:] / scale).T)[0]
    return np.asarray(b - undetermined @ (b @ undetermined))


def _in_row_space(X: Floats, y: Floats, reg: float) -> Floats:
    """For more features than objects. Large features go first, which keeps the small ones accurate."""
    U, singular, V, scale, rank = _scaled_svd(X)
    if not rank:
        return np.zeros(X.shape[1])
    order = np.argsort(-scale)
    basis, R = np.linalg.qr((V[:rank] * scale * X.any(axis=0)).T[order])
    return np.asarray((basis @ _by_singular_values(singular[:rank, None] * R.T, y @ U[:, :rank], reg))[order.argsort()])


def _fewer_rows(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A square system with the same squared error but for a constant, if X is tall and that is accurate."""
    if len(X) > X.shape[1] and (R := accurate_factor(X.T @ X, _WORST_CONDITION)) is not None:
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
    b, residuals, loss = np.zeros(X.shape[1]), y, float(y @ y)
    rounding = 1e-11 * np.sqrt(np.einsum("ij,ij->j", X, X) * loss)
    while True:
        correlations, used = residuals @ X, np.flatnonzero(b)
        excess = np.where(b, 0, np.abs(correlations) - reg * np.abs(b).sum() - rounding)
        new = np.flatnonzero(excess > 0)
        if not len(new):
            return b
        new = new[np.argsort(-excess[new])[: max(_BATCH, len(used))]]
        columns, signs = np.append(used, new), np.sign(np.append(b[used], correlations[new]))
        signed, before = X.take(columns, axis=1) * signs, loss
        for solve in (_without_negative_sizes, _best_sizes):
            sizes = solve(signed, y, reg)
            residuals = y - signed @ sizes
            if (loss := residuals @ residuals + reg * sizes.sum() ** 2) < before:
                break
        b[columns] = signs * sizes + 0.0
        if loss >= before:
            return b


def _without_negative_sizes(X: Floats, y: Floats, reg: float) -> Floats:
    """A quick try: drop the columns whose sizes come out negative. The next round takes back those that it should."""
    G, right, sizes, kept = X.T @ X + reg, y @ X, np.zeros(X.shape[1]), np.arange(X.shape[1])
    while len(kept) and (found := solved(G.take(kept, 0).take(kept, 1), right[kept], _WORST_CONDITION)) is not None:
        if found.min() > 0:
            sizes[kept] = found
            break
        kept = kept[found > 0]
    return sizes


def _best_sizes(X: Floats, y: Floats, reg: float) -> Floats:
    rows, wanted = _fewer_rows(X, y)
    rows = np.vstack([rows, np.full(X.shape[1], np.sqrt(reg))])
    return np.asarray(scipy.optimize.nnls(rows, np.append(wanted, 0), maxiter=100 * X.shape[1])[0])
