"""Showing the objects of a dataset."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Floats, counted
from prpy.core.dataset import Dataset
from prpy.images.conversion import isobjim
from prpy.images.geometry import fitted
from prpy.images.pixels import as_pixels
from prpy.images.stacks import as_stack, by_shape, image_mapping, whole_numbers
from prpy.plots.axes import add_legend, class_colour, current_axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["show"]

_MOST_PIXELS = 1 << 22


def _no_mapping(*args: Any) -> tuple[Any, ...]:
    if args and hasattr(args[0], "definition"):
        raise TypeError(
            f"show draws a dataset, not the mapping {args[0].name}. For the directions of a trained projection w, call "
            "show(setfeatsize(w.rot.T, [height, width]))."
        )
    return args


@image_mapping(gives="result", older_form=_no_mapping)
def show(A: Dataset, n: int | None = None, background: float = 0.5, *, ax: Axes | None = None) -> Axes:
    """Draw the images of a dataset in rows of `n`, each stretched from black to white, and return the axes.

    `background` is the gray between them. Series and plain features are drawn as curves, in the colour of their class.

    >>> show(mfeat_pix()[::100], 10).images[0].get_array().shape
    (35, 161)
    """
    if not len(A):
        raise ValueError("show got an empty dataset; check how it was selected.")
    groups = [(rows, as_stack(images)) for rows, images in by_shape(A, "show")] if isobjim(A) else []
    axes = current_axes(ax)
    if any(stack.shape[2] > 1 for _, stack in groups):
        across = None if n is None else whole_numbers(n, (1,), 1, "show", "the number of images in a row")[0]
        axes.imshow(_mosaic(_tiles(groups, len(A), background), across, background), cmap="gray", vmin=0, vmax=1)
        axes.set_axis_off()
    elif n is not None:
        raise ValueError(f"show draws {A!r} as curves, in one plot; leave n out, or make images with setfeatsize.")
    else:
        _curves(A, axes)
    if A.name:
        axes.set_title(literal(A.name))
    return axes


def _tiles(groups: list[tuple[Any, Floats]], count: int, background: float) -> Floats:
    bands, height, width = np.max([stack.shape[1:] for _, stack in groups], axis=0).tolist()
    if others := {stack.shape[1] for _, stack in groups} - {1, 3}:
        raise ValueError(f"show draws 1 or 3 bands, but got {counted(others.pop(), 'band')}; use bandsel or im_gray.")
    scale = min(1, math.sqrt(_MOST_PIXELS / (count * height * width)))
    height, width = math.ceil(scale * height), math.ceil(scale * width)
    tiles = np.empty((count, bands, height, width))
    for rows, stack in groups:
        tiles[rows] = fitted(stack, height, width, background)
    return tiles


def _mosaic(tiles: Floats, across: int | None, background: float) -> Floats:
    count, bands, height, width = tiles.shape
    across = across or min(count, math.ceil(math.sqrt(count * height / width)))
    down, gap = math.ceil(count / across), 1 + max(height, width) // 50
    cells = np.pad(tiles, [(0, down * across - count), (0, 0), (gap, 0), (gap, 0)], constant_values=background)
    sheet = cells.reshape(down, across, *cells.shape[1:]).transpose(0, 3, 1, 4, 2)
    sheet = sheet.reshape(down * (height + gap), -1, bands)
    sheet = np.pad(sheet, [(0, gap), (0, gap), (0, 0)], constant_values=background)
    return sheet if bands > 1 else sheet[..., 0]


def _curves(A: Dataset, axes: Axes) -> None:
    series = [np.ravel(as_pixels(item, row, "show")) for row, item in enumerate(A.data)]
    for i in np.unique(A.nlab):
        # One line for a class, with NaN between its objects.
        members = [series[row] for row in np.flatnonzero(A.nlab == i)]
        x = np.concatenate([np.arange(len(values) + 1) for values in members])
        y = np.concatenate([np.append(values, np.nan) for values in members])
        axes.plot(x, y, color=class_colour(i), linewidth=0.8, label="unlabeled" if i < 0 else literal(A.lablist[i]))
    if len(A.lablist):
        add_legend(axes)
