"""Drawing a hierarchical clustering."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.clustering.hierarchy import Cut, Dendrogram
from prpy.core.arguments import check_count
from prpy.plots.axes import current_axes
from prpy.plots.results import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotdg"]

_MOST_NAMES = 60


def plotdg(dendrogram: Any, k: int | None = None, flip: bool = False, *, ax: Axes | None = None) -> Axes:
    """Draw a dendrogram of `hclust`, or a linkage matrix of SciPy, and return the axes.

    With `k` it ends in that many clusters, each shown with its size in brackets. `flip` mirrors it.

    >>> ax = plotdg(hclust(distm(prdataset([[0], [1], [10], [30]]))), 3)
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['3', '2', '(2)']
    """
    merges = np.asarray(dendrogram.dendrogram if isinstance(dendrogram, Cut) else dendrogram)
    if merges.ndim != 2 or merges.shape[1] != 4:
        raise TypeError(f"plotdg draws the result of hclust, but got shape {merges.shape}; use plotdg(hclust(D)).")
    n = len(merges) + 1
    k = check_count(n if k is None else k, n, "clusters", "plotdg", least=2)
    parts, first_shown = merges[:, :2].astype(int), 2 * n - k
    # SciPy's dendrogram() recurses, and fails on the long chains of single linkage.
    leaves, pending = [], [2 * n - 2]
    while pending:
        node = pending.pop()
        if node < first_shown:
            leaves.append(node)
        else:
            pending.extend(parts[node - n][:: 1 if flip else -1])
    x, y, lines = np.zeros(2 * n - 1), np.zeros(2 * n - 1), []
    x[leaves], y[first_shown:] = np.arange(k), merges[n - k :, 2]
    for node, (left, right) in enumerate(parts[n - k :], first_shown):
        x[node] = (x[left] + x[right]) / 2
        lines += [(x[left], y[left]), (x[left], y[node]), (x[right], y[node]), (x[right], y[right]), (np.nan, np.nan)]
    axes = current_axes(ax)
    axes.plot(*np.transpose(lines), linewidth=1)
    names = [str(leaf) if leaf < n else f"({merges[leaf - n, 3]:.0f})" for leaf in leaves[: k * (k <= _MOST_NAMES)]]
    axes.set_xticks(range(len(names)), names, rotation=90 * (k > _MOST_NAMES // 4), fontsize="small")
    axes.set(xlabel="object" if k == n else "object, or (size of cluster)", ylabel="dissimilarity")
    axes.set_ylim(bottom=y.min())
    return axes


@draw.register(Dendrogram)
def _draw_dendrogram(result: Any, ax: Axes, *args: Any, **options: Any) -> None:
    plotdg(result, *args, **options, ax=ax)
