"""How often classifiers label the same new object differently.

After Duin, Pękalska and Tax, "The characterization of classification problems by classifier disagreements" (2004).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prpy.classifiers.linear import fisherc, loglc, nmc
from prpy.classifiers.naive_bayes import naivebc
from prpy.classifiers.neighbours import knnc
from prpy.classifiers.networks import lmnc
from prpy.classifiers.normal import qdc, udc
from prpy.classifiers.parzen import parzenc
from prpy.classifiers.support_vectors import svc
from prpy.classifiers.trees import treec
from prpy.core.arrays import Floats, counted
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.functions import as_mapping_object
from prpy.core.labels import label_positions
from prpy.core.mapping import Mapping, Untrained
from prpy.core.randomness import Seed, generator
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.core.threads import one_blas_thread
from prpy.core.workers import run_tasks
from prpy.data.splitting import assign_folds
from prpy.dissimilarity.proximity import proxm
from prpy.evaluation.decisions import labeld
from prpy.evaluation.performance import testc
from prpy.evaluation.validation import held_out_outputs, untrained_list

__all__ = ["disagreement", "standard_panel"]


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(Result):
    """`+result` is the matrix: the share of held-out objects that two classifiers label differently."""

    matrix: Floats
    names: list[str]
    errors: Floats
    """Of each classifier; NaN for a test set without labels."""
    problem: str
    method: str
    features: int
    class_sizes: tuple[int, ...]
    """Of the training set, or of the whole set under cross-validation."""
    checksum: int
    """Of its objects and their labels, to know the set again."""

    def __pos__(self) -> Floats:
        return self.matrix.copy()

    def best(self, count: int = 3) -> list[str]:
        """The classifiers with the lowest errors."""
        return [self.names[i] for i in self.errors.argsort(kind="stable")[:count] if np.isfinite(self.errors[i])]

    def table(self) -> Table:
        title = f"Disagreement{f' on {self.problem}' * bool(self.problem)}, {self.method}"
        index = [f"{i:<2} {name}" for i, name in enumerate(self.names)]
        cells = np.column_stack([self.errors, self.matrix]).tolist()
        return Table(title, ["error", *range(len(index))], index, cells, digits=2)

    def to_frame(self) -> Any:
        cells = np.column_stack([self.errors, self.matrix]).tolist()
        return Table("", ["error", *self.names], self.names, cells).frame()


def standard_panel() -> list[Mapping]:
    """The thirteen untrained classifiers of the disagreement paper, under its names.

    >>> [u.name for u in standard_panel()][:4]
    ['NMC', 'Fisher', 'UNormalBC', 'NormalBC']
    """
    return as_panel(
        {
            "NMC": nmc,
            "Fisher": fisherc,
            "UNormalBC": udc,
            "NormalBC": qdc,
            "NaiveBC": naivebc(10),
            "ParzenC": parzenc,
            "1-NN": knnc(1),
            "k-NN": knnc,
            "LogC": loglc,
            "SVC-1": svc(proxm("p", 1), 1),
            "SVC-2": svc(proxm("p", 2), 1),
            "LM-NeurC": lmnc(5),
            "CART": treec("maxcrit", 3),
        }
    )


def as_panel(classifiers: Any) -> list[Mapping]:
    """Mappings with distinct names, from a list, from a dict by name, or the standard ones from None."""
    if classifiers is None:
        return standard_panel()
    given = list(classifiers.values()) if isinstance(classifiers, dict) else classifiers
    if not isinstance(given, list | tuple) or len(given) < 2:
        raise ValueError(f"A panel is a list of two classifiers or more, such as [nmc, qdc], but got {classifiers!r}.")
    members = [as_mapping_object(item, "A panel") for item in given]
    names = list(map(str, classifiers)) if isinstance(classifiers, dict) else [u.name for u in members]
    return [replace(u, given_name=name) for u, name in zip(members, numbered_apart(names), strict=True)]


def numbered_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repetition."""
    distinct: list[str] = []
    for name in names:
        variants = (name if copy == 1 else f"{name} ({copy})" for copy in range(1, len(names) + 1))
        distinct.append(next(variant for variant in variants if variant not in distinct))
    return distinct


def disagreement(
    A: Any,
    classifiers: Any = None,
    test: Any = None,
    folds: int | None = 10,
    rng: Seed = None,
    *,
    n_jobs: int | None = None,
) -> Disagreement:
    """For each pair of classifiers, the share of held-out objects that they label differently.

    The objects are those of `test`, which needs no labels, or else those of A under cross-validation. The panel is a
    list of mappings or a dict of them by name; by default `standard_panel()`. The result has `.names` and `.errors`,
    and `plote` draws it as `cps` does.

    >>> result = disagreement(gendatb(rng=0), [nmc, ldc, knnc(1)], rng=0)
    >>> result.names, (+result).shape
    (['nmc', 'ldc', 'knnc(1)'], (3, 3))
    """
    A, panel, random = as_dataset(A), as_panel(classifiers), generator(rng)
    with one_blas_thread():
        if test is None:
            fold = assign_folds(A, folds and min(folds, len(A)), random)
            untrained = untrained_list(panel, "disagreement")
            (outputs,) = held_out_outputs(A, untrained, [fold], user="disagreement", rng=random, n_jobs=n_jobs)
            method = f"by {fold.max() + 1}-fold cross-validation"
        else:
            S = as_dataset(test)
            tasks = ((A, S, member) for member in panel)
            outputs = run_tasks(_output, tasks, len(panel), title="disagreement", rng=random, n_jobs=n_jobs)
            method = f"tested on {counted(len(S), 'object')}"
    labels = np.concatenate([labeld(output) for output in outputs])
    assigned = label_positions(labels, labels).reshape(len(panel), -1)
    return Disagreement(
        matrix=np.array([(assigned != row).mean(axis=1) for row in assigned]),
        names=[member.name for member in panel],
        errors=np.array([float(testc(output)) if output.class_sizes.any() else np.nan for output in outputs]),
        problem=A.name or "",
        method=method,
        features=A.shape[1],
        class_sizes=tuple(A.class_sizes[A.class_sizes > 0].tolist()),
        checksum=checksum(A),
    )


def _output(T: Dataset, S: Dataset, classifier: Mapping) -> Any:
    return S * (T * classifier if isinstance(classifier, Untrained) else classifier)


def checksum(A: Dataset) -> int:
    return int(A.ids @ (A.nlab + 2))  # overflows on purpose
