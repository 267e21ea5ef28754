"""The support vector data description, and artificial outliers in the sphere around the targets."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.core.arguments import positive, whole_number
from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import fixed, trainable
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.euclidean import squared_distances
from prpy.dissimilarity.vector_measures import radial_basis
from prpy.oneclass.description import are_targets, required_targets, targets_and_examples
from prpy.oneclass.sets import gendatoc
from prpy.oneclass.sphere_program import Sphere, held_if_small
from prpy.oneclass.threshold import (
    are_independent,
    compared_with_threshold,
    cross_validated,
    thresholded,
    training_targets,
)

__all__ = ["gendatout", "svdd"]

_HIGHEST_PRICE = 100.0  # stands for infinity, which has no optimum if an outlier equals a target
_SAMPLE = 64
_MOST_EXCESS = 0.02
_FLATTEST_KERNEL = 1e-8


def _minus_kernel_sum(learned: State, X: Floats) -> Floats:
    """The squared distance to the centre but for a factor and a constant, which would round small sums away."""

    def summed(_: slice, squares: Floats) -> Floats:
        squares *= -1 / learned["sigma"] ** 2
        return np.asarray(np.exp(squares, out=squares) @ -learned["weights"])

    return np.concatenate(SquaredEuclidean(X, learned["objects"].data).each_block(summed))


def _bounds(targets: Mask, fracrej: float, accepted: float) -> tuple[Floats, Floats]:
    size = np.count_nonzero(targets)
    low, high = (1 / max(count, 1 / _HIGHEST_PRICE) for count in (accepted * (len(targets) - size), fracrej * size))
    return np.where(targets, 0, -low), np.where(targets, high, 0)


def _unfit_sigma(X: Floats, sigma: float, fault: str) -> ValueError:
    radius = np.sqrt((X - X[0]).var(axis=0).sum())
    remedy = f"give a sigma near {radius:.2g}, or put scalem before it" if radius else "they are all equal: use knndd"
    return ValueError(f"svdd cannot describe these targets, as sigma={sigma:g} is far too {fault} for them; {remedy}.")


def _sphere(A: Dataset, fracrej: float, accepted: float, sigma: float) -> Sphere:
    def kernel(rows: Ints, columns: Ints) -> Floats:
        return radial_basis(X[rows], X[columns], sigma)

    X, is_target = A.data, are_targets(A.rows)
    (targets,), K = is_target.nonzero(), held_if_small(kernel, len(X))
    sample = targets[:: 1 + len(targets) // _SAMPLE]
    # The mean kernel to a sample of the other targets.
    means = (radial_basis(X[sample], X, sigma) if callable(K) else K.take(sample, axis=0)).sum(axis=0) / len(sample)
    means[sample] = (means[sample] * len(sample) - 1) / max(1, len(sample) - 1)
    typical = means[targets].sum() / len(targets)
    if 1 - typical < _FLATTEST_KERNEL:
        raise _unfit_sigma(X[targets], sigma, "large")
    scale = min(typical + 1 / len(targets), 1 - typical)
    return Sphere(K, *_bounds(is_target, fracrej, accepted), -means, scale, "svdd")


def _centre(A: Dataset, sphere: Sphere, sigma: float) -> State:
    (support,) = sphere.beta.nonzero()
    return {"sigma": sigma, "weights": sphere.weights[support], "objects": A.with_data(A.data).take(support)}


@trainable(compared_with_threshold(_minus_kernel_sum), gives="margins")
def svdd(A: Dataset, fracrej: Any = 0.1, sigma: float = 5) -> State:
    """The support vector data description: a sphere under the kernel exp(-d² / sigma²), around all but `fracrej`.

    Its radius is such that this fraction of new targets is rejected. Objects labelled 'outlier' push it away; the
    harder, the smaller the second of a pair `fracrej=(0.1, 1)`. `w.support` has the positions of the objects whose
    `w.weights` make its centre.

    >>> T, S = gendat(oc_set(gendatb([200, 200], rng=0), 1), 0.5, rng=0)
    >>> S * (T * svdd(0.1, 4)) * dd_auc > 0.95
    True
    """
    fracrej, accepted = np.ravel(fracrej).tolist() if np.size(fracrej) == 2 else (fracrej, 1)
    T, sigma = training_targets(A, fracrej, "svdd"), positive(sigma, "sigma", "svdd")
    if not 0 <= accepted <= 1:
        raise ValueError(f"svdd cannot accept a fraction {accepted} of the outliers; give a number from 0 to 1.")
    rows = targets_and_examples(A)
    A = A.take(rows) if len(rows) < len(A) else A
    sphere = _sphere(A, fracrej, accepted, sigma)

    def fit(part: Dataset) -> State:
        return _centre(part, _sphere(part, fracrej, accepted, sigma), sigma)

    if are_independent(T):
        held_out = -sphere.sums_without_each()[are_targets(A.rows)]
    else:
        held_out = cross_validated(A, fit, _minus_kernel_sum)
    # A threshold at a sum of zero would accept objects however far, so those who resemble no others cannot set it.
    if alone := np.count_nonzero(held_out >= 0):
        if alone == len(T) or alone > (fracrej + _MOST_EXCESS) * len(T) + 1:
            raise _unfit_sigma(T.data, sigma, "small")
        held_out[held_out >= 0] = held_out[held_out < 0].max()
    learned = _centre(A, sphere, sigma) | {"support": rows[sphere.beta != 0]}
    return thresholded(learned, _minus_kernel_sum, T.data, held_out, fracrej)


@fixed(exempt={"batch": "generates objects around a whole set"})
def gendatout(A: Dataset, n: int = 100, dR: float = 1.1, keepdata: bool = False, *, rng: Seed = None) -> Dataset:
    """`n` outliers, uniform in the smallest sphere around the targets with its radius multiplied by `dR`.

    With `keepdata` the targets come before them.

    >>> Z = gendatout(prdataset([[1, 0], [5, 0], [2, 1]]), 500, 1, rng=0)
    >>> float(np.hypot(*(+Z - [3, 0]).T).max().round(1)), Z.lablist
    (2.0, array(['outlier'], dtype='<U7'))
    """
    n, dR = whole_number(n, 1, "n", "gendatout"), positive(dR, "dR", "gendatout")
    T, random = A.with_data(A.data, A.featlab).take(np.flatnonzero(required_targets(A, "gendatout"))), generator(rng)
    centre, radius = _enclosing_sphere(T.data)
    points = random.normal(size=(n, len(centre)))
    points *= (dR * radius * random.random(n) ** (1 / len(centre)) / np.linalg.norm(points, axis=1))[:, None]
    return gendatoc(T if keepdata else None, prdataset(centre + points, featlab=T.featlab))


def _enclosing_sphere(X: Floats) -> tuple[Floats, float]:
    def kernel(rows: Ints, columns: Ints) -> Floats:
        return -squared_distances(X[rows], X[columns]) / 2

    from_first = squared_distances(X, X[:1])[:, 0]
    if not from_first.any():
        raise ValueError("gendatout needs a sphere around the targets, but they are all equal; add other targets.")
    K, bounds = held_if_small(kernel, len(X)), (np.zeros(len(X)), np.ones(len(X)))
    sphere = Sphere(K, *bounds, from_first, from_first.max() / 1000, "gendatout")
    centre = X[0] + sphere.weights @ (X - X[0])
    return centre, float(np.sqrt(squared_distances(X, centre[None]).max()))
