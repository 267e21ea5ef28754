"""Random training and test sets."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.construct import as_square
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.pairing import pair_rows
from prpy.core.randomness import Seed, generator
from prpy.core.results import Each
from prpy.core.split import Split
from prpy.data.splitting import bootstrap, draw, hold_out, the_rest

__all__ = ["gendat", "genddat"]


@fixed(takes="objects", gives="result", lists="whole", sample="0.5")
def gendat(A: Any, n: Any = None, rng: Seed = None) -> Split[Dataset]:
    """Split a dataset at random into the chosen objects and the rest, both in their original order.

    `n` is a fraction, which rounds up in each class; a total, which the priors divide; or a list with either for each
    class. Without it the first set is a bootstrap sample. Copies of an object and members of a group stay together, and
    held-out objects stop being prototypes. A list of datasets of the same objects gets one split.

    >>> T, S = gendat(gendatb([10, 5], rng=0), 0.5, rng=0)
    >>> T
    Banana: 8 objects by 2 features, 2 classes (1: 5, 2: 3)
    >>> gendat(gendatb(rng=0), [2, 1], rng=0).indices[0].shape
    (3,)
    """
    datasets = _aligned(A)
    random = generator(rng)
    chosen = bootstrap(datasets[0], random) if n is None else draw(datasets[0], n, random)
    rest = the_rest(datasets[0], chosen)
    return _split(A, [hold_out(dataset, chosen, rest) for dataset in datasets], (chosen, rest))


@fixed(takes="dissimilarities", lazy=True, gives="result", lists="whole", sample="0.5")
def genddat(
    D: Any, m: Any = None, k: Any = None, from_test: Any = None, type: str = "in", *, rng: Seed = None
) -> Split[Dataset]:
    """Split a square matrix into a training and a test set, and choose their prototypes at random.

    `m` training objects are drawn as by `gendat`, or all. The prototypes are `k` of those (all by default, none for 0)
    and `from_test` of the others, which `type='ex'` takes out of the test set. `.indices` has the positions of the
    training objects, the test objects and the prototypes.

    >>> T, S = genddat(distm(gendatb(rng=0)), 0.6, 0.1, rng=0)
    >>> T.shape, S.shape
    ((60, 6), (40, 6))
    """
    if type not in ("in", "ex"):
        raise ValueError(f"type is 'in' or 'ex', not {type!r}.")
    matrices = _aligned([as_square(matrix, "genddat") for matrix in (D if isinstance(D, list | tuple) else [D])])
    first, random = matrices[0], generator(rng)
    train = np.arange(len(first)) if m is None else draw(first, m, random)
    test = the_rest(first, train)
    columns = train if k is None else train[draw(first.take(train), k, random)]
    if from_test is not None:
        extra = test[draw(first.take(test), from_test, random)]
        columns = np.sort(np.concatenate([columns, extra]))
        test = np.setdiff1d(test, extra) if type == "ex" else test
    if not len(columns):
        raise ValueError("genddat was asked for no prototypes; give k or from_test a size above 0.")
    pairs = [(matrix.take(train, columns), matrix.take(test, columns)) for matrix in matrices]
    return _split(D, pairs, (train, test, columns))


def _aligned(data: Any) -> list[Dataset]:
    """The datasets in the order of the first, all with the groups that any has."""
    first, *others = data if isinstance(data, list | tuple) else [data]
    if not len(first):
        raise ValueError("An empty dataset cannot be split; check how it was selected.")
    datasets = [first]
    for other in others:
        order = pair_rows(first.rows, other.rows)
        datasets.append(other.take(order, order if getattr(other, "is_square", False) else None))
    groups = next((dataset.groups for dataset in datasets if dataset.groups is not None), None)
    return [
        A if A.groups is not None or groups is None else replace(A, rows=A.rows.with_groups(groups)) for A in datasets
    ]


def _split(given: Any, pairs: list[tuple[Dataset, Dataset]], indices: tuple[Any, ...]) -> Split[Any]:
    if isinstance(given, list | tuple):
        return Split(Each(pair[0] for pair in pairs), Each(pair[1] for pair in pairs), indices)
    return Split(*pairs[0], indices)
