"""Other decisions than the most probable class: none when in doubt, or the one that costs least."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from prpy.combiners.members import own_columns
from prpy.core.arrays import Array, Floats, log_sum_exp, preview
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import as_mapping_object, fixed, trainable
from prpy.core.labels import label_positions
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.core.randomness import Seed, generator
from prpy.core.scores import Scores
from prpy.data.splitting import assign_folds, rotations
from prpy.evaluation.decisions import class_logs, log_odds, log_posteriors, with_reject
from prpy.evaluation.validation import validate

__all__ = ["costm", "rejectc"]

_FOLDS = 10
_FOR_OUTLIERS = {"a": False, "ambiguity": False, "o": True, "outlier": True}


def _judged(w: Mapping, A: Dataset, outliers: bool) -> tuple[Floats, Array, Floats]:
    """Log densities or posteriors, their classes, and each object's confidence: for posteriors, the log odds."""
    output = w.map(A)
    if outliers and isinstance(output, Scores):
        output = replace(output, values=output.logs, offset=None)
    logs, classes = class_logs(output, "rejectc")
    if outliers:
        return logs, classes, logs.max(axis=1)
    return log_posteriors(logs), classes, log_odds(logs).max(axis=1)


def _held_out_confidence(w: Trained, T: Dataset, S: Dataset, outliers: bool) -> Floats:
    return _judged(w, S, outliers)[2]


def _with_rejection(w: Trained, A: Dataset) -> Dataset:
    outliers = _FOR_OUTLIERS[w.type]
    logs, classes, confidence = _judged(w.classifier, A, outliers)
    level, top = w.threshold if outliers else -np.logaddexp(0, -w.threshold), logs.max(axis=1)
    # Posteriors round to one long before the odds stop growing, so the odds decide which column is highest.
    column = np.where(confidence < w.threshold, np.maximum(level, top + 1e-12), np.minimum(level, top))
    return Scores.of(A, np.column_stack([logs, column]), with_reject(classes), made_by=w.name)


def _threshold(confidences: Floats, frac: float) -> float:
    """Objects below it are rejected. Among equal confidences it takes the side that comes nearest to the fraction."""
    levels, counts = np.unique(confidences, return_counts=True)
    place = np.abs(np.cumsum(counts) - counts - frac * len(confidences)).argmin()
    if not place:
        return -np.inf if not frac else float(levels[0])
    below, above = levels[place - 1 : place + 1].tolist()
    return above if below == -np.inf else float(np.nextafter(below, np.inf)) if above == np.inf else (below + above) / 2


@trainable(_with_rejection, takes="objects", passes_rows=True, wraps_classifiers=True, sample="bayesl")
def rejectc(A: Dataset, w: Any, frac: float = 0.05, type: str = "ambiguity", *, rng: Seed = 0) -> State:
    """The classifier `w` with one more output, labelled NaN or '', that wins for a fraction `frac` of the objects.

    Those have the lowest posterior ('ambiguity') or the lowest density ('outlier'). A trained `w` gets its threshold
    from A; an untrained one from ten-fold cross-validation, so that the fraction holds for new objects.

    >>> A = gendatb(rng=0)
    >>> int(np.isnan(A * rejectc(A, ldc(A), 0.2) * labeld).sum())
    20
    """
    if type not in list(_FOR_OUTLIERS):
        raise ValueError(f"rejectc has no type {type!r}; give 'ambiguity' or 'outlier'.")
    if not (isinstance(frac, Real) and 0 <= float(frac) < 1):
        raise ValueError(f"rejectc cannot reject a fraction {frac!r}; give a number from 0 to below 1.")
    u, outliers = as_mapping_object(w, "rejectc"), _FOR_OUTLIERS[type]
    classifier = u.map(A) if isinstance(u, Untrained) else u
    logs, classes, confidences = _judged(classifier, A, outliers)
    if outliers and np.allclose(log_sum_exp(logs), 0):
        raise ValueError(
            f"rejectc needs densities to reject outliers, but {u.name} gives posteriors; use a classifier such as qdc "
            "or parzenc, without classc."
        )
    if isinstance(u, Untrained):
        random, judge = generator(rng), partial(_held_out_confidence, outliers=outliers)
        splits = list(rotations(assign_folds(A, min(_FOLDS, len(A)), random)))
        confidences = np.concatenate([fold[0] for fold in validate(A, [u], splits, judge, user="rejectc", rng=random)])
    state = {"classifier": classifier, "threshold": _threshold(confidences, frac), "lablist": classes}
    return state | own_columns(A) if isinstance(u, Untrained) else state


def _costs_first(*args: Any) -> tuple[Any, ...]:
    """In `costm(C)` the matrix is no data."""
    return (None, *args) if args and isinstance(args[0], np.ndarray) else args


@fixed(takes="scores", older_form=_costs_first, sample="1 - np.eye(3)")
def costm(A: Dataset, C: Any, lablist: Any = None) -> Dataset:
    """Minus the expected cost of each decision, where `C[i, j]` is the cost of deciding j for an object of class i.

    `lablist` gives the order of the classes in C, by default that of the outputs. Further columns are further
    decisions, which `lablist` names; one without a name is rejection.

    >>> A = gendatb(rng=0)
    >>> w = ldc(A)
    >>> int((A * w * labeld == 1).sum()) < int((A * w * costm([[0, 5], [1, 0]]) * labeld == 1).sum())
    True
    """
    logs, classes = class_logs(A, "costm")
    costs, names = np.asarray(C, dtype=float), classes if lablist is None else np.ravel(lablist)
    if costs.ndim == 2 and costs.shape[1] == len(names) + 1:
        names = with_reject(names)
    order = label_positions(classes, names[: len(classes)])
    if costs.shape != (len(classes), len(names)) or (order < 0).any() or not np.isfinite(costs).all():
        raise ValueError(
            f"costm needs finite costs with a row for each of the classes [{preview(classes)}] and a column for each "
            f"decision, but got shape {costs.shape} for the decisions [{preview(names)}]; list the classes first."
        )
    return Scores.of(A, -np.exp(log_posteriors(logs)) @ costs[order], names, exponential=False, made_by="costm")
