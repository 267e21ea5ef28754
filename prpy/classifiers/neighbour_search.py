"""Nearest neighbours on arrays, a block of distances at a time.

    positions, squares = SquaredEuclidean(X, Y).nearest(3)           # for each row of X, among the rows of Y
    positions, squares = SquaredEuclidean(X, X, (u, u)).nearest(3)   # leaving out its own unit, u = A.rows.units
    positions, values = Given(D.data, D.units).nearest(3)            # among the columns of a matrix

Of equally near neighbours the first comes first. Where a row has too few, the position is -1 and the distance infinite.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np
import scipy

from prpy.core.arrays import Floats, Ints, for_kernel, read_only, row_blocks
from prpy.core.threads import in_threads
from prpy.dissimilarity.euclidean import squared_distances_to

Units: TypeAlias = tuple[Ints, Ints] | None
Outcome = TypeVar("Outcome")

_CACHED_ENTRIES = 1 << 17
_TILE_WIDTH = 1024
_LONGEST_LIST = 48  # beyond this, sorting beats inserting
_TREE_DIMENSIONS = 8


class Distances(ABC):
    """A matrix that is never held whole. Entries whose row and column have the same unit are left out."""

    shape: tuple[int, int]
    units: Units

    @abstractmethod
    def _reader(self, columns: slice) -> Callable[[slice], Floats]:
        """A function from rows to their entries in these columns, which are read-only unless they are new."""

    @abstractmethod
    def take(self, rows: Ints | slice, columns: Ints | slice) -> Distances:
        """Some rows and columns."""

    def _units_of(self, rows: Ints | slice, columns: Ints | slice) -> Units:
        return None if self.units is None else (self.units[0][rows], self.units[1][columns])

    def _read(self, reader: Callable[[slice], Floats], rows: slice) -> Floats:
        block, units = reader(rows), self._units_of(rows, slice(None))
        if units is not None:
            block = np.require(block, requirements=["C", "W"])
            np.copyto(block, np.inf, where=units[0][:, None] == units[1])
        return block

    def each_block(self, function: Callable[[slice, Floats], Outcome]) -> list[Outcome]:
        """`function(rows, their distances)` for consecutive rows, on all cores. Left-out entries are infinite."""
        reader, (height, width) = self._reader(slice(None)), self.shape
        blocks = row_blocks(height, width, max(_CACHED_ENTRIES, min(32 * width, 1 << 22)))
        return in_threads(lambda rows: function(rows, self._read(reader, rows)), blocks, "distances")

    def nearest(self, k: int) -> tuple[Ints, Floats]:
        """The positions of the k nearest columns of each row, nearest first, and their distances."""
        if not _LONGEST_LIST < k <= self.shape[1]:
            positions, distances = self._scan(k, np.zeros(self.shape[1], np.int64), 1)
            return positions[:, 0], distances[:, 0]
        positions, distances = np.empty((self.shape[0], k), np.int64), np.empty((self.shape[0], k))

        def fill(rows: slice, block: Floats) -> None:
            order = nearest_first(block, k)
            distances[rows] = np.take_along_axis(block, order, axis=1)
            positions[rows] = np.where(distances[rows] < np.inf, order, -1)

        self.each_block(fill)
        return positions, distances

    def to_classes(self, labels: Ints, classes: int) -> Floats:
        """The distance from each row to the nearest column of each class. Labels run from 0."""
        return self._scan(1, labels, classes)[1][:, :, 0]

    def _scan(self, k: int, labels: Ints, classes: int) -> tuple[Ints, Floats]:
        from prpy.classifiers.neighbour_kernels import keep_nearest

        height, width = self.shape
        positions, distances = np.full((height, classes, k), -1), np.full((height, classes, k), np.inf)
        tiles = [(columns, self._reader(columns)) for columns in row_blocks(width, 1, _TILE_WIDTH)]
        labels = np.array(labels)
        row_units, column_units = map(np.array, self.units or (np.zeros(height, np.int64), np.ones(width, np.int64)))

        def fill(rows: slice) -> None:
            for columns, reader in tiles:
                tile, units = for_kernel(reader(rows)), (row_units[rows], column_units[columns])
                keep_nearest(tile, columns.start, labels[columns], units, positions[rows], distances[rows])

        in_threads(fill, row_blocks(height, min(width, _TILE_WIDTH), _CACHED_ENTRIES), "neighbours")
        return positions, distances


class Given(Distances):
    """The entries of a matrix."""

    def __init__(self, matrix: Floats, units: Units = None) -> None:
        self.matrix, self.units, self.shape = read_only(matrix), units, (len(matrix), matrix.shape[1])

    def _reader(self, columns: slice) -> Callable[[slice], Floats]:
        return lambda rows: self.matrix[rows, columns]

    def take(self, rows: Ints | slice, columns: Ints | slice) -> Given:
        return Given(self.matrix[rows][:, columns], self._units_of(rows, columns))


class SquaredEuclidean(Distances):
    """Squared distances from the rows of X to those of Y. Many points in few dimensions are searched in a k-d tree."""

    def __init__(self, X: Floats, Y: Floats, units: Units = None) -> None:
        self.X, self.Y, self.units, self.shape = X, Y, units, (len(X), len(Y))

    def _reader(self, columns: slice) -> Callable[[slice], Floats]:
        Y = self.Y[columns]
        fill = squared_distances_to(Y)

        def block(rows: slice) -> Floats:
            squares = np.empty((len(X := self.X[rows]), len(Y)))
            fill(X, squares)
            return squares

        return block

    def take(self, rows: Ints | slice, columns: Ints | slice) -> SquaredEuclidean:
        return SquaredEuclidean(self.X[rows], self.Y[columns], self._units_of(rows, columns))

    def _suits_a_tree(self, k: int) -> bool:
        (height, width), dimensions = self.shape, self.X.shape[1]
        return dimensions <= _TREE_DIMENSIONS and height >= 200 and width >= (k + 8) * 40 * 1.5**dimensions

    def to_classes(self, labels: Ints, classes: int) -> Floats:
        if not self._suits_a_tree(8 * classes) or not np.bincount(labels, minlength=classes).all():
            return super().to_classes(labels, classes)
        members = (np.flatnonzero(labels == label) for label in range(classes))
        return np.hstack([self.take(slice(None), columns).nearest(1)[1] for columns in members])

    def nearest(self, k: int) -> tuple[Ints, Floats]:
        if not self._suits_a_tree(k):
            return super().nearest(k)
        tree = scipy.spatial.KDTree(self.Y, leafsize=24, balanced_tree=False)
        asked = k + (1 if self.units is None else 2)
        found = in_threads(lambda rows: tree.query(self.X[rows], asked), row_blocks(len(self.X), 1, 1024), "neighbours")
        distances, positions = (np.concatenate(parts) for parts in zip(*found, strict=True))
        farthest = distances[:, -1].copy()
        if self.units is not None:
            distances[self.units[0][:, None] == self.units[1][positions]] = np.inf
        mixed = np.flatnonzero((distances[:, 1:] <= distances[:, :-1]).any(axis=1))
        order = mixed[:, None], np.lexsort((positions[mixed], distances[mixed]))
        positions[mixed], distances[mixed] = positions[order], distances[order]
        positions, squares = positions[:, :k], distances[:, :k] ** 2
        # The tree knows neither units nor the rule for ties: it settles a row only if it saw past the last neighbour.
        unsettled = np.flatnonzero(distances[:, k - 1] >= farthest)
        if len(unsettled):
            positions[unsettled], squares[unsettled] = Distances.nearest(self.take(unsettled, slice(None)), k)
        return positions, squares


def nearest_first(block: Floats, k: int) -> Ints:
    """The first k columns of a stable argsort of each row.

    Sorting numbers is several times as fast as that, so each position rides in the last bits of its distance.
    """
    low_bits = (1 << block.shape[1].bit_length()) - 1
    keys = np.add(block, 0.0, order="C").view(np.int64)  # also turns -0.0 into 0.0
    if keys.min(initial=0) < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys &= ~low_bits
    keys |= np.arange(block.shape[1])
    if 2 * k < block.shape[1]:
        keys.partition(k, axis=1)
        keys = keys[:, :k].copy()
    keys.sort(axis=1)
    keys &= low_bits
    return keys[:, :k]
