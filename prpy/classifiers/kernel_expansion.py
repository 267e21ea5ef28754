"""What support vector classifiers share: the kernel on a training set, and the weighted sum of its columns."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from prpy.classifiers.monomials import monomial_values, monomials
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.construct import as_features, as_square
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.frozen import cached, changed
from prpy.core.functions import is_data
from prpy.core.inputs import Inputs
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.core.memory import require_memory
from prpy.core.threads import in_threads
from prpy.dissimilarity import vector_measures
from prpy.dissimilarity.measures import measure_of
from prpy.dissimilarity.proximity import proxm
from prpy.dissimilarity.symmetry import unequal_pair

LINEAR = proxm("p", 1)
WHOLE_MATRIX = 2000
"""Up to so many objects, a kernel on features is held."""
_POLYNOMIALS = (vector_measures.polynomial, vector_measures.homogeneous)
_NEED_AN_ORIGIN = (*_POLYNOMIALS, vector_measures.sigmoid, vector_measures.cosine)
_SIMILARITIES = (*_POLYNOMIALS, vector_measures.sigmoid, vector_measures.exponential, vector_measures.radial_basis)


def type_and_parameter(*args: Any) -> tuple[Any, ...]:
    """The older call `svc(A, 'p', 2, C)`."""
    for place in range(min(2, len(args))):
        if isinstance(args[place], str) and (not place or is_data(args[0]) or args[0] in (None, [])):
            return *args[:place], proxm(*args[place : place + 2]), *args[place + 2 :]
    return args


def training_kernel(A: Dataset, kernel: Any, user: str, centred: bool = True) -> TrainingKernel:
    """Without `centred`, the origin moves to the training mean only where that changes nothing but rounding."""
    u = _as_proxm(kernel, user)
    if u is None or not isinstance(u.params["type"], str) or u.params["type"] not in vector_measures.VECTOR_MEASURES:
        trained = None if u is None else u.map(A)
        return _OfMatrix(as_square(trained.map(A) if trained else A, f"{user} with kernel=0"), trained, user)
    X, measure = as_features(A).numbers(user), vector_measures.VECTOR_MEASURES[u.params["type"]]
    if u.params["weights"] is not None:
        u.map(A)  # checks them
    centred = centred or (measure in _POLYNOMIALS and u.params["p"] == 1)
    centre = X.mean(axis=0) if centred and measure in _NEED_AN_ORIGIN else np.zeros(X.shape[1])
    state = {"centre": centre, "kernel": u} | ({} if A.is_raw else {"columns": np.arange(X.shape[1])})
    return OfVectors(X - centre, u.params, state, user)


class TrainingKernel(ABC):
    """A kernel between the training objects. Dissimilarities are negated: with a bias, that is a kernel too."""

    user: str

    @property
    @abstractmethod
    def matrix(self) -> Floats:
        """All of it."""

    @abstractmethod
    def among(self, rows: Ints) -> TrainingKernel:
        """The kernel between some of the objects."""

    @abstractmethod
    def expansion(self, support: Ints, weights: Floats) -> State:
        """The state for `margins`, but for the bias, from a row of weights for each support object."""


@dataclass
class _OfMatrix(TrainingKernel):
    values: DisDataset
    trained: Trained | None
    user: str

    @cached
    def _sign(self) -> float:
        """Of an object and itself, a kernel is higher than on average and a dissimilarity lower."""
        values = self.values.numbers(f"The kernel of {self.user}")
        if not self.values.source.symmetric and (pair := unequal_pair(values)):
            i, j = pair
            raise ValueError(
                f"{self.user} needs a symmetric kernel, but entry ({i}, {j}) is {values[i, j]:.8g} and ({j}, {i}) is "
                f"{values[j, i]:.8g}. Put symavg before it, as in proxm(measure) * symavg * {self.user}(0)."
            )
        return 1.0 if values.diagonal().mean() >= values.mean() else -1.0

    @cached
    def matrix(self) -> Floats:
        return np.multiply(self.values.data, self._sign, order="C")

    def among(self, rows: Ints) -> TrainingKernel:
        part = _OfMatrix(self.values.take(rows, rows), None, self.user)
        vars(part)["_sign"] = self._sign
        return part

    def expansion(self, support: Ints, weights: Floats) -> State:
        reads = {"support_kernel": self.trained.restricted(support)} if self.trained else {"columns": support}
        return reads | {"weights": self._sign * weights}


@dataclass
class OfVectors(TrainingKernel):
    """A kernel that is quick to compute from features, so that it need not be held."""

    X: Floats
    params: dict[str, Any]
    state: State
    user: str
    part_of: tuple[OfVectors, Ints] | None = None

    def __post_init__(self) -> None:
        self._function = vector_measures.VECTOR_MEASURES[self.params["type"]]
        self._between = measure_of(self.params).matrix
        self._sign = 1.0 if self._function in _SIMILARITIES else -1.0

    def block(self, rows: Ints | slice, columns: Ints | slice) -> Floats:
        values = self._between(self.X[rows], self.X[columns], None)
        return values if self._sign > 0 else np.negative(values, out=values)

    @cached
    def matrix(self) -> Floats:
        if self.part_of and len(self.part_of[0].X) <= WHOLE_MATRIX:
            whole, rows = self.part_of
            return whole.matrix.take(rows, axis=0).take(rows, axis=1)
        require_memory(8 * len(self.X) ** 2, f"The kernel matrix of {self.user}", "Take fewer objects with gendat.")
        with np.errstate(over="ignore"):
            return self._finite(self.block(slice(None), slice(None)))

    def _finite(self, values: Floats) -> Floats:
        if not np.isfinite(values).all():
            raise ValueError(
                f"The kernel of {self.user} overflows on these features; put scalem('variance') before it."
            )
        return values

    def among(self, rows: Ints) -> OfVectors:
        part = changed(self, X=self.X.take(rows, axis=0), part_of=(self, rows))
        part._function, part._between, part._sign = self._function, self._between, self._sign
        return part

    def expansion(self, support: Ints, weights: Floats) -> State:
        return self.state | {"support_objects": self.X[support], "weights": self._sign * weights}

    @cached
    def monomial_count(self) -> float:
        """The number of features whose products make a polynomial kernel; infinite for other kernels."""
        p, variables = self.params["p"], self.X.shape[1] + (self._function is vector_measures.polynomial)
        if self._function not in _POLYNOMIALS or p < 1 or p != round(p) or self.params["weights"] is not None:
            return math.inf
        return math.comb(variables + round(p) - 1, round(p))

    @cached
    def _monomials(self) -> tuple[Ints, Floats]:
        return monomials(self.X.shape[1], round(self.params["p"]), self._function is vector_measures.polynomial)

    @cached
    def features(self) -> Floats:
        terms, factors = self._monomials
        with np.errstate(over="ignore"):
            return self._finite(monomial_values(self.X, terms) * factors)

    def polynomial(self, weights: Floats) -> State:
        """The state for `margins`, but for the bias, from a row of weights for each of `features`."""
        terms, factors = self._monomials
        return self.state | {"terms": terms, "weights": weights * factors[:, None]}


def _as_proxm(kernel: Any, user: str) -> Untrained | None:
    if isinstance(kernel, Untrained) and kernel.definition is proxm.definition:
        return kernel
    if isinstance(kernel, Real) and kernel == 0:
        return None
    if isinstance(kernel, str) or (callable(kernel) and not isinstance(kernel, Mapping)):
        return proxm(kernel)
    raise ValueError(
        f"{user} needs for its kernel an untrained proxm such as proxm('r', 2), or 0 if the data are a kernel matrix, "
        f"but got {getattr(kernel, 'name', kernel)!r}. Give C second, as in {user}(proxm('p', 1), 10); a sequence u "
        f"that makes a kernel goes before it, as in u * {user}(0)."
    )


def margins(w: Trained, A: Dataset) -> Floats:
    """The discriminants of a support vector classifier, a column each."""
    state, user, weights = w.state, w.definition.name, w.state["weights"]
    if "centre" not in state:
        A = state["support_kernel"].map(A) if "support_kernel" in state else A
        blocks = row_blocks(len(A), len(weights))
        sums = [(A[rows] if len(blocks) > 1 else A).numbers(user) @ weights for rows in blocks]
        return np.asarray(np.concatenate(sums) + state["bias"])
    X = Inputs(len(state["centre"])).find(as_features(A), None, user).numbers(user)
    if "terms" in state and state["terms"].shape[1] == 1:
        return np.asarray(X @ weights + (state["bias"] - state["centre"] @ weights))

    def summed(rows: slice) -> Floats:
        centred = X[rows] - state["centre"]
        if "terms" in state:
            return np.asarray(monomial_values(centred, state["terms"]) @ weights)
        return np.asarray(measure_of(w.kernel.params).matrix(centred, state["support_objects"], None) @ weights)

    blocks = row_blocks(len(X), len(weights), max(1 << 19, 128 * len(weights)))
    return np.asarray(np.concatenate(in_threads(summed, blocks)) + state["bias"])
