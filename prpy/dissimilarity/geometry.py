"""What kind of space a matrix describes: how far from Euclidean, and of how many dimensions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.construct import as_square
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.dissimilarity.signature import holds_vectors, mapping_as_objects, negative_directions
from prpy.dissimilarity.spectra import eigenvalues, inner_products
from prpy.dissimilarity.symmetry import distances_for, own_entries, symmetric_distances_for

__all__ = ["getspectrum", "intrdim", "nef"]


def _spectrum(A: Dataset, user: str) -> Floats:
    if not holds_vectors(A):
        return eigenvalues(inner_products(symmetric_distances_for(as_square(A, user), user))[0])
    scatter = A.numbers(user).var(axis=0) * len(A)
    return -np.sort(np.where(negative_directions(A), scatter, -scatter))


@fixed(takes="objects", gives="result", older_form=mapping_as_objects)
def getspectrum(A: Dataset) -> Floats:
    """The eigenvalues of a symmetric matrix's embedding, from the largest to the most negative.

    For a trained embedding, or embedded objects, they are the signed sums of squares in the directions that it kept.

    >>> getspectrum(disdataset([[0, 1, 3], [1, 0, 1], [3, 1, 0]])).round(3)
    array([ 4.5  ,  0.   , -0.833])
    """
    return _spectrum(A, "getspectrum")


@dataclass(frozen=True, eq=False, repr=False)
class NonEuclideanness(Result):
    fraction: float
    ratio: float
    """The size of the most negative eigenvalue over the largest."""

    def __pos__(self) -> float:
        return self.fraction

    def table(self) -> Table:
        return Table(f"Negative eigenfraction {self.fraction:.3g}, ratio {self.ratio:.3g}", [], [], [])


@fixed(takes="objects", gives="result", older_form=mapping_as_objects)
def nef(A: Dataset) -> NonEuclideanness:
    """The negative eigenvalues' share of `getspectrum`, by size: 0 for Euclidean distances.

    >>> nef(disdataset([[0, 1, 3], [1, 0, 1], [3, 1, 0]]) * pe_em)
    Negative eigenfraction 0.156, ratio 0.185
    """
    values = _spectrum(A, "nef")
    if values[-1] >= 0:
        return NonEuclideanness(0.0, 0.0)
    ratio = -values[-1] / values[0] if values[0] > 0 else np.inf
    return NonEuclideanness(float(-values[values < 0].sum() / np.abs(values).sum()), float(ratio))


@fixed(takes="dissimilarities", gives="result")
def intrdim(D: DisDataset) -> int:
    """The dimension of a spherical normal distribution whose squared distances vary as those of D: 2 mean² / variance.

    D must not be squared already. Clusters make the estimate too low.

    >>> intrdim(np.sqrt(distm(prdataset(np.random.default_rng(0).normal(size=(500, 6))))))
    6
    """
    distances = distances_for(D, "intrdim")[~own_entries(D)]
    if len(distances) < 2 or not np.ptp(distances):
        raise ValueError("intrdim goes by the spread of the dissimilarities, and these have none; give more objects.")
    squares = (distances / distances.max()) ** 2
    return round(float(2 * squares.mean() ** 2 / squares.var(ddof=1)))
