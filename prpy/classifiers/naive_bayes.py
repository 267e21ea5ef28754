"""The naive Bayes classifier: a class density is the product of those of the features."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import log_prior
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained, Untrained
from prpy.core.scores import log_scores
from prpy.core.threads import in_threads

__all__ = ["naivebc"]

_CACHED_ENTRIES = 1 << 17


def _cells(X: Floats, lowest: Floats, span: Floats, bins: int) -> Ints:
    """Each value's bin, counted on through the features. A bin holds its upper edge, and the outer ones the rest."""
    scaled = X - lowest
    scaled /= span
    scaled *= bins
    np.ceil(scaled, out=scaled).clip(1, bins, out=scaled)
    scaled += np.arange(X.shape[1]) * bins - 1
    return scaled.astype(np.int64)


def _scores(w: Trained, A: Dataset) -> Floats:
    if "densities" in w.state:
        columns = [A.with_data(A.data[:, [j]]) for j in range(A.shape[1])]
        logs = [[log_scores(x * v, "naivebc")[:, 0] for x, v in zip(columns, row, strict=True)] for row in w.densities]
        return np.asarray(np.sum(logs, axis=1).T + w.log_prior)
    X, table, grid = A.data, w.log_densities, (w.lowest, w.span, int(w.n))

    def summed(rows: slice) -> Floats:
        return np.asarray(table.take(_cells(X[rows], *grid).T, axis=0).sum(axis=0))

    blocks = row_blocks(len(X), X.shape[1] * table.shape[1], 2 * _CACHED_ENTRIES)
    return np.asarray(np.concatenate(in_threads(summed, blocks)) + w.log_prior)


def _histograms(A: Dataset, bins: int) -> State:
    X, nlab, classes = A.data, A.nlab, len(A.lablist)
    lowest = X.min(axis=0)
    span = X.max(axis=0) - lowest
    constant = span == 0
    span[constant] = 1

    def counted(rows: slice) -> Ints:
        cells = _cells(X[rows], lowest, span, bins) * classes + nlab[rows, None]
        return np.bincount(cells.ravel(), minlength=X.shape[1] * bins * classes)

    blocks = row_blocks(len(X), X.shape[1], max(_CACHED_ENTRIES, 16 * X.shape[1] * bins * classes))
    counts = np.sum(in_threads(counted, blocks), axis=0).reshape(-1, bins, classes)
    table = np.log((counts + 1) / (A.class_sizes + bins)) - np.log(span / bins)[:, None, None]
    table[constant] = 0
    return {"lowest": lowest, "span": span, "log_densities": table.reshape(-1, classes)}


@trainable(_scores, gives="scores", ranges={"n": (2, 50)})
def naivebc(A: Dataset, n: int | Untrained = 10) -> State:
    """Naive Bayes, on a histogram of `n` equal bins for each class and feature. Every bin starts with one count.

    `n` may instead be an untrained density, such as `parzenm`, to use in place of the histograms.

    >>> T, S = gendat(gendath(rng=0), 0.5, rng=0)
    >>> float(S * (T * naivebc(8)) * testc) < 0.3
    True
    """
    if isinstance(n, Untrained):
        classes = [A.with_data(A.data)[A.nlab == label].labelled() for label in range(len(A.lablist))]
        return {"densities": [[C[:, j] * n for j in range(A.shape[1])] for C in classes], "log_prior": log_prior(A)}
    if not (isinstance(n, int | float | np.number) and 1 <= n < np.inf and n == int(n)):
        raise ValueError(f"naivebc needs a whole number of bins or an untrained density like parzenm, but got {n!r}.")
    return _histograms(A, int(n)) | {"log_prior": log_prior(A)}
