"""From a classifier's output to posteriors and labels."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, log_sum_exp
from prpy.core.dataset import Dataset
from prpy.core.functions import as_mapping_object, fixed
from prpy.core.mapping import Untrained
from prpy.core.scores import Scores, class_ranks, log_scores

__all__ = ["classc", "labeld"]


def classified(A: Dataset, w: Any, user: str) -> Dataset:
    """`A * w` for the form `user(A, w)`, or A when there is no w."""
    if w is None:
        return A
    if isinstance(as_mapping_object(w, user), Untrained):
        raise TypeError(
            f"{user} needs a trained classifier, but {w.name} is untrained. `*` runs from left to right, so train a "
            f"pipeline in brackets: {user}(S, T * (u * v)); or use prcrossval(A, u * v)."
        )
    output: Dataset = w.map(A)
    return output


def log_posteriors(logs: Floats) -> Floats:
    """Rows that sum to one after exp. An object that is impossible in every class gets equal posteriors."""
    top = logs.max(axis=1, keepdims=True)
    shifted: Floats = np.subtract(logs, top, out=np.zeros_like(logs), where=logs != top)
    shifted -= log_sum_exp(shifted)
    return shifted


@fixed(takes="scores")
def classc(A: Dataset, w: Any = None) -> Dataset:
    """Posterior probabilities, also where every density underflows. Stacked classifiers are treated one by one.

    >>> A = gendatb(rng=0)
    >>> bool(np.allclose((+((A + 1000) * ldc(A) * classc)).sum(axis=1), 1))
    True
    """
    A = classified(A, w, "classc")
    classes, logs = class_ranks(A, "classc")[1], log_scores(A, "classc", relative=True)
    if A.column_parts is None:
        posteriors = log_posteriors(logs)
    else:
        posteriors = np.empty_like(logs)
        for part in np.unique(A.parts):
            posteriors[:, A.parts == part] = log_posteriors(logs[:, A.parts == part])
    return replace(Scores.of(A, posteriors, classes, made_by=getattr(A, "made_by", "")), column_parts=A.column_parts)


@fixed(takes="scores", gives="labels")
def labeld(A: Dataset, w: Any = None) -> Array:
    """The label that the classifier gives each object. A tie goes to the first class.

    >>> A = prdataset([[0], [1], [5], [6]], ["low", "low", "high", "high"])
    >>> A * ldc(A) * labeld
    array(['low', 'low', 'high', 'high'], dtype='<U4')
    """
    ranks, classes = class_ranks(classified(A, w, "labeld"), "labeld")
    return np.asarray(classes[ranks.argmax(axis=1)])
