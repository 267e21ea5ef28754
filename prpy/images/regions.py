"""The shape of the object in an image, under the names and definitions of MATLAB's regionprops."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Array, Floats, Ints, Mask, is_one_image, positions_of
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.pairing import pair_rows
from prpy.images.geometry import bounds
from prpy.images.moments import central_moments, centres_of_gravity
from prpy.images.stacks import PLANE, as_measurements, as_stack, by_shape, image_mapping, over_stacks, ratio

__all__ = ["im_features"]

# What a block of 2 x 2 pixels adds to the Euler number, by its code: 1 and 2 for the upper pixels, 4 and 8 below.
_EULER = np.array([0, 1, 1, 0, 1, 0, -2, -1, 1, -2, 0, -1, 0, -1, -1, 0]) / 4
_SIDES_IN_PLANE = np.pad([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], [(1, 1), (0, 0), (0, 0)])


@dataclass
class _Regions:
    """One region in each of a stack of planes. What several properties need is computed once."""

    mask: Mask
    gray: Floats

    @cached_property
    def area(self) -> Floats:
        return np.asarray(self.mask.sum(axis=PLANE), np.float64)

    @cached_property
    def box(self) -> Floats:
        top, bottom, left, right = np.transpose(bounds(self.mask[:, None]))
        return np.column_stack([left + 0.5, top + 0.5, right - left, bottom - top])

    @cached_property
    def framed(self) -> Mask:
        framed = np.zeros((len(self.mask), self.mask.shape[1] + 2, self.mask.shape[2] + 2), bool)
        framed[:, 1:-1, 1:-1] = self.mask
        return framed

    @cached_property
    def filled(self) -> Mask:
        labels = scipy.ndimage.label(~self.framed, _SIDES_IN_PLANE)[0]
        return np.asarray(labels != labels[:, :1, :1])

    @cached_property
    def convex_area(self) -> Floats:
        from prpy.images.image_kernels import convex_areas

        return convex_areas(self.mask)

    @property
    def perimeter(self) -> Floats:
        from prpy.images.image_kernels import perimeters

        return perimeters(self.filled)

    @cached_property
    def ellipse(self) -> tuple[Floats, Floats, Floats]:
        """The two axes, and the angle in degrees, of the ellipse with the same second moments."""
        moments = ratio(central_moments(self.mask.astype(np.float64), 2), self.area[:, None, None])
        xx, xy, yy = moments[:, 2, 0], moments[:, 1, 1], moments[:, 0, 2]
        mean = (xx + yy) / 2 + 1 / 12  # a pixel is a square, with a variance of its own
        xy, gap = (np.where(np.abs(term) > 1e-12 * mean, term, 0) for term in (xy, (xx - yy) / 2))
        spread = np.hypot(gap, xy)
        return 4 * np.sqrt(mean + spread), 4 * np.sqrt(mean - spread), np.degrees(np.arctan2(0 - xy, gap)) / 2


def _euler_numbers(framed: Mask) -> Floats:
    bits = framed.view(np.uint8)
    pairs = bits[..., :-1] + 2 * bits[..., 1:]
    return np.asarray(_EULER.take(pairs[:, :-1] + 4 * pairs[:, 1:]).sum(axis=PLANE))


def _centroid(weights: Array) -> Floats:
    return np.column_stack(centres_of_gravity(np.asarray(weights, np.float64))) + 1


_PROPERTIES: dict[str, Callable[[_Regions], Any]] = {
    "Area": lambda r: r.area,
    "BoundingBox": lambda r: r.box,
    "Centroid": lambda r: _centroid(r.mask),
    "ConvexArea": lambda r: r.convex_area,
    "Eccentricity": lambda r: np.sqrt(1 - (r.ellipse[1] / r.ellipse[0]) ** 2),
    "EquivDiameter": lambda r: np.sqrt(4 * r.area / np.pi),
    "EulerNumber": lambda r: _euler_numbers(r.framed),
    "Extent": lambda r: r.area / (r.box[:, 2] * r.box[:, 3]),
    "FilledArea": lambda r: r.filled.sum(axis=PLANE),
    "MajorAxisLength": lambda r: r.ellipse[0],
    "MaxIntensity": lambda r: np.where(r.mask, r.gray, -np.inf).max(axis=PLANE),
    "MeanIntensity": lambda r: ratio((r.gray * r.mask).sum(axis=PLANE), r.area),
    "MinIntensity": lambda r: np.where(r.mask, r.gray, np.inf).min(axis=PLANE),
    "MinorAxisLength": lambda r: r.ellipse[1],
    "Orientation": lambda r: r.ellipse[2],
    "Perimeter": lambda r: r.perimeter,
    "Solidity": lambda r: ratio(r.area, r.convex_area),
    "WeightedCentroid": lambda r: _centroid(r.gray * r.mask),
}
_WIDTHS = {"BoundingBox": 4, "Centroid": 2, "WeightedCentroid": 2}
_SETS = {"all": list(_PROPERTIES), "basic": ["Area", "BoundingBox", "Centroid"]}


@image_mapping()
def im_features(A: Dataset, gray: Any = None, features: Any = None) -> Dataset:
    """Properties of the object in each image: all pixels above the middle of its range. A blank image gives zeros.

    `features` is 'all', 'basic', or names from: Area, BoundingBox, Centroid, ConvexArea, Eccentricity, EquivDiameter,
    EulerNumber, Extent, FilledArea, MajorAxisLength, MaxIntensity, MeanIntensity, MinIntensity, MinorAxisLength,
    Orientation, Perimeter, Solidity, WeightedCentroid. The columns come in that order, named. Intensities are read
    from the dataset `gray`, by default from the images themselves. As in MATLAB, the first pixel is at (1, 1).

    >>> F = im2obj(np.pad(np.ones((2, 3)), 1)) * im_features(["Area", "Centroid"])
    >>> F.featlab.tolist(), +F
    (['Area', 'Centroid1', 'Centroid2'], array([[6. , 3. , 2.5]]))
    """
    if features is None and not isinstance(gray, Dataset) and np.asarray(gray).dtype.kind == "U":
        gray, features = None, gray
    names = _chosen("all" if features is None else features)
    grays = None if gray is None else _gray_images(A, gray)

    def properties(rows: Ints, stack: Floats) -> Floats:
        planes = stack.reshape(-1, *stack.shape[2:])
        values = stack if grays is None else _matching(stack, rows, grays)
        low, high = planes.min(axis=PLANE, keepdims=True), planes.max(axis=PLANE, keepdims=True)
        regions = _Regions(planes > np.where(low < high, (low + high) / 2, 0), values.reshape(planes.shape))
        table = np.column_stack([_PROPERTIES[name](regions) for name in names])
        return np.where(regions.area[:, None] > 0, table, 0).reshape(*stack.shape[:2], -1)

    F = as_measurements(A, "im_features", over_stacks(A, "im_features", properties))
    labels = [name + str(i + 1) * (name in _WIDTHS) for name in names for i in range(_WIDTHS.get(name, 1))]
    if (bands := F.shape[1] // len(labels)) > 1:
        labels = [f"{label} of band {band}" for band in range(bands) for label in labels]
    return replace(F, column_labels=np.array(labels)) if len(F) else F


def _chosen(features: Any) -> list[str]:
    known = {name.lower(): [name] for name in _PROPERTIES} | _SETS
    asked = [str(name) for name in np.ravel(features)]
    for name in asked:
        if name.lower() not in known:
            raise ValueError(f"im_features has no property {name!r}; choose 'all', or from {', '.join(_PROPERTIES)}.")
    return sorted({name for item in asked for name in known[item.lower()]})


def _gray_images(A: Dataset, gray: Any) -> dict[int, Array]:
    """The gray image of each object, found by identity if it can be, so that a split does not part them."""
    if not isinstance(gray, Dataset):
        gray = prdataset(gray[None] if isinstance(gray, np.ndarray) and is_one_image(gray) else gray)
    found = positions_of(A.ids, gray.ids)
    gray = gray.take(found if (found >= 0).all() else pair_rows(A.rows, gray.rows))
    groups = by_shape(gray, "im_features")
    return {row: image for rows, images in groups for row, image in zip(rows.tolist(), images, strict=True)}


def _matching(stack: Floats, rows: Ints, grays: dict[int, Array]) -> Floats:
    images = [as_stack(grays[row][None]) for row in rows.tolist()]
    for row, image in zip(rows, images, strict=True):
        if image.shape[1:] != stack.shape[1:]:
            raise ValueError(f"im_features got a gray image of another size for object {row}; treat both sets alike.")
    return np.concatenate(images)
