"""Scatter plots of datasets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed, is_data
from prpy.plots.axes import add_legend, class_colour, current_axes, divided, in_space, literal
from prpy.plots.grid import ONE_FEATURE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["scatterd"]

_MARKERS = "+xo^sDv*<>p"
_SWITCHES = ("label", "both", "legend", "gridded")
_MOST_GRIDDED = 10


def _in_any_order(*args: Any) -> tuple[Any, ...]:
    """PRTools tells its options apart by their kind."""
    data = list(args[:1]) if args and is_data(args[0]) else [None]
    found: dict[str, Any] = {}
    for value in args[data[0] is not None :]:
        word = value.lower() if isinstance(value, str) else None
        if value is None or not np.size(value) or word == "colormap":
            continue
        if word in _SWITCHES:
            name, value = word, True
        elif np.asarray(value).dtype.kind == "U":
            name = "s"
        else:
            name = "cmap" if np.ndim(value) == 2 else "dim" if np.ndim(value) == 0 and value <= 3 else "fontsize"
        if name in found:
            raise TypeError(f"scatterd got {name} twice; give the styles of several classes as one list.")
        found[name] = value
    return (*data, *(found.get(name) for name in ("dim", "s", "cmap", "fontsize", *_SWITCHES)))


@fixed(gives="result", older_form=_in_any_order)
def scatterd(
    A: Dataset,
    dim: int | None = None,
    s: Any = None,
    cmap: Any = None,
    fontsize: Any = None,
    label: bool = False,
    both: bool = False,
    legend: bool = False,
    gridded: bool = False,
    *,
    ax: Axes | None = None,
) -> Any:
    """Plot the first `dim` features, two by default and at most three, with a style for each class; return the axes.

    The options come in any order: a format string such as 'r.', or a list with one for each class; a matrix with a
    colour for each class; a font size (above 3), or [font, marker, label font]; 'legend'; 'label' for labels instead
    of markers, or 'both'; 'gridded' for a plot of each pair of features.

    >>> ax = scatterd(gendatb(rng=0), "legend")
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['1', '2']
    """
    most = min(A.shape[1], _MOST_GRIDDED if gridded else 3)
    dim = (A.shape[1] if gridded else min(2, most)) if dim is None else dim
    if dim not in range(1, most + 1):
        raise ValueError(f"scatterd can show 1 to {most} of these features, not {dim}; choose some, as in A[:, :2].")
    font, marker_size, label_font = [*np.ravel(fontsize).tolist(), None, None][:3]
    classes = list(_styled_classes(A, s, cmap, marker_size or 5, markers=both or not label))
    names = feature_names(A)

    def draw(axes: Any, features: list[int]) -> None:
        for name, X, style, options in classes:
            points = X[:, features] if len(features) > 1 else np.column_stack([X[:, features], np.zeros(len(X))])
            (line,) = axes.plot(*points.T, *style, label=name, **options)
            line.set_gid(ONE_FEATURE if len(features) == 1 else None)
            for point in points if label or both else ():
                place = {"ha": "left", "va": "bottom"} if both else {"ha": "center", "va": "center"}
                axes.text(*point, name, color=line.get_color(), fontsize=label_font, **place)
        for axis, feature in zip("xyz", features, strict=False):
            getattr(axes, f"set_{axis}label")(names[feature], fontsize=font)
        if len(features) == 1:
            axes.yaxis.set_visible(False)
        if font:
            axes.tick_params(labelsize=font)

    if gridded:
        grid = divided(ax, dim, dim, literal(A.name or ""))
        for (row, column), axes in np.ndenumerate(grid):
            draw(axes, [column, row])
            axes.label_outer()
        axes = grid[0, -1]
    else:
        axes = in_space(current_axes(ax)) if dim == 3 else current_axes(ax)
        draw(axes, list(range(dim)))
        if A.name:
            axes.set_title(literal(A.name), **({"fontsize": font} if font else {}))
    if legend:
        add_legend(axes, fontsize=font)
    return grid if gridded else axes


def feature_names(A: Dataset) -> list[str]:
    if hasattr(A, "prototypes"):
        arrows = np.where(A.prototypes.reversed, "from", "to")
        classes = ["" if label is None else literal(f" (class {label})") for label in A.prototypes.labels]
        return [f"dissimilarity {arrows[j]} prototype {j}{text}" for j, text in enumerate(classes)]
    return [f"feature {j}" for j in range(A.shape[1])] if A.featlab is None else list(map(literal, A.featlab))


def _styled_classes(
    A: Dataset, s: Any, cmap: Any, size: float, markers: bool
) -> Iterator[tuple[str, Floats, list[str], dict[str, Any]]]:
    """For each class that has objects: its name, its data, and the arguments of `plot`."""
    styles = [] if s is None else [s] if isinstance(s, str) else list(s)
    if cmap is not None and len(cmap) < len(A.lablist):
        raise ValueError(f"scatterd got {len(cmap)} colours for {len(A.lablist)} classes; give a row for each.")
    for i in np.unique(A.nlab):
        options: dict[str, Any] = {"markersize": size, "markerfacecolor": "none"}
        if not styles:
            marker = "." if i < 0 else _MARKERS[i % len(_MARKERS)]
            options = options | {"marker": marker, "color": class_colour(i), "linestyle": "none"}
        if cmap is not None and i >= 0:
            options["color"] = tuple(cmap[i])
        if not markers:
            options["markersize"] = 0
        name = "unlabeled" if i < 0 else literal(A.lablist[i])
        yield name, A.data[A.nlab == i], [styles[i % len(styles)]] if styles else [], options
