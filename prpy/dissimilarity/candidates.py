"""What a prototype selection may choose from, and how many it should."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.arrays import Mask, positions_of
from prpy.core.disdataset import DisDataset
from prpy.core.mapping import Mapping
from prpy.core.randomness import Seed, generator
from prpy.data.splitting import assign_folds, hold_out, rotations
from prpy.evaluation.performance import testc
from prpy.evaluation.validation import held_out_outputs

_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
_FOLDS = 5


def require_labelled_prototypes(D: DisDataset, user: str) -> None:
    if not (D.prototype_nlab >= 0).any():
        raise ValueError(
            f"{user} needs labels on the objects and the same labels on their prototypes; give them to disdataset, "
            "or choose a fixed number by a method that needs none, such as 'random'."
        )


def candidate_pools(D: DisDataset, per_class: bool, user: str) -> list[Mask]:
    """The columns to choose from: all in one pool, or a pool for each class. Copies from a bootstrap count once."""
    codes = D.prototypes.codes
    distinct = positions_of(codes, codes) == np.arange(len(codes))
    if not per_class:
        return [distinct]
    require_labelled_prototypes(D, user)
    return [distinct & (D.prototype_nlab == label) for label in np.flatnonzero(D.class_sizes)]


def best_size(
    D: DisDataset, sizes: Any, selector: Callable[..., Any], classifier: Mapping, per_class: bool, rng: Seed
) -> int:
    """The smallest size with the lowest cross-validated error, of those that every fold can supply."""
    require_labelled_prototypes(D, "selection")
    random = generator(rng)
    fold = assign_folds(D, min(_FOLDS, len(D)), random)
    training_sets = (hold_out(D, *split)[0] for split in rotations(fold))
    most = min(pool.sum() for T in training_sets for pool in candidate_pools(T, per_class, "selection"))
    fitting = [k for k in np.unique(_SIZES if sizes is None else sizes).tolist() if k <= most]
    if not fitting:
        raise ValueError(f"selection can validate at most {most} prototypes on this set; give smaller sizes, or one k.")
    pipelines = [selector(k=k) * classifier for k in fitting]
    (outputs,) = held_out_outputs(D, pipelines, [fold], user="selection", rng=random, n_jobs=None)
    return int(fitting[np.argmin([float(output * testc) for output in outputs])])
