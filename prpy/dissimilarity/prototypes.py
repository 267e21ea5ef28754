"""Prototype selection."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from prpy.classifiers.normal import bayesl
from prpy.core.arrays import Floats, Ints, Mask
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.candidates import best_size, candidate_pools, require_labelled_prototypes
from prpy.dissimilarity.greedy import ForwardSearch, centre_of_largest_class, greedy_centres, greedy_medoids, refined
from prpy.dissimilarity.spaces import eads

__all__ = ["protselfd", "selection"]

_METHODS = {"forward": "loo", "random": "random", "kcentres": "kcentres", "kmedoids": "kmedoids"}
_CRITERIA = {name: name for name in ("super", "loo", "maxdist", "meandist", "random")} | {"nn": "super"}


def chosen_columns(w: Trained, A: Dataset) -> Dataset:
    """The apply function of any selection: by the time it runs, A holds just the chosen columns."""
    return A


def first_columns(w: Trained, outputs: Ints) -> State:
    return {"columns": w.columns[outputs]}


@trainable(chosen_columns, takes="dissimilarities", lazy=True, shows="columns", restrict=first_columns, sample="3")
def selection(
    D: DisDataset,
    k: int | Sequence[int] | None = None,
    method: str = "forward",
    *,
    both_directions: bool = False,
    per_class: bool = False,
    classifier: Mapping | None = None,
    rng: Seed = None,
) -> State:
    """Keep `k` prototypes, or `k` of each class; `+w` has their positions among the columns of the training set.

    'forward' adds the prototype that gives the lowest leave-one-out nearest-prototype error, so `w[:, :j]` is the
    selection of j. 'random' reads no dissimilarities. 'kcentres' and 'kmedoids' need no labels; they lower the largest
    and the mean distance to the nearest prototype. With `both_directions`, each object counts once by d(x, r) and once
    by d(r, x).

    With a list for `k`, or none, `w.k` is the size at which `classifier` has the lowest 5-fold error on the training
    set. That is `bayesl` by default, after `eads` with `both_directions`.

    >>> D = distm(gendatb(rng=0))
    >>> D * (D * selection(4))
    Banana: 100 objects by 4 prototypes (symmetric), 2 classes (1: 50, 2: 50)
    >>> selection(D, [1, 8], rng=0).k
    8
    """
    criterion = _known(method, _METHODS, "selection")
    if k is None or np.ndim(k):
        sized = partial(selection, method=method, both_directions=both_directions, per_class=per_class)
        k = best_size(D, k, sized, classifier or (eads * bayesl if both_directions else bayesl()), per_class, rng)
    elif classifier is not None:
        raise ValueError("selection uses a classifier only to choose k; give a list of sizes, or leave it out.")
    return _select(D, k, criterion, rng, "selection", both_directions, per_class) | {"k": k}


def _size_before_criterion(*args: Any) -> tuple[Any, ...]:
    if len(args) in (2, 3) and isinstance(args[1], int | np.integer) and not isinstance(args[0], str):
        return args[0], args[2] if len(args) == 3 else None, args[1]
    return args


@trainable(
    chosen_columns,
    takes="dissimilarities",
    lazy=True,
    shows="columns",
    restrict=first_columns,
    older_form=_size_before_criterion,
)
def protselfd(D: DisDataset, crit: str = "super", k: int | None = None, *, rng: Seed = None) -> State:
    """Forward selection of `k` prototypes, or a ranking of all, with DisTools' arguments.

    'super' and 'loo' lower the nearest-prototype error, without and with leaving one out; `w.errors` has it for each
    size and `w.kopt` is the best size. 'maxdist' and 'meandist' lower the distance to the nearest prototype.

    >>> D = distm(gendatb(rng=0))
    >>> bool((+protselfd(D, "loo", 4) == +selection(D, 4)).all())
    True
    """
    return _select(D, k, _known(crit, _CRITERIA, "protselfd"), rng, "protselfd")


def _known(name: str, table: dict[str, str], user: str) -> str:
    if str(name).lower() not in table:
        raise ValueError(f"{user} has no method {name!r}; choose from {list(table)}.")
    return table[name.lower()]


def _select(
    D: DisDataset, k: Any, method: str, rng: Seed, user: str, both_directions: bool = False, per_class: bool = False
) -> State:
    D = D.labelled() if per_class or method in ("loo", "super") else D
    pools = candidate_pools(D, per_class, user)
    fewest = min(int(pool.sum()) for pool in pools)
    k = fewest if k is None else k
    if not (isinstance(k, int | np.integer) and 1 <= k <= fewest):
        where = " of the smallest class" * per_class
        raise ValueError(f"{user} cannot keep {k!r} of {fewest} prototypes{where}; ask for a whole number up to that.")
    k = int(k)
    if method == "random":
        random = generator(rng)
        return _state([column for pool in pools for column in random.permutation(np.flatnonzero(pool))[:k]])
    values, rows = D.numbers(user), np.arange(len(D))
    if both_directions:
        values, rows = np.vstack([values, D.required_reverse(user).numbers(user)]), np.tile(rows, 2)
    if method in ("loo", "super"):
        require_labelled_prototypes(D, user)
        row_units, column_units = D.units if method == "loo" else (np.zeros_like(D.ids), np.ones(D.shape[1], np.int64))
        return _forward(values, (row_units[rows], column_units), (D.nlab[rows], D.prototype_nlab), k, pools)
    members = [D.nlab[rows] == label for label in range(len(pools))] if per_class else [slice(None)]
    return _state(
        [c for own, pool in zip(members, pools, strict=True) for c in _covering(values[own], k, pool, method)]
    )


def _state(chosen: list[int]) -> State:
    return {"columns": np.array(chosen), "size": len(chosen)}


def _covering(values: Floats, k: int, allowed: Mask, method: str) -> list[int]:
    by_largest = method in ("maxdist", "kcentres")
    chosen = (greedy_centres if by_largest else greedy_medoids)(values, k, allowed)
    if method in ("maxdist", "meandist"):
        return chosen
    return refined(values, chosen, allowed, np.max if by_largest else np.sum)


def _forward(values: Floats, units: tuple[Ints, Ints], labels: tuple[Ints, Ints], k: int, pools: list[Mask]) -> State:
    search, allowed = ForwardSearch(values, units, labels), np.logical_or.reduce(pools)
    chosen, errors = [], np.empty(k * len(pools))
    for size in range(len(errors)):
        chosen.append(search.best(allowed) if size else centre_of_largest_class(values, units, labels, allowed))
        search.add(chosen[-1])
        allowed[chosen[-1]], errors[size] = False, search.error
        for pool in pools:
            if pool[chosen].sum() == k:
                allowed &= ~pool
    best_sizes = np.flatnonzero(errors == errors.min()) + 1
    return _state(chosen) | {"errors": errors, "kopt": int(best_sizes[[0, -1]].sum() // 2)}
