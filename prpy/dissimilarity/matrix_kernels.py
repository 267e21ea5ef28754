"""The inner loops over whole matrices: triangles, shortest paths and stress."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.compiled import VECTORISED_SUMS, compiled

_MOST_STEPS = 500


@compiled()
def broken_triangles(distances: Floats, start: int, stop: int, tolerance: float) -> tuple[int, float]:
    """Over j in a range, k < j and all i: how often d(j, k) exceeds d(j, i) + d(i, k), and by how much at most."""
    count, worst = 0, 0.0
    for k in range(stop):
        for j in range(max(start, k + 1), stop):
            direct, broken = distances[j, k], 0
            for i in range(len(distances)):
                broken += distances[j, i] + distances[k, i] < direct * (1 - tolerance)
            count += broken
            if broken and direct > worst:
                closer = 0
                for i in range(len(distances)):
                    closer += distances[j, i] + distances[k, i] < direct - worst
                if closer:
                    worst = direct - (distances[j] + distances[k]).min()
    return count, worst


@compiled()
def shorten(distances: Floats, start: int, stop: int, first: int, last: int) -> None:
    """Floyd and Warshall's step: let rows start to stop take a path through each object from first to last."""
    spare = np.empty(len(distances))
    for via in range(first, last):
        for i in range(start, stop):
            leg = distances[i, via]
            # Through a spare row: in place the store is conditional, which is slow.
            for j in range(len(spare)):
                spare[j] = min(distances[i, j], leg + distances[via, j])
            for j in range(len(spare)):
                distances[i, j] = spare[j]


@compiled(fastmath=VECTORISED_SUMS)
def _own_stress(
    point: Floats, anchors: Floats, distances: Floats, weights: Floats, pulls: Floats, gradient: Floats
) -> float:
    """The stress of one point against the columns of `anchors`; half its gradient goes to `gradient`."""
    pulls[:] = 0
    for axis in range(len(point)):
        x = point[axis]
        for j in range(len(pulls)):
            pulls[j] += (x - anchors[axis, j]) ** 2
    stress = 0.0
    for j in range(len(pulls)):
        length = np.sqrt(pulls[j])
        excess = length - distances[j]
        stress += weights[j] * excess * excess
        pulls[j] = weights[j] * excess / (length + 1e-150)
    for axis in range(len(point)):
        x, total = point[axis], 0.0
        for j in range(len(pulls)):
            total += pulls[j] * (x - anchors[axis, j])
        gradient[axis] = total
    return stress


@compiled()
def stress_of_rows(
    points: Floats, distances: Floats, weights: Floats, start: int, stop: int, gradient: Floats
) -> float:
    stress, pulls, own = 0.0, np.empty(len(distances)), np.empty(len(points))
    for i in range(start, stop):
        stress += _own_stress(points[:, i].copy(), points, distances[i], weights[i], pulls, own)
        for axis in range(len(own)):
            gradient[axis, i] = own[axis]
    return stress


@compiled()
def place(anchors: Floats, distances: Floats, weights: Floats) -> Floats:
    """Each row's point of least stress, by majorisation steps, which never raise it."""
    points, pulls, own = np.empty((len(distances), len(anchors))), np.empty(anchors.shape[1]), np.empty(len(anchors))
    for i in range(len(points)):
        point, nearest, total = points[i], distances[i].argmin(), weights[i].sum()
        for axis in range(len(own)):
            point[axis] = anchors[axis, nearest]
        for _ in range(_MOST_STEPS if distances[i, nearest] > 0 else 0):
            _own_stress(point, anchors, distances[i], weights[i], pulls, own)
            moved = 0.0
            for axis in range(len(own)):
                point[axis] -= own[axis] / total
                moved += abs(own[axis] / total)
            if moved < 1e-7:
                break
    return points
