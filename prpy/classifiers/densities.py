"""Density estimates that assume no shape. With labels, each class gets its own, and the priors weight their sum."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from prpy.classifiers.covariance import feature_scales, log_prior
from prpy.classifiers.kernel_sums import most_likely_width
from prpy.classifiers.neighbour_search import SquaredEuclidean
from prpy.classifiers.neighbours import among_themselves
from prpy.classifiers.parzen import likeliest_widths, parzen_scores, parzen_state, sorted_by_class
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats, log_sum_exp, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import fixed, trainable
from prpy.core.mapping import Trained
from prpy.core.scores import Scores
from prpy.features.scaling import with_classes

__all__ = ["knnm", "parzenm", "parzenml"]


def density_output(w: Trained, A: Dataset, log_terms: Floats) -> Scores:
    """The sum of the terms as one column. Its `.logs` serve where the density underflows."""
    return Scores.of(A, log_sum_exp(log_terms), np.array(["density"]), made_by=w.name)


def _own_scales(A: Dataset) -> Floats:
    """The standard deviations of each class, or those of all objects where a class is constant."""
    overall = feature_scales(A.data)
    return np.array([feature_scales(A.data[A.nlab == label], overall) for label in range(len(A.lablist))])


def _parzen_density(w: Trained, A: Dataset) -> Dataset:
    return density_output(w, A, parzen_scores(w, A))


@trainable(_parzen_density)
def parzenm(A: Dataset, h: Any = None) -> State:
    """The Parzen density, with normal kernels of width `h`: one number, or one a feature.

    Without `h`, each class gets the `parzenml` of its standardised features; `w.h` then has a row for each class.

    >>> w = prdataset([[-1], [1]]) * parzenm(1)
    >>> (+(prdataset([[0]]) * w)).round(4)
    array([[0.242]])
    """
    A = sorted_by_class(with_classes(A))
    if h is None:
        h = likeliest_widths(A, _own_scales(A))
    return parzen_state(A, h, "parzenm", by_feature=True)


@fixed(gives="result")
def parzenml(A: Dataset) -> float:
    """The kernel width with the highest leave-one-out likelihood, whatever the labels. Equal objects are left out too.

    >>> round(parzenml(prdataset([[0], [3]])), 1)
    3.0
    """
    if not len(A) or not np.ptp(A.data, axis=0).any() or not np.ptp(A.rows.units):
        raise ValueError("parzenml needs objects that differ and are not all of one group; add some, or choose h.")
    return most_likely_width(among_themselves(A), A.shape[1])


def _neighbour_density(w: Trained, A: Dataset) -> Dataset:
    X, points, features = A.data, w.objects.data, A.shape[1]
    squares = np.empty((len(A), len(w.k)))
    for label, (k, scale) in enumerate(zip(w.k.tolist(), w.scales, strict=True)):
        members = (points[w.objects.nlab == label] - points[0]) / scale
        for rows in row_blocks(len(X), k):
            squares[rows, label] = SquaredEuclidean((X[rows] - points[0]) / scale, members).nearest(k)[1][:, -1]
    return density_output(w, A, w.log_factors - features / 2 * np.log(np.maximum(squares, np.finfo(float).tiny)))


@trainable(_neighbour_density)
def knnm(A: Dataset, k: int | None = None) -> State:
    """The nearest neighbour density k / (n V), where V is the volume of the ball that reaches the `k`-th neighbour.

    Distances are between standardised features. By default k is the square root of the class size n. The estimate
    has heavy tails, so that unlike `parzenm` and `gaussm` it does not integrate to one.

    >>> w = prdataset([[0], [1], [2], [5]]) * knnm(2)
    >>> (+(prdataset([[0.5]]) * w)).round(4)
    array([[0.5]])
    """
    A = with_classes(A)
    sizes, scales, half = A.class_sizes, _own_scales(A), A.shape[1] / 2
    counts = (
        np.sqrt(sizes).round().astype(int)
        if k is None
        else np.full(len(sizes), check_count(k, sizes.min(), "neighbours", "knnm"))
    )
    log_volumes = half * math.log(math.pi) - math.lgamma(half + 1) + np.log(scales).sum(axis=1)
    log_factors = log_prior(A) + np.log(counts / sizes) - log_volumes
    return {"k": counts, "objects": A.with_data(A.data), "scales": scales, "log_factors": log_factors}
