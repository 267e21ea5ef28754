"""The nearest neighbour of each object, under many sets of features that differ by one."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import compiled

# Squared distances that differ by less than this share are equal but for rounding.
_TIE = 1e-10
_SLAB = 128


@compiled()
def _shared_part(point: Floats, features: Floats, start: int, removing: bool, lower: Floats, largest: Floats) -> None:
    """Fill `lower` with the squared distances. For removals the largest term stays apart, so that nothing cancels."""
    lower[:], largest[:] = 0.0, 0.0
    for f in range(len(features)):
        value, column = point[f], features[f][start : start + len(lower)]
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

    Both sides are the chosen features, the candidates, the classes and the units. The training side is sorted by the
    first chosen feature, and has those transposed. It is read in slabs, the nearest first, skipping the slabs that are
    too far in that feature alone, and the neighbours that are too far in the chosen features alone.
    """
    chosen, candidates, classes, units = points
    their_chosen, their_candidates, their_classes, their_units = training
    count, width = their_candidates.shape
    lower, largest, right = np.empty(_SLAB), np.empty(_SLAB), np.zeros(width)
    best, ties, friends = np.empty(width), np.empty(width), np.empty(width)
    sign, slabs = -1.0 if removing else 1.0, -(-count // _SLAB)
    keys = their_chosen[0] if len(their_chosen) else np.zeros(count)
    for i in range(len(chosen)):
        best[:], ties[:], friends[:] = np.inf, 0.0, 0.0
        bound, seen, own, key = np.inf, 0, candidates[i], chosen[i, 0] if len(their_chosen) else 0.0
        home = min(int(np.searchsorted(keys, key)) // _SLAB, slabs - 1)
        for turn in range(2 * slabs):
            start = (home + turn // 2 if turn % 2 == 0 else home - 1 - turn // 2) * _SLAB
            stop = min(start + _SLAB, count)
            if not 0 <= start < count or (
                not removing and max(keys[start] - key, key - keys[stop - 1], 0) ** 2 > bound
            ):
                continue
            _shared_part(chosen[i], their_chosen, start, removing, lower, largest)
            for place in range(stop - start):
                j, floor, top = start + place, lower[place], largest[place]
                if floor > bound or their_units[j] == units[i]:
                    continue
                friend, other = 1.0 if their_classes[j] == classes[i] else 0.0, their_candidates[j]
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
