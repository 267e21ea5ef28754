"""The outputs of mappings, and the densities of single features."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.classifiers.densities import parzenml
from prpy.classifiers.kernel_sums import log_parzen_densities
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.plots.axes import add_legend, class_colour, current_axes, divided, drawn_colour, in_space, literal
from prpy.plots.grid import on_grid, plotted_mapping, shows_one_feature, ticks
from prpy.plots.scatter import feature_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotf", "plotm"]

_CURVE_POINTS = 200
_LINE_STYLES = ("--", "-.", "-", ":")


def plotm(w: Any, s: Any = None, n: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw each output of a trained mapping, such as a density, over a scatter plot, and return the axes.

    `s` is 1 for curves, the default over one feature; 2 for contours, the default over two; 3 for a surface and 5 for
    a mesh of the summed outputs; 4 and 6 for those above contours. Or it is a format string such as 'r--', or a list
    with one for each output. `n` is the number of contours (10), a list of levels, or 'perc' for bands of equal area.

    >>> A = gendath(rng=0)
    >>> ax = scatterd(A)
    >>> len(plotm(A * gaussm, 2, 4).collections[0].levels)
    4
    """
    mapping, axes = plotted_mapping(w, "plotm"), current_axes(ax)
    formats = [s] if isinstance(s, str) else list(s) if isinstance(s, list | tuple) else []
    kind = (1 if shows_one_feature(axes) else 2) if formats or s is None or s == [] else s
    if kind not in range(1, 7):
        raise ValueError(f"plotm takes a type of plot from 1 to 6, or format strings, not {s!r}.")
    if n is not None and kind % 2:
        raise ValueError(f"plotm draws no contours in a plot of type {kind}; leave n out, or choose type 2, 4 or 6.")
    x, y = ticks(axes, "plotm")
    output = on_grid(mapping, [x] if kind == 1 else [x, y], "plotm")
    outputs, colours = output.numbers("plotm", finite=False).T, _colours(output, axes)
    if kind == 1:
        for j, values in enumerate(outputs):
            if formats:
                axes.plot(x, values, formats[j % len(formats)])
            else:
                axes.plot(x, values, color=colours[j])
        axes.autoscale(axis="y")
        axes.yaxis.set_visible(True)
        return axes
    Z, levels = outputs.reshape(-1, len(y), len(x)), _levels(outputs, 10 if n is None else n)
    if kind > 2:
        axes = _raised(axes)
        _surface(axes, x, y, Z.sum(axis=0), mesh=kind > 4, lifted=kind % 2 == 0)
    for j, values in enumerate(Z if kind % 2 == 0 else ()):
        style = _contour_style(formats[j % len(formats)] if formats else "", colours[j])
        axes.contour(x, y, values, levels, linewidths=0.9, **(style | {"offset": 0} if kind > 2 else style))
    return axes


def _colours(output: Dataset, axes: Axes) -> list[Any]:
    """Those of the classes that the outputs stand for. A lone output, such as a mixture, belongs to no class."""
    labels = [None] * output.shape[1] if output.featlab is None else output.featlab
    return ["0.3"] if len(labels) == 1 else [drawn_colour(axes, x, class_colour(j)) for j, x in enumerate(labels)]


def _levels(outputs: Floats, n: Any) -> Floats:
    """The same for all outputs, so that they can be compared."""
    finite = outputs[np.isfinite(outputs)]
    if isinstance(n, str) and n == "perc":
        return np.unique(np.percentile(finite, np.arange(5, 100, 10)))
    if isinstance(n, str) or (np.ndim(n) == 0 and (n < 1 or n != int(n))):
        raise ValueError(f"plotm takes a number of contours, 'perc', or a list of levels such as [0.5], not {n!r}.")
    return np.unique(n if np.ndim(n) else np.linspace(finite.min(), finite.max(), int(n) + 2)[1:-1])


def _contour_style(style: str, colour: Any) -> dict[str, Any]:
    """Contours take no format string."""
    line = next((line for line in _LINE_STYLES if line in style), "")
    return {"colors": [style.replace(line, "", 1) or colour], "linestyles": line or "-"}


def _raised(flat: Any) -> Any:
    """Three-dimensional axes in the place of these, with their points and lines on the floor."""
    lines = list(flat.lines)
    text = {name: getattr(flat, f"get_{name}")() for name in ("title", "xlabel", "ylabel", "xlim", "ylim")}
    flat.clear()
    axes = in_space(flat)
    for line in lines:
        style = {name: getattr(line, f"get_{name}")() for name in ("color", "marker", "ms", "mfc", "ls", "label")}
        axes.plot(*line.get_data(), 0, zorder=1, **style)
    axes.set(**text)
    axes.locator_params(nbins=4)
    axes.view_init(20, -127.5)
    return axes


def _surface(axes: Any, x: Floats, y: Floats, heights: Floats, mesh: bool, lifted: bool) -> None:
    Z = heights + lifted * np.abs(heights).max()
    if mesh:
        axes.plot_surface(*np.meshgrid(x, y), Z, rcount=30, ccount=30, color="w", edgecolor="0.3", lw=0.3, shade=False)
    else:
        axes.plot_surface(*np.meshgrid(x, y), Z, rcount=70, ccount=70, cmap="viridis", linewidth=0, alpha=0.85)
    if lifted:  # the heights are no longer the outputs
        axes.set(zlim=(0, Z.max()), zticks=[])


@fixed(gives="result")
def plotf(A: Dataset, n: int | None = None, h: Any = None, *, ax: Axes | None = None) -> list[Axes]:
    """Draw the Parzen density of each class for each feature, `n` plots in a row, and return a list of their axes.

    `h` is the kernel's width, or one for each class; by default that of `parzenml`.

    >>> plotf(iris(), 2)[0].get_xlabel()
    'sepal length'
    """
    classes, features = np.unique(A.nlab), A.shape[1]
    if not len(A) or not features or (n is not None and (n < 1 or n != int(n))):
        raise ValueError(f"plotf needs data, and a whole number of plots in a row, but got {A!r} and n={n!r}.")
    if h is not None and (np.size(h) not in (1, len(classes)) or not np.greater(h, 0).all()):
        raise ValueError(f"plotf needs one positive width, or one for each of {len(classes)} classes, but got {h!r}.")
    across = min(features, int(n or math.ceil(math.sqrt(features))))
    grid = divided(ax, math.ceil(features / across), across, literal(A.name or ""))
    for axes, values, name in zip(grid.flat, A.data.T, feature_names(A), strict=False):
        spread = np.ptp(values) or 1.0
        x = np.linspace(values.min() - spread / 10, values.max() + spread / 10, _CURVE_POINTS)
        for i, width in zip(classes, np.resize(0 if h is None else h, len(classes)), strict=True):
            points = values[A.nlab == i, None]
            # A narrower kernel could fall between the points of the curve.
            width = width or max(x[1] - x[0], parzenml(points) if np.ptp(points) else 0)
            logs = log_parzen_densities(x[:, None], points, np.array([len(points)]), np.array([[width]], float))
            axes.plot(x, np.exp(logs), color=class_colour(i), label="unlabeled" if i < 0 else literal(A.lablist[i]))
            axes.plot(points, np.zeros(len(points)), "|", color=class_colour(i), markersize=5)
        axes.set(xlabel=name, xlim=(x[0], x[-1]), yticks=[])
    for axes in grid.flat[features:]:
        axes.set_axis_off()
    if len(A.lablist):
        add_legend(grid[0, -1], fontsize="small")
    return list(grid.flat[:features])
