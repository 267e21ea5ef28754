"""The one way to set a threshold: on the remoteness that each target has when it is left out of training.

A model is a function `fit(dataset)` that gives what it learned, and a function `remoteness(learned, X)`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from prpy.core.arrays import Floats, Ints, counted
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import progress
from prpy.core.mapping import Trained
from prpy.data.splitting import Data, assign_folds, rotations
from prpy.oneclass.description import are_targets, check_fraction, description, margins, required_targets

Remoteness: TypeAlias = Callable[[State, Floats], Floats]

_FEWEST_TARGETS = 3
_ENOUGH_FOR_FIVE_FOLDS = 300
_ROUNDING = 1e-12


def training_targets(A: Data, fracrej: float, user: str) -> Data:
    """The targets of A, which must be enough to leave some out."""
    check_fraction(fracrej, user)
    targets = required_targets(A, user)
    T = A if targets.all() else A.take(np.flatnonzero(targets))
    if (count := T.rows.unit_count) < _FEWEST_TARGETS:
        raise ValueError(
            f"{user} sets its threshold on targets that it leaves out, so it needs {_FEWEST_TARGETS} or more, but got "
            f"{counted(count, 'separate target')}. Copies of an object, and objects of one group, count once."
        )
    return T


def are_independent(A: Dataset) -> bool:
    """Whether objects can be left out one by one: none has a copy or a group mate, or is a prototype."""
    return A.rows.unit_count == len(A) and not holds_own_prototypes(A)


def holds_own_prototypes(A: Dataset) -> bool:
    """A target is at zero from itself, which no new object is; so leaving it out must leave out its column too."""
    return isinstance(A, DisDataset) and bool(np.isin(*A.units).any())


def cross_validated(A: Dataset, fit: Callable[[Dataset], State], remoteness: Remoteness) -> Floats:
    """The remoteness of each target of A under the model that was fitted without its fold."""
    targets, held_out = are_targets(A.rows), np.empty(len(A))
    folds = 5 if len(A) >= _ENOUGH_FOR_FIVE_FOLDS else min(10, len(A))
    with progress(folds, "threshold") as advance:
        for train, test in rotations(assign_folds(A, folds, np.random.default_rng(0))):
            if targets[test].any():
                part, X = _fold(A, train, test)
                held_out[test] = remoteness(fit(part), X)
            advance()
    return held_out[targets]


def _fold(A: Dataset, train: Ints, test: Ints) -> tuple[Dataset, Floats]:
    """The columns of held-out prototypes are emptied, and the others stretched so that distances keep their scale."""
    if isinstance(A, DisDataset):
        rows, prototypes = A.units
        kept = ~np.isin(prototypes, rows[test])
        if kept.any() and not kept.all():
            # Each object has its own zero once, however many columns there are, so that is not stretched.
            mean, stretch = A.data.mean(axis=0), np.where(rows[:, None] == prototypes, 1, kept.mean() ** -0.5)
            values = kept * (mean + (A.data - mean) * stretch)
            return A.with_data(values).take(train), values[test]
    return A.take(train), A.data[test]


def thresholded(learned: State, remoteness: Remoteness, X: Floats, held_out: Floats, fracrej: float) -> State:
    """The trained state for targets X. With `fracrej` 0 they are all accepted."""
    # A new target exceeds the i-th largest of n with probability i / (n + 1).
    threshold = np.interp((1 - fracrej) * (len(X) + 1) - 1, np.arange(len(X)), np.sort(held_out))
    if not fracrej:
        threshold = max(threshold, remoteness(learned, X).max())
    return description(threshold + _ROUNDING * abs(threshold), **learned)


def compared_with_threshold(remoteness: Remoteness) -> Callable[[Trained, Dataset], Floats]:
    """The apply function of a model."""
    return lambda w, A: margins(remoteness(w.state, A.data), w.threshold)
