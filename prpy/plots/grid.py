"""Running a mapping over the plane that some axes show."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Floats, counted
from prpy.core.construct import disdataset, prdataset
from prpy.core.dataset import Dataset
from prpy.core.functions import as_mapping_object
from prpy.core.mapping import Mapping, Untrained

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["gridsize"]

ONE_FEATURE = "prpy-one-feature"  # marks the points of a scatter plot that has no second feature
_settings = {"gridsize": 200}


def gridsize(n: int | None = None) -> int:
    """Set the number of points along each axis at which `plotc` and `plotm` run a mapping, and return it.

    >>> gridsize()
    200
    """
    if n is not None:
        if n != int(n) or n < 2:
            raise ValueError(f"gridsize needs a whole number from 2, not {n!r}.")
        _settings["gridsize"] = int(n)
    return _settings["gridsize"]


def plotted_mapping(w: Any, user: str) -> Mapping:
    mapping = as_mapping_object(w, user)
    if isinstance(mapping, Untrained):
        raise TypeError(f"{user} needs a trained mapping, but {mapping.name} is untrained; plot A * ({mapping.name}).")
    return mapping


def ticks(ax: Axes, user: str) -> tuple[Floats, Floats]:
    """The coordinates of the grid along both axes, whose limits stay as they are from now on."""
    if ax.name == "3d" or (not ax.has_data() and ax.get_autoscale_on()):
        raise ValueError(
            f"{user} draws over a plot of one or two features; call scatterd(A) first, or set the axes' limits."
        )
    x, y = ax.set_xlim(ax.get_xlim()), ax.set_ylim(ax.get_ylim())
    return np.linspace(*x, gridsize()), np.linspace(*y, gridsize())


def shows_one_feature(ax: Axes) -> bool:
    return any(line.get_gid() == ONE_FEATURE for line in ax.lines)


def input_count(w: Mapping) -> int | None:
    """How many columns the mapping reads, if it tells."""
    first = _first_step(w)
    return None if first is None else len(first.state.get("columns", range(first.inputs.count)))


def on_grid(w: Mapping, coordinates: list[Floats], user: str) -> Dataset:
    """The output at each point of the grid, with the first coordinate running fastest."""
    points = np.column_stack([mesh.ravel() for mesh in np.meshgrid(*coordinates)])
    first = _first_step(w)
    if first is not None and len(coordinates) not in (first.inputs.count, input_count(w)):
        raise ValueError(
            f"{user} shows {counted(len(coordinates), 'feature')}, but {w.name} takes {input_count(w)}. Train it on "
            "the data of the plot, such as A[:, :2] or A * pcam(A, 2)."
        )
    output: Dataset = w.map(prdataset(points) if first is None else _as_input(points, first))
    return output


def _as_input(points: Floats, first: Any) -> Dataset:
    """The points as the features or prototypes that a first step was trained on, or as those that it selects."""
    inputs = first.inputs
    columns = np.arange(inputs.count) if inputs.count == points.shape[1] else first.state["columns"]
    if inputs.prototypes is not None:
        return disdataset(points, prototypes=inputs.prototypes.take(columns))
    features = np.zeros((len(points), inputs.count))
    features[:, columns] = points
    return prdataset(features)


def _first_step(w: Mapping) -> Any:
    """The trained step that gets the input, if there is one that knows its columns."""
    first = w.steps[0]
    if first.definition.name == "stacked":
        return _first_step(next(first.inner()))
    return first if getattr(first, "inputs", None) is not None else None
