"""The error against the size of the training set, and against the number of features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from prpy.core.arguments import checked_repeats
from prpy.core.arrays import Floats, Ints, counted, positions_of
from prpy.core.curves import Curve, Curves
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.core.functions import fixed, trainable
from prpy.core.inputs import Inputs
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed, generator
from prpy.data.splitting import draw, hold_out, strata, the_rest, unit_numbers
from prpy.dissimilarity.prototypes import chosen_columns
from prpy.evaluation.judging import criterion_name, data_first, judged
from prpy.evaluation.validation import prepared, refuse_leaks, untrained_list, validate, whole_output, with_fixed_priors
from prpy.features.transforms import featsel

__all__ = ["cleval", "clevald", "clevalf"]

_DEFAULT_SIZES = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100)
_WIDEST_LINEAR_AXIS = 20


@dataclass(frozen=True)
class _Experiment:
    """What the curves share: the data, the classifiers, and how these are tested."""

    user: str
    A: Dataset
    S: Dataset | None
    mappings: list[Mapping]
    repeats: int
    testfun: Any
    random: np.random.Generator
    n_jobs: int | None

    @staticmethod
    def of(
        user: str, A: Dataset, S: Any, classifiers: Any, repeats: int, testfun: Any, rng: Seed, n_jobs: int | None
    ) -> _Experiment:
        repeats = checked_repeats(repeats)
        mappings = untrained_list(classifiers, user)
        A = prepared(A, mappings, user)
        if A.class_sizes.any():
            A = with_fixed_priors(A.labelled())
        elif A.targets is None and testfun is None:
            raise ValueError(f"{user} needs labels, but the dataset has none; give them with prdataset(data, labels).")
        if S is not None:
            A, S = _kept_apart(A, S, user)
            refuse_leaks(mappings, S.rows, user)
        return _Experiment(user, A, S, mappings, repeats, testfun, generator(rng), n_jobs)

    def split(self, train: Ints) -> tuple[Ints, Ints]:
        if self.S is not None:
            return train, train[:0]
        test = the_rest(self.A, train)
        if not len(test):
            raise ValueError(
                f"{self.user} has no test objects left after taking {len(train)} and their groups for training; "
                "ask for fewer, or give a test set."
            )
        return train, test

    def errors(self, mappings: Sequence[Mapping], trainings: list[Ints]) -> Floats:
        """Training sets by mappings by test and apparent error."""
        splits, judge = list(map(self.split, trainings)), partial(_both_errors, self.S, self.testfun, self.user)
        return np.array(validate(self.A, mappings, splits, judge, user=self.user, rng=self.random, n_jobs=self.n_jobs))

    def curves(self, errors: Floats, sizes: Ints, kind: str, xlabel: str) -> Curves:
        """From errors of repeats by sizes by classifiers by test and apparent."""
        means = errors.mean(axis=0)
        spread = errors.std(axis=0, ddof=min(1, self.repeats - 1)) / np.sqrt(self.repeats)
        curves = [
            Curve(u.name, sizes, means[:, i, 0], spread[:, i, 0], means[:, i, 1]) for i, u in enumerate(self.mappings)
        ]
        ylabel = criterion_name(self.testfun) + f", mean of {self.repeats} repeats" * (self.repeats > 1)
        title = f"{kind} of {self.A.name}" if self.A.name else kind
        return Curves(curves, title, xlabel, ylabel, log_x=bool(sizes.max() > _WIDEST_LINEAR_AXIS * sizes.min()))


def _kept_apart(A: Dataset, S: Any, user: str) -> tuple[Dataset, Dataset]:
    """A without the prototypes that are test objects, and the test set in the same columns."""
    if not isinstance(S, Dataset):
        raise TypeError(f"The test set of {user} is a labelled dataset, but got {S!r}; make it with prdataset.")
    if shared := int((np.isin(S.rows.units, A.rows.units) | np.isin(S.ids, A.ids)).sum()):
        raise ValueError(
            f"{user} would test on {counted(shared, 'object')} that it also trains on, or on their groups. "
            "Split with gendat, or leave the test set out; the training error is in the curves anyway."
        )
    if A.is_raw:
        return A, S
    S = Inputs.of(A).find(S, None, user)
    if not isinstance(A, DisDataset):
        return A, S
    columns = np.flatnonzero(~np.isin(A.prototypes.units_among(S.rows), S.rows.units))
    return A.take(None, columns), S.take(None, columns)


def _both_errors(
    given: Dataset | None, testfun: Any, user: str, w: Trained, T: Dataset, S: Dataset
) -> tuple[float, float]:
    if given is not None:
        # A classifier such as knndc would use any prototype that it is shown.
        S = Inputs.of(T).find(given, None, user) if isinstance(T, DisDataset) else given
    return float(judged(whole_output(w, S), testfun)), float(judged(w.map(T), testfun))


def _fitting(sizes: Any, default: Sequence[int], least: int, most: int, what: str, user: str) -> Ints:
    """The sizes that the data allow."""
    wanted = np.atleast_1d(default if sizes is None else sizes).ravel()
    if wanted.dtype.kind not in "iuf" or (wanted % 1).any() or (wanted < 1).any():
        raise ValueError(f"{user} counts {what} in whole numbers from 1, but got {sizes!r}.")
    fits = (least <= wanted) & (wanted <= most)
    limits = f"the data allow {least} to {most} {what}"
    if not fits.any():
        raise ValueError(f"{user} can use none of the sizes {wanted.tolist()}: {limits}. Ask for those, or add data.")
    if sizes is not None and not fits.all():
        warn(f"{user} leaves out the sizes {wanted[~fits].tolist()}: {limits}.")
    return wanted[fits].astype(np.int64)


def _ranks_in_class(classes: Ints) -> Ints:
    """How many objects of its class come before each object."""
    order, ranks = classes.argsort(kind="stable"), np.empty_like(classes)
    ranks[order] = np.arange(len(classes)) - classes[order].searchsorted(classes[order])
    return ranks


def _growing_order(A: Dataset, per_class: bool, random: np.random.Generator) -> Ints:
    """A random order in which each start is a stratified sample, and uses up one group before the next."""
    unit, first = unit_numbers(A)
    order = np.lexsort((random.random(len(A)), random.permutation(len(first))[unit]))
    classes = strata(A)[order]
    ranks = _ranks_in_class(classes)
    turns = ranks if per_class else np.where(ranks < 2, ranks - 2, (ranks + 0.5) / np.bincount(classes)[classes])
    return np.asarray(order[turns.argsort(kind="stable")])


def _learning_curves(experiment: _Experiment, sizes: Any, per_class: bool, repsize: float | None = None) -> Curves:
    A, spare = experiment.A, int(experiment.S is None)
    available = np.bincount(strata(A))
    available = available[available > 0]
    if per_class:
        what, least, most = "training objects a class", 1, available.min() - spare
    else:
        what, least, most = "training objects in all", len(available), len(A) - spare
    sizes = _fitting(sizes, _DEFAULT_SIZES, least, most, what, experiment.user)
    classes = len(available) if per_class else 1
    orders = [_growing_order(A, per_class, experiment.random) for _ in range(experiment.repeats)]
    mappings = experiment.mappings
    if repsize is not None:
        mappings = [earliest_prototypes(repsize, classes) * u for u in mappings]
    errors = experiment.errors(mappings, [order[: size * classes] for order in orders for size in sizes])
    return experiment.curves(errors.reshape(len(orders), len(sizes), -1, 2), sizes, "Learning curve", what)


def _counts_per_class(A: Dataset, sizes: Any, per_class: bool | None) -> bool:
    if per_class is None:
        per_class = sizes is None or A.given_prior is not None
    return per_class and bool(A.class_sizes.any())


@fixed(takes="objects", gives="result", older_form=data_first, sample="ldc, [4, 7]")
def cleval(
    A: Dataset,
    classifiers: Any,
    sizes: Any = None,
    repeats: int = 1,
    S: Dataset | None = None,
    testfun: Any = None,
    *,
    per_class: bool | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Curves:
    """Learning curves: the error on the other objects, or on `S`, as the training set grows from two objects a class.

    Each training set holds the smaller ones, and all classifiers get the same. As in PRTools, given `sizes` count
    objects a class if A has priors set, and all objects otherwise; `per_class` overrules that.

    >>> e = cleval(gendatd([30, 30], rng=0), [ldc, bayesl], repeats=2, rng=0)
    >>> e.xvalues, (+e).shape
    (array([ 2,  3,  5,  7, 10, 15, 20]), (2, 7))
    """
    experiment = _Experiment.of("cleval", A, S, classifiers, repeats, testfun, rng, n_jobs)
    return _learning_curves(experiment, sizes, _counts_per_class(A, sizes, per_class))


@trainable(chosen_columns, takes="dissimilarities", lazy=True, shows="columns")
def earliest_prototypes(D: DisDataset, size: float, classes: int) -> State:
    """The step behind `repsize`: the first objects of a training set in growing order, which are a random sample."""
    count = classes * int(size if size >= 1 else np.ceil(round(size * len(D) / classes, 9)))
    row = positions_of(D.prototypes.ids, D.ids)
    columns = np.flatnonzero((row >= 0) & (row < count))
    if not len(columns):
        raise ValueError("repsize chooses among the training objects, but those are no prototypes; leave it out.")
    return {"columns": columns, "size": len(columns)}


@fixed(takes="dissimilarities", lazy=True, gives="result", older_form=data_first, sample="ldc, [4, 7], 2")
def clevald(
    D: DisDataset,
    classifiers: Any,
    sizes: Any = None,
    repsize: float | None = None,
    repeats: int = 1,
    S: Dataset | None = None,
    testfun: Any = None,
    *,
    per_class: bool | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Curves:
    """`cleval` of dissimilarities, with `repsize` of the training objects as prototypes, counted as the sizes are.

    Below 1 it is a share of the training set. Test objects are never prototypes, however large it is.

    >>> e = clevald(np.sqrt(distm(gendatb(rng=0))), bayesl, None, 0.5, 2, rng=0)
    >>> bool((+e)[-1] < (+e)[0])
    True
    """
    if repsize is not None and (np.ndim(repsize) or not repsize > 0 or (repsize > 1 and repsize % 1)):
        raise ValueError(f"clevald needs one whole number or one share below 1 for repsize, but got {repsize!r}.")
    experiment = _Experiment.of("clevald", D, S, classifiers, repeats, testfun, rng, n_jobs)
    return _learning_curves(experiment, sizes, _counts_per_class(D, sizes, per_class), repsize)


@fixed(takes="objects", gives="result", older_form=data_first, sample="ldc, [1, 3]")
def clevalf(
    A: Dataset,
    classifiers: Any,
    featsizes: Any = None,
    trainsize: Any = None,
    repeats: int = 1,
    S: Dataset | None = None,
    testfun: Any = None,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Curves:
    """Feature curves: the error on the first so many features, for each of `featsizes` or for every number.

    `trainsize` is as for `gendat`: by default half of A, or all of it when there is a test set `S`.

    >>> e = clevalf(gendatd(100, 5, rng=0), ldc, repeats=3, rng=0)
    >>> e.xvalues, bool((+e)[1] < (+e)[0])
    (array([1, 2, 3, 4, 5]), True)
    """
    experiment = _Experiment.of("clevalf", A, S, classifiers, repeats, testfun, rng, n_jobs)
    A, trainsize = experiment.A, (0.5 if S is None else 1.0) if trainsize is None else trainsize
    trainings = [draw(A, trainsize, experiment.random) for _ in range(experiment.repeats)]
    most = min(hold_out(A, *experiment.split(train))[0].shape[1] for train in trainings)
    sizes = _fitting(featsizes, range(1, most + 1), 1, most, "features", "clevalf")
    errors = experiment.errors([featsel(np.arange(size)) * u for size in sizes for u in experiment.mappings], trainings)
    return experiment.curves(errors.reshape(len(trainings), len(sizes), -1, 2), sizes, "Feature curve", "features")
