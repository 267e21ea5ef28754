"""Solving with a Gram matrix XᵀX, which squares the condition number, where that leaves enough digits."""

from __future__ import annotations

from contextlib import nullcontext

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.core.threads import one_blas_thread

_NEVER_THREADED = 48


def accurate_factor(gram: Floats, worst: float) -> Floats | None:
    """R with RᵀR = gram, or None if, on the scale of correlations, its inverse exceeds `worst`."""
    lapack = scipy.linalg.lapack
    # SciPy's threads would wait for NumPy's, which still spin after the product.
    with one_blas_thread() if len(gram) > _NEVER_THREADED else nullcontext():
        factor, failed = lapack.dpotrf(gram)
        if failed or not lapack.dpocon(factor / np.sqrt(gram.diagonal()), 1.0)[0] * worst >= 1:
            return None
    return np.asarray(factor)


def solved(gram: Floats, right: Floats, worst: float) -> Floats | None:
    """gram⁻¹ right, or None. The unknown of a row of zeros is zero; for that the row is overwritten."""
    if np.count_nonzero(diagonal := gram.diagonal()) < len(gram):
        gram.flat[:: len(gram) + 1] = diagonal + (diagonal == 0)
    factor = accurate_factor(gram, worst)
    return None if factor is None else np.asarray(scipy.linalg.lapack.dpotrs(factor, right)[0])


def by_normal_equations(X: Floats, targets: Floats, reg: float, wide: bool, worst: float) -> Floats | None:
    """The w that minimises ‖t - Xw‖² + reg ‖w‖², or None. Without `reg` it is the shortest, if X and t have mean zero.

    A `wide` X is solved by the products of its rows.
    """
    gram = X @ X.T if wide else X.T @ X
    if reg:
        gram.flat[:: len(gram) + 1] += reg
    elif wide:
        # Centring took the constant direction away; the targets have none of it, so any size will do there.
        gram += gram.trace() / len(gram) ** 2
    solution = solved(gram, targets if wide else X.T @ targets, worst)
    return X.T @ solution if wide and solution is not None else solution
