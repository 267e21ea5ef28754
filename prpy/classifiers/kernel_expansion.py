"""What support vector classifiers share: the kernel on a training set, and the weighted sum of its columns."""

from __future__ import annotations

import math
from collections import Counter
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from numbers import Real
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.construct import as_features, as_square
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import is_data
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.dissimilarity import vector_measures
from prpy.dissimilarity.proximity import proxm

LINEAR = proxm("p", 1)
_NEED_AN_ORIGIN = (
    vector_measures.polynomial,
    vector_measures.homogeneous,
    vector_measures.sigmoid,
    vector_measures.cosine,
)


def type_and_parameter(*args: Any) -> tuple[Any, ...]:
    """The older call `svc(A, 'p', 2, C)`."""
    for place in range(min(2, len(args))):
        if isinstance(args[place], str) and (not place or is_data(args[0]) or args[0] in (None, [])):
            return *args[:place], proxm(*args[place : place + 2]), *args[place + 2 :]
    return args


def positive(value: Any, name: str, user: str) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{user} needs a finite number above 0 for {name}, not {value!r}.")
    return float(value)


class TrainingKernel:
    """A kernel between the objects of A, computed when it is read."""

    def __init__(self, A: Dataset, kernel: Any, user: str, centred: bool = True) -> None:
        self.A, self.user, self.kernel = A, user, _as_proxm(kernel, user)
        self.input: State = {}
        kind = self.kernel and self.kernel.params["type"]
        self.measure = vector_measures.VECTOR_MEASURES.get(kind) if isinstance(kind, str) else None
        if self.measure:
            X = as_features(A).numbers(user)
            centre = X.mean(axis=0) if centred and self.measure in _NEED_AN_ORIGIN else np.zeros(X.shape[1])
            self.A = A.with_data(X - centre)
            self.input = {"centre": centre} | ({} if A.is_raw else {"columns": np.arange(X.shape[1])})

    @cached_property
    def _trained(self) -> Trained | None:
        return self.kernel.map(self.A) if self.kernel else None

    @cached_property
    def _values(self) -> DisDataset:
        return as_square(self._trained.map(self.A) if self._trained else self.A, f"{self.user} with kernel=0")

    @cached_property
    def _sign(self) -> float:
        """-1 for dissimilarities: their negative is a kernel for a classifier with a bias."""
        first = np.arange(min(len(self.A), 64))
        corner = self._values.block(first, first, False)
        return 1.0 if corner.diagonal().any() else -1.0

    @property
    def is_computed_in_blocks(self) -> bool:
        return self.measure is not None

    def block(self, rows: Ints, columns: Ints) -> Floats:
        values = self._values.block(rows, columns, False)
        return values if self._sign > 0 else -values

    @cached_property
    def matrix(self) -> Floats:
        with np.errstate(over="ignore"):
            values = self._values.numbers(f"The kernel of {self.user}")
        if not self._values.source.symmetric:
            values = np.minimum(values, values.T)
        return np.multiply(values, self._sign, order="C")

    def expansion(self, coefficients: Floats, bias: Any) -> State:
        """The state for `margins`, from a row of coefficients for each training object."""
        support = np.flatnonzero(coefficients.any(axis=1))
        reads = {"support_kernel": self._trained.restricted(support)} if self._trained else {"columns": support}
        weights = self._sign * coefficients[support]
        return self.input | reads | {"support": support, "weights": weights, "bias": np.asarray(bias)}

    @cached_property
    def monomial_count(self) -> float:
        """The number of features whose products make a polynomial kernel; infinite for other kernels."""
        if self.measure not in (vector_measures.polynomial, vector_measures.homogeneous) or not self.kernel:
            return math.inf
        p, variables = self.kernel.params["p"], self.A.shape[1] + (self.measure is vector_measures.polynomial)
        if p < 1 or p != round(p) or self.kernel.params["weights"] is not None:
            return math.inf
        return math.comb(variables + round(p) - 1, round(p))

    @cached_property
    def _monomials(self) -> tuple[Ints, Floats]:
        assert self.kernel
        return _monomials(self.A.shape[1], round(self.kernel.params["p"]), self.measure is vector_measures.polynomial)

    @cached_property
    def features(self) -> Floats:
        terms, factors = self._monomials
        return _products(self.A.data, terms) * factors

    def polynomial(self, weights: Floats, bias: Any, support: Ints) -> State:
        """The state for `margins`, from a row of weights for each of `features`."""
        terms, factors = self._monomials
        weights = weights * factors[:, None]
        return self.input | {"support": support, "terms": terms, "weights": weights, "bias": np.asarray(bias)}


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


@lru_cache(maxsize=8)
def _monomials(features: int, degree: int, with_lower_degrees: bool) -> tuple[Ints, Floats]:
    """The features that each monomial multiplies, with one past the last for 1, and its factor in the kernel."""
    terms = list(combinations_with_replacement(range(features + with_lower_degrees), degree))
    terms = terms[:-1] if with_lower_degrees else terms  # the constant is the bias
    orders = [math.factorial(degree) / math.prod(map(math.factorial, Counter(term).values())) for term in terms]
    return np.array(terms), np.sqrt(orders)


def _products(X: Floats, terms: Ints) -> Floats:
    if terms.shape[1] == 1:
        return X
    factors = np.vstack([X.T, np.ones(len(X))])
    products = factors[terms[:, 0]]
    for column in terms.T[1:]:
        products *= factors[column]
    return products.T


def margins(w: Trained, A: Dataset) -> Floats:
    """The discriminants of a support vector classifier, a column each."""
    state, user = w.state, w.definition.name
    if "centre" in state:
        A = A.with_data(as_features(A).numbers(user) - state["centre"])
    if "support_kernel" in state:
        A = state["support_kernel"].map(A)
    blocks = row_blocks(len(A), len(state["weights"]))
    parts = ((A[rows] if len(blocks) > 1 else A).numbers(user) for rows in blocks)
    sums = [(_products(X, state["terms"]) if "terms" in state else X) @ state["weights"] for X in parts]
    return np.asarray(np.concatenate(sums) + state["bias"])
