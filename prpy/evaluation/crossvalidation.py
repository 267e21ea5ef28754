"""Cross-validation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arguments import checked_repeats
from prpy.core.arrays import Array, Floats, counted
from prpy.core.construct import as_dissimilarities
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.randomness import Seed, draw_seeds, generator
from prpy.core.tables import Table
from prpy.data.splitting import assign_folds
from prpy.dissimilarity.prototypes import selection
from prpy.evaluation.decisions import labeld
from prpy.evaluation.judging import criterion_name, data_first, judged
from prpy.evaluation.outcome import Outcome
from prpy.evaluation.performance import testc
from prpy.evaluation.validation import held_out_outputs, untrained_list

__all__ = ["crossval", "crossvald", "prcrossval"]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Outcome):
    """`+result` has an axis for the datasets and one for the classifiers, where those were lists."""

    errors: Floats
    """Datasets by classifiers by repeats."""
    datasets: list[str]
    names: list[str]
    title: str
    outputs: list[list[Dataset]]
    """By dataset and classifier: each object's held-out output in the first repeat."""
    axes: tuple[Any, Any]
    criterion: str

    further_outputs = "std, class_errors and labels"

    def __pos__(self) -> Any:
        return self.errors.mean(axis=2)[self.axes]

    @property
    def std(self) -> Any:
        """The standard deviation over the repeats."""
        return self._deviations[self.axes]

    @property
    def _deviations(self) -> Floats:
        return np.asarray(self.errors.std(axis=2, ddof=min(1, self.errors.shape[2] - 1)))

    @property
    def labels(self) -> Any:
        """The labels that the held-out objects got in the first repeat."""
        return self._of_outputs(labeld)

    @property
    def class_errors(self) -> Any:
        return self._of_outputs(lambda output: testc(output).class_errors)

    def _of_outputs(self, function: Any) -> Any:
        rows = [[function(output) for output in row][self.axes[1]] for row in self.outputs]
        return rows[self.axes[0]]

    def table(self) -> Table:
        columns: list[str] = []
        values: list[Array] = []
        for name, means, deviations in zip(self.datasets, self.errors.mean(axis=2), self._deviations, strict=True):
            columns += [name, "sd"] if self.errors.shape[2] > 1 else [name]
            values += [means, deviations] if self.errors.shape[2] > 1 else [means]
        return Table(self.title, columns, self.names, np.transpose(values).tolist(), corner="classifier")


@fixed(takes="objects", gives="result", lists="whole", older_form=data_first, sample="ldc, 3")
def prcrossval(
    A: Any,
    classifiers: Any = None,
    folds: int | None = None,
    repeats: int = 1,
    testfun: Any = None,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> CrossValidation:
    """The error of untrained classifiers by stratified cross-validation; leave-one-out without `folds`.

    Datasets and classifiers may be lists, and all classifiers see the same folds, with the priors of all of A.
    Held-out objects are never prototypes, and groups stay together. `testfun`, `testc` by default, judges the held-out
    outputs of all folds at once. Without classifiers, the result is each object's fold in each repeat.

    >>> A = prdataset([[0], [1], [2], [6], [5], [7], [8], [9]], [1, 1, 1, 1, 2, 2, 2, 2])
    >>> prcrossval(A, [ldc, bayesl])
    Leave-one-out cross-validation
    classifier  error
    ldc         0.250
    bayesl      0.250
    """
    return _cross_validated(A, classifiers, folds, repeats, testfun, None, rng, n_jobs, "prcrossval")


crossval = prcrossval


@fixed(takes="dissimilarities", lazy=True, gives="result", lists="whole", older_form=data_first, sample="ldc, 3, 4")
def crossvald(
    D: Any,
    classifiers: Any,
    folds: int | None = None,
    k: int | None = None,
    repeats: int = 1,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> CrossValidation:
    """`prcrossval` of dissimilarities, on `k` random prototypes out of each training set, or on all.

    >>> D = np.sqrt(distm(gendatb(rng=0)))
    >>> float(crossvald(D, bayesl, 5, 10, rng=0)) < 0.1
    True
    """
    D = [as_dissimilarities(item, "crossvald") for item in D] if isinstance(D, list | tuple) else D
    return _cross_validated(D, classifiers, folds, repeats, None, k, rng, n_jobs, "crossvald")


def _cross_validated(
    A: Any,
    classifiers: Any,
    folds: int | None,
    repeats: int,
    testfun: Any,
    prototypes: int | None,
    rng: Seed,
    n_jobs: int | None,
    user: str,
) -> CrossValidation:
    if isinstance(repeats, str):
        raise ValueError(f"{user} has no density-preserving splits; give a number of repeats, not {repeats!r}.")
    repeats = checked_repeats(repeats)
    several = isinstance(A, list | tuple)
    datasets = list(A) if several else [A]
    # One seed for all datasets, so that those of the same objects get the same folds.
    fold_seed, seed = draw_seeds(rng, 2)
    assigned = [repeated_folds(dataset, folds, repeats, fold_seed) for dataset in datasets]
    if classifiers is None:
        return np.array(assigned if several else assigned[0])  # type: ignore[return-value]
    mappings = untrained_list(classifiers, user)
    errors, first_outputs = [], []
    for dataset, its_folds in zip(datasets, assigned, strict=True):
        if prototypes is None:
            outputs = held_out_outputs(dataset, mappings, its_folds, user=user, rng=seed, n_jobs=n_jobs)
        else:
            outputs = []
            for fold, its_seed in zip(its_folds, draw_seeds(seed, repeats), strict=True):
                reduced = [selection(prototypes, "random", rng=its_seed) * u for u in mappings]
                outputs += held_out_outputs(dataset, reduced, [fold], user=user, rng=its_seed, n_jobs=n_jobs)
        errors.append(np.transpose([[float(judged(output, testfun)) for output in repeat] for repeat in outputs]))
        first_outputs.append(outputs[0])
    names = [dataset.name or f"dataset {i}" for i, dataset in enumerate(datasets)]
    title = f"{folds:.0f}-fold cross-validation" if folds else "Leave-one-out cross-validation"
    title += f", {counted(repeats, 'repeat')}" * (repeats > 1)
    if several and testfun is not None:
        title += f", by {criterion_name(testfun)}"
    axes = slice(None) if several else 0, slice(None) if isinstance(classifiers, list) else 0
    columns = names if several else [criterion_name(testfun)]
    names, criterion = [u.name for u in mappings], criterion_name(testfun)
    return CrossValidation(np.array(errors), columns, names, title, first_outputs, axes, criterion)


def repeated_folds(A: Dataset, folds: int | None, repeats: int, seed: int) -> list[Array]:
    random = generator(seed)
    return [assign_folds(A, folds, random) for _ in range(repeats)]
