"""The nearest neighbour of each object, under many sets of features that differ by one."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import compiled

# Squared distances that differ by less than this share are equal but for rounding.
_TIE = 1e-10


@compiled()
def _shared_part(point: Floats, features: Floats, removing: bool, lower: Floats, largest: Floats) -> None:
    """Fill `lower` with the squared distances. For removals the largest term stays apart, so that nothing cancels."""
    lower[:], largest[:] = 0.0, 0.0
    for f in range(len(features)):
        value, column = point[f], features[f]
        if removing:
            for j in range(len(column)):
                term, top = (value - column[j]) ** 2, largest[j]
                lower[j] += min(term, top)
                largest[j] = max(term, top)
        else:
            for j in range(len(column)):
                lower[j] += (value - column[j]) ** 2


@compiled()
def right_neighbours(
    points: tuple[Floats, Floats, Ints, Ints], training: tuple[Floats, Floats, Ints, Ints], removing: bool
) -> Floats:
    """For each candidate feature, how many points have a nearest neighbour of their class. Ties share the count.

    Both sides are the chosen features, the candidates, the classes and the units; the chosen features of the
    training side are transposed. Neighbours that are too far in the chosen features alone are never looked at.
    """
    chosen, candidates, classes, units = points
    their_chosen, their_candidates, their_classes, their_units = training
    count, width = their_candidates.shape
    lower, largest, right = np.empty(count), np.empty(count), np.zeros(width)
    best, ties, friends = np.empty(width), np.empty(width), np.empty(width)
    sign = -1.0 if removing else 1.0
    for i in range(len(chosen)):
        _shared_part(chosen[i], their_chosen, removing, lower, largest)
        best[:], ties[:], friends[:] = np.inf, 0.0, 0.0
        bound, seen, own = np.inf, 0, candidates[i]
        for j in range(count):
            if lower[j] > bound or their_units[j] == units[i]:
                continue
            friend = 1.0 if their_classes[j] == classes[i] else 0.0
            other, floor, top = their_candidates[j], lower[j], largest[j]
            for f in range(width):
                distance, nearest = floor + (top + sign * (own[f] - other[f]) ** 2), best[f]
                kept = 1.0 if distance >= nearest * (1 - _TIE) else 0.0
                counts = 1.0 if distance <= nearest * (1 + _TIE) else 0.0
                ties[f], friends[f] = ties[f] * kept + counts, friends[f] * kept + counts * friend
                best[f] = distance if distance < nearest else nearest
            if seen % 8 == 0:
                bound = best.max() * (1 + _TIE)
            seen += 1
        for f in range(width):
            right[f] += friends[f] / max(ties[f], 1.0)
    return right
