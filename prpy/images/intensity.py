"""Changing the values of pixels, and their bands."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Floats, Mask, as_positions, counted
from prpy.core.dataset import Dataset
from prpy.images.stacks import PLANE, filtered, image_mapping, ratio

__all__ = ["bandsel", "im_gray", "im_invert", "im_norm", "im_threshold"]

_PARAMETER_COUNTS = {"isodata": 0, "otsu": 0, "fixed": 1, "volume": 1, "double": 2, "hysteresis": 2}
_MOST_ITERATIONS = 100


@image_mapping()
def im_threshold(A: Dataset, type: str = "isodata", par: Any = None, inv: bool = False) -> Dataset:
    """1 for the pixels above a threshold and 0 for the others, or the reverse with `inv`, band by band.

    'isodata' puts it midway between the means of both sides, and 'otsu' where they vary least. 'fixed' puts it at
    `par`, by default halfway the range; 'volume' below the brightest share `par`, by default 0.5. With
    `par` = [low, high], by default at the thirds of the range, 'double' keeps the pixels from low to high, and
    'hysteresis' the regions above low that reach above high.

    >>> data2im(im2obj(np.array([[1, 2, 8, 9]])) * im_threshold)
    array([[0., 0., 1., 1.]])
    """
    kind = str(type).lower()
    if kind not in _PARAMETER_COUNTS:
        raise ValueError(
            f"im_threshold has no type {type!r}; choose from {list(_PARAMETER_COUNTS)}, as in im_threshold('fixed', 3)."
        )
    given = [] if par is None or np.all(np.isposinf(par)) else np.ravel(par).tolist()
    if given and (len(given) != _PARAMETER_COUNTS[kind] or np.isnan(given).any() or given != sorted(given)):
        wanted = ["no par", "one number as par", "par = [low, high]"][_PARAMETER_COUNTS[kind]]
        raise ValueError(f"im_threshold({kind!r}) takes {wanted}, but got {par!r}.")
    if kind == "volume" and given and not 0 <= given[0] <= 1:
        raise ValueError(f"im_threshold('volume') takes a share from 0 to 1, but got {par!r}.")
    return filtered(A, "im_threshold", lambda stack: _foreground(stack, kind, given) != bool(inv))


def _foreground(stack: Floats, kind: str, given: list[Any]) -> Mask:
    if kind in ("isodata", "otsu", "volume"):
        pixels = stack.reshape(-1, stack[0, 0].size)
        if kind == "volume":
            levels = _below_share(pixels, *given)
        else:
            levels = _isodata(pixels) if kind == "isodata" else _otsu(pixels)
        return stack > levels.reshape(*stack.shape[:2], 1, 1)
    if not given:
        low, high = stack.min(axis=PLANE, keepdims=True), stack.max(axis=PLANE, keepdims=True)
        given = [low + share * (high - low) for share in ([1 / 2] if kind == "fixed" else [1 / 3, 2 / 3])]
    if kind == "fixed":
        return np.asarray(stack > given[0])
    if kind == "double":
        return np.asarray((stack >= given[0]) & (stack <= given[1]))
    seeds, neighbours = stack > given[1], np.ones((1, 1, 3, 3))
    return np.asarray(scipy.ndimage.binary_propagation(seeds, neighbours, stack > given[0]))


def _isodata(pixels: Floats) -> Floats:
    low, totals = pixels.min(axis=1), pixels.sum(axis=1)
    levels = low + (pixels.max(axis=1) - low) * 128 / 255
    counts = np.full(len(pixels), -1.0)
    for _ in range(_MOST_ITERATIONS):
        above = (pixels > levels[:, None]).astype(np.float64)
        previous, counts = counts, above.sum(axis=1)
        if np.array_equal(previous, counts):
            break
        bright = np.vecdot(above, pixels)
        midway = (ratio(bright, counts) + ratio(totals - bright, pixels.shape[1] - counts)) / 2
        levels = np.where(counts > 0, midway, levels)
    return np.asarray(levels)


def _otsu(pixels: Floats) -> Floats:
    """Exact: every cut through the sorted values is tried, without a histogram."""
    ordered = np.sort(pixels, axis=1)
    below = np.arange(1, pixels.shape[1] + 1)
    sums = (ordered - ordered.mean(axis=1, keepdims=True)).cumsum(axis=1)
    between = sums**2 * ratio(1.0, below * (pixels.shape[1] - below))
    return np.asarray(ordered[np.arange(len(pixels)), between.argmax(axis=1)])


def _below_share(pixels: Floats, share: float = 0.5) -> Floats:
    dark = pixels.shape[1] - round(share * pixels.shape[1])
    return np.partition(pixels, dark - 1, axis=1)[:, dark - 1] if dark else np.full(len(pixels), -np.inf)


@image_mapping()
def im_invert(A: Dataset) -> Dataset:
    """Subtract each band from its maximum, so that dark ink on paper becomes an object on zeros.

    >>> data2im(im2obj(np.array([[5, 1, 5]])) * im_invert)
    array([[0., 4., 0.]])
    """
    return filtered(A, "im_invert", lambda stack: stack.max(axis=PLANE, keepdims=True) - stack)


@image_mapping()
def im_norm(A: Dataset) -> Dataset:
    """Give each band mean 0 and variance 1. An even band becomes zeros.

    >>> data2im(im2obj(np.array([[2, 4, 6]])) * im_norm)
    array([[-1.,  0.,  1.]])
    """

    def normalised(stack: Floats) -> Floats:
        shifted = stack - stack[..., :1, :1]  # exactly zero for an even band
        shifted -= shifted.mean(axis=PLANE, keepdims=True)
        variances = (shifted**2).sum(axis=PLANE, keepdims=True) / max(1, stack[0, 0].size - 1)
        return ratio(shifted, np.sqrt(variances))

    return filtered(A, "im_norm", normalised)


@image_mapping()
def im_gray(A: Dataset, v: Any = None) -> Dataset:
    """The mean of the bands, with weights `v`. Gray images stay as they are.

    >>> im2obj(np.ones((8, 6, 3))) * im_gray([0.3, 0.59, 0.11])
    1 object by 48 features (8x6), unlabeled
    """

    def gray(stack: Floats) -> Floats:
        bands = stack.shape[1]
        weights = np.ones(bands) if v is None or bands == 1 else np.ravel(v)
        if len(weights) != bands or not weights.sum() > 0:
            raise ValueError(f"im_gray needs {counted(bands, 'weight')} with a positive sum, but got {v!r}.")
        return np.asarray(np.einsum("nbhw,b->nhw", stack, weights)[:, None] / weights.sum())

    return filtered(A, "im_gray", gray)


@image_mapping(sample="0")
def bandsel(A: Dataset, J: Any) -> Dataset:
    """The bands at positions `J`, from 0.

    >>> im2obj(np.ones((8, 6, 3))) * bandsel([2, 0])
    1 object by 96 features (8x6x2), unlabeled
    """
    return filtered(A, "bandsel", lambda stack: stack[:, as_positions(J, stack.shape[1], "band")])
