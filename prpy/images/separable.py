"""Linear filters that treat rows and columns apart: each is a banded matrix on either side of the image."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from prpy.core.arrays import Floats, Ints, row_blocks

Banded: TypeAlias = list[tuple[slice, slice, Floats]]
"""The blocks along the band: their outputs, their inputs and their weights."""

_BLOCK_ROWS = 8  # larger blocks multiply more zeros
_ONE_BLOCK = 48  # but in a small image the calls cost more than those


def _cubic(x: Floats) -> Floats:
    """Keys' kernel, with a = -1/2."""
    x = np.abs(x)
    return np.where(x <= 1, (1.5 * x - 2.5) * x**2 + 1, ((2.5 - 0.5 * x) * x - 4) * x + 2) * (x < 2)


# name: (radius, kernel)
KERNELS: dict[str, tuple[float, Callable[[Floats], Floats]]] = {
    "box": (0.5, lambda x: np.where((x >= -0.5) & (x < 0.5), 1.0, 0.0)),
    "bilinear": (1, lambda x: np.maximum(1 - np.abs(x), 0)),
    "bicubic": (2, _cubic),
    "lanczos2": (2, lambda x: np.sinc(x) * np.sinc(x / 2) * (np.abs(x) < 2)),
    "lanczos3": (3, lambda x: np.sinc(x) * np.sinc(x / 3) * (np.abs(x) < 3)),
}


def resampled(stack: Floats, height: int, width: int, method: str) -> Floats:
    """MATLAB's conventions: the outer edges stay in place, borders are mirrored, and shrinking widens the kernel."""
    rows, columns = stack.shape[-2:]
    if method == "nearest":
        return stack.take(_nearest(rows, height), axis=-2).take(_nearest(columns, width), axis=-1)
    return _on_both_sides(stack, _resampling(rows, height, method), _resampling(columns, width, method))


def convolved(stack: Floats, down: tuple[float, ...], across: tuple[float, ...], full: bool = False) -> Floats:
    """The convolution with two rows of taps, with zeros around the image."""
    rows, columns = stack.shape[-2:]
    return _on_both_sides(stack, _convolution(rows, down, full), _convolution(columns, across, full))


@lru_cache(1024)
def _nearest(old: int, new: int) -> Ints:
    return (2 * np.arange(new) + 1) * old // (2 * new)


@lru_cache(1024)
def _resampling(old: int, new: int, method: str) -> Banded:
    radius, kernel = KERNELS[method]
    stretch = max(1, old / new)
    centres = ((2 * np.arange(new)[:, None] + 1) * old - new) / (2 * new)
    sources = np.floor(centres - radius * stretch).astype(np.int64) + np.arange(int(2 * radius * stretch) + 3)
    weights = kernel((centres - sources) / stretch)
    mirrored = np.minimum(sources % (2 * old), (-1 - sources) % (2 * old))
    return _banded(mirrored, weights / weights.sum(axis=1, keepdims=True))


@lru_cache(1024)
def _convolution(size: int, taps: tuple[float, ...], full: bool) -> Banded:
    outputs = np.arange(size + len(taps) - 1) if full else np.arange(size) + len(taps) // 2
    sources = outputs[:, None] - np.arange(len(taps))
    return _banded(sources.clip(0, size - 1), np.array(taps) * ((sources >= 0) & (sources < size)))


def _banded(sources: Ints, weights: Floats) -> Banded:
    blocks = []
    for outputs in row_blocks(len(sources), 1, _BLOCK_ROWS if np.ptp(sources) > _ONE_BLOCK else _ONE_BLOCK):
        index = sources[outputs]
        first, span = int(index.min()), int(np.ptp(index)) + 1
        cells = index - first + span * np.arange(len(index))[:, None]
        block = np.bincount(cells.ravel(), weights[outputs].ravel(), len(index) * span).reshape(-1, span)
        blocks.append((outputs, slice(first, first + span), block.astype(np.float64, copy=False)))
    return blocks


def _on_both_sides(stack: Floats, down: Banded, across: Banded) -> Floats:
    tall = np.empty((*stack.shape[:-2], down[-1][0].stop, stack.shape[-1]))
    for outputs, inputs, block in down:
        np.matmul(block, stack[..., inputs, :], out=tall[..., outputs, :])
    lines = tall.reshape(-1, tall.shape[-1])
    result = np.empty((len(lines), across[-1][0].stop))
    for outputs, inputs, block in across:
        np.matmul(lines[:, inputs], block.T, out=result[:, outputs])
    return result.reshape(*tall.shape[:-1], -1)
