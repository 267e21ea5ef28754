"""The space of problems: their distances, and the one-class classifier that bounds them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, read_only
from prpy.core.construct import disdataset
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.data.bundled import bundled_file
from prpy.oneclass.linear_programming import dlpdd
from prpy.studies.disagreements import Disagreement, as_panel
from prpy.studies.problems import measure_problems, named_problems

__all__ = ["problem_space", "standard_space"]

STANDARD_SPACE = "standard_space.json"
STANDARD_SEED = 0


@dataclass(frozen=True, eq=False, repr=False)
class ProblemSpace(Result):
    """`+space` is the distances between the problems, and `space[name]` the disagreements on one of them."""

    disagreements: Sequence[Disagreement]
    panel: Sequence[Mapping]
    folds: int | None

    def __post_init__(self) -> None:
        if len(self.disagreements) < 2:
            raise ValueError(f"A space needs two problems or more, but has {self.names}; for one, use disagreement.")

    @property
    def names(self) -> list[str]:
        return [result.problem for result in self.disagreements]

    def __getitem__(self, name: str) -> Disagreement:
        if name not in self.names:
            raise KeyError(f"This space has no problem {name!r}; it has {', '.join(self.names)}.")
        return self.disagreements[self.names.index(name)]

    def distances_from(self, result: Disagreement) -> Floats:
        """To each problem, the sum of the absolute differences of the two matrices."""
        return np.array([np.abs(result.matrix - known.matrix).sum() for known in self.disagreements])

    @cached_property
    def distances(self) -> Floats:
        return read_only(np.array([self.distances_from(result) for result in self.disagreements]))

    def __pos__(self) -> Floats:
        return self.distances

    @cached_property
    def classifier(self) -> Trained:
        """The one-class classifier on the distances, which accepts every problem of the space."""
        return disdataset(self.distances) * dlpdd(0)

    def margin(self, result: Disagreement) -> float:
        """How far inside the space a problem with these disagreements lies; negative outside."""
        return _margin(self.classifier, self.distances_from(result))

    @property
    def representation(self) -> list[str]:
        """The problems that a new one must be compared with."""
        return [self.names[i] for i in self.classifier.support]

    @property
    def boundary(self) -> list[str]:
        """The problems that the others reject."""
        return [name for name, margin in zip(self.names, self._margins_left_out, strict=True) if margin < 0]

    @cached_property
    def _margins_left_out(self) -> list[float]:
        others = ~np.eye(len(self.names), dtype=bool)
        D = self.distances
        return [
            _margin(disdataset(D[rest][:, rest]) * dlpdd(0), row[rest]) for row, rest in zip(D, others, strict=True)
        ]

    def add(self, problems: Any, rng: Seed = None, *, n_jobs: int | None = None) -> ProblemSpace:
        """A space with these problems too. Only the new ones are measured."""
        new = named_problems(problems)
        if taken := [name for name in new if name in self.names]:
            raise ValueError(f"This space has {', '.join(taken)} already; name the new one, as in add({{'Mine': A}}).")
        measured = measure_problems(new, self.panel, self.folds, rng, n_jobs)
        return replace(self, disagreements=(*self.disagreements, *measured))

    def without(self, *names: str | Sequence[str]) -> ProblemSpace:
        """A space with all problems but these."""
        dropped = [self[name].problem for item in names for name in ([item] if isinstance(item, str) else item)]
        return replace(self, disagreements=tuple(r for r in self.disagreements if r.problem not in dropped))

    def table(self) -> Table:
        marked = self.representation, self.boundary
        cells = [
            [r.features, " + ".join(map(str, r.class_sizes)), *("x" * (r.problem in names) for names in marked)]
            + ["".join(r.best(1)), float(r.errors.min())]
            for r in self.disagreements
        ]
        title = f"{len(self.names)} problems by the disagreements of {len(self.panel)} classifiers"
        note = "R: needed to classify a new problem. B: rejected by the space of the others."
        return Table(title, ["features", "objects", "R", "B", "best", "its error"], self.names, cells, [note])

    def stored_form(self) -> str:
        """The disagreements as JSON, a line for each problem."""
        lines = (json.dumps(asdict(result), default=np.ndarray.tolist) for result in self.disagreements)
        return "[" + ",\n".join(lines) + "]\n"


def _margin(w: Trained, distances: Floats) -> float:
    return float(w.threshold - distances @ w.weights)


def problem_space(
    problems: Any = None, classifiers: Any = None, rng: Seed = None, *, folds: int = 10, n_jobs: int | None = None
) -> ProblemSpace:
    """Compare problems by the disagreements of a panel on them. By default both are the paper's.

    `problems` is a list, or a dict by name. A problem is a dataset, which is cross-validated; a pair of a training and
    a test set; a function that draws a training set, such as `lambda: gendatb(20)`, whose further draws give 1,000
    test objects a class; or the name of a standard one. The space has `.names`, `.distances`, `.representation` and
    `.boundary`; `.add(problems)` and `.without(names)` give a new one.

    >>> space = problem_space(["Sonar", "Banana-20", gendath], [nmc, qdc, knnc(1)], rng=0)
    >>> space.add({"Mine": iris()}, rng=0).without("Sonar").names
    ['Banana-20', 'gendath', 'Mine']
    """
    panel = as_panel(classifiers)
    return ProblemSpace(tuple(measure_problems(named_problems(problems), panel, folds, rng, n_jobs)), panel, folds)


@cache
def standard_space() -> ProblemSpace:
    """The bundled result of `problem_space(rng=0)` on all 18 problems.

    >>> standard_space()["Biomed"].class_sizes
    (127, 67)
    """
    return ProblemSpace(
        tuple(map(_restored, json.loads(bundled_file(STANDARD_SPACE).read_bytes()))), as_panel(None), 10
    )


def _restored(record: dict[str, Any]) -> Disagreement:
    arrays = {name: read_only(np.array(record[name])) for name in ("matrix", "errors")}
    record.update(arrays, class_sizes=tuple(record["class_sizes"]))
    return Disagreement(**record)


def chosen_space(space: Any, user: str) -> ProblemSpace:
    if not isinstance(space, ProblemSpace | None):
        raise TypeError(f"{user} needs a space as problem_space gives it, but got {space!r}.")
    return standard_space() if space is None else space
