"""Filters over neighbourhoods of pixels, and users' own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Array, Floats
from prpy.core.construct import as_features, as_raw
from prpy.core.dataset import Dataset
from prpy.core.feedback import collect
from prpy.core.functions import fixed
from prpy.images.conversion import data2im
from prpy.images.separable import convolved
from prpy.images.stacks import filtered, image_mapping, whole_numbers

__all__ = ["filtim", "filtm", "im_bdilation", "im_berosion", "im_gauss", "im_unif"]


def gaussian_taps(deviation: float, user: str) -> tuple[float, ...]:
    """Out to three standard deviations."""
    if np.ndim(deviation) or not 0 <= deviation < np.inf:
        raise ValueError(f"{user} needs a standard deviation of 0 or more pixels, but got {deviation!r}.")
    radius = int(3 * deviation + 0.5)
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / (deviation or 1)) ** 2)
    return tuple((taps / taps.sum()).tolist())


def _smoothed(A: Dataset, user: str, down: tuple[float, ...], across: tuple[float, ...], shape: str) -> Dataset:
    if shape not in ("same", "full"):
        raise ValueError(f"{user} takes the shape 'same' or 'full', not {shape!r}.")
    return filtered(A, user, lambda stack: convolved(stack, down, across, shape == "full"))


@image_mapping()
def im_gauss(A: Dataset, sx: float = 1, sy: float | None = None, shape: str = "same") -> Dataset:
    """Blur with standard deviations `sx` across and `sy` down, with zeros around the image. 'full' lets it grow.

    >>> data2im(im2obj(np.array([[0, 1, 0]])) * im_gauss(0.5, 0)).round(2)
    array([[0.11, 0.79, 0.11]])
    """
    down, across = (gaussian_taps(s, "im_gauss") for s in (sx if sy is None else sy, sx))
    return _smoothed(A, "im_gauss", down, across, shape)


@image_mapping()
def im_unif(A: Dataset, sx: int = 3, sy: int | None = None, shape: str = "same") -> Dataset:
    """The mean over `sx` pixels across and `sy` down, with zeros around the image. 'full' lets it grow.

    >>> data2im(im2obj(np.array([[0, 6, 0, 0]])) * im_unif(3, 1))
    array([[2., 2., 2., 0.]])
    """
    down, across = whole_numbers([sx if sy is None else sy, sx], (2,), 1, "im_unif", "the sides of its window")
    return _smoothed(A, "im_unif", (1 / down,) * down, (1 / across,) * across, shape)


def _grown(A: Dataset, user: str, n: int, connectivity: int, edge: int, value: bool) -> Dataset:
    """Grow the pixels that have this truth value."""
    (steps,) = whole_numbers(n, (1,), 0, user, "the number of steps")
    if connectivity not in (1, 2, -1, -2) or edge not in (0, 1):
        raise ValueError(f"{user} takes connectivity 1, 2, -1 or -2 and edge 0 or 1, not {connectivity} and {edge}.")
    diagonals = [(abs(connectivity) == 2) != (connectivity < 0 and step % 2 == 1) for step in range(steps)]

    def grown(stack: Floats) -> Any:
        framed = np.full((*stack.shape[:2], stack.shape[2] + 2, stack.shape[3] + 2), edge == value)
        inner = framed[..., 1:-1, 1:-1]
        inner[...] = (stack != 0) == value
        for diagonal in diagonals:
            across = framed[..., :-2] | framed[..., 1:-1] | framed[..., 2:]
            down = across if diagonal else framed[..., 1:-1]
            inner[...] = across[..., 1:-1, :] | down[..., :-2, :] | down[..., 2:, :]
        return inner == value

    return filtered(A, user, grown)


@image_mapping()
def im_bdilation(A: Dataset, n: int = 1, connectivity: int = -2, edge: int = 0) -> Dataset:
    """Grow the non-zero pixels by `n` steps, to their 4 (`connectivity` 1) or 8 (2) neighbours.

    -1 and -2 start so and then alternate, which gives rounder shapes. `edge` is the value around the image.

    >>> data2im(im2obj(np.array([[0, 0, 1, 0, 0]])) * im_bdilation)
    array([[0., 1., 1., 1., 0.]])
    """
    return _grown(A, "im_bdilation", n, connectivity, edge, True)


@image_mapping()
def im_berosion(A: Dataset, n: int = 1, connectivity: int = -2, edge: int = 1) -> Dataset:
    """Shrink the non-zero pixels by `n` steps; the arguments are those of `im_bdilation`.

    >>> data2im(im2obj(np.array([[0, 1, 1, 1, 0]])) * im_berosion)
    array([[0., 0., 1., 0., 0.]])
    """
    return _grown(A, "im_berosion", n, connectivity, edge, False)


def _bound(command: Any, pars: Any, user: str) -> Callable[[Any], Any]:
    function = command
    if isinstance(command, str):
        function = getattr(np, command, None) or getattr(scipy.ndimage, command, None)
    if not callable(function):
        raise ValueError(f"{user} needs a function, or the name of one of NumPy or scipy.ndimage, but got {command!r}.")
    arguments = pars if isinstance(pars, list | tuple) else [pars]
    return lambda item: function(item, *arguments)


def _each_object(A: Dataset, items: Any, function: Callable[[Any], Any], size: Any, user: str) -> Dataset:
    def result(row: int, item: Any) -> Any:
        try:
            output = function(item)
            if output is None or (isinstance(output, np.ndarray | np.generic | complex) and np.iscomplexobj(output)):
                raise TypeError("The function gave None or complex numbers; let it return real ones, as np.abs does.")
            return output if size is None else np.reshape(output, size)
        except Exception as error:
            error.add_note(f"{user} was at object {row}.")
            raise

    results = collect((result(row, item) for row, item in enumerate(items)), len(A), user)
    return as_features(A.with_data(as_raw(results)))


@image_mapping(sample="'sqrt'")
def filtim(A: Dataset, command: Any, pars: Any = (), size: Any = None) -> Dataset:
    """`command(band, *pars)` for each band of each image; it returns an image, some numbers or one.

    `command` is a function, or the name of one of NumPy or scipy.ndimage. Each result is given the shape `size`.

    >>> data2im(im2obj(np.array([[1, 9, 1, 1]])) * filtim("median_filter", [3]))
    array([[1., 1., 1., 1.]])
    """
    function = _bound(command, pars, "filtim")

    def by_band(image: Array) -> Any:
        if image.ndim < 3:
            return function(image)
        bands = [np.atleast_1d(function(image[..., band])) for band in range(image.shape[2])]
        return np.concatenate(bands) if bands[0].ndim == 1 else np.dstack(bands)

    return _each_object(A, [data2im(A)] if len(A) == 1 else data2im(A), by_band, size, "filtim")


@fixed(takes="objects", sample="'sqrt'")
def filtm(A: Dataset, command: Any, pars: Any = (), size: Any = None) -> Dataset:
    """`command(object, *pars)` for each object: an image with all its bands, a row, or any raw object.

    Results that are numbers of one shape become features, and others raw objects.

    >>> +(prdataset(["cat", "horse"]) * filtm(len))
    array([[3.],
           [5.]])
    """
    items = (item.copy() if isinstance(item, np.ndarray) else item for item in A.objects)
    return _each_object(A, items, _bound(command, pars, "filtm"), size, "filtm")
