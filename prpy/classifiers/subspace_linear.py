"""`ldc` on the leading principal directions, as one linear classifier on the original features."""

from __future__ import annotations

from prpy.classifiers.normal import ldc, linear_scores, shared_quadratic_term
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import TrainableFunction, trainable
from prpy.features.projections import klm, pcam

__all__ = ["klldc", "pcldc"]

_RANGES = {"n": (0.3, 0.999)}


def _in_subspace(A: Dataset, projection: TrainableFunction, n: float) -> State:
    axes = projection.definition.function(A, n)["rot"]
    fitted = ldc.definition.function(A.with_data(A.data @ axes))
    lifted = {name: axes @ fitted[name] for name in ("weights", "centre", "whitener")}
    return lifted | {"bias": fitted["bias"], "log_peak": fitted["log_peak"], "rot": axes, "size": axes.shape[1]}


@trainable(linear_scores, gives="scores", offset=shared_quadratic_term, ranges=_RANGES)
def klldc(A: Dataset, n: float = 0.9) -> State:
    """`klm(n) * ldc`: on `n` directions of the mean class covariance, or on those that hold a share `n` of it.

    >>> A = gendatd(100, 10, rng=0)
    >>> bool((A * klldc(A, 3) * labeld == A * (A * (klm(3) * ldc)) * labeld).all())
    True
    """
    return _in_subspace(A, klm, n)


@trainable(linear_scores, gives="scores", offset=shared_quadratic_term, ranges=_RANGES)
def pcldc(A: Dataset, n: float = 0.9) -> State:
    """`pcam(n) * ldc`: on `n` principal components, or on those that hold a share `n` of the variance.

    >>> pcldc(prdatasets("iris"), 0.95).size
    2
    """
    return _in_subspace(A, pcam, n)
