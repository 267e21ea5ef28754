"""Parzen estimates on any distances: class means of exp(-d² / 2h²), and the search for the width h."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy

from prpy.classifiers.neighbour_search import Distances, SquaredEuclidean
from prpy.core.arrays import Floats, Ints, log_sum_exp
from prpy.core.threads import in_threads

_NEGLIGIBLE = -60.0  # exp is slow where it underflows
_SEARCHED_ENTRIES = 1 << 24
_FEWEST_SEARCHED_ROWS = 1000
_SMALLEST_GAIN = 1e-4


class KernelMeans:
    """A block of squared distances whose columns are sorted by class, ready for any width.

    Each class is measured from its nearest member, so that no mean underflows. Infinite entries do not count.
    """

    def __init__(self, squares: Floats, sizes: Ints, leaves_out: bool) -> None:
        self.sizes, self.starts = sizes, np.cumsum(sizes) - sizes
        self.nearest = np.minimum.reduceat(squares, self.starts, axis=1)
        counts = np.add.reduceat(squares < np.inf, self.starts, axis=1) if leaves_out else sizes
        self.log_counts = np.log(np.maximum(counts, 1))
        self.excess = np.repeat(np.where(counts, self.nearest, 0), sizes, axis=1)
        np.subtract(squares, self.excess, out=self.excess)
        self.unit = 1.0

    def in_single_precision(self, unit: float) -> KernelMeans:
        """Enough for a search, in half the memory and with a much faster exp. `unit` is a typical squared distance."""
        with np.errstate(over="ignore"):
            self.excess, self.unit = (self.excess / unit).astype(np.float32), unit
        return self

    def logs(self, h: float | Floats) -> Floats:
        """The logarithm of each class mean, for one width or one for each class."""
        rate = -0.5 / h**2
        terms = self.excess * (np.repeat(rate * self.unit, self.sizes) if np.ndim(rate) else float(rate * self.unit))
        np.exp(np.maximum(terms, _NEGLIGIBLE, out=terms), out=terms)
        sums = np.add.reduceat(terms, self.starts, axis=1)
        return np.asarray(np.log(sums, dtype=float) + self.nearest * rate - self.log_counts)


def log_kernel_means(squares: Distances, sizes: Ints, h: float | Floats) -> Floats:
    """For each row and each run of `sizes` columns, the logarithm of the mean of exp(-d² / 2h²)."""
    leaves_out = squares.units is not None
    return np.concatenate(squares.each_block(lambda _, block: KernelMeans(block, sizes, leaves_out).logs(h)))


def log_kernel_volumes(h: Floats, dimensions: int) -> Floats:
    return np.asarray(np.log(np.sqrt(2 * np.pi) * h).sum(axis=1) * (dimensions / h.shape[1]))


def log_parzen_densities(X: Floats, points: Floats, sizes: Ints, h: Floats) -> Floats:
    """The density of each run of `sizes` points at X. `h` has a row for each run, with one width or one a feature."""
    log_volumes = log_kernel_volumes(h, X.shape[1])
    if h.shape[1] == 1:
        return np.asarray(log_kernel_means(SquaredEuclidean(X, points), sizes, h[:, 0]) - log_volumes)
    runs = zip(np.split(points, np.cumsum(sizes)[:-1]), h, strict=True)
    scaled = (SquaredEuclidean((X - run[0]) / widths, (run - run[0]) / widths) for run, widths in runs)
    return np.hstack([log_kernel_means(squares, np.array(squares.shape[1:]), 1.0) for squares in scaled]) - log_volumes


def most_discriminating_width(squares: Distances, labels: Ints, sizes: Ints, log_prior: Floats) -> float:
    """The width under which the rows' own classes, `labels`, have the highest mean log posterior."""
    possible_prior = np.where(log_prior > -700, log_prior, -np.inf)  # a class with prior zero has no say

    def own_posteriors(logs: Floats, rows: Ints, h: float) -> Floats:
        logs += possible_prior
        with np.errstate(invalid="ignore"):
            return np.asarray(logs[np.arange(len(rows)), labels[rows]] - log_sum_exp(logs)[:, 0])

    return _best_width(squares, sizes, own_posteriors, skip_zeros=False)


def most_likely_width(squares: Distances, dimensions: int) -> float:
    """The width with the highest leave-one-out likelihood. Equal objects are left out too, or it would be zero."""
    sizes = np.array(squares.shape[1:])
    return _best_width(squares, sizes, lambda logs, _, h: logs[:, 0] - dimensions * np.log(h), skip_zeros=True)


def _best_width(
    squares: Distances, sizes: Ints, merits: Callable[[Floats, Ints, float], Floats], skip_zeros: bool
) -> float:
    """The h with the highest mean of `merits(log kernel means, rows, h)`, over the rows for which that is finite."""
    height, width = squares.shape
    rows, most = np.arange(height), max(_FEWEST_SEARCHED_ROWS, _SEARCHED_ENTRIES // width)
    if height > most:
        # A fixed shuffle: a stride could fall in step with the order of the classes.
        rows = np.sort(np.random.default_rng(0).permutation(height)[:most])
        squares = squares.take(rows, slice(None))
    unit = _neighbour_scale(squares)

    def prepared(_: slice, block: Floats) -> KernelMeans:
        block = np.where(block > 0, block, np.inf) if skip_zeros else block
        return KernelMeans(block, sizes, leaves_out=True).in_single_precision(unit)

    blocks = squares.each_block(prepared)

    def loss(doublings: float) -> float:
        h = np.sqrt(unit) * 2.0**doublings
        values = merits(np.concatenate(in_threads(lambda block: block.logs(h), blocks)), rows, h)
        values = values[np.isfinite(values)]
        return -float(values.sum()) / max(1, len(values))

    return float(np.sqrt(unit) * 2.0 ** _lowest(loss))


def _neighbour_scale(squares: Distances) -> float:
    """A typical squared distance to the nearest different object."""
    some = squares.take(slice(None, None, 1 + squares.shape[0] // 32), slice(None))
    nearest = np.concatenate(some.each_block(lambda _, block: np.where(block > 0, block, np.inf).min(axis=1)))
    nearest = np.sort(nearest[nearest < np.inf])
    return float(nearest[len(nearest) // 2]) if len(nearest) else 1.0


def _lowest(loss: Callable[[float], float]) -> float:
    """Walk downhill from zero in unit steps, then refine. A loss that levels off, as on separable classes, ends it."""
    here, value, step = 0.0, loss(0.0), -1.0
    ahead = loss(step)
    if ahead > value:
        step, ahead = 1.0, loss(1.0)
    while ahead < value - _SMALLEST_GAIN:
        here, value, ahead = here + step, ahead, loss(here + 2 * step)
    if ahead <= value:
        return here
    return float(scipy.optimize.fminbound(loss, here - 1, here + 1, xtol=0.03))
