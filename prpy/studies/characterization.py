"""Is my problem a standard one?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.randomness import Seed, draw_seeds, own_stream
from prpy.core.results import Result
from prpy.core.tables import Table, wrapped
from prpy.studies.disagreements import Disagreement, disagreement
from prpy.studies.problems import standard_problem, training_and_test
from prpy.studies.space import ProblemSpace, chosen_space

__all__ = ["characterize"]

_NEAREST = 3
_WILD_SCALES = 100


@dataclass(frozen=True, eq=False, repr=False)
class Characterization(Result):
    """`+result` is the margin: from zero up, the problem is accepted."""

    disagreement: Disagreement
    space: ProblemSpace
    cautions: tuple[str, ...]

    @property
    def margin(self) -> float:
        return self.space.margin(self.disagreement)

    def __pos__(self) -> float:
        return self.margin

    @property
    def accepted(self) -> bool:
        return self.margin >= 0

    @property
    def distances(self) -> Floats:
        """To each problem of the space."""
        return self.space.distances_from(self.disagreement)

    @property
    def nearest(self) -> list[str]:
        """The three nearest problems of the space."""
        return [self.space.names[i] for i in self.distances.argsort(kind="stable")[:_NEAREST]]

    @property
    def best_on_nearest(self) -> dict[str, list[str]]:
        return {name: self.space[name].best() for name in self.nearest}

    @property
    def names(self) -> list[str]:
        return self.disagreement.names

    @property
    def errors(self) -> Floats:
        """Of each classifier on the problem."""
        return self.disagreement.errors

    def table(self) -> Table:
        own = self.disagreement.problem or "This problem"
        verdict = "accepted as one of" if self.accepted else "rejected as unlike"
        title = (
            f"{own} is {verdict} the {len(self.space.names)} problems, with margin {self.margin:+.2f} "
            f"on a threshold of {self.space.classifier.threshold:.2f}\n"
            f"Errors on it, {self.disagreement.method}, and on the nearest problems"
        )
        cells = np.column_stack([self.errors, *(self.space[name].errors for name in self.nearest)]).tolist()
        notes = [
            f"{name} is at distance {distance:.2f}; best there: {', '.join(best) or 'unknown'}."
            for (name, best), distance in zip(self.best_on_nearest.items(), np.sort(self.distances), strict=False)
        ]
        notes += wrapped(self.cautions)
        return Table(title, [own, *self.nearest], self.names, cells, notes, "classifier")


def characterize(
    A: Any, space: ProblemSpace | None = None, rng: Seed = None, *, test: Any = None, n_jobs: int | None = None
) -> Characterization:
    """Whether classifiers disagree on A as they do on the problems of a space, by default the bundled standard one.

    A is cross-validated, unless there is a `test` set or A is a pair or a generator as in `problem_space`. The result
    has `.accepted`, `.margin`, `.nearest`, `.best_on_nearest` and `.errors`; `plote` draws A among the other problems.
    A small margin can change sign with the seed: `acceptance_curve` gives rates.

    >>> result = characterize(gendatb(rng=0), test=gendatb([500, 500], rng=1), rng=0)
    >>> result.nearest[0]
    'Banana-100'
    """
    space = chosen_space(space, "characterize")
    if isinstance(A, str):
        A = standard_problem(A)
    with own_stream(draw_seeds(rng, 1)[0]):
        T, S = training_and_test(A if test is None else (A, test))
        result = disagreement(T, space.panel, S, space.folds, n_jobs=n_jobs)
    return Characterization(result, space, tuple(_cautions(T, result, space)))


def _cautions(T: Dataset, result: Disagreement, space: ProblemSpace) -> list[str]:
    cautions = []
    most = max(len(known.class_sizes) for known in space.disagreements)
    if len(result.class_sizes) > most:
        cautions.append(
            f"This problem has {len(result.class_sizes)} classes and those of the space at most {most}. More classes "
            "leave more room to disagree, which sways the verdict; try two at a time, with seldat(A, [first, second])."
        )
    spreads = np.zeros(0) if T.is_raw or isinstance(T, DisDataset) else T.data.std(axis=0)[np.ptp(T.data, axis=0) > 0]
    if len(spreads) and spreads.max() > _WILD_SCALES * spreads.min():
        cautions.append(
            f"The features have wildly different scales, with standard deviations from {spreads.min():.3g} to "
            f"{spreads.max():.3g}. The panel does not rescale them, which sways the verdict; compare with "
            "characterize(A * scalem(A, 'variance'))."
        )
    return cautions
