"""Decision boundaries and regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints
from prpy.core.scores import class_ranks
from prpy.plots.axes import add_legend, class_colour, current_axes, drawn_colour, legend_entry
from prpy.plots.grid import on_grid, plotted_mapping, shows_one_feature, ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotc"]

_COLOURS = ("k", "#e6007e", "#00a087", "#6a3d9a", "#b15928", "#1f3bd6", "#999900", "0.55", "#e31a1c", "#00b4d8")
_BOUNDARY = "prpy-boundary"


def plotc(w: Any, *styles: Any, ax: Axes | None = None, **line: Any) -> Axes:
    """Draw the decision boundary of a trained classifier, or of each in a list, over a scatter plot.

    `styles` are a line width and a format string such as 'r--', or a list with one for each classifier; 'col' fills
    the regions of the classes. Otherwise each boundary gets a new colour. A list gets a legend. A classifier that
    starts by selecting two features or prototypes is drawn in their plane. Keywords go to matplotlib's `plot`.

    >>> A = gendatb(rng=0)
    >>> ax = scatterd(A)
    >>> ax = plotc(A * [ldc, bayesl(0.3)], ["r", "b--"], 2)
    >>> [line.get_linestyle() for line in ax.lines[2:]]
    ['-', '--']
    """
    several = isinstance(w, list | tuple)
    classifiers, axes = [plotted_mapping(item, "plotc") for item in (w if several else [w])], current_axes(ax)
    x, y = ticks(axes, "plotc")
    given = [item for style in styles for item in (style if isinstance(style, list | tuple) else [style])]
    formats = [item.strip() for item in given if isinstance(item, str)] or [""]
    widths = [item for item in given if item is not None and not isinstance(item, str)] or [1.5]
    for i, classifier in enumerate(classifiers):
        ranks, classes = class_ranks(on_grid(classifier, [x] if shows_one_feature(axes) else [x, y], "plotc"), "plotc")
        if len(set(classes.tolist())) < len(classes):
            raise ValueError(
                f"{classifier.name} has several outputs for a class; give plotc a list, or add a combiner."
            )
        ranks = np.broadcast_to(ranks.T.reshape(len(classes), -1, len(x)), (len(classes), len(y), len(x)))
        style = formats[i % len(formats)]
        if style == "col":
            _fill_regions(axes, x, y, ranks, classes)
            style = "k"
        columns, rows = _boundary(ranks).T
        options: dict[str, Any] = {"label": legend_entry(classifier.name), "gid": _BOUNDARY} | line
        if not {"lw", "linewidth"} & set(line):
            options["linewidth"] = widths[i % len(widths)]
        if not (set(style) & set("bgrcmykwC#") or style.isalpha() or {"c", "color"} & set(line)):
            options["color"] = _COLOURS[sum(drawn.get_gid() == _BOUNDARY for drawn in axes.lines) % len(_COLOURS)]
        axes.plot(x[0] + columns * (x[1] - x[0]), y[0] + rows * (y[1] - y[0]), style or "-", **options)
    if axes.get_legend() is not None:
        add_legend(axes)
    elif several:
        add_legend(axes, [drawn for drawn in axes.lines if drawn.get_gid() == _BOUNDARY])
    return axes


def _margin(ranks: Floats, winner: Ints, j: int) -> Floats:
    """Positive where class j wins and negative elsewhere. It is never zero or infinite, so that it interpolates."""
    finite = np.clip(ranks, -1e100, 1e100)
    gap = np.abs(finite[j] - np.delete(finite, j, axis=0).max(axis=0, initial=-1e100))
    usual = gap[(gap > 0) & (gap < 1e90)]
    scale = np.median(usual) if len(usual) else 1.0
    return np.asarray(np.where(winner == j, 1, -1) * np.clip(gap / scale, 1e-5, 1e4))


def _boundary(ranks: Floats) -> Floats:
    """The points of all boundaries, in grid steps, with NaN between the pieces. Each is there once, or dashes blur."""
    from contourpy import contour_generator

    winner, gap = ranks.argmax(axis=0), np.full((1, 2), np.nan)
    pieces = [gap]
    for j in np.unique(winner)[:-1]:
        for points in contour_generator(z=_margin(ranks, winner, j)).lines(0):
            points = np.asarray(points)
            # A point lies between two neighbours on the grid; the lower of their classes draws it.
            ends = [rounding(points.round(11)).astype(int) for rounding in (np.floor, np.ceil)]
            own = np.maximum(*(winner[end[:, 1], end[:, 0]] for end in ends)) > j
            drawn = np.convolve(own, np.ones(3))[1:-1] > 0
            pieces += [np.where(drawn[:, None], points, np.nan), gap]
    return np.vstack(pieces)


def _fill_regions(ax: Axes, x: Floats, y: Floats, ranks: Floats, classes: Array) -> None:
    winner = ranks.argmax(axis=0)
    for j in np.unique(winner):
        colour = drawn_colour(ax, classes[j], class_colour(j))
        ax.contourf(x, y, _margin(ranks, winner, j), [0, np.inf], colors=[colour], alpha=0.2, zorder=0)
