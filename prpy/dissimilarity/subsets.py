"""Some of the classes of a dissimilarity dataset, among both its objects and its prototypes."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import positions_of
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.results import Each
from prpy.data.classes import selclass

__all__ = ["seldclass"]


@fixed(takes="dissimilarities", lazy=True, exempt={"batch": "by default it gives a dataset for each class"})
def seldclass(D: DisDataset, classes: Any = None, *, index: Any = None) -> Any:
    """Like `selclass`, but it also drops the prototypes of the other classes, so that a square matrix stays square.

    >>> seldclass(disdataset(1 - np.eye(4), ["a", "b", "c", "a"]), ["a", "c"])
    3 objects by 3 prototypes (both directions), 2 classes (a: 2, c: 1)
    """
    chosen = selclass(D.labelled() if classes is None and index is None else D, classes, index=index)
    return Each(_own_classes(D, B) for B in chosen) if isinstance(chosen, list) else _own_classes(D, chosen)


def _own_classes(D: DisDataset, B: DisDataset) -> DisDataset:
    if D.is_square:
        return B.take(None, positions_of(B.ids, D.ids))
    unlabeled_too = (B.nlab < 0).any() & (B.prototypes.nlab < 0)
    return B.take(None, np.flatnonzero((B.prototype_nlab >= 0) | unlabeled_too))
