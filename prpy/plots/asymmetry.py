"""The three figures of the asymmetry paper."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.plots.annotation import name_points
from prpy.plots.axes import literal
from prpy.plots.results import draw
from prpy.studies.asymmetry_result import DOUBLED, SELECTORS, AsymmetryStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__: list[str] = []

_FIGURES = {1: ("ds", "eads"), 2: ("symavg", "eads")}
_LEGENDS = {"ds": "DS", "symavg": "DS averaged", "eads": "EADS", DOUBLED: "DS, twice the prototypes"}
_COLOURS = {"ds": "C1", "symavg": "C2", "eads": "C0", DOUBLED: "C7", "symmin": "C4", "symmax": "C5"}


@draw.register(AsymmetryStudy)
def _draw_study(result: Any, ax: Axes, figure: int = 1, spaces: Any = None, errorbar: bool = False) -> None:
    if isinstance(result, list):
        return _draw_improvements(result, ax)
    if figure not in _FIGURES:
        raise ValueError(f"One study gives figure 1 or 2, not {figure!r}; for Figure 3 pass a list of studies.")
    for space in spaces or _FIGURES[figure]:
        if space not in result.spaces:
            raise ValueError(f"This study has no space {space!r}; it has {result.spaces}.")
        for selector, marker in zip(SELECTORS, "os", strict=True):
            ax.errorbar(
                result.sizes,
                result.errors[space, selector].mean(axis=0),
                result.deviations(space, selector) if errorbar else None,
                color=_COLOURS[space],
                linestyle="-" if space == "eads" else "--",
                marker=marker,
                markersize=5,
                markerfacecolor="white" if selector == "random" else None,
                label=f"{_LEGENDS.get(space, space)}, {selector}",
            )
    ax.set(xlabel="Number of prototypes", ylabel="Error", xticks=result.sizes)
    ax.set_title(literal(f"{result.name or 'Asymmetry'} (coefficient {result.coefficient:.2g})"))
    ax.legend(frameon=False)
    return None


def _draw_improvements(results: list[AsymmetryStudy], ax: Axes) -> None:
    points = np.array([(result.coefficient, result.improvement) for result in results])
    ax.axhline(0, color="0.8", linewidth=0.8)
    ax.plot(*points.T, "o", color="C0")
    if len(points) > 2 and np.ptp(points, axis=0).all():
        ends = np.array([points[:, 0].min(), points[:, 0].max()])
        ax.plot(ends, np.polyval(np.polyfit(points[:, 0], points[:, 1], 1), ends), "--", color="0.6", linewidth=1)
        ax.set_title(f"Correlation {np.corrcoef(points.T)[0, 1]:.2f}")
    ax.set(xlabel="Asymmetry coefficient", ylabel="Improvement of EADS over DS")
    ax.margins(0.12)
    name_points(ax, points, [result.name for result in results])
