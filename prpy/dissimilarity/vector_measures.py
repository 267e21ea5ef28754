"""PRTools' proximities between feature vectors. Each takes two matrices and one parameter."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.dissimilarity.euclidean import squared_distances


def _signed_power(products: Floats, p: float) -> Floats:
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
    return np.asarray(scipy.spatial.distance.cdist(X, Y, "minkowski", p=p))


def city_block(X: Floats, Y: Floats, p: float) -> Floats:
    return minkowski(X, Y, 1)


def cosine(X: Floats, Y: Floats, p: float) -> Floats:
    """1 - cos is half the squared distance between unit vectors, which is exact near zero."""
    return squared_distances(_unit_rows(X), _unit_rows(Y), lambda block: block.__imul__(0.5))


def _unit_rows(X: Floats) -> Floats:
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    if not lengths.all():
        raise ValueError("An object with only zeros has no cosine; remove it, or use another measure.")
    return np.asarray(X / lengths)


def ndiff(X: Floats, Y: Floats, p: float) -> Floats:
    return np.asarray(np.round(scipy.spatial.distance.cdist(X, Y, "hamming") * X.shape[1]))


def hellinger(X: Floats, Y: Floats, p: float) -> Floats:
    if (X < 0).any() or (Y < 0).any():
        raise ValueError(
            "The Hellinger distance needs features that are not negative; shift them or use another measure."
        )
    return distance(np.sqrt(X), np.sqrt(Y), 1)


VECTOR_MEASURES: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    name: function
    for names, function in {
        ("p", "polynomial"): polynomial,
        ("h", "homogeneous"): homogeneous,
        ("e", "exponential"): exponential,
        ("r", "radial_basis"): radial_basis,
        ("s", "sigmoid"): sigmoid,
        ("d", "distance"): distance,
        ("m", "minkowski"): minkowski,
        ("c", "city-block"): city_block,
        ("o", "cosine"): cosine,
        ("n", "ndiff"): ndiff,
        ("g", "hellinger"): hellinger,
    }.items()
    for name in names
}
