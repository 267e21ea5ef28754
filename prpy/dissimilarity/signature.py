"""Vectors in a pseudo-Euclidean space. Feature labels, 'pe+0' and 'pe-0' onwards, give each direction's sign."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask
from prpy.core.construct import as_dataset, as_features, prdataset
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.inputs import Inputs
from prpy.core.mapping import Trained
from prpy.core.measured import Measure
from prpy.dissimilarity.euclidean import squared_distances
from prpy.dissimilarity.proximity import distm, under_measure

__all__ = ["euspace", "getsig", "pe_distm", "setsig", "sqeucldistm"]


def in_pe_space(A: Dataset, coordinates: Floats, negative: Mask) -> Dataset:
    numbers = np.where(negative, negative.cumsum(), (~negative).cumsum()) - 1
    return A.with_data(coordinates, np.char.add(np.where(negative, "pe-", "pe+"), numbers.astype(str)))


def negative_directions(A: Dataset) -> Mask:
    if A.featlab is None or isinstance(A, DisDataset):
        return np.zeros(A.shape[1], bool)
    return np.char.startswith(A.featlab.astype(str), "pe-")


def holds_vectors(A: Dataset) -> bool:
    """Whether A is features or embedded objects, and not a square matrix or a part of one."""
    if A.is_raw or isinstance(A, DisDataset):
        return False
    is_embedded = A.featlab is not None and np.char.startswith(A.featlab.astype(str)[:, None], ["pe+", "pe-"]).any()
    return bool(is_embedded or (A.column_ids is None and len(A) != A.shape[1]))


def mapping_as_objects(*args: Any) -> tuple[Any, ...]:
    """Lets a trained embedding stand for its training objects, as the mapping and the steps after it place them."""
    if not args or not isinstance(args[0], Trained):
        return args
    steps = args[0].steps
    found = [i for i, step in enumerate(steps) if isinstance(step, Trained) and "spectrum" in step.state]
    if not found:
        raise TypeError(f"Expected an embedding such as D * pe_em, or its output, but got {args[0].name}.")
    embedding: Any = steps[found[-1]]
    A = in_pe_space(prdataset(embedding.configuration), embedding.configuration, embedding.spectrum < 0)
    for step in steps[found[-1] + 1 :]:
        A = step.map(A)
    return A, *args[1:]


@fixed(takes="objects", gives="result", older_form=mapping_as_objects)
def getsig(A: Dataset) -> tuple[int, int]:
    """The numbers of positive and negative directions of a dataset or a trained embedding.

    >>> getsig(disdataset([[0, 1, 3], [1, 0, 1], [3, 1, 0]]) * pe_em), getsig(gendatb())
    ((1, 1), (2, 0))
    """
    negative = int(negative_directions(A).sum())
    return A.shape[1] - negative, negative


@fixed(sample="[3, 1]", exempt={"awkward": "the signature fixes the number of features"})
def setsig(A: Dataset, sig: Any) -> Dataset:
    """Make the first `sig[0]` features positive directions and the other `sig[1]` negative. It sets their labels.

    >>> +pe_distm(setsig(prdataset([[0, 0], [5, 4]]), [1, 1]))
    array([[0., 9.],
           [9., 0.]])
    """
    if np.shape(sig) != (2,) or min(sig) < 0 or sum(sig) != A.shape[1]:
        raise ValueError(f"setsig needs two counts that add up to the {A.shape[1]} features, not {sig!r}.")
    return in_pe_space(A, A.data, np.arange(A.shape[1]) >= sig[0])


@fixed()
def euspace(A: Dataset, type: str = "ass") -> Dataset:
    """A Euclidean space from a pseudo-Euclidean one: all directions as positive ('ass'), or just the 'pos' or 'neg'.

    >>> X = setsig(gendatd(10, 5), [3, 2])
    >>> [getsig(X * euspace(type)) for type in ("ass", "pos", "neg")]
    [(5, 0), (3, 0), (2, 0)]
    """
    negative = negative_directions(A)
    kept = {"ass": np.ones_like(negative), "pos": ~negative, "neg": negative}.get(str(type).lower())
    if kept is None:
        raise ValueError(
            f"euspace takes 'ass', 'pos' or 'neg', not {type!r}; for an embedding w, write w * euspace. 'dec' is not "
            "provided: add -2 * w.eigenvalues.min() to the squared dissimilarities of different objects."
        )
    if not kept.any():
        raise ValueError(f"euspace finds no {type!r} directions: the signature is {getsig(A)}. Use 'ass'.")
    return in_pe_space(A, A.data[:, kept], np.zeros(kept.sum(), bool)) if negative.any() else A


def signed_squares(negative: Mask, X: Array, Y: Array, todo: Mask | None = None) -> Floats:
    squares = squared_distances(X[:, ~negative], Y[:, ~negative])
    if negative.any():
        squares -= squared_distances(X[:, negative], Y[:, negative])
    return squares


@fixed(gives="dissimilarities", exempt={"batch": "measures a set against itself"})
def pe_distm(A: Dataset, B: Any = None) -> DisDataset:
    """Squared pseudo-Euclidean distances from the objects of A to those of B, or to each other. They can be negative.

    >>> +pe_distm(setsig(prdataset([[0, 0], [4, 5]]), [1, 1]))
    array([[ 0., -9.],
           [-9.,  0.]])
    """
    B = A if B is None else as_features(as_dataset(B))
    A = Inputs.of(B).find(A, None, "pe_distm")
    own, other = negative_directions(A), negative_directions(B)
    if own.any() and other.any() and not np.array_equal(own, other):
        raise ValueError(f"pe_distm got the signatures {getsig(A)} and {getsig(B)}; map both sets with one embedding.")
    measure = Measure(partial(signed_squares, own | other), symmetric=True, costly=False)
    return under_measure(measure, A, A.data, B, B.numbers("pe_distm"))


sqeucldistm = distm
