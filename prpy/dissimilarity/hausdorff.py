"""Hausdorff distances: the largest, or if modified the mean, distance from a point of one set to the other set."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Array, Floats, Ints, Mask, row_blocks
from prpy.core.measured import Measure
from prpy.dissimilarity.distortion import as_image
from prpy.dissimilarity.pairs import as_table, converted, in_lanes, packed, require_alike

_as_points = partial(as_table, expected="each set with a row for each point")


def hausdorff(directed: bool, modified: bool, *, threshold: float = False) -> Measure:
    return Measure(partial(_matrix, directed, modified, threshold), symmetric=not directed)


def refuse_likely_images(objects: Array) -> None:
    """An image and a set of points are both tables, so where either is likely the user must say which."""
    shapes: set[tuple[int, ...]] = {getattr(item, "shape", ()) for item in objects}
    if len(shapes) == 1 and len(shape := shapes.pop()) == 2 and shape[1] > 3 and len(objects) > 1:
        raise ValueError(
            f"proxm cannot tell whether these {shape[0]}x{shape[1]} arrays are images or sets of points. Give "
            "threshold=0 to use an image's pixels above 0, or threshold=False to use each row as a point."
        )


def _matrix(directed: bool, modified: bool, threshold: float, X: Array, Y: Array, todo: Mask | None) -> Floats:
    one_way: Callable[..., Floats] = _between_points if threshold is False else _between_pixels
    sets, others = converted(_as_points if threshold is False else partial(_as_pixels, threshold), X, Y)
    forward = one_way(sets, others, modified, todo)
    if directed:
        return forward
    return np.asarray(np.maximum(forward, one_way(others, sets, modified, None if todo is None else todo.T).T))


def _between_points(sets: list[Floats], others: list[Floats], modified: bool, todo: Mask | None) -> Floats:
    from prpy.dissimilarity.measure_kernels import nearest_points

    require_alike([x.shape[1] for x in sets], [y.shape[1] for y in others], "coordinates", "give a row for each point")
    (points, starts), leaves = packed(sets), [_in_leaves(y) for y in others]

    def measure(rows: Ints, columns: Ints) -> Floats:
        chosen = [leaves[j] for j in columns.tolist()]
        return np.column_stack(
            [nearest_points(points, starts, rows, y, box, size, modified) for y, box, size in chosen]
        )

    return in_lanes(measure, len(sets), np.arange(len(others)), todo, 64 * points.size / len(sets))


def _in_leaves(points: Floats) -> tuple[Floats, Floats, int]:
    """The points, a column each, in leaves of near ones; each leaf's lowest and highest corner; the size of a leaf."""
    size = max(8, int(np.sqrt(len(points))))
    order = scipy.spatial.cKDTree(points, size // 4).indices
    leaves = np.ascontiguousarray(points[np.append(order, order[-1:].repeat(-len(order) % size))].T)
    grouped = leaves.reshape(len(leaves), -1, size)
    return leaves, np.array([grouped.min(axis=2), grouped.max(axis=2)]), size


def _as_pixels(threshold: float, item: Any) -> Mask:
    pixels = as_image(item) > threshold
    if not pixels.any():
        raise ValueError(f"has no pixel above {threshold}; lower the threshold, or remove the image.")
    return pixels


def _between_pixels(sets: list[Mask], others: list[Mask], modified: bool, todo: Mask | None) -> Floats:
    """One distance transform of a prototype serves all objects. Images are aligned at their first pixel."""
    shape = np.max([image.shape for image in (*sets, *others)], axis=0)
    inked, values = _on_canvas(sets, shape).reshape(len(sets), -1), np.empty((len(sets), len(others)))
    for columns in row_blocks(len(others), inked.shape[1]):
        blank = ~_on_canvas(others[columns], shape)
        distances = np.column_stack([scipy.ndimage.distance_transform_edt(image).ravel() for image in blank])
        if modified:
            for rows in row_blocks(*inked.shape):
                values[rows, columns] = inked[rows] @ distances / inked[rows].sum(axis=1, keepdims=True)
        else:
            values[:, columns] = [distances[pixels].max(axis=0) for pixels in inked]
    return values


def _on_canvas(images: list[Mask], shape: Ints) -> Mask:
    canvas = np.zeros((len(images), *shape), bool)
    for target, image in zip(canvas, images, strict=True):
        target[: image.shape[0], : image.shape[1]] = image
    return canvas
