"""The image distortion model: each patch of one image is matched to the best patch near it in the other.

d(x, y)² = Σ over pixels p of min over shifts s of ‖patch of x at p - patch of y at p + s‖², with zeros outside.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask
from prpy.core.measured import Measure
from prpy.dissimilarity.pairs import LANES, as_table, converted, in_lanes, require_alike


def image_distortion(*, patch: int = 3, shift: int = 2) -> Measure:
    if patch < 1 or patch % 2 != 1 or shift < 0 or shift % 1:
        raise ValueError(f"image_distortion needs an odd patch and a shift in whole pixels, not {patch} and {shift}.")
    return Measure(partial(_distorted, int(patch), int(shift)), symmetric=shift == 0)


def as_image(item: Any) -> Floats:
    expected = "grey images, as in prdataset(pixels.reshape(-1, height, width))"
    image = as_table(item, expected)
    if np.ndim(item) != 2:
        raise ValueError(f"is a vector; give {expected}.")
    return image


def _distorted(patch: int, shift: int, X: Array, Y: Array, todo: Mask | None) -> Floats:
    from prpy.dissimilarity.measure_kernels import distort

    images, others = converted(as_image, X, Y)
    require_alike([x.shape for x in images], [y.shape for y in others], "pixels", "give them one size with im_resize")
    X, Y = np.array(images), np.array(others)
    # Single precision is twice as fast, and exact for whole numbers whose sums stay below 2²⁴.
    exact = all((Z.round() == Z).all() and (2 * patch * np.abs(Z).max()) ** 2 < 1 << 24 for Z in (X, Y))
    dtype = np.float32 if exact else np.float64
    X, Y = _framed(X.astype(dtype), patch // 2), _framed(Y.astype(dtype), patch // 2 + shift)

    def measure(rows: Ints, columns: Ints) -> Floats:
        lanes = np.ascontiguousarray(np.moveaxis(Y[np.resize(columns, LANES)], 0, 2))
        return np.sqrt(distort(X, rows, lanes.reshape(len(lanes), -1), (0,) * patch, 2 * shift + 1))

    return in_lanes(measure, len(X), np.arange(len(Y)), todo, X[0].size * (2 * shift + 1) ** 2)


def _framed(images: Array, margin: int) -> Array:
    return np.ascontiguousarray(np.pad(images, ((0, 0), (margin, margin), (margin, margin))))
