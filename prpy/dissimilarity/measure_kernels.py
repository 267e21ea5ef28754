"""The inner loops of the measures.

Prototypes are interleaved, LANES values for each position, so that one flat loop serves them all and vectorises.
Offsets are unsigned for the same reason: a signed index may wrap around, which the compiler must check.
"""

from __future__ import annotations

import numpy as np
from numpy import uint64

from prpy.core.arrays import Array, Floats, Ints
from prpy.core.compiled import compiled
from prpy.dissimilarity.pairs import LANES

_ONE, _TWO = uint64(LANES), uint64(2 * LANES)


@compiled(fastmath={"contract"})
def warp(
    samples: Floats, starts: Ints, rows: Ints, lanes: Floats, lengths: Ints, radii: Ints, symmetric: bool
) -> Floats:
    """Series `rows` against those in the lanes. A band is widened by the difference in length, to reach the end."""
    values, longest = np.empty((len(rows), LANES)), lengths.max()
    # Two positions before the first hold the borders.
    before, now, costs = np.empty((longest + 2) * LANES), np.empty((longest + 2) * LANES), np.empty(longest * LANES)
    behind, ahead = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    for r, row in enumerate(rows):
        length = starts[row + 1] - starts[row]
        for lane in range(LANES):
            behind[lane] = radii[r, lane] + max(0, length - lengths[lane])
            ahead[lane] = radii[r, lane] + max(0, lengths[lane] - length)
        least_behind, most_behind, least_ahead, most_ahead = behind.min(), behind.max(), ahead.min(), ahead.max()
        before[:], now[:] = np.inf, np.inf
        before[LANES * symmetric : LANES * (symmetric + 1)] = 0
        for i in range(length):
            first, stop = max(0, i - most_behind), min(longest, i + most_ahead + 1)
            offset, count = uint64(first * LANES), uint64((stop - first) * LANES)
            sample = samples[starts[row] + i, 0]
            for k in range(count):
                costs[offset + k] = (sample - lanes[0, offset + k]) ** 2
            for channel in range(1, len(lanes)):
                sample = samples[starts[row] + i, channel]
                for k in range(count):
                    costs[offset + k] += (sample - lanes[channel, offset + k]) ** 2
            for edge in ((first, i - least_behind), (i + least_ahead + 1, stop)):
                for j in range(edge[0], edge[1]):
                    for lane in range(LANES):
                        if not -behind[lane] <= j - i <= ahead[lane]:
                            costs[j * LANES + lane] = np.inf
            for k in range(_TWO):
                now[offset + k] = np.inf
            if symmetric:
                for k in range(offset, offset + count):
                    now[k + _TWO] = costs[k] + _least(before[k + _TWO], before[k + _ONE], now[k + _ONE])
            else:
                for k in range(offset, offset + count):
                    now[k + _TWO] = costs[k] + _least(before[k + _TWO], before[k + _ONE], before[k])
            before, now = now, before
        for lane in range(LANES):
            values[r, lane] = np.sqrt(before[(lengths[lane] + 1) * LANES + lane])
    return values


@compiled(inline="always")
def _least(a: float, b: float, c: float) -> float:
    least = a if a < b else b
    return least if least < c else c


@compiled(fastmath={"contract"})
def distort(images: Array, rows: Ints, lanes: Array, patch: tuple[int, ...], shifts: int) -> Floats:
    """Framed images `rows` against those in the lanes. A tuple's length is known when compiling, so loops unroll."""
    height, width = images.shape[1:]
    framed, inner = uint64(width * LANES), uint64((width - len(patch) + 1) * LANES)
    values, image = np.zeros((len(rows), LANES)), np.empty((height, width * LANES), images.dtype)
    strips, best, better = np.empty_like(image[0]), np.empty_like(image[0]), np.empty_like(image[0])
    for r, row in enumerate(rows):
        for i in range(height):
            for j in range(width):
                for lane in range(LANES):
                    image[i, j * LANES + lane] = images[row, i, j]
        for i in range(height - len(patch) + 1):
            best[:] = np.inf
            for down in range(shifts):
                for right in range(shifts):
                    offset = uint64(right * LANES)
                    for k in range(framed):
                        difference = image[i, k] - lanes[i + down, k + offset]
                        total = difference * difference
                        for step in range(1, len(patch)):
                            difference = image[i + step, k] - lanes[i + down + step, k + offset]
                            total += difference * difference
                        strips[k] = total
                    for k in range(inner):
                        total = strips[k]
                        for step in range(1, len(patch)):
                            total += strips[k + uint64(step * LANES)]
                        better[k] = min(best[k], total)
                    best, better = better, best  # in place, the store is conditional, which is slow
            for j in range(width - len(patch) + 1):
                for lane in range(LANES):
                    values[r, lane] += best[j * LANES + lane]
    return values


@compiled()
def nearest_points(
    points: Floats, starts: Ints, rows: Ints, others: Floats, boxes: Floats, leaf: int, mean: bool
) -> Floats:
    """The mean or the largest distance from the points of each set in `rows` to the nearest of `others`.

    Those lie in leaves of `leaf` points with bounding `boxes`. The search starts at the leaf that was nearest to the
    point before, skips boxes that are too far, and stops once the point cannot be the farthest.
    """
    values, leaves, home = np.empty(len(rows)), boxes.shape[2], 0
    gaps, squares = np.empty(leaves), np.empty(leaf)
    for r, row in enumerate(rows):
        total, largest = 0.0, 0.0
        for p in range(starts[row], starts[row + 1]):
            nearest = _nearest_in_leaf(points, p, others, home, squares)
            if nearest <= largest:
                continue
            gaps[:] = 0
            for axis in range(points.shape[1]):
                x = points[p, axis]
                for box in range(leaves):
                    gaps[box] += max(boxes[0, axis, box] - x, x - boxes[1, axis, box], 0.0) ** 2
            gaps[home] = np.inf
            for box in range(leaves):
                if gaps[box] < nearest:
                    square = _nearest_in_leaf(points, p, others, box, squares)
                    if square < nearest:
                        nearest, home = square, box
            if mean:
                total += np.sqrt(nearest)
            else:
                largest = max(largest, nearest)
        values[r] = total / (starts[row + 1] - starts[row]) if mean else np.sqrt(largest)
    return values


@compiled(inline="always")
def _nearest_in_leaf(points: Floats, p: int, others: Floats, box: int, squares: Floats) -> float:
    offset, count = uint64(box * len(squares)), uint64(len(squares))
    for k in range(count):
        squares[k] = (points[p, 0] - others[0, offset + k]) ** 2
    for axis in range(1, len(others)):
        for k in range(count):
            squares[k] += (points[p, axis] - others[axis, offset + k]) ** 2
    nearest = np.inf
    for k in range(count):
        nearest = squares[k] if squares[k] < nearest else nearest
    return nearest
