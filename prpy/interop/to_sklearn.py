"""A mapping as a scikit-learn estimator. The classes are in estimators.py, which imports scikit-learn."""

from __future__ import annotations

from typing import Any

from prpy.core.functions import MappingLike, as_mapping_object
from prpy.core.mapping import Mapping, needs_dissimilarities

__all__ = ["as_estimator"]


def as_estimator(mapping: MappingLike, *, pairwise: bool | None = None, random_state: int | None = None) -> Any:
    """A scikit-learn classifier, regressor or transformer that trains the mapping; `mapping_` is the trained one.

    The parameters of its steps are named like `ldc__r`. With `pairwise`, which is the default for a mapping that needs
    dissimilarities, `fit` takes a square matrix and `predict` new objects against the training objects. scikit-learn
    passes no reverse direction there, so `eads` and its kin are refused.

    >>> from sklearn.model_selection import GridSearchCV
    >>> A = gendatb(rng=0)
    >>> GridSearchCV(as_estimator(scalem * knnc), {"knnc__k": [1, 75]}).fit(+A, A.labels).best_params_
    {'knnc__k': 1}
    """
    from prpy.interop.estimators import MappingClassifier, MappingRegressor, MappingTransformer

    w = as_mapping_object(mapping, "as_estimator")
    if w.steps[-1].definition.gives in ("result", "labels"):
        raise TypeError(f"as_estimator needs a mapping that gives a dataset; leave out {w.steps[-1].name}.")
    if pairwise is False and needs_dissimilarities(w):
        raise ValueError(f"{w.name} needs dissimilarities; leave pairwise on, or put proxm before it.")
    last = w.steps[-1].definition
    regresses = last.takes == "targets" or last.name.endswith(" regressor")
    kind = MappingClassifier if _classifies(w) else MappingRegressor if regresses else MappingTransformer
    return kind(w, needs_dissimilarities(w) if pairwise is None else pairwise, random_state)


def _classifies(mapping: Mapping) -> bool:
    last = mapping.steps[-1]
    definition = last.definition
    if definition.name == "regoptc":
        return any(map(_classifies, last.inner()))
    return definition.gives in ("scores", "margins") or definition.takes == "scores" or definition.wraps_classifiers
