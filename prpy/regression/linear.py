"""Regressions that are linear in their weights. Each has `w.weights` and `w.bias`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from prpy.classifiers.covariance import centred
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.regression.least_squares import lasso, ridge
from prpy.regression.targets import required_targets

__all__ = ["lassor", "linearr", "ridger"]


def _powers(X: Floats, n: int) -> Floats:
    return np.hstack([X**power for power in range(1, n + 1)])


def _prediction(w: Trained, A: Dataset) -> Floats:
    X = _powers(A.data - w.origin, int(w.n)) if "origin" in w.state else A.data
    predictions: Floats = X @ w.weights
    predictions += w.bias
    return predictions


def _fit(
    X: Floats, A: Dataset, solve: Callable[..., Floats], reg: float, user: str, penalised_bias: bool = False
) -> State:
    if not 0 <= reg < np.inf:
        raise ValueError(f"{user} needs a finite regularisation that is not negative, but got {reg}.")
    (centre, rows), targets = centred(X), required_targets(A, user)
    mean = targets.sum() / len(X)
    y, share = targets - mean, 1.0
    if penalised_bias and reg:
        # The best bias is a share of the mean residual. What a penalty on it leaves over is one more row to fit.
        share = len(X) / (len(X) + reg)
        rows, y = np.vstack([rows, np.sqrt(reg * share) * centre]), np.append(y, np.sqrt(reg * share) * mean)
    weights = solve(rows, y, reg)
    return {"weights": weights, "bias": float(share * (mean - centre @ weights))}


@trainable(_prediction, takes="targets")
def linearr(A: Dataset, reg: float = 0, n: int = 1) -> State:
    """Least-squares regression on the powers 1 to `n` of each feature. `reg` penalises the squared weights and bias.

    For n > 1 the powers are those of x - `w.origin`, which without `reg` is the mean and else zero.

    >>> w = gendatr([0, 1, 2, 3], [1, 2, 5, 10]) * linearr(0, 2)
    >>> (np.array([[4]]) * w).round(6)
    array([[17.]])
    """
    n = whole_number(n, 1, "n", "linearr")
    if n == 1:
        return _fit(A.data, A, ridge, reg, "linearr", penalised_bias=True)
    # Powers far from the origin are nearly dependent. A shift changes no prediction, but it would change a penalty.
    origin = np.zeros(A.shape[1]) if reg else A.data.mean(axis=0)
    return _fit(_powers(A.data - origin, n), A, ridge, reg, "linearr", penalised_bias=True) | {"origin": origin}


@trainable(_prediction, takes="targets")
def ridger(A: Dataset, reg: float = 1) -> State:
    """Ridge regression: minimises the squared error plus `reg` times the squared weights. The bias is free.

    >>> w = gendatr([0, 1, 2], [0, 2, 4]) * ridger(2)
    >>> w.weights.round(6), round(w.bias, 6)
    (array([1.]), 1.0)
    """
    return _fit(A.data, A, ridge, reg, "ridger")


@trainable(_prediction, takes="targets")
def lassor(A: Dataset, reg: float = 1) -> State:
    """The lasso, which sets weights to zero. As in PRTools, it minimises the squared error plus `reg` (Σ|weights|)².

    >>> w = gendatr([[0, 1], [1, 0], [2, 1], [3, 1]], [0, 2, 4, 6]) * lassor(5)
    >>> w.weights.round(6)
    array([1., 0.])
    """
    return _fit(A.data, A, lasso if reg else ridge, reg, "lassor")
