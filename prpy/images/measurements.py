"""Profiles, statistics and corners of images."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.functions import is_data
from prpy.images.filters import gaussian_taps
from prpy.images.separable import convolved, resampled
from prpy.images.stacks import PLANE, filtered, image_mapping, measured, ratio, whole_numbers

__all__ = ["im_harris", "im_profile", "im_stat"]

_AXES = {"": PLANE, "row": (-1,), "col": (-2,)}
_STATISTICS = ("mean", "std", "min", "max", "median", "sum")


@image_mapping()
def im_profile(A: Dataset, nx: int = 16, ny: int | None = None) -> Dataset:
    """The share of each band's ink in `nx` strips from left to right, and then in `ny` strips from top to bottom.

    >>> +(im2obj(np.diag([1, 1, 2, 4])) * im_profile(4))
    array([[0.125, 0.125, 0.25 , 0.5  , 0.125, 0.125, 0.25 , 0.5  ]])
    """
    across, down = whole_numbers([nx, nx if ny is None else ny], (2,), 1, "im_profile", "the numbers of strips")
    finer = 10 if min(across, down) < 4 else 1  # so few strips would blur into each other

    def profiles(stack: Floats) -> Floats:
        strips = []
        for axis, count in ((-2, across), (-1, down)):
            line = resampled(stack.sum(axis=axis)[..., None, :], 1, finer * count, "bilinear")
            sums = line.reshape(*stack.shape[:2], count, finer).sum(axis=-1)
            strips.append(ratio(sums, sums.sum(axis=-1, keepdims=True)))
        return np.concatenate(strips, axis=-1)

    return measured(A, "im_profile", profiles)


def _names_as_one_list(*args: Any) -> tuple[Any, ...]:
    data = args[:1] if args and (is_data(args[0]) or args[0] is None or args[0] == []) else ()
    names = args[len(data) :]
    return (*data, list(names)) if len(names) > 1 else args


@image_mapping(older_form=_names_as_one_list)
def im_stat(A: Dataset, stat: Any = ("mean", "std", "min", "max", "size")) -> Dataset:
    """Statistics of each band: 'size', 'mean', 'std', 'min', 'max', 'median' or 'sum'.

    With 'row_' or 'col_' before it, a statistic is taken of each row or column.

    >>> +(im2obj(np.array([[1, 2], [3, 6]])) * im_stat("max", "row_mean"))
    array([[6. , 1.5, 4.5]])
    """
    names = [str(name) for name in np.ravel(stat)]
    return measured(A, "im_stat", lambda stack: np.concatenate([_statistic(stack, name) for name in names], axis=-1))


def _statistic(stack: Floats, name: str) -> Floats:
    if name == "size":
        return np.broadcast_to(np.array(stack.shape[2:], np.float64), (*stack.shape[:2], 2))
    part, _, kind = name.rpartition("_")
    if part not in _AXES or kind not in _STATISTICS:
        raise ValueError(f"im_stat has no {name!r}; choose 'size' or from {_STATISTICS}, also after 'row_' or 'col_'.")
    several = np.prod([stack.shape[axis] for axis in _AXES[part]]) > 1
    values = getattr(np, kind)(stack, axis=_AXES[part], **({"ddof": int(several)} if kind == "std" else {}))
    return np.asarray(values).reshape(*stack.shape[:2], -1)


@image_mapping()
def im_harris(A: Dataset, n: int = 100, sigma: float = 3) -> Dataset:
    """The `n` strongest corners of each image, as rows [x, y, strength], with rows of zeros if there are fewer.

    The strength is det / trace of the gradient's second moments, smoothed by `sigma`. A corner is the maximum of a
    window of about 4 `sigma`, or of a smaller one if that finds too few. Positions count from 0.

    >>> data2im(im2obj(np.pad(np.ones((9, 9)), 6)) * im_harris(4, 1))[:, :2].max(axis=0)
    array([14., 14.])
    """
    (count,), taps = whole_numbers(n, (1,), 1, "im_harris", "the number of corners"), gaussian_taps(sigma, "im_harris")
    reach = len(taps) // 2 + 1

    def corners(stack: Floats) -> Floats:
        # Mirrored, as the border would otherwise make corners of its own.
        gray = np.pad(stack.mean(axis=1), [(0, 0), (reach, reach), (reach, reach)], "symmetric")
        gray -= gray[:, :1, :1]
        dx, dy = convolved(gray, (1, 1, 1), (1, 0, -1)), convolved(gray, (1, 0, -1), (1, 1, 1))
        xx, yy, xy = (convolved(p, taps, taps)[:, reach:-reach, reach:-reach] for p in (dx * dx, dy * dy, dx * dy))
        determinant = xx * yy - xy**2
        strengths = ratio(np.where(determinant > 1e-12 * (xx + yy) ** 2, determinant, 0), xx + yy)
        return np.array([_peaks(strength, count, int(2 * sigma - 0.5))[None] for strength in strengths])

    return filtered(A, "im_harris", corners)


def _peaks(strength: Floats, count: int, widest: int) -> Floats:
    for radius in range(max(1, widest), 0, -1):
        y, x = np.nonzero((strength == scipy.ndimage.maximum_filter(strength, 2 * radius + 1)) & (strength > 0))
        if len(y) >= count:
            break
    found = np.column_stack([x, y, strength[y, x]])[np.argsort(-strength[y, x], kind="stable")[:count]]
    return np.pad(found, [(0, count - len(found)), (0, 0)])
