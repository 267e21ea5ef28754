"""The figures of the disagreement paper."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.plots.annotation import name_points
from prpy.plots.axes import literal
from prpy.plots.results import draw
from prpy.studies.characterization import Characterization
from prpy.studies.disagreements import Disagreement
from prpy.studies.novelty import Novelty
from prpy.studies.projection import Projection, cps, pps
from prpy.studies.rates import Acceptance, Membership
from prpy.studies.space import ProblemSpace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__: list[str] = []

_ROLES = {"representation": ("s", "C1", 8.5), "boundary": ("o", "C3", 12)}


def _single(result: Any) -> Any:
    if isinstance(result, list) and len(result) > 1:
        raise ValueError("These results cannot share axes; draw each with plote(result, ax=ax).")
    return result[0] if isinstance(result, list) else result


@draw.register(Projection)
@draw.register(Disagreement)
@draw.register(ProblemSpace)
def _draw_projection(result: Any, ax: Axes) -> None:
    result = _single(result)
    projection = (
        result if isinstance(result, Projection) else (pps if isinstance(result, ProblemSpace) else cps)(result)
    )
    _draw_map(projection, ax)
    _finish_map(ax, +projection, list(projection.names))


@draw.register(Characterization)
def _draw_characterization(result: Any, ax: Axes) -> None:
    result = _single(result)
    projection = pps(result.space)
    place = result.distances[None] * projection.mapping
    _draw_map(projection, ax)
    for name in result.nearest:
        ends = np.vstack([place, (+projection)[result.space.names.index(name)]])
        ax.plot(*ends.T, ":", color="C2", linewidth=1, zorder=1, label="nearest" * (name == result.nearest[0]))
    ax.plot(*place.T, "*", color="C2", markersize=13)
    name, verdict = result.disagreement.problem or "This problem", "accepted" if result.accepted else "rejected"
    ax.set_title(literal(f"{name}: {verdict}, margin {result.margin:+.2f}"))
    _finish_map(ax, np.vstack([+projection, place]), [*projection.names, name])


def _draw_map(projection: Projection, ax: Axes) -> None:
    points = +projection
    ax.plot(*points.T, "o", color="C0", markersize=4.5)
    for role, names in projection.marked.items():
        marker, colour, size = _ROLES[role]
        chosen = points[np.isin(projection.names, names)]
        ax.plot(*chosen.T, marker, color=colour, markersize=size, markerfacecolor="none", label=role)
    ax.set_title(literal(projection.table().title))


def _finish_map(ax: Axes, points: Floats, names: list[str]) -> None:
    ax.set_aspect("equal", "datalim")
    ax.margins(0.14)
    if entries := len(ax.get_legend_handles_labels()[1]):
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.06), ncols=entries, frameon=False)
    name_points(ax, points, names)


@draw.register(Acceptance)
def _draw_acceptance(result: Any, ax: Axes, *styles: Any, **options: Any) -> None:
    draw.dispatch(Acceptance.__base__)(result, ax, *styles, **options)
    ax.set(ylim=(-0.04, 1.04), xticks=(result[0] if isinstance(result, list) else result).xvalues)


@draw.register(Membership)
def _draw_membership(result: Any, ax: Axes) -> None:
    result = _single(result)
    rows = np.arange(len(result.names))
    for shift, rates, (role, (_, colour, _)) in zip((-0.2, 0.2), (+result).T, _ROLES.items(), strict=True):
        ax.barh(rows + shift, rates, 0.4, color=colour, label=role)
    _name_rows(ax, result.names, result.table().title)
    ax.legend(frameon=False)


@draw.register(Novelty)
def _draw_novelty(result: Any, ax: Axes) -> None:
    result = _single(result)
    new = result.space.panel[-1].name
    ranked = sorted((result.members | {new: result.novelty}).items(), key=lambda item: -item[1])
    names, values = zip(*ranked, strict=True)
    ax.barh(range(len(names)), values, color=["C1" if name == new else "C0" for name in names])
    _name_rows(ax, names, "Mean disagreement with the nearest member")


def _name_rows(ax: Axes, names: Any, xlabel: str) -> None:
    ax.set_yticks(range(len(names)), list(map(literal, names)))
    ax.yaxis.set_inverted(True)
    ax.set_xlabel(xlabel)
