"""Linear embeddings of dissimilarities: classical scaling, and the pseudo-Euclidean space that loses nothing."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.dissimilarity.signature import in_pe_space
from prpy.dissimilarity.spectra import directions, inner_products, leading_directions
from prpy.dissimilarity.symmetry import distances_for, symmetric_distances_for

__all__ = ["mds_cs", "pe_em", "psem"]


def _embedding(values: Floats, vectors: Floats, to_origin: Floats, origin: int | None) -> State:
    """An object's coordinates are linear in its squared dissimilarities. Directions of eigenvalue zero give zero."""
    roots = np.sqrt(np.abs(values))
    weights = vectors * (-0.5 * np.sign(values) / np.where(roots, roots, 1))
    if origin is None:
        weights -= weights.mean(axis=0)
    else:
        weights[origin] -= weights.sum(axis=0)
    return {
        "spectrum": values,
        "configuration": vectors * roots,
        "weights": weights,
        "to_origin": to_origin,
        "size": len(values),
    }


def _coordinates(w: Trained, D: DisDataset) -> Floats:
    values = distances_for(D, w.definition.name)
    blocks = row_blocks(len(D), D.shape[1], 1 << 19)
    return np.vstack([(values[rows] ** 2 - w.to_origin) @ w.weights for rows in blocks])


def _some_directions(w: Trained, outputs: Ints) -> State:
    return {name: w.state[name][..., outputs] for name in ("spectrum", "configuration", "weights")}


def classical_scaling(distances: Floats, n: int) -> State:
    products, to_origin = inner_products(distances)
    scatter = float(products.trace())
    values, vectors = leading_directions(products, n)
    missing = 0, n - len(values)
    state = _embedding(np.pad(values, missing), np.pad(vectors, ((0, 0), missing)), to_origin, None)
    return state | {"scatter": scatter}


@trainable(_coordinates, takes="dissimilarities", restrict=_some_directions, shows="configuration")
def mds_cs(D: DisDataset, n: int = 2) -> State:
    """Classical scaling: the `n` Euclidean directions that keep most of the squared dissimilarities.

    `+w` has the training objects' coordinates, `w.spectrum` their eigenvalues and `w.scatter` the sum of all
    eigenvalues. Where fewer than `n` are positive, the last coordinates are zero.

    >>> D = disdataset([[0, 1, 5], [1, 0, 4], [5, 4, 0]])
    >>> w = D * mds_cs(1)
    >>> (+(D * w)).round(9).T, w.spectrum.round(9)
    (array([[-2., -1.,  3.]]), array([14.]))
    """
    return classical_scaling(symmetric_distances_for(D, "mds_cs"), whole_number(n, 1, "the dimensions", "mds_cs"))


def _pe_coordinates(w: Trained, D: DisDataset) -> Dataset:
    return in_pe_space(D, _coordinates(w, D), w.spectrum < 0)


@trainable(_pe_coordinates, takes="dissimilarities", restrict=_some_directions, shows="configuration")
def pe_em(D: DisDataset, alf: Any = np.inf, p: int | None = None) -> State:
    """Pseudo-Euclidean embedding: squared distances in the positive directions, less those in the negative, give D².

    `alf` is the number of directions to keep, or below 1 their share of the absolute variance. A pair, or text such as
    '0.9p2n' or 'p', gives it for each sign. The origin is the mean, or the training object at position `p`.
    `w.eigenvalues` has all eigenvalues and `w.spectrum` those kept. Feature labels carry the signature.

    >>> D = disdataset([[0, 1, 3], [1, 0, 1], [3, 1, 0]])
    >>> X = D * (D * pe_em)
    >>> getsig(X), (+pe_distm(X))[0].round(9)
    ((1, 1), array([0., 1., 9.]))
    """
    if p is not None and p not in range(len(D)):
        raise ValueError(f"pe_em puts object p at the origin, so p runs from 0 to {len(D) - 1}, and cannot be {p!r}.")
    origin = None if p is None else int(p)
    products, to_origin = inner_products(symmetric_distances_for(D, "pe_em"), origin)
    everything, values, vectors = directions(products, alf)
    if not len(values):
        raise ValueError(
            f"pe_em finds no direction to keep for alf={alf!r}: the matrix has {(everything > 0).sum()} positive "
            f"and {(everything < 0).sum()} negative ones. Ask for those, or train on objects that differ."
        )
    return _embedding(values, vectors, to_origin, origin) | {"eigenvalues": everything}


psem = pe_em
