"""PRTools' proximities between feature vectors. Each takes two matrices and one parameter."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import scipy

from prpy.core.arrays import Floats, for_kernel, row_blocks
from prpy.core.measured import PairError
from prpy.core.threads import in_threads
from prpy.dissimilarity.euclidean import squared_distances


def _signed_power(products: Floats, p: float) -> Floats:
    if p in range(3, 9):  # a few multiplications cost less than a power
        for rows in row_blocks(len(products), products.shape[1], 1 << 15):
            products[rows] = reduce(np.multiply, [products[rows]] * int(p))
        return products
    if p == round(p):
        products **= p
        return products
    return np.copysign(np.abs(products) ** p, products)


def polynomial(X: Floats, Y: Floats, p: float) -> Floats:
    return _signed_power(X @ Y.T + 1, p)


def homogeneous(X: Floats, Y: Floats, p: float) -> Floats:
    return _signed_power(X @ Y.T, p)


def sigmoid(X: Floats, Y: Floats, p: float) -> Floats:
    return np.asarray(scipy.special.expit(X @ Y.T / p))


def distance(X: Floats, Y: Floats, p: float) -> Floats:
    return squared_distances(X, Y, None if p == 2 else lambda block: block.__ipow__(p / 2))


def exponential(X: Floats, Y: Floats, p: float) -> Floats:
    return squared_distances(X, Y, lambda block: np.exp(np.sqrt(block) / -p, out=block))


def radial_basis(X: Floats, Y: Floats, p: float) -> Floats:
    return squared_distances(X, Y, lambda block: np.exp(block / -(p * p), out=block))


def minkowski(X: Floats, Y: Floats, p: float) -> Floats:
    if p in (1, 2):
        return city_block(X, Y, p) if p == 1 else distance(X, Y, 1)
    return _by_scipy("minkowski", X, Y, p=p)


def city_block(X: Floats, Y: Floats, p: float) -> Floats:
    from prpy.dissimilarity.vector_kernels import absolute_differences

    return _by_kernel(absolute_differences, X, Y)


def chebyshev(X: Floats, Y: Floats, p: float) -> Floats:
    from prpy.dissimilarity.vector_kernels import largest_differences

    return _by_kernel(largest_differences, X, Y)


def ndiff(X: Floats, Y: Floats, p: float) -> Floats:
    from prpy.dissimilarity.vector_kernels import counted_differences

    return _by_kernel(counted_differences, X, Y)


def hamming(X: Floats, Y: Floats, p: float) -> Floats:
    counts = ndiff(X, Y, p)
    counts /= X.shape[1]
    return counts


def _by_kernel(kernel: Callable[[Floats, Floats, Floats], None], X: Floats, Y: Floats) -> Floats:
    from prpy.dissimilarity.vector_kernels import in_columns

    X, others, values = for_kernel(X), in_columns(for_kernel(Y)), np.empty((len(X), len(Y)))
    in_threads(lambda rows: kernel(X[rows], others, values[rows]), row_blocks(len(X), Y.size, 1 << 25))
    return values


def cosine(X: Floats, Y: Floats, p: float) -> Floats:
    """1 - cos is the squared distance between vectors of length √½, which is exact near zero."""
    return squared_distances(_on_sphere(X), _on_sphere(Y))


def _on_sphere(X: Floats) -> Floats:
    squares = np.einsum("ij,ij->i", X, X)
    if np.count_nonzero(squares) < len(X):
        raise ValueError("An object with only zeros has no cosine; remove it, or use another measure.")
    return np.asarray(X / np.sqrt(2 * squares)[:, None])


def hellinger(X: Floats, Y: Floats, p: float) -> Floats:
    if (X < 0).any() or (Y < 0).any():
        raise ValueError(
            "The Hellinger distance needs features that are not negative; shift them or use another measure."
        )
    return distance(np.sqrt(X), np.sqrt(Y), 1)


def correlation(X: Floats, Y: Floats, p: float) -> Floats:
    if not (np.ptp(X, axis=1).all() and np.ptp(Y, axis=1).all()):
        raise ValueError(
            "An object whose features are all equal has no correlation; remove it, or use another measure."
        )
    return cosine(X - X.mean(axis=1, keepdims=True), Y - Y.mean(axis=1, keepdims=True), p)


def _by_scipy(metric: str, X: Floats, Y: Floats, **options: float) -> Floats:
    values, Y = np.empty((len(X), len(Y))), np.ascontiguousarray(Y)

    def fill(rows: slice) -> None:
        scipy.spatial.distance.cdist(X[rows], Y, metric, out=values[rows], **options)

    in_threads(fill, row_blocks(len(X), Y.size))
    return values


def _scipy_metric(metric: str, X: Floats, Y: Floats, p: float) -> Floats:
    if metric in _BINARY and not all(((Z == 0) | (Z == 1)).all() for Z in (X, Y)):
        raise ValueError(f"{metric!r} needs features that are 0 or 1; threshold them, or use another measure.")
    values = _by_scipy(metric, X, Y)
    if not np.isfinite(values).all():
        for i, j in np.argwhere(~np.isfinite(values)):
            if not np.array_equal(X[i], Y[j]):
                raise PairError(i, j, f"{metric!r} is not defined for them; remove them, or use another measure.")
            values[i, j] = 0
    return values


_BINARY = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
_OF_SCIPY = ("braycurtis", "canberra", "jensenshannon", *_BINARY)

WITH_PARAMETER = (polynomial, homogeneous, exponential, radial_basis, sigmoid, distance, minkowski)
_BY_NAMES: dict[tuple[str, ...], Callable[[Floats, Floats, float], Floats]] = {
    ("p", "polynomial"): polynomial,
    ("h", "homogeneous"): homogeneous,
    ("e", "exponential"): exponential,
    ("r", "radial_basis"): radial_basis,
    ("s", "sigmoid"): sigmoid,
    ("d", "distance"): distance,
    ("m", "minkowski"): minkowski,
    ("c", "city-block", "cityblock"): city_block,
    ("o", "cosine"): cosine,
    ("n", "ndiff"): ndiff,
    ("g", "hellinger"): hellinger,
    ("euclidean",): lambda X, Y, p: distance(X, Y, 1),
    ("sqeuclidean",): lambda X, Y, p: distance(X, Y, 2),
    ("chebyshev",): chebyshev,
    ("hamming",): hamming,
    ("correlation",): correlation,
    **{(metric,): partial(_scipy_metric, metric) for metric in _OF_SCIPY},
}
VECTOR_MEASURES = {name: function for names, function in _BY_NAMES.items() for name in names}
