"""From a classifier's output to posteriors and labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any, Unpack

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Array, Floats, Ints, Mask, log_sum_exp
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, Traits
from prpy.core.functions import FixedFunction, as_mapping_object, fixed, is_data
from prpy.core.labels import is_text, label_positions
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
    output: Dataset = as_mapping_object(w).map(A)
    return output


def classifier_optional(*args: Any) -> tuple[Any, ...]:
    """For `f(A, w, ...)` that PRTools also calls as `f(A * w, ...)`: the arguments with a slot for w."""
    has_slot = bool(args) and (is_data(args[0]) or is_empty(args[0]))
    data, rest = (args[0], args[1:]) if has_slot else (None, args)
    return (data, None, *rest) if rest and not is_empty(rest[0]) and not holds_mappings(rest[0]) else args


def holds_mappings(value: Any) -> bool:
    return any(map(holds_mappings, value)) if isinstance(value, list | tuple) else hasattr(value, "definition")


class OutputRule(FixedFunction[Dataset]):
    def __call__(self, *args: Any, **options: Any) -> Any:
        if args and holds_mappings(args[0]):
            return args[0] * super().__call__(None, *args[1:], **options)
        return super().__call__(*args, **options)


def output_rule(**traits: Unpack[Traits]) -> Callable[[Callable[..., Dataset]], OutputRule]:
    """`fixed`, for a step that is also written around the mappings that it follows: `classc(w)` for `w * classc`."""
    return lambda function: OutputRule(Definition(function.__name__, function, **traits))


def is_reject(classes: Array) -> Mask:
    """Which output columns stand for rejection: those labelled None, NaN or ''."""
    return np.array([label is None or label != label or label == "" for label in classes.tolist()], bool)


def with_reject(classes: Array) -> Array:
    """The classes and, last, the label of a rejected object: '' beside text and NaN beside numbers."""
    return np.append(classes, "" if is_text(classes) else np.nan)


def winning_columns(ranks: Floats) -> Ints:
    """The first highest column of each row."""
    if ranks.shape[1] == 2:  # argmax is slow along so short an axis
        return (ranks[:, 1] > ranks[:, 0]).astype(np.int64)
    return np.asarray(ranks.argmax(axis=1))


def class_logs(output: Dataset, user: str) -> tuple[Floats, Array]:
    """Numbers whose softmax is the posterior, and their classes. Of stacked classifiers, the highest counts."""
    values, classes = class_ranks(output, user)
    if not isinstance(output, Scores) and (values >= 0).all():
        values = log_scores(output, user)
    first = label_positions(classes, classes)
    kept = np.flatnonzero((first == np.arange(len(classes))) & ~is_reject(classes))
    if len(kept) == len(classes):
        return values, classes
    if not len(kept):
        raise ValueError(f"{user} needs a column for each class, but the columns have no labels; apply a classifier.")
    return np.column_stack([values[:, first == column].max(axis=1) for column in kept]), classes[kept]


def log_odds(logs: Floats) -> Floats:
    """log p / (1 - p) of each posterior. It still ranks the objects whose posteriors round to one."""
    if logs.shape[1] == 2:
        first, second = logs.T
        margin = np.subtract(first, second, out=np.zeros(len(logs)), where=first != second)
        return np.array([margin, -margin]).T
    posteriors = log_posteriors(logs)
    top = np.arange(len(logs)), posteriors.argmax(axis=1)
    highest = posteriors[top]
    posteriors[top] = -np.inf
    odds: Floats = posteriors - np.log1p(-np.exp(posteriors))
    odds[top] = highest - log_sum_exp(posteriors)[:, 0]
    return odds


def log_posteriors(logs: Floats) -> Floats:
    """Rows that sum to one after exp. An object that is impossible in every class gets equal posteriors."""
    top = logs.max(axis=1, keepdims=True)
    shifted: Floats = np.subtract(logs, top, out=np.zeros_like(logs), where=logs != top)
    shifted -= log_sum_exp(shifted)
    return shifted


@output_rule(takes="scores")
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


@fixed(takes="scores", gives="labels", older_form=classifier_optional)
def labeld(A: Dataset, w: Any = None, thresh: float | None = None) -> Array:
    """The label that the classifier gives each object. A tie goes to the first class.

    An object whose highest output is below `thresh` is rejected, with NaN or '' for a label; put `classc` first to
    make that a posterior.

    >>> A = prdataset([[0], [1], [5], [6]], ["low", "low", "high", "high"])
    >>> A * ldc(A) * labeld
    array(['low', 'low', 'high', 'high'], dtype='<U4')
    """
    output = classified(A, w, "labeld")
    ranks, classes = class_ranks(output, "labeld")
    winners = winning_columns(ranks)
    if thresh is None:
        return np.asarray(classes[winners])
    if not isinstance(thresh, Real) or np.isnan(thresh):
        raise ValueError(f"labeld needs one number as its threshold, but got {thresh!r}.")
    return np.asarray(with_reject(classes)[np.where(output.data.max(axis=1) < thresh, -1, winners)])
