"""Pictures of a dissimilarity matrix and of its spectrum."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Array, Floats, Ints
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.identity import Objects
from prpy.dissimilarity.geometry import getspectrum
from prpy.dissimilarity.symmetry import own_entries
from prpy.plots.axes import current_axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotdis", "plotspectrum"]

_MOST_DRAWN = 1000
_MOST_NAMED = 40


@fixed(takes="dissimilarities", gives="result", missing=True)
def plotdis(D: DisDataset, *, ax: Axes | None = None) -> list[Axes]:
    """Draw the matrix sorted by class and, if both directions are known, its skew part (D - Dᵀ) / 2 beside it.

    Missing entries are grey. Of more than 1,000 objects, evenly spaced ones are drawn. Returns the panels' axes.

    >>> [panel.get_title() for panel in plotdis(disdataset([[0, 1], [2, 0]], ["a", "b"]))]
    ['Dissimilarities', 'Skew part']
    """
    if not all(D.shape):
        raise ValueError(f"plotdis got an empty matrix, of shape {D.shape}; check how it was selected.")
    D = D.take(_by_class(D.rows), _by_class(D.prototypes))
    frame, reverse = current_axes(ax), D.reverse
    frame.set_axis_off()
    boxes = [(0, 0, 1, 1)] if reverse is None else [(0, 0, 0.46, 1), (0.54, 0, 0.46, 1)]
    panels = [frame.inset_axes(box) for box in boxes]
    values = np.where(np.isfinite(D.data), D.data, np.nan)
    _draw(panels[0], D, values, literal(D.name or "Dissimilarities"), "viridis", _range(values[~own_entries(D)]))
    if reverse is not None:
        skew = (values - reverse.data) / 2
        largest = _range(np.abs(skew[skew != 0]))[1]
        title = "Skew part" if largest else "Skew part: none"
        _draw(panels[1], D, skew, title, "RdBu_r", (-(largest or 1), largest or 1))
        panels[1].set(ylabel="", yticks=[])
    return panels


def _by_class(objects: Objects) -> Ints:
    order = np.argsort(np.where(objects.nlab < 0, len(objects.lablist), objects.nlab), kind="stable")
    return order[:: -(-len(order) // _MOST_DRAWN)]


def _range(values: Floats) -> tuple[float, float]:
    """Without the extreme half percent, or one wild entry would leave all the others in one colour."""
    finite = values[np.isfinite(values)]
    low, high = np.quantile(finite, [0.005, 0.995]) if len(finite) else (0, 0)
    return low, high


def _draw(ax: Axes, D: DisDataset, values: Array, title: str, colours: str, limits: tuple[float, float]) -> None:
    from matplotlib import colormaps

    cmap = colormaps[colours].with_extremes(bad="0.6")
    image = ax.imshow(values, cmap=cmap, vmin=limits[0], vmax=limits[1], aspect="auto")
    ax.set_box_aspect(1)
    ax.set(title=title, xlabel="Prototypes", ylabel="Objects")
    for axis, line, objects in ((ax.yaxis, ax.axhline, D.rows), (ax.xaxis, ax.axvline, D.prototypes)):
        edges = np.flatnonzero(np.diff(objects.nlab, prepend=-2, append=-2))
        if objects.nlab.max() < 0 or len(edges) > _MOST_NAMED + 1:
            continue
        names = [literal("unlabeled" if label is None else label) for label in objects.labels[edges[:-1]]]
        upright = axis is ax.xaxis and len(names) * (1 + max(map(len, names))) > 40
        size = 9 if len(names) < 20 else 6
        axis.set_ticks((edges[:-1] + edges[1:] - 1) / 2, names, fontsize=size, rotation=90 * upright)
        axis.set_tick_params(length=0)
        for edge in edges[1:-1] if len(names) < len(objects) else ():
            line(edge - 0.5, color="black", linewidth=0.5)
    ax.figure.colorbar(image, ax.inset_axes((1.02, 0, 0.035, 1))).ax.tick_params(labelsize=8)


def plotspectrum(spectrum: Any, *, ax: Axes | None = None) -> Axes:
    """Plot eigenvalues from the largest to the most negative: a vector of them, or what `getspectrum` takes.

    >>> plotspectrum(disdataset([[0, 1, 3], [1, 0, 1], [3, 1, 0]]) * pe_em).get_title()
    'Signature (1, 1)'
    """
    is_vector = isinstance(spectrum, list | tuple | np.ndarray) and np.ndim(spectrum) == 1
    values = -np.sort(-np.asarray(spectrum, float)) if is_vector else np.asarray(getspectrum(spectrum))
    ax, ranks = current_axes(ax), np.arange(1, len(values) + 1)
    for side, colour, name in ((values >= 0, "C0", "positive"), (values < 0, "C3", "negative")):
        ax.plot(ranks[side], values[side], ".-", color=colour, linewidth=0.8, label=name)
    ax.axhline(0, color="0.7", linewidth=0.8, zorder=0)
    ax.locator_params("x", integer=True)
    ax.set(xlabel="Rank", ylabel="Eigenvalue", title=f"Signature ({(values > 0).sum()}, {(values < 0).sum()})")
    return ax
