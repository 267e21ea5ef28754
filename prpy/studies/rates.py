"""Rates over repeats, since one run of the disagreement study depends on its seed."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from prpy.core.arguments import checked_repeats
from prpy.core.arrays import Floats, counted
from prpy.core.curves import Curve, Curves
from prpy.core.dataset import Dataset
from prpy.core.randomness import Seed
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.core.workers import run_tasks
from prpy.data.sampling import gendat
from prpy.studies.disagreements import checksum
from prpy.studies.problems import measure_problems, name_of, named_problems, ncorr, standard_problem
from prpy.studies.space import ProblemSpace, chosen_space, problem_space

__all__ = ["acceptance_curve", "membership_rates"]

_AXES = {"dimensions": "Features", "sizes": "Training objects", "fractions": "Sampled fraction"}
_PAPERS_DIMENSIONS = (2, 3, 4, 5, 7, 10, 15, 20)
_PAPERS_SIZE = 20


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Acceptance(Curves):
    """`+result` is the acceptance rates."""

    margins: Floats
    """Repeats by the values on the axis."""


def acceptance_curve(
    problem: Any = None,
    *,
    dimensions: Sequence[int] | None = None,
    sizes: Sequence[int] | None = None,
    fractions: Sequence[float] | None = None,
    size: Any = None,
    repeats: int = 10,
    space: ProblemSpace | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Acceptance:
    """How often a space accepts a problem, against its dimension, its training size or the sampled fraction.

    A generator is called as `problem(size, dimension)` or `problem(size)`, as `gendatd` can be, and each repeat has a
    new test set. The default is the paper's NCorrX with 20 objects, so without arguments this is its Figure 3. A
    dataset is cut to its first features or sampled, and then cross-validated; the whole of one that the space holds is
    not measured again. Text names a standard problem.

    >>> space = problem_space(["Sonar", "Liver", "Banana-20"], [nmc, qdc, knnc(1)], rng=0)
    >>> curve = acceptance_curve("Liver", fractions=[1, 0.5], repeats=3, space=space, rng=0)
    >>> float((+curve)[0]), curve.margins.shape
    (1.0, (3, 2))
    """
    space, repeats = chosen_space(space, "acceptance_curve"), checked_repeats(repeats)
    given = {axis: x for axis, x in zip(_AXES, (dimensions, sizes, fractions), strict=True) if x is not None}
    if len(given) > 1 or (not given and problem is not None):
        raise ValueError("acceptance_curve varies one thing; give one of dimensions=, sizes= and fractions=.")
    axis, values = given.popitem() if given else ("dimensions", _PAPERS_DIMENSIONS)
    if size is not None and (axis != "dimensions" or isinstance(problem, Dataset)):
        raise ValueError("size= is the training size of a generator whose dimensions= vary; leave it out here.")
    name = "NCorrX" if problem is None else name_of(problem) or "Problem"
    problem = ncorr if problem is None else standard_problem(problem) if isinstance(problem, str) else problem
    x = np.atleast_1d(values)
    variants = [_variant(problem, axis, value, size) for value in x.tolist()]
    stored = {result.checksum: result for result in space.disagreements}
    known = [stored.get(checksum(problem)) if variant is problem else None for variant in variants]
    new = {f"{x[j]} ({i}, {j})": variants[j] for i, j in np.ndindex(repeats, len(x)) if known[j] is None}
    measured = iter(measure_problems(new, space.panel, space.folds, rng, n_jobs))
    results = [[next(measured) if result is None else result for result in known] for _ in range(repeats)]
    margins = np.array([list(map(space.margin, row)) for row in results])
    if problem is ncorr and axis == "dimensions":
        name += f"-{sum(results[0][0].class_sizes)}"
    curve = Curve(name, x, (margins >= 0).mean(axis=0))
    return Acceptance([curve], f"Over {counted(repeats, 'repeat')}", _AXES[axis], "Acceptance rate", margins=margins)


def _variant(problem: Any, axis: str, value: Any, size: Any) -> Any:
    """The problem at one place on the axis."""
    if callable(problem) and axis != "fractions":
        return _resized(problem, size, value) if axis == "dimensions" else _resized(problem, value)
    if not isinstance(problem, Dataset):
        raise TypeError(f"acceptance_curve over {axis} needs a dataset, but got {problem!r}; sizes= suits a generator.")
    whole = {"dimensions": problem.shape[1], "sizes": len(problem), "fractions": 1}[axis]
    if not 0 < value <= whole:
        raise ValueError(f"For this dataset, {axis} lie above 0 and up to {whole}, but one is {value}.")
    if value == whole:
        return problem
    return problem[:, :value] if axis == "dimensions" else partial(_sample, problem, value)


def _resized(generator: Any, size: Any, dimension: int | None = None) -> Any:
    """The generator with another size and dimension, in place of any that `functools.partial` gave it."""
    function = getattr(generator, "func", generator)
    signature = inspect.signature(function)
    names = [name for name in signature.parameters if name != "rng"]
    if "k" in names or function.__module__.startswith("prpy."):  # the second argument of gendatb is no dimension
        names[1:] = ["k"] * ("k" in names)
    if len(names) < 1 + (dimension is not None):
        wanted = "a size" if dimension is None else "a size and a dimension"
        raise TypeError(f"{name_of(generator) or 'The function'} does not take {wanted}, as gendatd(n, k) does.")
    given = signature.bind_partial(*getattr(generator, "args", ()), **getattr(generator, "keywords", {})).arguments
    given[names[0]] = given.get(names[0], _PAPERS_SIZE) if size is None else size
    return partial(function, **given | ({} if dimension is None else {names[1]: dimension}))


def _sample(A: Dataset, size: float) -> Dataset:
    return gendat(A, size)[0]


@dataclass(frozen=True, eq=False, repr=False)
class Membership(Result):
    """`+result` has a row for each problem: its rate as a representation problem, and as a boundary problem."""

    spaces: Sequence[ProblemSpace]

    @property
    def names(self) -> list[str]:
        return self.spaces[0].names

    @property
    def representation(self) -> dict[str, float]:
        return self._rates([space.representation for space in self.spaces])

    @property
    def boundary(self) -> dict[str, float]:
        return self._rates([space.boundary for space in self.spaces])

    def _rates(self, members: list[list[str]]) -> dict[str, float]:
        return {name: sum(name in names for names in members) / len(members) for name in self.names}

    def __pos__(self) -> Floats:
        return np.column_stack([list(self.representation.values()), list(self.boundary.values())])

    def table(self) -> Table:
        title = f"Rates over {counted(len(self.spaces), 'repeat')}"
        return Table(title, ["representation", "boundary"], self.names, (+self).tolist(), corner="problem", digits=2)


def membership_rates(
    problems: Any = None, classifiers: Any = None, repeats: int = 10, rng: Seed = None, *, n_jobs: int | None = None
) -> Membership:
    """How often each problem is a representation problem and a boundary problem, over repeats of `problem_space`.

    >>> rates = membership_rates(["Spirals", "Banana-100", "Highleyman-100"], [nmc, qdc, knnc(1)], 2, rng=0)
    >>> rates.boundary["Spirals"]
    1.0
    """
    tasks = [(named_problems(problems), classifiers)] * checked_repeats(repeats)
    return Membership(run_tasks(problem_space, tasks, repeats, title="Spaces", rng=rng, n_jobs=n_jobs))
