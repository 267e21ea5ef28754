"""Prototype selection."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Ints, Mask, positions_of
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.randomness import Seed, generator
from prpy.dissimilarity.greedy import ForwardSearch, centre_of_largest_class, greedy_centres, greedy_medoids, refined

__all__ = ["protselfd", "selection"]

_METHODS = {"forward": "loo", "random": "random", "kcentres": "kcentres", "kmedoids": "kmedoids"}
_CRITERIA = {name: name for name in ("super", "loo", "maxdist", "meandist", "random")} | {"nn": "super"}


def chosen_columns(w: Trained, A: Dataset) -> Dataset:
    """The apply function of any selection: by the time it runs, A holds just the chosen columns."""
    return A


def first_columns(w: Trained, outputs: Ints) -> State:
    return {"columns": w.columns[outputs]}


@trainable(chosen_columns, takes="dissimilarities", lazy=True, shows="columns", restrict=first_columns, sample="3")
def selection(D: DisDataset, k: int, method: str = "forward", *, rng: Seed = None) -> State:
    """Keep `k` prototypes; `+w` has their positions among the columns of the training set.

    'forward' adds the prototype that gives the lowest leave-one-out nearest-prototype error, so `w[:, :j]` is the
    selection of j. 'random' reads no dissimilarities. 'kcentres' and 'kmedoids' need no labels; they lower the largest
    and the mean distance to the nearest prototype.

    >>> D = distm(gendatb(rng=0))
    >>> D * (D * selection(4))
    Banana: 100 objects by 4 prototypes (symmetric), 2 classes (1: 50, 2: 50)
    """
    return _select(D, k, _known(method, _METHODS, "selection"), rng, "selection")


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


def _select(D: DisDataset, k: int | None, method: str, rng: Seed, user: str) -> State:
    codes = D.prototypes.codes
    allowed = positions_of(codes, codes) == np.arange(len(codes))  # a bootstrap repeats prototypes
    k = int(allowed.sum()) if k is None else k
    if not (isinstance(k, int | np.integer) and 1 <= k <= allowed.sum()):
        raise ValueError(f"{user} cannot keep {k!r} of {allowed.sum()} prototypes; ask for a whole number up to that.")
    if method in ("loo", "super"):
        return _forward(D, k, allowed, method == "loo", user)
    if method == "random":
        chosen = generator(rng).permutation(np.flatnonzero(allowed))[:k].tolist()
    else:
        values, by_largest = D.numbers(user), method in ("maxdist", "kcentres")
        chosen = (greedy_centres if by_largest else greedy_medoids)(values, k, allowed)
        if method in ("kcentres", "kmedoids"):
            chosen = refined(values, chosen, allowed, np.max if by_largest else np.sum)
    return {"columns": np.array(chosen), "size": k}


def _forward(D: DisDataset, k: int, allowed: Mask, leave_out: bool, user: str) -> State:
    D = D.labelled()
    labels = D.nlab, D.prototype_nlab
    if not (labels[1] >= 0).any():
        raise ValueError(
            f"{user} needs labels on the objects and the same labels on their prototypes; give them to disdataset, "
            "or use a method that needs none, such as 'random'."
        )
    values = D.numbers(user)
    units = D.units if leave_out else (np.zeros(len(D), np.int64), np.ones(D.shape[1], np.int64))
    search, allowed = ForwardSearch(values, units, labels), allowed.copy()
    chosen, errors = [], np.empty(k)
    for size in range(k):
        chosen.append(search.best(allowed) if size else centre_of_largest_class(values, units, labels, allowed))
        search.add(chosen[-1])
        allowed[chosen[-1]], errors[size] = False, search.error
    best_sizes = np.flatnonzero(errors == errors.min()) + 1
    return {"columns": np.array(chosen), "size": k, "errors": errors, "kopt": int(best_sizes[[0, -1]].sum() // 2)}
