"""The outcome of the asymmetry study, and the advice that follows from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from prpy.core.arrays import Floats, Ints, counted, preview
from prpy.core.results import Result
from prpy.core.tables import Table, wrapped

if TYPE_CHECKING:
    import pandas as pd

SELECTORS = ("forward", "random")
DOUBLED = "ds2"


@dataclass(frozen=True, eq=False, repr=False)
class AsymmetryStudy(Result):
    """`+result` is the mean errors: spaces by selectors by sizes."""

    name: str
    errors: dict[tuple[str, str], Floats]
    nearest_neighbour: Floats
    """For each split, the error of 1-NN with all training objects."""
    coefficient: float
    sizes: tuple[int, ...]
    left_out: tuple[int, ...]
    class_sizes: Ints
    split_sizes: tuple[int, int]
    classifier: str

    @property
    def spaces(self) -> list[str]:
        return list(dict.fromkeys(space for space, _ in self.errors))

    @property
    def improvement(self) -> float:
        """The mean error of 'ds' minus that of 'eads', summed over the sizes and both selectors."""
        return float(sum((self.errors["ds", s] - self.errors["eads", s]).mean(axis=0).sum() for s in SELECTORS))

    def __pos__(self) -> Floats:
        return np.array([[self.errors[space, s].mean(axis=0) for s in SELECTORS] for space in self.spaces])

    def deviations(self, space: str, selector: str) -> Floats:
        return _deviation(self.errors[space, selector])

    def table(self) -> Table:
        keys = [(space, selector) for selector in SELECTORS for space in self.spaces]
        cells = [list(map(_with_deviation, self.errors[key].T)) for key in keys]
        train, test = self.split_sizes
        splits = counted(len(self.nearest_neighbour), "split")
        title = (
            f"{self.name or 'Asymmetry'}: coefficient {self.coefficient:.3g}, improvement {self.improvement:.3f}\n"
            f"Error ± standard deviation of {self.classifier} over {splits} "
            f"into {train} training and {test} test objects"
        )
        notes = wrapped(self._advice())
        return Table(title, self.sizes, [f"{selector} {space}" for space, selector in keys], cells, notes, "prototypes")

    def to_frame(self) -> pd.DataFrame:
        """One row for each space, selector, split and size."""
        rows = [
            (*key, split, self.sizes[size], error)
            for key, errors in self.errors.items()
            for (split, size), error in np.ndenumerate(errors)
        ]
        return Table("", ["space", "selector", "split", "size", "error"], range(len(rows)), rows).frame()

    def _advice(self) -> list[str]:
        both_ways = [space for space in self.spaces if space not in ("ds", DOUBLED)]
        notes = [f"For a given number of prototypes, {self._choice(['ds', *both_ways], slice(None))}"]
        doubled = np.flatnonzero(np.isfinite(self.errors[DOUBLED, "forward"]).all(axis=0))
        if len(doubled):
            notes.append(
                f"For a given number of measurements, {self._choice([DOUBLED, *both_ways], doubled)} "
                f"({DOUBLED} is the plain space with twice the prototypes.)"
            )
        notes.append(
            f"1-NN with all training objects as prototypes has error {_with_deviation(self.nearest_neighbour)}."
        )
        if few := [size for size in self.sizes if size < len(self.class_sizes)]:
            notes.append(
                f"With {preview(few)} there are fewer prototypes than the {len(self.class_sizes)} classes, so some "
                "classes have none, and any extra column tends to help."
            )
        if self.left_out:
            notes.append(f"Sizes {preview(self.left_out)} were left out, as there are fewer training objects.")
        return notes

    def _choice(self, spaces: list[str], sizes: slice | Ints) -> str:
        """The first space, and so the simplest, that the best one does not beat by more than the noise."""
        by_split = {name: np.mean([self.errors[name, s][:, sizes] for s in SELECTORS], axis=(0, 2)) for name in spaces}
        best = min(spaces, key=lambda name: by_split[name].mean())
        gaps = {name: by_split[name] - by_split[best] for name in spaces if name != best}
        within_noise = [name for name, gap in gaps.items() if not gap.mean() > _noise(gap)]
        advised = next(name for name in spaces if name == best or name in within_noise)
        where = {name: "within" if name in within_noise else "beyond" for name in gaps}
        comparisons = [
            f"{n} by {gap.mean():.4f} ({where[n]} the noise of {_noise(gap):.4f})" for n, gap in gaps.items()
        ]
        return f"take {advised}. Over all sizes and selectors, {best} leads {' and '.join(comparisons)}."


def _deviation(values: Floats) -> Floats:
    return np.asarray(values.std(axis=0, ddof=min(1, len(values) - 1)))


def _with_deviation(errors: Floats) -> str:
    return f"{errors.mean():.3f} ±{_deviation(errors):.3f}" if np.isfinite(errors).all() else "-"


def _noise(differences: Floats) -> float:
    """Half the 95% interval of the mean of paired differences."""
    if len(differences) < 2:
        return np.inf
    return float(
        scipy.special.stdtrit(len(differences) - 1, 0.975) * _deviation(differences) / np.sqrt(len(differences))
    )
