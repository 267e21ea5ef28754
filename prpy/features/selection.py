"""Feature selection. All methods take the criteria of `feateval`; `+w` is the positions that they chose."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from prpy.core.arguments import whole_number
from prpy.core.arrays import counted
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.randomness import Seed
from prpy.dissimilarity.prototypes import chosen_columns, first_columns
from prpy.features.criteria import criterion_for
from prpy.features.search import Step, best_step, floating, individually, optimal, plus_and_minus

__all__ = ["featselb", "featself", "featseli", "featsellr", "featselm", "featselo", "featselp"]

_selector = trainable(chosen_columns, shows="columns", restrict=first_columns)


def _size(A: Dataset, k: Any, user: str, least: int = 0) -> int:
    size = A.shape[1] if k == math.inf else whole_number(k, least, "k", user)
    if size > A.shape[1]:
        raise ValueError(
            f"{user} cannot select {k} out of {counted(A.shape[1], 'feature')}; ask for that many at most."
        )
    return size


def _state(columns: list[int], steps: list[Step]) -> State:
    history = np.full((len(steps), 2 + max(1, *(len(step.changed) for step in steps))), -1.0)
    for row, step in zip(history, steps, strict=True):
        row[: 2 + len(step.changed)] = len(step.chosen), step.value, *step.changed
    return {"columns": np.array(columns), "size": len(columns), "history": history}


def _stepwise(
    A: Dataset, crit: Any, k: Any, plus: int, minus: int, T: Any, rng: Seed, n_jobs: int | None, user: str
) -> State:
    k = _size(A, k, user)
    steps = plus_and_minus(criterion_for(A, crit, T, rng, n_jobs, user), k, plus, minus, user)
    columns = best_step(steps, k).chosen
    if minus > plus:  # the longer a feature survives, the earlier it comes
        last_seen = {feature: i for i, step in enumerate(steps) for feature in step.chosen}
        columns = sorted(columns, key=lambda feature: -last_seen[feature])
    return _state(columns, steps)


@_selector
def featseli(
    A: Dataset, crit: Any = "NN", k: int = 0, T: Any = None, *, rng: Seed = None, n_jobs: int | None = None
) -> State:
    """The `k` features that are best on their own, best first; for k = 0, all in that order.

    `w.history` has a row for each: its rank from 1, its value and its position.

    >>> A = prdataset([[0, 0], [1, 1], [2, 8], [3, 9]], [1, 1, 2, 2])
    >>> +featseli(A, "eucl-s")
    array([1, 0])
    """
    k = _size(A, k, "featseli") or A.shape[1]
    columns, values = individually(criterion_for(A, crit, T, rng, n_jobs, "featseli"), k)
    return {"columns": columns, "size": k, "history": np.column_stack([np.arange(1, k + 1), values, columns])}


@_selector
def featself(
    A: Dataset, crit: Any = "NN", k: int = 0, T: Any = None, *, rng: Seed = None, n_jobs: int | None = None
) -> State:
    """Forward selection of `k` features, in the order of their choice; for k = 0, the smallest best set on the way.

    `w.history` has a row for each step: the number of features, their value, and the feature that came or went.

    >>> sorted((+featself(gendatd(200, 10, rng=0), "maha-s", 2)).tolist())
    [0, 1]
    """
    return _stepwise(A, crit, k, 1, 0, T, rng, n_jobs, "featself")


@_selector
def featselb(
    A: Dataset, crit: Any = "NN", k: int = 0, T: Any = None, *, rng: Seed = None, n_jobs: int | None = None
) -> State:
    """Backward selection of `k` features; for k = 0, the smallest best set on the way, with the last survivors first.

    >>> +featselb(gendatd(200, 10, rng=0), ldc, 2, 5, rng=0)
    array([0, 1])
    """
    return _stepwise(A, crit, k, 0, 1, T, rng, n_jobs, "featselb")


@_selector
def featsellr(
    A: Dataset,
    crit: Any = "NN",
    k: int = 0,
    l: int = 1,  # noqa: E741
    r: int = 0,
    T: Any = None,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> State:
    """In turn, add the `l` features that are best together and remove `r`, until there are `k`. See `featself`.

    It starts from no features if l > r, and from all if l < r.

    >>> featsellr(gendatd(200, 10, rng=0), "maha-s", 2, 2, 1).history[:, 0]
    array([2., 1., 3., 2.])
    """
    plus, minus = whole_number(l, 0, "l", "featsellr"), whole_number(r, 0, "r", "featsellr")
    if plus == minus:
        raise ValueError(f"featsellr gets nowhere if it adds and removes {l} features; let l and r differ.")
    return _stepwise(A, crit, k, plus, minus, T, rng, n_jobs, "featsellr")


@_selector
def featselp(
    A: Dataset, crit: Any = "NN", k: int = 0, T: Any = None, *, rng: Seed = None, n_jobs: int | None = None
) -> State:
    """Pudil's floating search: `featself` that takes features back whenever that gives a better set.

    >>> sorted((+featselp(gendatd(200, 10, rng=0), "maha-s", 2)).tolist())
    [0, 1]
    """
    k = _size(A, k, "featselp")
    steps = floating(criterion_for(A, crit, T, rng, n_jobs, "featselp"), k, "featselp")
    return _state(best_step(steps, k).chosen, steps)


@_selector
def featselo(
    A: Dataset, crit: Any = "maha-s", k: int = 2, T: Any = None, *, rng: Seed = None, n_jobs: int | None = None
) -> State:
    """The best `k` features: by branch and bound for the distances between classes, else by trying every subset.

    >>> +featselo(gendatd(200, 10, rng=0))
    array([0, 1])
    """
    k = _size(A, k, "featselo", least=1)
    best = optimal(criterion_for(A, crit, T, rng, n_jobs, "featselo"), k, "featselo")
    return _state(best.chosen, [best])


_METHODS = {
    "forward": featself,
    "backward": featselb,
    "float": featselp,
    "b&b": featselo,
    "ind": featseli,
    "lr": featsellr,
}


@_selector
def featselm(
    A: Dataset,
    crit: Any = "NN",
    method: str = "forward",
    k: int = 0,
    T: Any = None,
    l: int | None = None,  # noqa: E741
    r: int | None = None,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> State:
    """Any of the searches by name: 'forward', 'backward', 'float', 'b&b', 'ind', or 'lr' with `l` and `r`.

    >>> +featselm(gendatd(200, 10, rng=0), "maha-s", "backward", 2)
    array([0, 1])
    """
    if method not in _METHODS:
        raise ValueError(f"featselm has no method {method!r}; choose from {list(_METHODS)}.")
    counts = {name: value for name, value in (("l", l), ("r", r)) if value is not None}
    if counts and method != "lr":
        raise ValueError(f"featselm uses l and r only in the method 'lr', not in {method!r}; leave them out.")
    state: State = _METHODS[method].definition.function(A, crit, k, T=T, rng=rng, n_jobs=n_jobs, **counts)
    return state
