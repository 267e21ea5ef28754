"""Running a function over the images of a dataset.

Image routines get stacks: arrays of shape (images, bands, height, width). Images of one size share a stack.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, Unpack

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, preview, read_only, row_blocks
from prpy.core.construct import as_raw, prdataset
from prpy.core.dataset import Dataset
from prpy.core.definition import Traits
from prpy.core.functions import FixedFunction, Output, fixed
from prpy.core.memory import require_memory
from prpy.core.threads import in_threads, one_blas_thread
from prpy.images.pixels import as_pixels, is_image

StackFunction: TypeAlias = Callable[[Floats], Any]
Group: TypeAlias = tuple[Ints, Array]
"""The positions of some objects, and an array with an item for each."""

PLANE = (-2, -1)
_CACHED_PIXELS = 1 << 17


def image_mapping(**traits: Unpack[Traits]) -> Callable[[Callable[..., Output]], FixedFunction[Output]]:
    """`fixed` for images. Pillow's images and lists of images count as data too."""
    older_form: Callable[..., tuple[Any, ...]] = traits.get("older_form", lambda *args: args)
    traits |= {"takes": "images", "older_form": lambda *args: older_form(*_with_dataset(*args))}
    return fixed(**traits)


def _with_dataset(*args: Any) -> tuple[Any, ...]:
    items = args[0] if args and isinstance(args[0], list | tuple) else args[:1]
    if not items or not all(map(is_image, items)) or isinstance(args[0], np.ndarray):
        return args
    return prdataset(as_raw(items)), *args[1:]


def filtered(A: Dataset, user: str, function: StackFunction) -> Dataset:
    """The images that `function` makes of each stack: features if they have one size, else raw objects."""

    def images(rows: Ints, stack: Floats) -> Array:
        result: Array = function(stack)
        if result.shape[1] > 1:
            return result.transpose(0, 2, 3, 1)
        stays_a_series = result.shape[2] == 1 and A.is_raw and np.ndim(A.values[rows[0]]) == 1
        return result[:, 0, 0] if stays_a_series else result[:, 0]

    return of_groups(A, over_stacks(A, user, images)) if len(A) else A


def reshaped(A: Dataset, user: str, function: Callable[[Floats], Iterable[Floats]]) -> Dataset:
    """Raw objects, for a function that gives each image of a stack a size of its own."""
    images = np.empty(len(A), object)

    def store(rows: Ints, stack: Floats) -> Ints:
        for row, image in zip(rows.tolist(), function(stack), strict=True):
            images[row] = image[0] if len(image) == 1 else image.transpose(1, 2, 0)
        return rows

    over_stacks(A, user, store)
    return A.with_data(images)


def measured(A: Dataset, user: str, function: StackFunction) -> Dataset:
    """Features, for a function that gives an array of shape (images, bands, measurements)."""
    return as_measurements(A, user, over_stacks(A, user, lambda _, stack: function(stack)))


def as_measurements(A: Dataset, user: str, groups: list[Group]) -> Dataset:
    B = of_groups(A, [(rows, values.reshape(len(rows), -1)) for rows, values in groups])
    if B.is_raw and len(B):
        raise ValueError(
            f"{user} gives {preview(sorted({values[0].size for _, values in groups}))} numbers for these images; "
            "give them one number of bands with im_gray, or one size with im_resize."
        )
    return B


def over_stacks(A: Dataset, user: str, function: Callable[[Ints, Floats], Array]) -> list[Group]:
    """`function(positions, stack)` for the images of each size, in stacks that fit the cache."""
    groups = by_shape(A, user)

    def run(group: Group) -> Group:
        rows, images = group
        if len(rows) == 1 or images.size <= _CACHED_PIXELS:
            return rows, function(rows, as_stack(images))
        first = function(rows[:1], as_stack(images[:1]))
        require_memory(8.0 * first.size * len(rows), user, "Take fewer or smaller images at a time.")
        results = np.empty((len(rows), *first.shape[1:]))

        def fill(part: slice) -> None:
            results[1:][part] = function(rows[1:][part], as_stack(images[1:][part]))

        results[:1] = first
        in_threads(fill, row_blocks(len(rows) - 1, images[0].size, _CACHED_PIXELS), user)
        return rows, results

    if sum(images.size for _, images in groups) <= len(groups) * _CACHED_PIXELS / 4:
        return [run(group) for group in groups]
    with one_blas_thread():
        return in_threads(run, groups, user) if len(groups) > 2 else [run(group) for group in groups]


def by_shape(A: Dataset, user: str) -> list[Group]:
    """The checked images of each size."""
    if not len(A):
        return []
    if not A.is_raw:
        if A.featsize is None or len(A.featsize) > 3:
            raise TypeError(
                f"{user} needs images, but got {A!r}. Give features their shape with setfeatsize(A, [height, width]), "
                "or make a dataset of an image with im2obj."
            )
        A.numbers(user)
        return [(np.arange(len(A)), A.objects)]
    images = [as_pixels(item, row, user) for row, item in enumerate(A.data)]
    members: dict[tuple[int, ...], list[int]] = {}
    for row, image in enumerate(images):
        members.setdefault(image.shape, []).append(row)
    groups = []
    for rows in members.values():
        alike = np.ascontiguousarray(images[rows[0]][None] if len(rows) == 1 else [images[row] for row in rows])
        if np.count_nonzero(np.isfinite(alike)) < alike.size:
            row = next(row for row in rows if not np.isfinite(images[row]).all())
            raise ValueError(
                f"{user} needs finite pixels, but image {row} has NaN or infinity; replace those first, "
                "for instance with filtm(np.nan_to_num)."
            )
        groups.append((np.array(rows), alike))
    return groups


def as_stack(images: Array) -> Floats:
    """A series counts as an image of one row."""
    stack = images.transpose(0, 3, 1, 2) if images.ndim == 4 else images.reshape(len(images), 1, -1, images.shape[-1])
    return read_only(np.ascontiguousarray(stack, dtype=np.float64))


def of_groups(A: Dataset, groups: list[Group]) -> Dataset:
    """The objects of A, described by these items."""
    shapes = {items.shape[1:] for _, items in groups}
    if len(shapes) != 1:
        raw = np.empty(len(A), object)
        for rows, items in groups:
            for row, item in zip(rows.tolist(), np.asarray(items, np.float64), strict=True):
                raw[row] = item
        return A.with_data(raw)
    (shape,) = shapes
    if len(groups) == 1:
        values = np.ascontiguousarray(groups[0][1], dtype=np.float64)
    else:
        values = np.empty((len(A), *shape))
        for rows, items in groups:
            values[rows] = items
    return A.with_data(values.reshape(len(A), -1), featsize=shape if len(shape) > 1 else None)


def ratio(numerator: Any, denominator: Any) -> Floats:
    """The quotient, with 0 where a blank image would give 0 / 0."""
    return np.asarray(numerator / np.where(denominator == 0, np.inf, denominator))


def whole_numbers(value: Any, lengths: tuple[int, ...], lowest: int, user: str, meaning: str) -> list[int]:
    """An argument as a list of one of these lengths, or an error that says what it should mean."""
    numbers = np.ravel(value)
    fits = numbers.dtype.kind in "iuf" and len(numbers) in lengths
    if not (fits and all(lowest <= x < np.inf and x == int(x) for x in numbers.tolist())):
        raise ValueError(f"{user} needs {meaning}, in whole numbers from {lowest}, but got {value!r}.")
    return [int(x) for x in numbers]
