"""Naming points so that no name covers another name or a point."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from prpy.core.arrays import Floats
from prpy.plots.axes import literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GAPS = (7, 13, 20, 30, 42, 56, 72, 92, 116)  # in points
_ANGLES = np.deg2rad([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])


def name_points(ax: Axes, points: Floats, names: Sequence[str], fontsize: float = 9) -> None:
    """Put each name at the nearest free place, with a line to its point if that is not adjacent."""
    ax.figure.canvas.draw()  # settles the layout and the limits
    scale = 72 / ax.figure.dpi
    centres, frame = ax.transData.transform(points) * scale, ax.bbox.get_points() * scale
    taken = [np.array([centre - 5.5, centre + 5.5]) for centre in centres]
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    crowding, ambiguous = (distances < 40).sum(axis=1), (distances < 12).sum(axis=1) > 1
    for i in np.argsort(-crowding, kind="stable"):
        probe = ax.text(0, 0, literal(names[i]), fontsize=fontsize)
        half = np.array(probe.get_window_extent().size) * scale / 2 + 1
        probe.remove()
        # A box in some direction touches the circle of that gap with its nearest side.
        to_side = np.clip(directions * 2, -1, 1) * half
        offsets = np.array([directions * gap + to_side for gap in _GAPS]).reshape(-1, 2)
        boxes = centres[i] + offsets[:, None] + [-half, half]
        outside = 4 * half.prod() - _overlap(boxes, frame)
        costs = np.round(outside + sum(_overlap(boxes, box) for box in taken), 6)
        costs[: len(_ANGLES) * ambiguous[i]] = np.inf  # beside close neighbours, a name needs its line
        best = int(np.argmin(costs))
        line = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}
        label = ax.annotate(
            literal(names[i]),
            tuple(points[i]),
            tuple(offsets[best]),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=fontsize,
            bbox={"pad": 0, "facecolor": "white", "edgecolor": "none", "alpha": 0.7},
            arrowprops=line if best >= len(_ANGLES) else None,
        )
        label.set_in_layout(False)
        taken.append(boxes[best])


def _overlap(boxes: Floats, box: Floats) -> Floats:
    """The area that each of the boxes, given by two corners, shares with one other."""
    sides = np.minimum(boxes[:, 1], box[1]) - np.maximum(boxes[:, 0], box[0])
    return np.asarray(np.maximum(sides, 0).prod(axis=1))
