"""A scikit-learn estimator as a mapping. scikit-learn is imported only when it is used."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, positions_of
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, Gives, State, Takes, register
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.core.labels import label_positions
from prpy.core.mapping import Trained, Untrained
from prpy.core.randomness import generator
from prpy.evaluation.decisions import log_posteriors

__all__ = ["as_mapping"]

_TINY = np.finfo(float).tiny


def as_mapping(estimator: Any) -> Untrained:
    """A scikit-learn classifier, regressor or transformer as an untrained mapping; `w.estimator` is its fitted copy.

    A classifier's output is its probabilities, or else the softmax of its decision function, and its labels are those
    of `predict` unless the training set has priors set. An estimator for precomputed input gets the training objects
    against themselves. A `random_state` of None draws from prpy's stream.

    >>> from sklearn.linear_model import LogisticRegression
    >>> A = gendatb(rng=0)
    >>> w = A * (scalem("variance") * as_mapping(LogisticRegression()))
    >>> w.estimator.coef_.shape, float(A * w * testc) < 0.3
    ((1, 2), True)
    """
    from sklearn.base import clone
    from sklearn.utils import get_tags

    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise TypeError(
            f"as_mapping needs a scikit-learn estimator, such as SVC() with its brackets, not {estimator!r}."
        )
    tags, name = get_tags(estimator), " ".join(repr(estimator).split())
    kind = tags.estimator_type if tags.estimator_type in ("classifier", "regressor") else "transformer"
    if kind == "transformer" and not hasattr(estimator, "transform"):
        raise TypeError(f"as_mapping needs a classifier, a regressor or a transformer, and {name} is none of those.")
    return Untrained(_DEFINITIONS[kind, tags.input_tags.pairwise], {"estimator": clone(estimator)}, name)


def _inputs(A: Dataset) -> Any:
    return list(A.data) if A.is_raw else A.data


def _fit(A: Dataset, estimator: Any, y: Array | None, **options: Any) -> State:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    estimator, columns = clone(estimator), np.arange(A.shape[1]) if isinstance(A, DisDataset) else None
    for name, value in estimator.get_params().items():
        if name.endswith("random_state") and value is None:
            estimator.set_params(**{name: int(generator(None).integers(1 << 31))})
        elif name.endswith("decision_function_shape"):  # 'ovo' has a column for each pair of classes
            estimator.set_params(**{name: "ovr"})
    if isinstance(A, DisDataset) and get_tags(estimator).input_tags.pairwise:
        columns = positions_of(A.ids, A.prototypes.ids)
        if (columns < 0).any():
            raise ValueError(
                f"{type(estimator).__name__} needs the training objects against themselves, but got {A!r}. Put no "
                "selection before it, or let it take the columns as features instead of as precomputed."
            )
    estimator.fit(_inputs(A.take(None, columns)), y, **options)
    # With "columns" in its state, a mapping checks the columns of new data and finds its prototypes among them.
    return {"estimator": estimator} | ({} if A.is_raw else {"columns": columns})


def _train_classifier(A: Dataset, estimator: Any) -> State:
    from sklearn.utils.validation import has_fit_parameter

    # scikit-learn takes labels such as 0.5 for regression targets.
    classes = A.lablist.astype(str) if A.lablist.dtype.kind == "f" else A.lablist
    # A stratified fold has the priors of the whole set, and meets them up to rounding.
    is_weighted = np.abs(A.prior * len(A) - A.class_sizes).max() >= 1
    weights, options = A.prior * len(A) / A.class_sizes if is_weighted else np.ones(len(classes)), {}
    if is_weighted and not hasattr(estimator, "predict_proba"):
        if has_fit_parameter(estimator, "sample_weight"):
            options["sample_weight"] = weights[A.nlab]
        else:
            warn(f"{type(estimator).__name__} has no probabilities and takes no weights, so it ignores the priors.")
    state = _fit(A, estimator, classes[A.nlab], **options)
    known = np.asarray(state["estimator"].classes_.tolist())
    if not np.array_equal(np.sort(known), np.sort(classes)):
        raise ValueError(f"{type(estimator).__name__} knows the classes {known}, not {classes}; give it those labels.")
    return state | {"classes": classes, "order": label_positions(classes, known), "prior_ratios": weights}


def _log_scores(w: Trained, A: Dataset) -> Floats:
    estimator, X = w.estimator, _inputs(A)
    if not len(A):
        return np.empty((0, len(w.order)))
    if hasattr(estimator, "predict_proba"):
        logs = np.log(np.maximum(np.asarray(estimator.predict_proba(X), np.float64)[:, w.order], _TINY))
    elif hasattr(estimator, "decision_function"):
        margins = np.asarray(estimator.decision_function(X), np.float64).reshape(len(A), -1)
        logs = log_posteriors(np.hstack([-margins, margins]) / 2 if margins.shape[1] == 1 else margins)[:, w.order]
    else:
        logs = np.full((len(A), len(w.order)), np.log(_TINY))
        logs[:, 0] = 0
    logs = _led_by(logs, label_positions(np.asarray(estimator.predict(X), w.classes.dtype), w.classes))
    if hasattr(estimator, "predict_proba") and (w.prior_ratios != 1).any():
        return log_posteriors(logs + np.log(np.maximum(w.prior_ratios, _TINY)))
    return logs


def _led_by(logs: Floats, predicted: Array) -> Floats:
    """Tied votes, a tuned threshold or calibration can make `predict` name another class than the highest."""
    rows = np.flatnonzero(logs.argmax(axis=1) != predicted)
    highest = logs[rows].argmax(axis=1)
    top = logs[rows, highest]
    logs[rows, highest], logs[rows, predicted[rows]] = logs[rows, predicted[rows]], top + 1e-12
    return logs


def _train_regressor(A: Dataset, estimator: Any) -> State:
    if A.targets is None:
        raise ValueError(f"{type(estimator).__name__} needs regression targets; make the dataset with gendatr(X, y).")
    return _fit(A, estimator, A.targets[:, 0] if A.targets.shape[1:] == (1,) else A.targets)


def _predicted(w: Trained, A: Dataset) -> Array:
    return np.asarray(w.estimator.predict(_inputs(A)), np.float64)


def _train_transformer(A: Dataset, estimator: Any) -> State:
    from sklearn.utils import get_tags

    if A.targets is not None:
        return _train_regressor(A, estimator)
    if get_tags(estimator).target_tags.required and len(A.lablist):
        A = A.labelled()
    return _fit(A, estimator, A.nlab if (A.nlab >= 0).all() else None)


def _transformed(w: Trained, A: Dataset) -> Array:
    return as_dataset(w.estimator.transform(_inputs(A))).data


def _definition(kind: str, pairwise: bool, train: Any, apply: Any, gives: Gives) -> Definition:
    # The estimator checks its own input, as some take text or missing values.
    takes: Takes = "dissimilarities" if pairwise else "objects"
    return register(Definition(f"scikit-learn {'pairwise ' * pairwise}{kind}", train, apply, takes, gives))


_KINDS: dict[str, tuple[Any, Any, Gives]] = {
    "classifier": (_train_classifier, _log_scores, "scores"),
    "regressor": (_train_regressor, _predicted, "data"),
    "transformer": (_train_transformer, _transformed, "data"),
}
_DEFINITIONS = {
    (kind, pairwise): _definition(kind, pairwise, *parts)
    for kind, parts in _KINDS.items()
    for pairwise in (False, True)
}
