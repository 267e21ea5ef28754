"""The estimators that `as_estimator` makes."""

# scikit-learn's base classes have no types.
# mypy: disable-error-code="misc"

from __future__ import annotations

from collections import Counter
from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from prpy.core.arrays import Array, Floats
from prpy.core.composition import sequence
from prpy.core.construct import disdataset, prdataset
from prpy.core.dataset import Dataset
from prpy.core.functions import MappingLike, as_mapping_object
from prpy.core.labels import label_positions
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.core.randomness import own_stream
from prpy.evaluation.decisions import class_logs, is_reject, log_posteriors
from prpy.regression.targets import gendatr


class MappingEstimator(BaseEstimator):
    def __init__(self, mapping: Any, pairwise: bool = False, random_state: Any = None) -> None:
        self.mapping, self.pairwise, self.random_state = mapping, pairwise, random_state

    @property
    def metric(self) -> str | None:
        """How scikit-learn tells dissimilarities from kernels."""
        return "precomputed" if self.pairwise else None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.pairwise
        return tags

    def _steps(self) -> dict[str, Mapping]:
        """By name, numbered as in make_pipeline where a name repeats."""
        steps = as_mapping_object(self.mapping).steps if isinstance(self.mapping, MappingLike) else []
        names = [step.definition.name for step in steps]
        counts = Counter(names)
        return {
            f"{name}-{names[: i + 1].count(name)}" if counts[name] > 1 else name: step
            for i, (name, step) in enumerate(zip(names, steps, strict=True))
        }

    def _step_params(self) -> dict[str, Any]:
        steps = {name: step for name, step in self._steps().items() if not isinstance(step, Trained)}
        return {f"{name}__{key}": value for name, step in steps.items() for key, value in step.params.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(super().get_params(False)) | (self._step_params() if deep else {})

    def set_params(self, **params: Any) -> Self:
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        for key in (key for key in params if "__" in key):
            if key not in self._step_params():
                raise ValueError(f"This estimator has no parameter {key!r}; choose from {list(self.get_params())}.")
            steps, (name, _, parameter), value = self._steps(), key.partition("__"), params[key]
            value = steps[name].definition.defaults[parameter] if value is None else value
            value = as_mapping_object(value) if isinstance(value, MappingLike) else value
            steps[name] = steps[name].with_params(**{parameter: value})
            self.mapping = sequence(*steps.values())
        return self

    def _train(self, A: Dataset, groups: Any) -> Dataset:
        """Sets `mapping_`, and gives its output for one object."""
        if self.pairwise and len(A) != A.shape[1]:
            raise ValueError(f"Pairwise input is a square matrix of dissimilarities, but got shape {A.shape}.")
        A = (disdataset if self.pairwise else prdataset)(A, groups=groups)
        mapping = as_mapping_object(self.mapping)
        seed = None if self.random_state is None else check_random_state(self.random_state).randint(1 << 31)
        with nullcontext() if seed is None else own_stream(seed):
            try:
                trained = mapping.map(A) if isinstance(mapping, Untrained) else mapping
            except ValueError as error:
                # scikit-learn's checks look for these words.
                raise ValueError(f"{error} (n_samples={len(A)}, n_features={A.shape[1]})") from error
        output: Dataset = trained.map(A[:1])
        prototypes = A.rows if self.pairwise else None
        if self.pairwise:
            try:
                trained.map(disdataset(A[:1], prototypes=prototypes))
            except ValueError as error:
                raise ValueError(
                    f"{mapping.name} needs d(prototype, object) too, and scikit-learn passes only the other way. "
                    "Validate it with prcrossval, or make the matrix symmetric first with +symavg(D)."
                ) from error
        self.mapping_, self._prototypes = trained, prototypes
        return output

    def _output(self, X: Any) -> Dataset:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        output: Dataset = self.mapping_.map(
            disdataset(X, prototypes=self._prototypes) if self.pairwise else prdataset(X)
        )
        return output

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "mapping_")


class MappingClassifier(ClassifierMixin, MappingEstimator):
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        A = prdataset(X, y)
        output = self._train(A, groups)
        if output.featlab is not None and is_reject(output.featlab).any():
            del self.mapping_
            raise ValueError("A scikit-learn classifier cannot reject objects; leave out the step that does.")
        labels = class_logs(output, "as_estimator")[1]
        self._order = np.argsort(labels)
        # The classes as y has them, unless the mapping has its own, as a one-class classifier does.
        positions = label_positions(labels[self._order], A.lablist)
        self.classes_ = np.unique(y)[positions] if (positions >= 0).all() else labels[self._order]
        return self

    def _logs(self, X: Any) -> Floats:
        return class_logs(self._output(X), "as_estimator")[0]

    def predict(self, X: Any) -> Array:
        columns = self._logs(X).argmax(axis=1)
        return np.asarray(self.classes_[np.argsort(self._order)[columns]])

    def predict_log_proba(self, X: Any) -> Floats:
        return log_posteriors(self._logs(X))[:, self._order]

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))


class MappingRegressor(RegressorMixin, MappingEstimator):
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        self._train(gendatr(*validate_data(self, X, y, y_numeric=True)), groups)
        return self

    def predict(self, X: Any) -> Floats:
        return np.array(self._output(X).data[:, 0])


class MappingTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MappingEstimator):
    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        labels = None if np.asarray(y).shape[1:] > (1,) else y  # a later step may have several targets
        self._n_features_out = self._train(prdataset(validate_data(self, X), labels), groups).shape[1]
        return self

    def transform(self, X: Any) -> Floats:
        return np.array(self._output(X).data)
