"""Compiled loops over pixels."""

from __future__ import annotations

import math

import numpy as np

from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.compiled import compiled

# The eight directions, clockwise from the right. A corner is a change of kind: across, diagonal or down.
_RIGHT, _DOWN, _KIND = (1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1), (0, 1, 2, 1, 0, 1, 2, 1)


@compiled()
def rotate(stack: Floats, cosines: Floats, sines: Floats, turned: Floats) -> None:
    """Bilinear, with zeros around the image."""
    count, bands, height, width = stack.shape
    middle_y, middle_x = (height - 1) / 2, (width - 1) / 2
    padded = np.zeros((height + 2, width + 2))
    for i in range(count):
        cos, sin = cosines[i], sines[i]
        for band in range(bands):
            for row in range(height):
                for column in range(width):
                    padded[row + 1, column + 1] = stack[i, band, row, column]
            for row in range(height):
                start_x = 1 + middle_x - cos * middle_x - sin * (row - middle_y)
                start_y = 1 + middle_y - sin * middle_x + cos * (row - middle_y)
                for column in range(width):
                    x, y, value = start_x + cos * column, start_y + sin * column, 0.0
                    if 0 < x < width + 1 and 0 < y < height + 1:
                        left, top = int(x), int(y)
                        right_share, lower_share = x - left, y - top
                        upper = padded[top, left] + right_share * (padded[top, left + 1] - padded[top, left])
                        lower = padded[top + 1, left]
                        lower += right_share * (padded[top + 1, left + 1] - lower)
                        value = upper + lower_share * (lower - upper)
                    turned[i, band, row, column] = value


@compiled()
def convex_areas(masks: Mask) -> Floats:
    """The pixels whose centres lie in the convex hull of the midpoints of the edges of each mask's pixels."""
    areas = np.zeros(len(masks))
    for i, mask in enumerate(masks):
        rows, lefts, rights = _row_ends(mask)
        if len(rows):
            areas[i] = rows[-1] - rows[0] + 1 - _left_of_hull(rows, lefts) - _left_of_hull(rows, -rights)
    return areas


@compiled()
def _row_ends(mask: Mask) -> tuple[Ints, Ints, Ints]:
    ends, count = np.empty((3, len(mask)), np.int64), 0
    for row in range(len(mask)):
        left, right = 0, mask.shape[1] - 1
        while left <= right and not mask[row, left]:
            left += 1
        while right > left and not mask[row, right]:
            right -= 1
        if left <= right:
            ends[0, count], ends[1, count], ends[2, count] = row, left, right
            count += 1
    return ends[0, :count], ends[1, :count], ends[2, :count]


@compiled()
def _left_of_hull(rows: Ints, lefts: Ints) -> int:
    """The sum over the rows of the first column inside the hull, by a monotone chain in half pixels."""
    ys, xs, size = np.empty(3 * len(rows), np.int64), np.empty(3 * len(rows), np.int64), 0
    for i in range(len(rows)):
        for step in (-1, 0, 1):
            y, x = 2 * rows[i] + step, 2 * lefts[i] - (step == 0)
            if size and ys[size - 1] == y:
                size -= 1
                x = min(x, xs[size])
            while size > 1 and (
                (xs[size - 1] - xs[size - 2]) * (y - ys[size - 2]) >= (x - xs[size - 2]) * (ys[size - 1] - ys[size - 2])
            ):
                size -= 1
            ys[size], xs[size] = y, x
            size += 1
    total, edge = 0, 0
    for row in range(rows[0], rows[-1] + 1):
        while ys[edge + 1] < 2 * row:
            edge += 1
        rise = ys[edge + 1] - ys[edge]
        total += math.ceil((xs[edge] * rise + (xs[edge + 1] - xs[edge]) * (2 * row - ys[edge])) / (2 * rise))
    return total


@compiled()
def perimeters(masks: Mask) -> Floats:
    """The length of the outlines in masks that have no holes and an empty border."""
    lengths = np.zeros(len(masks))
    for i, mask in enumerate(masks):
        seen = np.zeros(mask.shape, np.bool_)
        for row in range(1, mask.shape[0]):
            for column in range(1, mask.shape[1]):
                if mask[row, column] and not mask[row, column - 1] and not seen[row, column]:
                    lengths[i] += _outline_length(mask, seen, row, column)
    return lengths


@compiled()
def _outline_length(mask: Mask, seen: Mask, row: int, column: int) -> float:
    """Walk clockwise from the first pixel of a region, with Vossepoel and Smeulders' weights for steps and corners."""
    y, x, direction, first, length = row, column, 0, -1, 0.0
    while True:
        seen[y, x], previous = True, direction
        for turn in range(8):
            direction = (previous + 6 + turn) % 8
            if mask[y + _DOWN[direction], x + _RIGHT[direction]]:
                break
        else:
            return 0.0
        if first >= 0 and _KIND[direction] != _KIND[previous]:
            length -= 0.091
        if y == row and x == column and direction == first:
            return length
        first = direction if first < 0 else first
        length += 1.406 if direction % 2 else 0.980
        y, x = y + _DOWN[direction], x + _RIGHT[direction]
