"""Linear projections on the leading eigenvectors of a scatter matrix."""

from __future__ import annotations

import math
from functools import reduce

import numpy as np
import scipy

from prpy.classifiers.covariance import centred, class_means
from prpy.classifiers.normal import ldc
from prpy.core.arrays import Floats, Ints, counted, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.feedback import warn
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.memory import require_memory
from prpy.core.threads import in_threads
from prpy.features.scaling import with_classes

__all__ = ["fisherm", "klm", "klms", "pca", "pcam"]

# Relative to the largest, a variance below this is rounding.
_NO_VARIANCE = 1e-14
_SHARES = 4  # fixed, so that the rounding does not depend on the number of cores
_CACHED_ENTRIES = 1 << 16


def _project(w: Trained, A: Dataset) -> Floats:
    projected: Floats = A.data @ w.rot
    projected += w.offset
    return projected


def _some_axes(w: Trained, outputs: Ints) -> State:
    values = w.eigenvalues[outputs]
    return _projection(w.rot[:, outputs], w.centre, values, w.total_variance)


def _projection(axes: Floats, centre: Floats, values: Floats, total: float) -> State:
    # Eigenvectors come with either sign; this one is the same on every machine.
    axes = axes * np.where(axes.max(axis=0) >= -axes.min(axis=0), 1, -1)
    spectrum = {"eigenvalues": values, "total_variance": total, "frac": np.cumsum(values) / (total or 1)}
    return {"rot": axes, "offset": -centre @ axes, "centre": centre, "size": len(values), **spectrum}


def _scatter(X: Floats, about_mean: bool) -> tuple[Floats, Floats]:
    """The scatter and its centre, in one pass: each block is shifted by the mean of a sample while in the cache."""
    blocks = row_blocks(len(X), X.shape[1], max(_CACHED_ENTRIES, 8 * X.shape[1] ** 2))
    shift = centred(X[:: 1 + len(X) // 256])[0] if about_mean else np.zeros(X.shape[1])

    def summed(first: int) -> tuple[Floats, Floats]:
        scatter, sums = np.zeros((X.shape[1], X.shape[1])), np.zeros(X.shape[1])
        for rows in blocks[first::_SHARES]:
            Z = X[rows] - shift
            scatter += Z.T @ Z
            sums += np.ones(len(Z)) @ Z
        return scatter, sums

    parts = in_threads(summed, range(min(_SHARES, len(blocks))))
    scatter, sums = (reduce(np.add, terms) for terms in zip(*parts, strict=True))
    rest = sums / len(X) * about_mean
    return scatter - sums[:, None] * rest, shift + rest


def principal_axes(X: Floats, n: float, user: str, about_mean: bool = False) -> tuple[Floats, Floats, float, Floats]:
    """The eigenvectors and eigenvalues of the scatter that `n` asks for, the sum of them all, and its centre."""
    _check_size(n, X.shape[1], user)
    wide, size = len(X) <= X.shape[1], min(X.shape)
    require_memory(24 * size**2, f"{user} on {size} dimensions", "Train it on fewer objects or features.")
    centre, Z = centred(X) if wide and about_mean else (np.zeros(X.shape[1]), X)
    scatter, centre = (Z @ Z.T, centre) if wide else _scatter(X, about_mean)
    total = float(scatter.trace())
    if size > 200 and 1 <= n < size / 8:
        values, vectors = scipy.linalg.eigh(scatter, subset_by_index=(size - int(n), size - 1), check_finite=False)
    else:
        values, vectors = np.linalg.eigh(scatter)
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    rank = np.count_nonzero(values > _NO_VARIANCE * size * values[0]) if wide else len(values)
    if not rank:
        raise ValueError(f"{user} finds no spread in {counted(len(Z), 'object')}; give it objects that differ.")
    order = np.arange(rank)[:: -1 if n < 0 else 1]
    kept = order[: _count(values[order] / (total or 1), n, user)]
    values, vectors = values[kept], vectors[:, kept]
    return (Z.T @ (vectors / np.sqrt(values)) if wide else vectors), values, total, centre


def _check_size(n: float, features: int, user: str) -> None:
    if isinstance(n, int | float | np.number) and n == 0:
        raise ValueError(f"{user} cannot keep 0 components. The cumulative shares of variance are {user}(A).frac.")
    if not isinstance(n, int | float | np.number) or (1 <= abs(n) < math.inf and (n % 1 or abs(n) > features)):
        raise ValueError(
            f"{user} cannot keep {n!r} components of {counted(features, 'feature')}; "
            "ask for a whole number up to that, or for a share of the variance below 1."
        )


def _count(shares: Floats, n: float, user: str) -> int:
    if abs(n) >= 1:
        if len(shares) < abs(n) < math.inf:
            warn(f"{user} keeps {len(shares)} components, not {abs(n)}: the training set spans no more.")
        return int(min(abs(n), len(shares)))
    within = int(np.count_nonzero(np.cumsum(shares) <= abs(n)))
    if n < 0 and not within:
        raise ValueError(f"{user}({n}) keeps nothing: the smallest component has a share of {shares[0]:.3g}; raise it.")
    return within + (n > 0)


@trainable(_project, restrict=_some_axes)
def pcam(A: Dataset, n: float = math.inf) -> State:
    """Principal components of the prior-weighted covariance: the `n` largest, or enough for a share `n` below 1.

    A negative `n` takes the smallest. `w.size` is the number kept, `w.frac` their cumulative share of the variance,
    and `w.rot` has them as columns.

    >>> A = prdataset([[-3, 0], [3, 0], [0, 1], [0, -1]])
    >>> w = A * pcam(0.8)
    >>> w.size, w.frac
    (1, array([0.9]))
    """
    if A.given_prior is None and A.class_sizes.sum() in (0, len(A)):
        axes, values, total, centre = principal_axes(A.data, n, "pcam", about_mean=True)
        return _projection(axes, centre, values / len(A), total / len(A))
    centre, A = A.data.mean(axis=0), with_classes(A)
    roots = np.sqrt(A.prior / A.class_sizes)[A.nlab, None]
    Z = A.data - roots[:, 0] ** 2 @ A.data
    Z *= roots
    axes, values, total, _ = principal_axes(Z, n, "pcam")
    return _projection(axes, centre, values, total)


pca = pcam


def _within_classes(A: Dataset, n: float, user: str, whiten: bool) -> State:
    centre, A = A.data.mean(axis=0), with_classes(A)
    means, Z = class_means(A, np.sqrt(A.prior / A.class_sizes))
    axes, values, total, _ = principal_axes(Z, n, user)
    if whiten:
        centre = A.prior @ means
        variances = (A.class_sizes / np.maximum(A.class_sizes - 1, 1))[A.nlab] @ (Z @ axes) ** 2
        axes = axes / np.sqrt(np.where(variances > _NO_VARIANCE**2 * len(Z) * total, variances, 1))
    return _projection(axes, centre, values, total)


@trainable(_project, restrict=_some_axes)
def klm(A: Dataset, n: float = math.inf) -> State:
    """The Karhunen-Loève mapping: `pcam` of the prior-weighted mean of the class covariances.

    >>> A = prdataset([[0, -1], [0, 1], [9, -1], [9, 1]], [1, 1, 2, 2])
    >>> klm(A, 1).rot.ravel()
    array([0., 1.])
    """
    return _within_classes(A, n, "klm", whiten=False)


@trainable(_project, restrict=_some_axes)
def klms(A: Dataset, n: float = math.inf) -> State:
    """`klm`, centred on the prior-weighted mean and scaled so that the mean class variance is one in each direction.

    >>> A = gendatd(rng=0)
    >>> ldc(A * klms(A)).covariance.diagonal().round(6)
    array([1., 1.])
    """
    return _within_classes(A, n, "klms", whiten=True)


@trainable(_project, supervised=True, restrict=_some_axes)
def fisherm(A: Dataset, n: int | None = None, alf: float | None = None) -> State:
    """Fisher's mapping: the `n` directions with the most scatter between the classes, relative to that within.

    There is one fewer than there are classes. With `alf`, only the directions of `klms(alf)` are searched.

    >>> A = gendatd(rng=0)
    >>> (A * fisherm(A)).shape
    (100, 1)
    """
    if alf is None and A.shape[1] < len(A):
        fitted = ldc.definition.function(A)
        means, whitener = fitted["means"], fitted["whitener"]
    else:
        means, whitener = class_means(A)[0], _within_classes(A, alf or math.inf, "fisherm", whiten=True)["rot"]
    most = min(len(means) - 1, whitener.shape[1])
    n = most if n is None else n
    if n not in range(1, most + 1):
        raise ValueError(
            f"fisherm cannot give {n!r} directions: {len(means)} classes that spread in {whitener.shape[1]} "
            f"dimensions have {most}. Ask for fewer, or use klm or pcam."
        )
    n = int(n)
    between = np.sqrt(A.prior)[:, None] * (means - A.prior @ means) @ whitener
    _, roots, directions = np.linalg.svd(between, full_matrices=False)
    return _projection(whitener @ directions[:n].T, means.mean(axis=0), roots[:n] ** 2, float(roots @ roots))
