"""What all plots share."""

from __future__ import annotations

import math
import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CELL_INCHES = 1.4
_LEGEND_ROWS = 12
_LEGEND_CHARACTERS = 40


def current_axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.gca()


def literal(text: Any) -> str:
    """Users' text, so that matplotlib neither reads a formula in it nor leaves it out of a legend."""
    escaped = str(text).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + escaped if escaped.startswith("_") else escaped


def legend_entry(name: Any) -> str:
    """The name of a mapping, in lines that fit within the axes."""
    return literal(textwrap.fill(str(name), _LEGEND_CHARACTERS))


def class_colour(position: int) -> str:
    """The same in every plot; gray for the unlabeled objects."""
    return "0.4" if position < 0 else f"C{position}"


def drawn_colour(ax: Axes, label: Any, otherwise: str) -> Any:
    """The colour that this class already has in the plot."""
    return next((line.get_color() for line in ax.lines if line.get_label() == literal(label)), otherwise)


def add_legend(ax: Axes, handles: list[Any] | None = None, fontsize: Any = None) -> None:
    """A long one gets columns, so that it stays within the axes."""
    handles = handles or ax.get_legend_handles_labels()[0]
    options: dict[str, Any] = {"fontsize": fontsize, "loc": "upper left" if ax.name == "3d" else "best"}
    if len(handles) > _LEGEND_ROWS:
        options |= {"fontsize": fontsize or "small", "columnspacing": 0.6, "handlelength": 1.2, "handletextpad": 0.4}
    ax.legend(handles=handles, ncols=math.ceil(len(handles) / _LEGEND_ROWS) or 1, **options)


def divided(ax: Axes | None, rows: int, columns: int, title: str = "") -> Any:
    """A grid of axes in the place of `ax`, or on the current figure while that is empty, else on a new one."""
    import matplotlib.pyplot as plt

    if ax is None:
        figure = plt.figure() if plt.gcf().axes else plt.gcf()
        figure.set_layout_engine("constrained")
        figure.suptitle(title)
        if figure.get_size_inches().tolist() == list(plt.rcParams["figure.figsize"]):  # else the user chose it
            figure.set_size_inches(np.maximum(figure.get_size_inches(), (_CELL_INCHES * columns, _CELL_INCHES * rows)))
        return figure.subplots(rows, columns, squeeze=False)
    return _vacated(ax).subgridspec(rows, columns).subplots(squeeze=False)


def _vacated(ax: Any) -> Any:
    if ax.has_data():
        raise ValueError("This plot needs axes of its own, but these are in use; call plt.figure() first.")
    place = ax.get_subplotspec()
    ax.remove()
    return place


def in_space(ax: Any) -> Any:
    figure = ax.figure
    return ax if ax.name == "3d" else figure.add_subplot(_vacated(ax), projection="3d")
