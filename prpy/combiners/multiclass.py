"""A classifier for many classes from classifiers for two."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from prpy.combiners.members import own_columns, subset
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import collect
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.evaluation.decisions import class_logs, log_posteriors
from prpy.evaluation.validation import base_classifier

__all__ = ["mclassc"]

_REST = -1
_SIDES = np.array([1, 2])


def _two_classes(A: Dataset, first: int, second: int) -> Dataset:
    """These classes of A under the labels 1 and 2, which their prototypes take too."""
    side = np.full(len(A.lablist) + 1, 1 if second == _REST else -1)
    side[second], side[first] = 1, 0
    side[-1] = -1
    prior = None if A.given_prior is None else np.bincount(side[:-1] + 1, A.prior)[1:] + 1e-300
    relabelled = replace(
        A,
        rows=replace(A.rows, nlab=side[A.nlab], lablist=_SIDES),
        given_prior=None if prior is None else prior / prior.sum(),
    )
    if isinstance(A, DisDataset) and isinstance(relabelled, DisDataset):
        relabelled = replace(relabelled, prototypes=replace(A.prototypes, nlab=side[A.prototype_nlab], lablist=_SIDES))
    return subset(relabelled, np.flatnonzero(relabelled.nlab >= 0))


def _least_posteriors(w: Trained, A: Dataset) -> Floats:
    logs = np.zeros((len(A), len(w.lablist)))
    for classifier, contest in zip(w.classifiers, w.contests, strict=True):
        values, sides = class_logs(classifier.map(A), "mclassc")
        if not np.array_equal(sides, _SIDES):
            raise ValueError(
                f"mclassc needs a classifier with an output for each of two classes, not {classifier.name}."
            )
        own: Ints = contest[contest != _REST]
        logs[:, own] = np.minimum(logs[:, own], log_posteriors(values)[:, : len(own)])
    return log_posteriors(logs)


@trainable(_least_posteriors, takes="objects", gives="scores", passes_rows=True, sample="fisherc")
def mclassc(A: Dataset, classf: Any, mode: str = "single") -> State | Trained:
    """Train `classf` on each class against the rest, and normalise the posteriors that the classes get.

    With mode 'multi' it is also trained on every pair of classes, and a class gets the lowest of its posteriors.
    For two classes this is `classf` itself.

    >>> A = prdataset([[0, 0], [1, 0], [5, 0], [6, 0], [3, 4], [3, 5]], list("aabbcc"))
    >>> w = A * mclassc(fisherc, "multi")
    >>> len(w.classifiers), "".join(A * w * labeld)
    (6, 'aabbcc')
    """
    if mode not in ("single", "multi"):
        raise ValueError(f"mclassc has no mode {mode!r}; give 'single' or 'multi'.")
    u, classes = base_classifier(classf, "mclassc"), range(len(A.lablist))
    if len(classes) == 2:
        plain: Trained = u.map(A)
        return plain
    contests = [(j, _REST) for j in classes] + (list(combinations(classes, 2)) if mode == "multi" else [])
    classifiers = collect((u.map(_two_classes(A, *contest)) for contest in contests), len(contests), "mclassc")
    return own_columns(A) | {"classifiers": classifiers, "contests": np.array(contests)}
