"""The features whose inner products are a polynomial kernel."""

from __future__ import annotations

import math
from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from prpy.core.arrays import Floats, Ints


@lru_cache(maxsize=8)
def monomials(features: int, degree: int, with_lower_degrees: bool) -> tuple[Ints, Floats]:
    """The features that each monomial multiplies, with one past the last for 1, and its factor in the kernel."""
    terms = list(combinations_with_replacement(range(features + with_lower_degrees), degree))
    terms = terms[:-1] if with_lower_degrees else terms  # the constant is the bias
    orders = [math.factorial(degree) / math.prod(map(math.factorial, Counter(term).values())) for term in terms]
    return np.array(terms), np.sqrt(orders)


def monomial_values(X: Floats, terms: Ints) -> Floats:
    if terms.shape[1] == 1:
        return X
    factors = np.vstack([X.T, np.ones(len(X))])
    products = factors[terms[:, 0]]
    for column in terms.T[1:]:
        products *= factors[column]
    return products.T
