"""Dynamic time warping: the root of the least sum of squared differences along a path through two series."""

from __future__ import annotations

from functools import partial

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, Mask
from prpy.core.measured import Measure, PairError
from prpy.dissimilarity.pairs import LANES, as_table, converted, in_lanes, packed, require_alike

_as_series = partial(as_table, expected="each series as a vector, or with a row for each time step")


def dtw(symmetric: bool, *, band: float = np.inf) -> Measure:
    if not band >= 0:
        raise ValueError(f"band is a number of samples, or below 1 a share of the length; it cannot be {band}.")
    return Measure(partial(_warped, symmetric, band), symmetric)


def _warped(symmetric: bool, band: float, X: Array, Y: Array, todo: Mask | None) -> Floats:
    from prpy.dissimilarity.measure_kernels import warp

    series, others = converted(_as_series, X, Y)
    require_alike([x.shape[1] for x in series], [y.shape[1] for y in others], "channels", "put time along the rows")
    samples, starts = packed(series)
    lengths, other_lengths = np.diff(starts), np.array([len(y) for y in others])
    if not symmetric:
        _require_paths(lengths, other_lengths, todo)

    def measure(rows: Ints, columns: Ints) -> Floats:
        columns = np.resize(columns, LANES)
        lanes = np.zeros((samples.shape[1], other_lengths[columns].max(), LANES))
        for lane, column in enumerate(columns):
            lanes[:, : other_lengths[column], lane] = others[column].T
        longer = np.maximum(lengths[rows, None], other_lengths[columns])
        radii = np.minimum(band * longer + 1e-9 if band < 1 else band, longer).astype(np.int64)
        return warp(samples, starts, rows, lanes.reshape(len(lanes), -1), other_lengths[columns], radii, symmetric)

    steps = lengths.mean() * other_lengths.mean() * samples.shape[1]
    return in_lanes(measure, len(X), np.argsort(other_lengths), todo, steps)


def _require_paths(lengths: Ints, other_lengths: Ints, todo: Mask | None) -> None:
    too_long = other_lengths >= 2 * lengths[:, None]
    for i, j in np.argwhere(too_long if todo is None else too_long & todo)[:1]:
        raise PairError(
            i,
            j,
            f"asymmetric_dtw skips at most every other sample, so {lengths[i]} samples cannot span "
            f"{other_lengths[j]}; resample the series to like lengths, or use 'dtw'.",
        )
