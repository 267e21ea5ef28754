"""`feateval`: PRTools' criteria by name, and any classifier, regressor or function as a criterion."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from prpy.classifiers.covariance import class_means
from prpy.classifiers.tuning import tuning_set
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, Ints, preview
from prpy.core.construct import as_dataset, as_features
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.inputs import Inputs
from prpy.core.mapping import Fixed, Mapping, Untrained
from prpy.core.randomness import Seed, draw_seeds, generator, own_stream
from prpy.core.workers import run_tasks
from prpy.data.splitting import assign_folds
from prpy.evaluation.judging import judged
from prpy.evaluation.validation import held_out_outputs, prepared, untrained_list, with_fixed_priors
from prpy.features.neighbours import NeighbourCriterion, Points
from prpy.features.separation import SEPARATIONS, SeparationCriterion
from prpy.features.subsets import SubsetCriterion
from prpy.regression.linear import linearr
from prpy.regression.targets import required_targets, testr

__all__ = ["feateval"]

_REGRESSION_ERRORS = ("mad", "mse")
_NAMES = ("NN", *SEPARATIONS, *_REGRESSION_ERRORS)


@dataclass
class _OneByOne(SubsetCriterion):
    """A criterion that shares no work between candidates; they go to workers instead."""

    A: Dataset
    user: str
    seed: int
    n_jobs: int | None
    features: int = field(init=False)

    def __post_init__(self) -> None:
        self.features = self.A.shape[1]

    @abstractmethod
    def _value(self, columns: Ints) -> float: ...

    def _attempt(self, subset: list[int]) -> float | ValueError:
        try:
            with own_stream(self.seed):  # the same luck for every subset
                value = self._value(np.array(subset))
        except ValueError as refusal:  # such as of a lone constant feature
            return refusal
        return ValueError(f"The criterion of {self.user} is NaN for features {subset}.") if np.isnan(value) else value

    def _values(self, subsets: list[list[int]]) -> Floats:
        outcomes = run_tasks(self._attempt, zip(subsets), len(subsets), title=self.user, n_jobs=self.n_jobs)
        refusals = [outcome for outcome in outcomes if isinstance(outcome, ValueError)]
        if len(refusals) == len(outcomes):
            raise ValueError(f"{self.user} cannot judge {len(subsets[0])} of the features: {refusals[0]}")
        return np.array([-np.inf if isinstance(outcome, ValueError) else outcome for outcome in outcomes])

    def with_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        return self._values([[*chosen, feature] for feature in candidates])

    def without_each(self, chosen: list[int], candidates: list[int]) -> Floats:
        return self._values([[other for other in chosen if other != feature] for feature in candidates])


@dataclass
class _FunctionCriterion(_OneByOne):
    function: Any

    def _value(self, columns: Ints) -> float:
        return float(judged(self.A.take(None, columns), self.function))


@dataclass
class _ErrorCriterion(_OneByOne):
    """One minus the error of a mapping: on the tuning set, over the folds, or else on the training set."""

    mapping: Mapping
    testfun: Fixed[Any] | None
    T: Dataset | None
    folds: Ints | None

    def _value(self, columns: Ints) -> float:
        A = self.A.take(None, columns)
        if self.folds is None:
            output = self.mapping.map(A).map(A if self.T is None else self.T.take(None, columns))
        else:
            folds = _sparing_prototypes(A, self.folds)
            output = held_out_outputs(A, [self.mapping], [folds], user=self.user, rng=self.seed, n_jobs=None)[0][0]
            output = output if folds is self.folds else output.take(np.flatnonzero(folds >= 0))
        return 1 - float(judged(output, self.testfun))


def _sparing_prototypes(A: Dataset, folds: Ints) -> Ints:
    """If one fold holds all prototypes, those objects get fold -1: they always train, and are never tested."""
    if not isinstance(A, DisDataset):
        return folds
    row_units, column_units = A.units
    spared = np.isin(row_units, column_units)
    if not np.isin(column_units, row_units).all() or np.ptp(folds[spared]):
        return folds
    return np.unique(np.where(spared, -1, folds), return_inverse=True)[1] - 1


def _with_classes(A: Dataset, user: str) -> Dataset:
    if np.count_nonzero(A.class_sizes) < 2:
        raise ValueError(
            f"{user} needs labels of two classes or more, but got {A!r}; give them with prdataset(data, labels). "
            "For regression targets use the criterion 'mse', 'mad' or a regressor."
        )
    return A.labelled()


def _neighbour_criterion(A: Dataset, T: Dataset | None, folds: Ints | None, user: str) -> SubsetCriterion:
    training = points = Points(A.data, A.nlab, A.rows.units if folds is None else folds)
    if T is not None:
        points = Points(*tuning_set(T, A, user)[:2], T.labelled().rows.units)
    if not np.ptp(training.units) and (points.units == training.units[0]).any():
        raise ValueError(f"{user} looks for neighbours in other groups, but there is one group; give a tuning set T.")
    return NeighbourCriterion(training, points)


def _tuning_means(A: Dataset, T: Dataset, user: str) -> Floats:
    T = T.labelled()
    if not np.array_equal(T.lablist, A.lablist):
        raise ValueError(
            f"{user} needs a tuning set with the classes [{preview(A.lablist)}], but it has [{preview(T.lablist)}]; "
            "split one dataset with gendat."
        )
    T.numbers(user)
    return class_means(T)[0]


def criterion_for(A: Dataset, crit: Any, T: Any, rng: Seed, n_jobs: int | None, user: str) -> SubsetCriterion:
    """The criterion that the arguments of `feateval` describe."""
    name = crit.lower() if isinstance(crit, str) else None
    if name in ("nn", *SEPARATIONS) and n_jobs is not None:
        raise ValueError(f"{user} computes {crit!r} for all candidates at once, without workers; leave n_jobs out.")
    if name in _REGRESSION_ERRORS:
        required_targets(A, user)
    elif name in ("nn", *SEPARATIONS) or (isinstance(crit, Untrained) and A.targets is None):
        A = _with_classes(A, user)
    elif not isinstance(crit, Mapping) and not callable(crit):
        hint = f" For the number of features write k={crit}." * isinstance(crit, Real)
        raise ValueError(f"{user} has no criterion {crit!r}; give a classifier, or one of {list(_NAMES)}.{hint}")
    if isinstance(crit, Mapping):
        A = with_fixed_priors(prepared(A, [crit], user))
    if isinstance(A, DisDataset) and A.source.costly:
        A = A.stored()
    folds = None
    if isinstance(T, Real):
        if name in SEPARATIONS:
            raise ValueError(f"{user} cannot cross-validate {crit!r}; give a tuning set, or a classifier such as ldc.")
        folds, T = assign_folds(A, min(whole_number(T, 2, "the folds", user), len(A)), generator(rng)), None
    elif T is not None:
        T = Inputs.of(A).find(as_features(as_dataset(T)), None, user)
    if name == "nn":
        return _neighbour_criterion(A, T, folds, user)
    if name in SEPARATIONS:
        return SeparationCriterion(A, name, None if T is None else _tuning_means(A, T, user))
    shared = A, user, draw_seeds(rng, 1)[0], n_jobs
    if name:
        return _ErrorCriterion(*shared, linearr(0.001), testr([], name), T, folds)
    if isinstance(crit, Mapping) and not isinstance(crit, Fixed):
        return _ErrorCriterion(*shared, untrained_list(crit, user)[0], None, T, folds)
    if T is not None or folds is not None:
        raise ValueError(f"{user} gives a function just the dataset, so it cannot use T; leave that out.")
    return _FunctionCriterion(*shared, crit)


@fixed(gives="result")
def feateval(A: Dataset, crit: Any = "NN", T: Any = None, *, rng: Seed = None) -> float:
    """How good the features are; more is better. `T` is a tuning set, or a number of folds.

    'NN' is the leave-one-out accuracy of the nearest neighbour rule. 'maha-s', 'maha-m', 'eucl-s' and 'eucl-m' are
    the sum and the minimum of the squared distances between class means, and 'in-in' is the inter-intra distance.
    An untrained classifier gives one minus its error, on the training set unless there is a `T`; so do 'mse' and
    'mad' for linear regression. A function of the dataset gives its own value.

    >>> A = prdataset([[0, 5], [1, 0], [4, 1], [5, 4]], [1, 1, 2, 2])
    >>> feateval(A[:, 0]), feateval(A[:, 1]), feateval(A, "eucl-s")
    (1.0, 0.0, 16.0)
    """
    if not A.shape[1]:
        raise ValueError("feateval needs at least one feature, but the dataset has none; check how it was selected.")
    return criterion_for(A, crit, T, rng, None, "feateval")(list(range(A.shape[1])))
