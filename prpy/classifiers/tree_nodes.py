"""A decision tree as arrays: how it is grown, pruned and stored."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from prpy.core.arrays import Floats, Ints, Mask, for_kernel
from prpy.core.dataset import Dataset
from prpy.core.definition import State

INFORMATION, PURITY, FISHER, GAIN_RATIO, GINI, MISCLASSIFICATION = range(6)


def leaves_reached(X: Floats, roots: Ints, feature: Ints, threshold: Floats, child: Ints) -> Ints:
    """The leaf that each object (column) reaches in each tree (row)."""
    from prpy.classifiers.tree_kernels import walk

    return walk(*map(for_kernel, (X, roots, feature, threshold, child)))


@dataclass(frozen=True)
class Tree:
    feature: Ints
    """-1 at a leaf."""
    threshold: Floats
    child: Ints
    """Where values up to the threshold go; larger ones go to the node after that. A leaf is its own child."""
    counts: Floats
    """The weight of the training objects of each class that reach each node."""

    @property
    def posteriors(self) -> Floats:
        smoothed = self.counts + 1
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))

    @property
    def errors(self) -> Floats:
        """The training errors of each node, were it a leaf."""
        return np.asarray(self.counts.sum(axis=1) - self.counts.max(axis=1))

    def _splits(self) -> list[tuple[int, int]]:
        """Each inner node with its first child, parents first."""
        inner = np.flatnonzero(self.feature >= 0)
        return list(zip(inner.tolist(), self.child[inner].tolist(), strict=True))

    def _summed_over_leaves(self, values: Floats) -> Floats:
        sums = values.copy()
        for node, child in reversed(self._splits()):
            sums[node] = sums[child] + sums[child + 1]
        return sums

    def pruned_pessimistically(self, errors: Floats) -> Tree:
        """Quinlan's rule: each leaf costs half an error, and a subtree must win by a standard error."""
        expected = self._summed_over_leaves(errors + 0.5)
        deviation = np.sqrt(np.maximum(0, expected * (1 - expected / self.counts.sum(axis=1))))
        return self._cut_at(errors + 0.5 < expected + deviation)

    def pruned_by(self, errors: Floats) -> Tree:
        """The smallest subtree with the least sum of `errors` over its leaves."""
        own, least = errors.tolist(), errors.tolist()
        for node, child in reversed(self._splits()):
            least[node] = min(own[node], least[child] + least[child + 1])
        return self._cut_at(errors <= np.array(least) + 1e-9)

    def errors_on(self, X: Floats, nlab: Ints, weights: Floats) -> Floats:
        """The errors of each node on other objects, were it a leaf."""
        counts = np.zeros_like(self.counts)
        leaves = leaves_reached(X, np.zeros(1, np.int64), self.feature, self.threshold, self.child)[0]
        np.add.at(counts, (leaves, nlab), weights)
        counts = self._summed_over_leaves(counts)
        return np.asarray(counts.sum(axis=1) - counts[np.arange(len(counts)), self.counts.argmax(axis=1)])

    def _cut_at(self, ends: Mask) -> Tree:
        kept = np.ones(len(ends), bool)
        for node, child in self._splits():
            kept[child] = kept[child + 1] = kept[node] and not ends[node]
        child = (np.cumsum(kept) - 1)[np.where(ends, np.arange(len(ends)), self.child)]
        return replace(
            self,
            feature=np.where(ends, -1, self.feature)[kept],
            threshold=self.threshold[kept],
            child=child[kept],
            counts=self.counts[kept],
        )


class Grower:
    """Grows any number of trees on one dataset, whose features are ranked once."""

    def __init__(self, A: Dataset, criterion: int) -> None:
        self.criterion, self.labels, self.classes = criterion, A.nlab.copy(), len(A.lablist)
        self.columns = np.array(A.data.T, order="C")
        order = self.columns.argsort(axis=1) + np.arange(0, self.columns.size, len(A))[:, None]
        rising = self.columns.take(order)
        ranks = np.zeros(self.columns.shape, np.int32)
        np.cumsum(rising[:, 1:] > rising[:, :-1], axis=1, out=ranks[:, 1:])
        self.ranks = np.empty_like(ranks)
        self.ranks.put(order, ranks)

    def grow(
        self,
        weights: Floats | None = None,
        *,
        least_gain: float = -np.inf,
        least_chi_square: float = 0,
        depth: int = -1,
        features: int | None = None,
        seed: int = 0,
    ) -> Tree:
        """A tree in which each node tries so many random `features`, or all. The root splits whatever its gain."""
        from prpy.classifiers.tree_kernels import grow

        data = self.columns, self.ranks, self.labels, np.ones(len(self.labels)) if weights is None else weights
        stops = float(least_gain), float(least_chi_square), int(depth)
        tried = int(features or len(self.columns))
        return Tree(*grow(*data, self.classes, self.criterion, *stops, tried, seed % 2**32))


def stored(trees: list[Tree]) -> State:
    """The nodes of all trees end to end. "feature" counts within "columns", the features that any node reads."""
    sizes = np.array([len(tree.feature) for tree in trees])
    roots = np.cumsum(sizes) - sizes
    feature = np.concatenate([tree.feature for tree in trees])
    is_read = np.bincount(feature + 1, minlength=2)[1:] > 0
    is_read[0] |= not is_read.any()
    return {
        "columns": np.flatnonzero(is_read),
        "roots": roots,
        "feature": np.where(feature < 0, -1, (np.cumsum(is_read) - 1)[feature]),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "child": np.concatenate([tree.child + root for tree, root in zip(trees, roots, strict=True)]),
    }
