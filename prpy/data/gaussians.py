"""Normal classes with given means and covariances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arguments import empty_is_default
from prpy.core.arrays import Floats
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.randomness import Seed, generator
from prpy.data.generators import is_unset
from prpy.data.sizes import class_counts

__all__ = ["gauss", "gendatgauss"]


@empty_is_default
def gendatgauss(n: Any = 50, u: Any = None, g: Any = None, *, rng: Seed = None) -> Dataset:
    """Normal classes with the rows of `u` as their means, by default one standard normal feature.

    `g` is one covariance matrix, or one for each class: in a list, or along the last axis as `meancov` gives them.
    If `u` is a dataset, its labels and priors are used.

    >>> gendatgauss([30, 10], [[0, 0], [3, 3]], [np.eye(2), 4 * np.eye(2)], rng=0)
    Gaussian: 40 objects by 2 features, 2 classes (1: 30, 2: 10)
    """
    n = 50 if is_unset(n) else n
    U = u if isinstance(u, Dataset) else prdataset(np.zeros((np.size(n), 1)) if is_unset(u) else np.atleast_2d(u))
    if not U.class_sizes.any():
        U = prdataset(U, np.arange(1, len(U) + 1))
    U = U.labelled() if (U.nlab >= 0).all() else U
    if len(U) != len(U.lablist) or (U.nlab < 0).any() or np.size(n) not in (1, len(U)):
        raise ValueError(
            f"gendatgauss needs one mean for each class, as a row, but got {U!r} for sizes {n}; write the means of "
            "one feature as [[-1], [1]]."
        )
    random, means = generator(rng), U.numbers("gendatgauss")
    counts, roots = class_counts(n, U.prior[U.nlab]), covariance_roots(g, *U.shape, "gendatgauss")
    classes = zip(counts, means, roots, strict=True)
    points = np.vstack([mean + normal_noise(random, count, len(mean), root) for count, mean, root in classes])
    A = prdataset(points, U.labels.repeat(counts), name="Gaussian")
    prior = U.prior[np.isin(U.lablist, A.lablist)]
    given_prior = prior / prior.sum() if prior.any() else None
    return replace(A, given_prior=given_prior, column_labels=U.featlab, featsize=U.featsize)


gauss = gendatgauss


def covariance_roots(g: Any, classes: int, features: int, user: str) -> Sequence[Floats | None]:
    """The symmetric square root of each class's covariance matrix, or None for the identity."""
    if is_unset(g):
        return [None] * classes
    G = np.asarray(g, np.float64)
    G = G.reshape(-1, 1, 1) if features == 1 else G[None] if G.ndim == 2 else G
    # The classes lie along the axis that leaves symmetric matrices; if both do, they leave the same ones.
    for stack in (G, G.T) if G.ndim == 3 else ():
        if stack.shape[1:] == (features, features) and len(stack) in (1, classes):
            tolerance = 1e-7 * np.abs(stack).max(axis=(1, 2), keepdims=True)
            if not (np.abs(stack - stack.mT) <= tolerance).all():
                continue
            variances, axes = np.linalg.eigh(stack)
            if (variances[:, None] < -tolerance).any():
                raise ValueError(f"{user} got a matrix with eigenvalue {variances.min():g}, which no covariance has.")
            roots = (axes * np.sqrt(variances.clip(0))[:, None]) @ axes.mT
            return [roots[i % len(roots)] for i in range(classes)]
    raise ValueError(
        f"{user} needs a finite, symmetric {features} x {features} covariance matrix, or a list of {classes}; "
        f"this one, of shape {np.shape(g)}, is not. For variances v, give np.diag(v)."
    )


def normal_noise(random: np.random.Generator, count: int, features: int, root: Floats | None) -> Floats:
    noise = random.standard_normal((count, features))
    return noise if root is None else noise @ root
