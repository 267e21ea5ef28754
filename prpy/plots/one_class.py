"""Drawing the ROC curve of a one-class classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from prpy.evaluation.decisions import holds_mappings
from prpy.oneclass.errors import OneClassRoc, dd_roc
from prpy.plots.axes import current_axes, legend_entry
from prpy.plots.results import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plotroc"]


def plotroc(e: Any, A: Any = None, style: str = "-", *, ax: Axes | None = None) -> Axes:
    """Draw targets accepted against outliers accepted, with a dot at the classifier's threshold; return the axes.

    Call it as `plotroc(e, style)` with a result of `dd_roc`, or as `plotroc(w, A, style)`. Both take lists.

    >>> A = oc_set(gendatb(rng=0), 1)
    >>> plotroc(A * [gauss_dd, parzen_dd], A).get_xlabel()
    'outliers accepted'
    """
    A, style = (None, A) if isinstance(A, str) else (A, style)
    curves = dd_roc(A, e) if A is not None and holds_mappings(e) else e if A is None else None
    curves = curves if isinstance(curves, list | tuple) else [curves]
    if not all(isinstance(curve, OneClassRoc) for curve in curves):
        raise TypeError("plotroc draws a result of dd_roc, or a classifier on a test set: plotroc(w, S).")
    axes = current_axes(ax)
    for curve in curves:
        name = legend_entry(getattr(curve.output, "made_by", ""))
        (line,) = axes.plot(curve.err[:, 1], 1 - curve.err[:, 0], style, label=name)
        axes.plot(curve.op[1], 1 - curve.op[0], "o", color=line.get_color())
    axes.set(xlabel="outliers accepted", ylabel="targets accepted", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if len(axes.get_legend_handles_labels()[0]) > 1:
        axes.legend(loc="lower right", frameon=False)
    return axes


plotroc.draws_results = True  # type: ignore[attr-defined]


@draw.register(OneClassRoc)
def _draw_roc(result: Any, ax: Axes, *args: Any, **options: Any) -> None:
    plotroc(result, *args, **options, ax=ax)
