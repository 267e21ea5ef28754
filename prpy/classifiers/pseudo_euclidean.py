"""Classifiers whose squared distances subtract the negative directions of a pseudo-Euclidean space."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.classifiers.covariance import log_prior
from prpy.classifiers.kernel_sums import log_kernel_means, log_kernel_volumes, most_discriminating_width
from prpy.classifiers.linear import discriminant_scores, nearest_mean_state, normaliser
from prpy.classifiers.neighbour_search import Distances, SquaredEuclidean, Units
from prpy.classifiers.neighbours import neighbour_state
from prpy.classifiers.parzen import parzen_state, sorted_by_class
from prpy.classifiers.voting import neighbour_scores
from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.dissimilarity.signature import negative_directions

__all__ = ["pe_knnc", "pe_nmc", "pe_parzenc"]


class _Difference(Distances):
    def __init__(self, plus: Distances, minus: Distances) -> None:
        self.plus, self.minus, self.units, self.shape = plus, minus, plus.units, plus.shape

    def _reader(self, columns: slice) -> Callable[[slice], Floats]:
        plus, minus = self.plus._reader(columns), self.minus._reader(columns)
        return lambda rows: plus(rows) - minus(rows)

    def take(self, rows: Ints | slice, columns: Ints | slice) -> _Difference:
        return _Difference(self.plus.take(rows, columns), self.minus.take(rows, columns))


def _squares(A: Dataset, B: Dataset, negative: Mask, units: Units = None) -> Distances:
    plus, minus = (SquaredEuclidean(A.data[:, kept], B.data[:, kept], units) for kept in (~negative, negative))
    return _Difference(plus, minus) if negative.any() else plus


def _neighbour_scores(w: Trained, A: Dataset) -> Floats:
    return neighbour_scores(_squares(A, w.objects, w.negative), w.k, w.objects.nlab, len(w.lablist))


@trainable(_neighbour_scores, gives="scores")
def pe_knnc(A: Dataset, k: int | None = None) -> State:
    """`knnc` on the distances of `pe_distm`.

    >>> A = setsig(prdataset([[1, 0], [3, 3]], ["near", "far"]), [1, 1])
    >>> prdataset([[0, 0]]) * pe_knnc(A, 1) * labeld
    array(['far'], dtype='<U4')
    """
    negative = negative_directions(A)
    squares = _squares(A, A, negative, (A.rows.units, A.rows.units))
    return neighbour_state(A, squares, k, "pe_knnc") | {"negative": negative}


@trainable(discriminant_scores, gives="scores", offset=normaliser)
def pe_nmc(A: Dataset) -> State:
    """`nmc` on the distances of `pe_distm`.

    >>> A = gendats(100, 2, 4, rng=0)
    >>> T, S = gendat(A * proxm(A, "c"), 0.5, rng=0)
    >>> float(S * (T * (pe_em * pe_nmc)) * testc) < 0.1
    True
    """
    return nearest_mean_state(A, np.where(negative_directions(A), -1.0, 1.0))


def _parzen_scores(w: Trained, A: Dataset) -> Floats:
    logs = log_kernel_means(_squares(A, w.objects, w.negative), w.sizes, w.widths[:, 0])
    return np.asarray(logs - log_kernel_volumes(w.widths, A.shape[1]) + w.log_prior)


@trainable(_parzen_scores, gives="scores")
def pe_parzenc(A: Dataset, h: Any = None) -> State:
    """`parzenc` with one width `h`, on the distances of `pe_distm`. Its outputs are no densities if any is negative.

    >>> A = gendatb(rng=0)
    >>> T, S = gendat(A * proxm(A, "c"), 0.5, rng=0)
    >>> float(S * (T * (pe_em * pe_parzenc)) * testc) < 0.1
    True
    """
    if np.size(h) != 1:
        raise ValueError(f"pe_parzenc takes one width, not {np.size(h)}; for more, use euspace * parzenc(h).")
    negative, A = negative_directions(A), sorted_by_class(A)
    if h is None:
        squares = _squares(A, A, negative, (A.rows.units, A.rows.units))
        h = most_discriminating_width(squares, A.nlab, A.class_sizes, log_prior(A))
    return parzen_state(A, h, "pe_parzenc") | {"negative": negative}
