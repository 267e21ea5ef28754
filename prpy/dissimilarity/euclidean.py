"""Squared Euclidean distances by one matrix product: |x|² + |y|² - 2 x·y."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from prpy.core.arrays import Floats, row_blocks
from prpy.core.threads import in_threads

# Below this share of |x|² the product has lost more than five digits, and the pair is summed directly.
_CANCELLED = 1e-5
_CACHED_ENTRIES = 1 << 18


class SquaredDistancesTo:
    """Distances to fixed points, for one block of rows after another. Equal points are at exactly zero."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        # A median is central, and is one of the values, so that whole numbers stay exact.
        sample = np.sort(points[:: 1 + len(points) // 16], axis=0)
        self.centre = sample[len(sample) // 2]
        centred = points - self.centre
        self.factors = np.column_stack([-2 * centred, np.ones(len(points)), np.einsum("ij,ij->i", centred, centred)]).T

    def __call__(self, X: Floats, out: Floats | None = None) -> Floats:
        terms = np.empty((len(X), X.shape[1] + 2))
        centred = np.subtract(X, self.centre, out=terms[:, :-2])
        terms[:, -2], terms[:, -1] = np.einsum("ij,ij->i", centred, centred), 1
        squares: Floats = np.matmul(terms, self.factors, out=out)
        rows, columns = np.divmod(np.flatnonzero(squares < _CANCELLED * terms[:, -2:-1]), len(self.points))
        for part in row_blocks(len(rows), X.shape[1]) if len(rows) else ():
            differences = X[rows[part]] - self.points[columns[part]]
            squares[rows[part], columns[part]] = np.einsum("ij,ij->i", differences, differences)
        return squares


def squared_distances(X: Floats, Y: Floats, finish: Callable[[Floats], object] | None = None) -> Floats:
    """|x - y|² for every pair. `finish` changes each block in place while it is still in the cache."""
    squares, distances_to = np.empty((len(X), len(Y))), SquaredDistancesTo(Y)

    def fill(rows: slice) -> None:
        distances_to(X[rows], squares[rows])
        if finish:
            finish(squares[rows])

    in_threads(fill, row_blocks(len(X), len(Y), max(_CACHED_ENTRIES, 64 * len(Y))))
    return squares
