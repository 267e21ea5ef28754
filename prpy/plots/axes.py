"""What all plots share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def current_axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.gca()


def literal(text: Any) -> str:
    """Users' text, so that matplotlib neither reads a formula in it nor leaves it out of a legend."""
    escaped = str(text).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + escaped if escaped.startswith("_") else escaped


def class_colour(position: int) -> str:
    """The same in every plot; gray for the unlabeled objects."""
    return "0.4" if position < 0 else f"C{position}"
