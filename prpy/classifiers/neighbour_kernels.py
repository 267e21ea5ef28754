"""The inner loops of the neighbour search and of leave-one-out voting."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import compiled


@compiled()
def keep_nearest(
    tile: Floats, first: int, classes: Ints, units: tuple[Ints, Ints], positions: Ints, distances: Floats
) -> None:
    """Insert the columns of a tile, which start at `first`, in the sorted list that each row has for their class."""
    last = distances.shape[2] - 1
    for i in range(len(tile)):
        row, found, best = tile[i], positions[i], distances[i]
        for j in range(len(row)):
            label, distance = np.uint64(classes[j]), row[j]
            if distance < best[label, last] and units[0][i] != units[1][j]:
                place = last
                while place and distance < best[label, place - 1]:
                    best[label, place], found[label, place] = best[label, place - 1], found[label, place - 1]
                    place -= 1
                best[label, place], found[label, place] = distance, first + j


@compiled()
def count_right_votes(order: Ints, available: Ints, row_labels: Ints, column_labels: Ints, classes: int) -> Ints:
    """For every k, how many rows get their own label from their first k neighbours. A tie goes to the first class."""
    right, votes = np.zeros(order.shape[1], np.int64), np.zeros(classes, np.int64)
    for i in range(len(order)):
        votes[:] = 0
        # Ranks order the classes by their votes, and then by coming first.
        winner, top, own = -1, -1, row_labels[i]
        for k in range(order.shape[1]):
            if k < available[i]:
                label = column_labels[order[i, k]]
                votes[label] += classes
                rank = votes[label] - label
                winner, top = (label if rank > top else winner), max(rank, top)
            right[k] += winner == own
    return right
