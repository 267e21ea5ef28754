"""Cropping, padding, resizing and rotating images."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Mask
from prpy.core.dataset import Dataset
from prpy.core.memory import require_memory
from prpy.images.moments import central_moments, centres_of_gravity
from prpy.images.separable import KERNELS, resampled
from prpy.images.stacks import PLANE, filtered, image_mapping, ratio, reshaped, whole_numbers

__all__ = ["im_box", "im_center", "im_fill_norm", "im_resize", "im_rotate"]

# The share of the added or removed pixels that comes before the image.
_PRESERVING = {"preserve": 0.0, "preserve_top": 0.0, "preserve_centre": 0.5, "preserve_bottom": 1.0}


def bounds(mask: Mask) -> list[tuple[int, int, int, int]]:
    """For each image of a stack: the top, bottom, left and right of what is set, as slices end; all if blank."""
    ends = []
    for axes in ((1, 3), (1, 2)):
        used = np.logical_or.reduce(mask, axis=axes)
        ends += [used.argmax(axis=1).tolist(), (used.shape[1] - used[:, ::-1].argmax(axis=1)).tolist()]
    return list(zip(*ends, strict=True))


def _padded(image: Floats, above: int, below: int, before: int, after: int) -> Floats:
    if not (above or below or before or after):
        return image
    bands, height, width = image.shape
    frame = np.zeros((bands, above + height + below, before + width + after))
    frame[:, above : above + height, before : before + width] = image
    return frame


def _rounded(x: float) -> int:
    """Halves go up, as in MATLAB, also where rounding errors left them just short."""
    return math.floor(x + 0.5 + 1e-9)


@image_mapping()
def im_box(A: Dataset, n: Any = 0, alf: float | None = None) -> Dataset:
    """Crop each image to its non-zero pixels, and add `n` empty rows and columns, or [left, right, top, bottom].

    With `alf`, more are added until the width is `alf` times the height, so `im_box(0, 1)` gives squares;
    `alf=0` only adds the margins. The results are raw objects, as their sizes differ.

    >>> data2im(im2obj(np.pad(np.ones((3, 1)), 2)) * im_box(0, 1))
    array([[0., 1., 0.],
           [0., 1., 0.],
           [0., 1., 0.]])
    """
    sides = whole_numbers(n, (1, 4), 0, "im_box", "one margin or [left, right, top, bottom]")
    before, after, above, below = (sides * 4)[:4]
    if alf is not None and not 0 <= alf < np.inf:
        raise ValueError(f"im_box needs a positive ratio of width to height, or 0 for no cropping, but got {alf}.")

    def boxed(stack: Floats) -> Iterator[Floats]:
        used = np.ones(stack.shape, bool) if alf == 0 else stack != 0
        for image, (top, bottom, left, right) in zip(stack, bounds(used), strict=True):
            height, width = above + bottom - top + below, before + right - left + after
            rows, columns = 0, _rounded(height * alf) - width if alf else 0
            if alf and columns < 0:
                rows, columns = _rounded(width / alf) - height, 0
            margins = above + rows // 2, below + (rows + 1) // 2, before + columns // 2, after + (columns + 1) // 2
            yield _padded(image[:, top:bottom, left:right], *margins)

    return reshaped(A, "im_box", boxed)


@image_mapping()
def im_center(A: Dataset, n: int = 0) -> Dataset:
    """Crop each image, pad it until its centre of gravity is in the middle pixel, and add a margin of `n`.

    >>> data2im(im2obj(np.array([[0, 9, 1, 1]])) * im_center)
    array([[0., 0., 9., 1., 1.]])
    """
    (margin,) = whole_numbers(n, (1,), 0, "im_center", "one margin")

    def centred(stack: Floats) -> Iterator[Floats]:
        mass = np.abs(stack).sum(axis=1)
        for image, (top, bottom, left, right), x, y in zip(
            stack, bounds(stack != 0), *centres_of_gravity(mass), strict=True
        ):
            down, across = 2 * _rounded(y) + 1 - top - bottom, 2 * _rounded(x) + 1 - left - right
            margins = (margin + max(0, extra) for extra in (-down, down, -across, across))
            yield _padded(image[:, top:bottom, left:right], *margins)

    return reshaped(A, "im_center", centred)


@image_mapping()
def im_resize(A: Dataset, size: Any = (16, 16), method: str | None = None) -> Dataset:
    """Give the images the size [height, width], or scale them by a factor that is 1 or no whole number.

    `method` is 'nearest' (the default), 'bilinear', 'bicubic', 'box', 'lanczos2' or 'lanczos3'; all but the first
    smooth when they shrink. 'preserve', 'preserve_centre' and 'preserve_bottom' cut or add zeros instead. One whole
    number is the side of a square if a method is given, and otherwise the number of samples to keep of a series.

    >>> mfeat_pix() * im_box * im_resize([8, 8], "bilinear")
    Mfeat-pix: 2000 objects by 64 features (8x8), 10 classes (...)
    """
    method = {"triangle": "bilinear", "cubic": "bicubic"}.get(str(method), method)
    if method not in (None, "nearest", *KERNELS, *_PRESERVING):
        raise ValueError(f"im_resize has no method {method!r}; choose from {['nearest', *KERNELS, *_PRESERVING]}.")
    is_factor = isinstance(size, int | float | np.integer | np.floating) and (
        size == 1 or (0 < size < np.inf and size % 1 > 0)
    )
    sizes = [] if is_factor else whole_numbers(size, (1, 2, 3), 1, "im_resize", "[height, width]")
    keeps_samples = len(sizes) == 1 and (method is None or method in _PRESERVING)
    method = method or ("preserve" if keeps_samples else "nearest")
    if sizes:
        pixels = sizes[0] * (1 if keeps_samples else sizes[:2][-1])
        require_memory(16.0 * len(A) * pixels, f"im_resize({size})", "Choose a smaller size, or fewer images.")

    def resized(stack: Floats) -> Floats:
        _, bands, rows, columns = stack.shape
        if keeps_samples and rows > 1:
            raise ValueError(f"im_resize({size}) cuts a series, but these are images; use im_resize({sizes * 2}).")
        if sizes[2:] not in ([], [bands]):
            raise ValueError(f"im_resize cannot make {sizes[2]} bands of {bands}; use im_gray or bandsel for that.")
        if is_factor:
            height, width = max(1, _rounded(size * rows)), max(1, _rounded(size * columns))
        else:
            height, width = (1, sizes[0]) if keeps_samples else (sizes * 2)[:2]
        if method in _PRESERVING:
            return _placed(stack, height, width, _PRESERVING[method], 0)
        return resampled(stack, height, width, method)

    return filtered(A, "im_resize", resized)


def _placed(stack: Floats, height: int, width: int, share: float, background: float) -> Floats:
    source, target = [], []
    for old, new in zip(stack.shape[2:], (height, width), strict=True):
        offset, kept = int(share * abs(new - old) + 0.5), min(old, new)
        shifted = slice(offset, offset + kept)
        source.append(shifted if old > new else slice(None))
        target.append(slice(None) if old > new else shifted)
    frame = np.full((*stack.shape[:2], height, width), float(background))
    frame[:, :, *target] = stack[:, :, *source]
    return frame


@image_mapping(sample="8")
def im_fill_norm(A: Dataset, n: int, background: float = 0.5) -> Dataset:
    """Fit each image into a square of `n` pixels without distorting it, with its values stretched from 0 to 1.

    >>> data2im(im2obj(np.array([[2, 4, 6]])) * im_fill_norm(3, 0))
    array([[0. , 0. , 0. ],
           [0. , 0.5, 1. ],
           [0. , 0. , 0. ]])
    """
    (side,) = whole_numbers(n, (1,), 1, "im_fill_norm", "the side of the square")
    require_memory(16.0 * len(A) * side**2, f"im_fill_norm({n})", "Choose a smaller size, or fewer images.")
    return filtered(A, "im_fill_norm", lambda stack: fitted(stack, side, side, background))


def fitted(stack: Floats, height: int, width: int, background: float) -> Floats:
    """As large as fits in the frame, and from 0 to 1. An even image, such as a cropped bar, is 1 unless it is blank."""
    low, high = (extreme(stack, axis=(1, *PLANE), keepdims=True) for extreme in (np.min, np.max))
    low = np.where(low == high, 0, low)
    scale = min(height / stack.shape[2], width / stack.shape[3])
    rows, columns = (max(1, _rounded(scale * size)) for size in stack.shape[2:])
    images = ratio(resampled(stack, rows, columns, "bilinear") - low, high - low).clip(0, 1)
    # An odd pixel of background goes after the image.
    return _placed(images[..., ::-1, ::-1], height, width, 0.5, background)[..., ::-1, ::-1]


@image_mapping()
def im_rotate(A: Dataset, alf: float | None = None) -> Dataset:
    """Turn each image anticlockwise by `alf` radians about its middle, or else until its long axis lies flat.

    The size stays, so make room with `im_box` if the corners matter. Interpolation is bilinear.

    >>> data2im(im2obj(np.array([[1, 2], [3, 4]])) * im_rotate(np.pi / 2))
    array([[2., 4.],
           [1., 3.]])
    """
    from prpy.images.image_kernels import rotate

    if alf is not None and (np.ndim(alf) or not np.isfinite(alf)):
        raise ValueError(f"im_rotate needs one angle, in radians, but got {alf!r}.")

    def rotated(stack: Floats) -> Floats:
        angles = _long_axes(stack) if alf is None else np.full(len(stack), float(alf))
        turned = np.empty(stack.shape)
        # Rounded, so that quarter turns move pixels exactly and empty pixels stay zero.
        rotate(stack, np.cos(angles).round(14), np.sin(angles).round(14), turned)
        return turned

    return filtered(A, "im_rotate", rotated)


def _long_axes(stack: Floats) -> Floats:
    """From -135° to 45°, so that neither upright nor flat shapes lie near the jump. Round shapes get 0."""
    moments = central_moments(stack.sum(axis=1), 2)
    xx, xy, yy = moments[:, 2, 0], moments[:, 1, 1], moments[:, 0, 2]
    angles = np.where(np.hypot(2 * xy, xx - yy) > 1e-9 * np.abs(xx + yy), np.arctan2(2 * xy, xx - yy) / 2, 0)
    return np.where(angles > np.pi / 4 + 1e-9, angles - np.pi, angles)
