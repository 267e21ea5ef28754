"""Fixed combiners: a statistic of the outputs for each class. Densities are combined as logarithms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from prpy.combiners.columns import Columns
from prpy.core.arrays import Floats, log_sum_exp
from prpy.core.dataset import Dataset
from prpy.core.scores import Scores, log_scores
from prpy.evaluation.decisions import output_rule

__all__ = ["maxc", "meanc", "medianc", "minc", "prodc"]

Statistic = Callable[[Floats], Floats]


def _by_class(columns: Columns, values: Floats, statistic: Statistic) -> Floats:
    return np.column_stack([statistic(values[:, columns.class_of == j]) for j in range(len(columns.classes))])


def _combined(A: Dataset, user: str, of_values: Callable[..., Floats], of_logs: Statistic | None = None) -> Dataset:
    columns, statistic = Columns.of(A, user), partial(of_values, axis=1)
    if isinstance(A, Scores) and A.exponential:
        return columns.scores(_by_class(columns, A.logs, of_logs or statistic))
    if isinstance(A, Scores):
        return columns.scores(_by_class(columns, A.data, statistic), exponential=False)
    return A.with_data(_by_class(columns, A.numbers(user), statistic), columns.classes)


def _log_mean(logs: Floats) -> Floats:
    return np.asarray(log_sum_exp(logs)[:, 0] - np.log(logs.shape[1]))


def _log_median(logs: Floats) -> Floats:
    count = logs.shape[1]
    return _log_mean(np.sort(logs, axis=1)[:, (count - 1) // 2 : count // 2 + 1])


@output_rule(takes="scores", lists="join")
def meanc(A: Dataset) -> Dataset:
    """The mean of the classifiers' outputs for each class. Give each a `classc` to combine posteriors.

    The classifiers come before it as a list, `stacked` or `parallel`; `meanc(V)` is `V * meanc`.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> w = T * ([ldc * classc, parzenc * classc] * meanc)
    >>> (S * w).shape, float(S * w * testc) < 0.15
    ((50, 2), True)
    """
    return _combined(A, "meanc", np.mean, _log_mean)


@output_rule(takes="scores", lists="join")
def prodc(A: Dataset) -> Dataset:
    """The product of the classifiers' outputs for each class. It never underflows.

    >>> A = gendatd(rng=0)
    >>> w = [A[:, 0], A[:, 1]] * (parallel([qdc, qdc]) * prodc)
    >>> bool(([A[:, 0], A[:, 1]] * w * labeld == A * udc(A) * labeld).all())
    True
    """
    columns = Columns.of(A, "prodc")
    logs = log_scores(A if isinstance(A, Scores) and A.exponential else A.with_data(A.data), "prodc")
    return columns.scores(_by_class(columns, logs, partial(np.sum, axis=1)))


@output_rule(takes="scores", lists="join")
def maxc(A: Dataset) -> Dataset:
    """The highest of the classifiers' outputs for each class. On similarities it is the nearest neighbour rule.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> bool((S * proxm(T, "r", 5) * maxc * labeld == S * knnc(T, 1) * labeld).all())
    True
    """
    return _combined(A, "maxc", np.max)


@output_rule(takes="scores", lists="join")
def minc(A: Dataset) -> Dataset:
    """The lowest of the classifiers' outputs for each class.

    >>> +(prdataset([[0.9, 0.1, 0.4, 0.6]], featlab=[1, 2, 1, 2]) * minc)
    array([[0.4, 0.1]])
    """
    return _combined(A, "minc", np.min)


@output_rule(takes="scores", lists="join")
def medianc(A: Dataset) -> Dataset:
    """The median of the classifiers' outputs for each class.

    >>> +(prdataset([[0.9, 0.1, 0.4, 0.6, 0.2, 0.8]], featlab=[1, 2] * 3) * medianc)
    array([[0.4, 0.6]])
    """
    return _combined(A, "medianc", np.median, _log_median)
