"""The k-nearest neighbour rule on any distances: its posteriors, and its error for every k."""

from __future__ import annotations

from threading import Lock

import numpy as np

from prpy.classifiers.neighbour_search import Distances, nearest_first
from prpy.core.arrays import Floats, Ints, row_blocks


def errors_for_every_k(distances: Distances, row_labels: Ints, column_labels: Ints, classes: int) -> Floats:
    """The share of rows that k = 1, 2, ... neighbours label wrongly, from one sort."""
    from prpy.classifiers.neighbour_kernels import count_right_votes

    row_labels, column_labels = np.array(row_labels), np.array(column_labels)
    height, width = distances.shape
    right, adding = np.zeros(width, np.int64), Lock()

    def count(rows: slice, block: Floats) -> None:
        available = (block < np.inf).sum(axis=1)
        found = count_right_votes(nearest_first(block, width), available, row_labels[rows], column_labels, classes)
        with adding:
            np.add(right, found, out=right)

    distances.each_block(count)
    return 1 - right / height


def neighbour_scores(distances: Distances, k: int, labels: Ints, classes: int) -> Floats:
    """Log posteriors: (votes + 1) / (k + c), or for one neighbour in proportion to 1 - d_j / Σ d."""
    if k == 1:
        return _by_distance(distances.to_classes(labels, classes))
    blocks = row_blocks(distances.shape[0], k)
    votes = np.concatenate([_votes(distances.take(rows, slice(None)), k, labels, classes) for rows in blocks])
    return np.log((votes + 1) / (k + classes))


def _votes(distances: Distances, k: int, labels: Ints, classes: int) -> Ints:
    # A missing neighbour, at position -1, votes for a spare class.
    voted = np.append(labels, classes)[distances.nearest(k)[0]]
    voted += np.arange(len(voted))[:, None] * (classes + 1)
    return np.bincount(voted.ravel(), minlength=len(voted) * (classes + 1)).reshape(-1, classes + 1)[:, :classes]


def _by_distance(nearest: Floats) -> Floats:
    present, winners = nearest < np.inf, nearest.argmin(axis=1)
    if nearest.min(initial=0) < 0:
        nearest = nearest - np.minimum(nearest.min(axis=1, keepdims=True), 0)
    nearest = np.where(present, nearest, 0)
    shares = (nearest.sum(axis=1, keepdims=True) - nearest) * present
    shares = np.where(shares.any(axis=1, keepdims=True), shares, present)
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(shares / np.maximum(shares.sum(axis=1, keepdims=True), np.finfo(float).tiny))
    # Beside a very distant class, the difference between two near ones is lost in rounding.
    lost = np.flatnonzero(logs.argmax(axis=1) != winners)
    logs[lost, winners[lost]] += 1e-12
    return logs
