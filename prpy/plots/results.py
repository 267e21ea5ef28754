"""`plote`, which draws any result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.curves import Curves
from prpy.core.results import Result
from prpy.plots.axes import current_axes, legend_entry, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plote"]

_MOST_MARKERS = 30
_SMALLEST_FONT = 5
_SWITCHES = {"nolegend": ("legend", False), "errorbar": ("errorbar", True), "noapperror": ("apparent", False)}


@overload
def plote(result: str | None = None, *styles: Any, ax: Axes | None = None, **options: Any) -> Any: ...
@overload
def plote(result: Result | Sequence[Any], *styles: Any, ax: Axes | None = None, **options: Any) -> Axes: ...
def plote(result: Any = None, *styles: Any, ax: Axes | None = None, **options: Any) -> Any:
    """Draw a result, or a list of results of one kind, and return the axes.

    Curves take, in any order, format strings such as 'r--', a line width (below 5), a font size, and 'nolegend',
    'errorbar', 'noapperror' or 'Location' with a place for the legend. The studies describe their own options.

    >>> ax = plote(prcrossval(gendatb(rng=0), [ldc, bayesl], 5, 3, rng=0))
    >>> len(ax.patches)
    2
    """
    is_style = isinstance(result, str)
    if is_style or is_empty(result):  # e * plote('nolegend')
        styles = (result, *styles) if is_style else styles
        return _after_a_result(lambda later: plote(later, *styles, ax=ax, **options))
    results = _flattened(result)
    if len({type(item) for item in results}) != 1 or not isinstance(results[0], Result):
        raise TypeError(f"plote draws a result, such as that of cleval, or a list of one kind, but got {result!r}.")
    axes = current_axes(ax)
    draw.dispatch(type(results[0]))(
        results if isinstance(result, list | tuple) else results[0], axes, *styles, **options
    )
    return axes


def _after_a_result(function: Any) -> Any:
    function.draws_results = True
    return function


_after_a_result(plote)


def _flattened(result: Any) -> list[Any]:
    return [leaf for item in result for leaf in _flattened(item)] if isinstance(result, list | tuple) else [result]


@singledispatch
def draw(result: Any, ax: Axes) -> None:
    """Draw a result, or a list of them. Each kind registers its own way; the default is a bar a number."""
    names: list[str] = []
    for item in _flattened(result):
        if np.ndim(+item) == 0:
            names.append(getattr(item, "classifier", "") or item.table().index[0])
        elif np.ndim(+item) == 1:
            names += item.table().index
        else:
            names += [f"{row}, {column}" for row in item.datasets for column in item.names]
    values = np.concatenate([np.ravel(+item) for item in _flattened(result)])
    spread = np.concatenate([np.ravel(getattr(item, "std", 0.0)) for item in _flattened(result)])
    ax.barh(range(len(values)), values, xerr=spread if spread.any() else None, tick_label=list(map(literal, names)))
    ax.yaxis.set_inverted(True)
    ax.set_xlabel(literal(_joined(getattr(item, "criterion", "error") for item in _flattened(result))))


def _joined(labels: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(labels))


@draw.register(Curves)
def _draw_curves(result: Any, ax: Axes, *styles: Any, **options: Any) -> None:
    first, *others = results = _flattened(result)
    curves = [curve for item in results for curve in item.curves]
    titles_differ = any(other.title != first.title for other in others)
    if titles_differ:
        curves = [replace(curve, name=f"{item.title}: {curve.name}") for item in results for curve in item.curves]
    names = [curve.name for curve in curves]
    if len(set(names)) < len(names):
        curves = [replace(curve, name=f"{curve.name} ({i})") for i, curve in enumerate(curves)]
    merged = Curves(
        curves,
        "" if titles_differ else first.title,
        _joined(item.xlabel for item in results),
        _joined(item.ylabel for item in results),
        any(item.log_x for item in results),
    )
    _draw_lines(merged, ax, **_parsed(styles) | options)


def _parsed(styles: tuple[Any, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {"formats": []}
    items = iter(_flattened(styles))
    for style in items:
        if not isinstance(style, str):
            options["linewidth" if style < _SMALLEST_FONT else "fontsize"] = style
        elif style.lower() == "location":
            options["location"] = _legend_place(next(items, "best"))
        elif style.lower() in _SWITCHES:
            options.update([_SWITCHES[style.lower()]])
        else:
            options["formats"].append(style)
    return options


def _legend_place(place: str) -> str:
    """MATLAB's compass points in matplotlib's words."""
    for compass, words in (("north", "upper "), ("south", "lower "), ("east", "right"), ("west", "left")):
        place = place.lower().replace(compass, words)
    return {"upper ": "upper center", "lower ": "lower center", "left": "center left"}.get(place, place)


def _mark_x_axis(result: Curves, ax: Axes) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator

    if result.log_x:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.xaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
    elif all(np.asarray(curve.x).dtype.kind in "iu" for curve in result.curves):
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def _draw_lines(
    result: Curves,
    ax: Axes,
    formats: Any = (),
    linewidth: float | None = None,
    fontsize: float | None = None,
    legend: bool = True,
    location: Any = "best",
    errorbar: bool = False,
    apparent: bool = True,
) -> None:
    for i, curve in enumerate(result.curves):
        style = formats[i % len(formats)] if formats else "o-" if len(curve.x) <= _MOST_MARKERS else "-"
        (line,) = ax.plot(curve.x, curve.y, style, label=legend_entry(curve.name), linewidth=linewidth, markersize=4)
        if errorbar and curve.std is not None:
            ax.errorbar(curve.x, curve.y, curve.std, fmt="none", color=line.get_color(), capsize=3)
        if apparent and curve.apparent is not None:
            ax.plot(curve.x, curve.apparent, ":", color=line.get_color(), linewidth=linewidth)
    if apparent and any(curve.apparent is not None for curve in result.curves):
        ax.plot([], [], ":", color="grey", label="on the training set")
    _mark_x_axis(result, ax)
    ax.set_title(literal(result.title), {"fontsize": fontsize} if fontsize else None)
    ax.set_xlabel(literal(result.xlabel), fontsize=fontsize)
    ax.set_ylabel(literal(result.ylabel), fontsize=fontsize)
    if fontsize:
        ax.tick_params(labelsize=fontsize)
    if legend and any(result.names):
        ax.legend(loc=location, fontsize=fontsize, frameon=False)
