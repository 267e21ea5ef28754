"""How `plote` draws a confusion matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.evaluation.confusion import Confusion
from prpy.plots.axes import literal
from prpy.plots.results import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__: list[str] = []

_MOST_CLASSES_WITH_NUMBERS = 25
_LONGEST_UPRIGHT_LABEL = 4


@draw.register(Confusion)
def _draw_confusion(result: Any, ax: Axes) -> None:
    """Each cell is shaded by its share of the row, so that a small class shows as well as a large one."""
    if not isinstance(result, Confusion):
        raise TypeError("plote draws one confusion matrix at a time; give each its own axes with ax=.")
    counts, (rows, columns) = result.counts, (list(map(literal, names)) for names in result.names)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    slanted = max(map(len, columns)) > _LONGEST_UPRIGHT_LABEL
    ax.set_xticks(range(len(columns)), columns, rotation=45 * slanted, ha="right" if slanted else "center")
    ax.set_yticks(range(len(rows)), rows)
    for i, j in np.argwhere(counts) if max(counts.shape) <= _MOST_CLASSES_WITH_NUMBERS else ():
        ax.text(j, i, str(counts[i, j]), ha="center", va="center", color="white" if shares[i, j] > 0.6 else "black")
    ax.set(title=":\n".join(literal(result.title).rsplit(": ", 1)), xlabel="assigned label", ylabel="true label")
