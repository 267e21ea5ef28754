"""Shifting and scaling each feature."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import centred, class_means, pooling_factors
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["scalem"]

_TYPES = ("c-mean", "mean", "c-variance", "variance", "2-sigma", "domain")


def with_classes(A: Dataset) -> Dataset:
    """The labelled objects, or all as one class if there are none."""
    return A.labelled() if A.class_sizes.any() else A.with_data(A.data).with_labels(np.ones(len(A), int))


def _standardised(X: Floats, shift: Floats, scale: Floats) -> Floats:
    scaled = X - shift
    scaled /= scale
    return scaled


def _apply_scaling(w: Trained, A: Dataset) -> Dataset:
    scaled = A.map(_standardised, w.shift, w.scale)
    return scaled.map(np.clip, 0, 1) if w.type == "2-sigma" else scaled


@trainable(_apply_scaling, lazy=True)
def scalem(A: Dataset, type: str = "c-mean") -> State:
    """Shift and scale each feature; dissimilarities keep their prototypes and both directions.

    'mean' centres, 'variance' also gives unit variance, and 'domain' maps the training range to [0, 1]. 'c-mean' and
    'c-variance' use the prior-weighted means of the class means and variances; '2-sigma' maps two such deviations
    on either side of that mean to [0, 1], and clips. A feature without spread is only shifted.

    >>> A = prdataset([[1, 10], [2, 30], [3, 50]])
    >>> +(A * scalem(A, "variance"))
    array([[-1., -1.],
           [ 0.,  0.],
           [ 1.,  1.]])
    """
    if type not in _TYPES:
        raise ValueError(f"scalem has no type {type!r}; choose from {list(_TYPES)}.")
    X = A.numbers("scalem")
    if type == "domain":
        shift = X.min(axis=0)
        scale = X.max(axis=0) - shift
    elif type in ("mean", "variance"):
        shift, deviations = centred(X)
        scale = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / max(1, len(X) - 1))
    else:
        A = with_classes(A)
        means, Z = class_means(A, pooling_factors(A))
        shift, scale = means[0] + A.prior @ (means - means[0]), np.sqrt(np.einsum("ij,ij->j", Z, Z))
        scale[scale < 1e-14 * np.ptp(means, axis=0)] = 0  # the rounding of a feature that is constant in each class
    if type == "2-sigma":
        shift, scale = shift - 2 * scale, 4 * scale
    return {"shift": shift, "scale": np.where((scale == 0) | type.endswith("mean"), 1.0, scale)}
