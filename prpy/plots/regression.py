"""Drawing regression data and regressions of one feature."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.mapping import Trained
from prpy.plots.axes import current_axes, legend_entry, literal
from prpy.plots.grid import gridsize
from prpy.regression.targets import required_targets

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotr", "scatterr"]


def scatterr(A: Dataset, style: str = "k.", *, ax: Axes | None = None) -> Axes:
    """Draw the targets of a regression dataset against its one feature, and return the axes.

    >>> scatterr(gendatr([1, 2, 3], [2, 4, 5])).get_ylabel()
    'target'
    """
    targets, X = required_targets(A, "scatterr"), A.numbers("scatterr", finite=False)
    if A.shape[1] != 1:
        raise ValueError(f"scatterr draws one feature, but got {A.shape[1]}; choose one, as in A[:, 0].")
    axes = current_axes(ax)
    axes.plot(X[:, 0], targets, style)
    axes.set(xlabel="feature" if A.featlab is None else literal(A.featlab[0]), ylabel="target")
    axes.set_title(literal(A.name or ""))
    return axes


def plotr(w: Any, style: str = "-", *, ax: Axes | None = None) -> Axes:
    """Draw a trained regression of one feature, or a list of them, over the range of the axes, and return those.

    >>> A = gendatr([1, 2, 3], [2, 4, 5])
    >>> len(plotr(A * [linearr, ridger], ax=scatterr(A)).lines)
    3
    """
    regressions, axes = w if isinstance(w, list | tuple) else [w], current_axes(ax)
    x = np.linspace(*axes.get_xlim(), gridsize())
    for regression in regressions:
        if not isinstance(regression, Trained):
            raise TypeError(f"plotr draws a trained regression, but got {regression!r}; use plotr(A * linearr).")
        axes.plot(x, regression.map(prdataset(x)).data, style, label=legend_entry(regression.name))
    axes.set_xlim(x[0], x[-1])
    if len(regressions) > 1:
        axes.legend(frameon=False)
    return axes
