"""Squared Euclidean distances: summed directly over few features, else by one matrix product."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from prpy.core.arrays import Floats, Ints, for_kernel, row_blocks
from prpy.core.threads import in_threads

# Below this share of |x|² the product has lost more than five digits, and the pair is summed directly.
_CANCELLED = 1e-5
_CACHED_ENTRIES = 1 << 18
_FEW_FEATURES = 12


def squared_distances_to(points: Floats) -> Callable[[Floats, Floats], object]:
    """A function that fills its second argument with the distances of a block of rows. Equal points are at zero."""
    if points.shape[1] > _FEW_FEATURES:
        return _ByProduct(points)
    from prpy.dissimilarity.vector_kernels import in_columns, squared_differences

    others = in_columns(for_kernel(points))
    return lambda X, squares: squared_differences(for_kernel(X), others, squares)


class _ByProduct:
    """|x|² + |y|² - 2 x·y"""

    def __init__(self, points: Floats) -> None:
        self.points = points
        # A median is central, and is one of the values, so that whole numbers stay exact.
        sample = points[:: 1 + len(points) // 16].copy()
        sample.sort(axis=0)
        self.centre, self.factors = sample[len(sample) // 2], np.empty((points.shape[1] + 2, len(points)))
        centred = points - self.centre
        self.factors[-2], self.factors[-1] = 1, np.einsum("ij,ij->i", centred, centred)
        np.multiply(centred.T, -2, out=self.factors[:-2])

    def __call__(self, X: Floats, squares: Floats) -> None:
        terms = np.empty((len(X), X.shape[1] + 2))
        centred = np.subtract(X, self.centre, out=terms[:, :-2])
        lengths = np.einsum("ij,ij->i", centred, centred)
        terms[:, -2], terms[:, -1] = lengths, 1
        np.matmul(terms, self.factors, out=squares)
        # Comparing with one number is much quicker than with one for each row, and leaves few.
        (suspects,) = (squares < _CANCELLED * lengths.max(initial=0)).ravel().nonzero()
        if len(suspects):
            rows, columns = np.divmod(suspects, len(self.points))
            lost = squares[rows, columns] < _CANCELLED * lengths[rows]
            self._sum_directly(X, rows[lost], columns[lost], squares)

    def _sum_directly(self, X: Floats, rows: Ints, columns: Ints, squares: Floats) -> None:
        for part in row_blocks(len(rows), X.shape[1]):
            differences = X.take(rows[part], axis=0) - self.points.take(columns[part], axis=0)
            squares[rows[part], columns[part]] = np.einsum("ij,ij->i", differences, differences)


def squared_distances(X: Floats, Y: Floats, finish: Callable[[Floats], object] | None = None) -> Floats:
    """|x - y|² for every pair. `finish` changes each block in place while it is still in the cache."""
    squares, distances_to = np.empty((len(X), len(Y))), squared_distances_to(Y)

    def fill(rows: slice) -> None:
        distances_to(X[rows], squares[rows])
        if finish:
            finish(squares[rows])

    in_threads(fill, row_blocks(len(X), len(Y), max(_CACHED_ENTRIES, 64 * len(Y))))
    return squares
