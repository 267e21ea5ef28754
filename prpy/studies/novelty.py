"""What a new classifier adds to a panel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, preview
from prpy.core.randomness import Seed
from prpy.core.results import Result
from prpy.core.tables import Table, wrapped
from prpy.studies.disagreements import as_panel
from prpy.studies.space import ProblemSpace, problem_space

__all__ = ["classifier_novelty"]


@dataclass(frozen=True, eq=False, repr=False)
class Novelty(Result):
    """`+result` is, for each problem, the new classifier's disagreement with its nearest member of the panel."""

    space: ProblemSpace
    """With the new classifier as the last of the panel."""

    @property
    def _matrices(self) -> Floats:
        return np.array([result.matrix for result in self.space.disagreements])

    @property
    def _errors(self) -> Floats:
        return np.array([result.errors for result in self.space.disagreements])

    def __pos__(self) -> Floats:
        return np.asarray(self._matrices[:, -1, :-1].min(axis=1))

    @property
    def novelty(self) -> float:
        """The mean of `+result`."""
        return float((+self).mean())

    @property
    def nearest(self) -> list[str]:
        """For each problem, the member that the new classifier is most like."""
        return [self.space.panel[i].name for i in self._matrices[:, -1, :-1].argmin(axis=1)]

    @property
    def _members_by_problem(self) -> Floats:
        old = self._matrices[:, :-1, :-1]
        return np.asarray(np.where(np.eye(old.shape[1], dtype=bool), np.inf, old).min(axis=2))

    @property
    def members(self) -> dict[str, float]:
        """The novelty of each member among the other members."""
        means = self._members_by_problem.mean(axis=0).tolist()
        return {member.name: mean for member, mean in zip(self.space.panel, means, strict=False)}

    @property
    def most_accurate(self) -> list[str]:
        """The problems on which it has a lower error than every member."""
        wins = self._errors[:, -1] < self._errors[:, :-1].min(axis=1)
        return [name for name, win in zip(self.space.names, wins, strict=True) if win]

    @property
    def tells_apart(self) -> list[tuple[str, str]]:
        """The pairs of problems between which its disagreements with the members differ more than any member's do.

        The pair whose distance grows by the largest factor comes first.
        """
        first, second = np.triu_indices(len(self.space.names), 1)
        gaps = np.abs(self._matrices[first] - self._matrices[second])[:, :, :-1].sum(axis=2)
        new, members = gaps[:, -1], gaps[:, :-1]
        order = np.argsort(members.sum(axis=1) / np.where(new > 0, new, 1), kind="stable")
        count = members.shape[1]  # it is compared with all members, and a member with the others
        chosen = order[(new / count > members.max(axis=1) / (count - 1) + 1e-12)[order]]
        return [(self.space.names[first[i]], self.space.names[second[i]]) for i in chosen]

    def table(self) -> Table:
        name, members = self.space.panel[-1].name, self.members
        lowest, highest = min(members, key=members.__getitem__), max(members, key=members.__getitem__)
        columns = {
            "nearest member": self.nearest,
            "disagreement": (+self).tolist(),
            "members' median": np.median(self._members_by_problem, axis=1).tolist(),
            "error": self._errors[:, -1].tolist(),
            "members' lowest": self._errors[:, :-1].min(axis=1).tolist(),
        }
        notes = [
            f"Its mean novelty is {self.novelty:.3f}, above that of {sum(v < self.novelty for v in members.values())} "
            f"of the {len(members)} members, which run from {members[lowest]:.3f} ({lowest}) to "
            f"{members[highest]:.3f} ({highest}).",
            f"It is the most accurate on: {', '.join(self.most_accurate) or 'none'}.",
            f"It newly tells apart: {preview([f'{a} from {b}' for a, b in self.tells_apart], 5) or 'none'}.",
        ]
        cells = list(zip(*columns.values(), strict=True))
        return Table(f"Novelty of {name}", list(columns), self.space.names, cells, wrapped(notes), "problem")


def classifier_novelty(
    classifier: Any, problems: Any = None, classifiers: Any = None, rng: Seed = None, *, n_jobs: int | None = None
) -> Novelty:
    """How novel a classifier is beside a panel over a set of problems; by default the paper's, as in `problem_space`.

    The result has `.novelty` and the `.members`' own, the problems where it is `.most_accurate`, and the pairs of
    problems that it newly `.tells_apart`.

    >>> result = classifier_novelty(knnc(1), ["Spirals", "Banana-100"], [nmc, ldc, fisherc], rng=0)
    >>> result.novelty > max(result.members.values()), result.most_accurate
    (True, ['Spirals', 'Banana-100'])
    """
    return Novelty(problem_space(problems, [*as_panel(classifiers), classifier], rng, n_jobs=n_jobs))
