"""Majority voting, plain and weighted."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.tuning import error_weights
from prpy.combiners.columns import Columns
from prpy.core.arguments import is_empty
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, State
from prpy.core.functions import TrainableFunction, fixed, is_data
from prpy.core.labels import label_positions
from prpy.core.mapping import Trained
from prpy.evaluation.decisions import holds_mappings, output_rule

__all__ = ["votec", "wvotec"]


def _tally(columns: Columns, weights: Floats) -> Floats:
    votes, classes = columns.votes(), len(columns.classes)
    objects = votes.shape[1]
    votes += classes * np.arange(objects)
    tally = np.bincount(votes.ravel(), np.repeat(weights, objects), classes * objects)
    return np.asarray(tally, float).reshape(-1, classes)


@output_rule(takes="scores", lists="join")
def votec(A: Dataset) -> Dataset:
    """The majority vote, with outputs (votes + 1) / (classifiers + classes). A tie goes to the first class.

    >>> +(prdataset([[0.9, 0.1, 0.4, 0.6, 0.2, 0.8]], featlab=[1, 2] * 3) * votec)
    array([[0.4, 0.6]])
    """
    columns = Columns.of(A, "votec")
    voters = len(columns.members)
    return columns.scores(np.log((_tally(columns, np.ones(voters)) + 1) / (voters + len(columns.classes))))


@fixed(takes="scores", lists="join")
def weighted_votes(A: Dataset, weights: Any) -> Dataset:
    """The step behind `wvotec(V, weights)`."""
    columns, weights = Columns.of(A, "wvotec"), np.ravel(weights).astype(float)
    if len(weights) != len(columns.members) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise ValueError(
            f"wvotec needs a weight for each of {len(columns.members)} classifiers, none negative and not all zero, "
            f"but got {weights}."
        )
    with np.errstate(divide="ignore"):
        return columns.scores(np.log(_tally(columns, weights / weights.sum())))


def vote_weight(error: Any, classes: int) -> Any:
    """AdaBoost's weight for any number of classes (Zhu and others, 2009): zero at the error of guessing."""
    return np.log(np.maximum((1 - error) * (classes - 1) / error, 1)) / 2


def some_weight(weights: Floats) -> Floats:
    """Where no classifier earned a weight, all count alike."""
    return weights if weights.any() else np.ones(len(weights))


def _apply_weights(w: Trained, A: Dataset) -> Dataset:
    return weighted_votes(A, w.weights)


class _WeightedVote(TrainableFunction):
    def __call__(self, *args: Any, **options: Any) -> Any:
        if args and holds_mappings(args[0]):
            return args[0] * self(None, *args[1:], **options)
        if len(args) == 2 and holds_mappings(args[1]):
            combined = args[1] * self(**options)
            return args[0] * combined if is_data(args[0]) else combined
        u = super().__call__(*args, **options)
        return u if is_empty(u.params["weights"]) else weighted_votes(None, u.params["weights"])


def _weighted_vote(train: Any) -> _WeightedVote:
    traits: dict[str, Any] = {"takes": "scores", "lists": "join", "supervised": True, "shows": "weights"}
    return _WeightedVote(Definition(train.__name__, train, _apply_weights, **traits))


@_weighted_vote
def wvotec(A: Dataset, weights: Any = None) -> State:
    """The weighted majority vote of classifiers V. Its outputs are each class's share of the weights.

    `wvotec(A, V)`, or `A * (V * wvotec)`, weighs a classifier with error e on A by log((classes - 1)(1 - e) / e), and
    by zero if the largest class alone would do as well. `wvotec(V, weights)` takes the weights as given.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> w = wvotec(S, T * [nmc, ldc, parzenc])
    >>> int(w.weights.argmax())
    2
    """
    if weights is not None:
        return {"weights": weights}
    columns = Columns.of(A, "wvotec")
    wrong = label_positions(columns.classes, A.lablist)[columns.votes()] != A.nlab
    errors = wrong @ error_weights(A)
    # No error on n objects counts as half an error, or that classifier would silence all others.
    earned = vote_weight(np.maximum(errors, 0.5 / len(A)), len(A.lablist)) * (errors < 1 - A.prior.max() - 1e-12)
    earned = some_weight(earned)
    return {"weights": earned / earned.sum(), "errors": errors}
