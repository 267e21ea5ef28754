"""Image moments: m[p, q] = Σ xᵖ yᵠ f(x, y), with x to the right and y down."""

from __future__ import annotations

from functools import cache
from math import comb, factorial
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats
from prpy.core.dataset import Dataset
from prpy.images.stacks import PLANE, image_mapping, measured, ratio, whole_numbers

__all__ = ["im_mean", "im_moments"]

_HIGHEST_ZERNIKE = 20  # beyond it the polynomials lose their digits


def centres_of_gravity(images: Floats) -> tuple[Floats, Floats]:
    """x and y in pixels from 0. The middle of a blank image."""
    centres = []
    for profile in (np.ones(images.shape[-2]) @ images, images @ np.ones(images.shape[-1])):
        middle = (profile.shape[-1] - 1) / 2
        centres.append(middle + ratio(profile @ (np.arange(profile.shape[-1]) - middle), profile.sum(axis=-1)))
    return centres[0], centres[1]


def central_moments(images: Floats, order: int) -> Floats:
    return _moments(images, *_offsets(images, *centres_of_gravity(images)), order)


def _offsets(images: Floats, x: Any, y: Any) -> tuple[Floats, Floats]:
    """The coordinates of the columns and of the rows from a point in each image."""
    height, width = images.shape[-2:]
    return np.arange(width) - np.asarray(x)[..., None], np.arange(height) - np.asarray(y)[..., None]


def _moments(images: Floats, x: Floats, y: Floats, order: int) -> Floats:
    return np.asarray(_powers(x, order) @ (_powers(y, order) @ images).swapaxes(*PLANE))


def _powers(x: Floats, order: int) -> Floats:
    powers = np.ones((*x.shape[:-1], order + 1, x.shape[-1]))
    for p in range(order):
        np.multiply(powers[..., p, :], x, out=powers[..., p + 1, :])
    return powers


def _scaled_moments(images: Floats, order: int) -> Floats:
    moments, p = central_moments(images, order), np.arange(order + 1)
    mass = moments[..., :1, :1]
    if (mass < -1e-9 * np.abs(images).sum(axis=PLANE, keepdims=True)).any():
        raise ValueError("im_moments scales by the sum of the pixels, which is negative here; use im_threshold first.")
    return ratio(moments, mass.clip(0) ** (1 + (p[:, None] + p) / 2))


def _hu(images: Floats) -> Floats:
    """In terms of the complex moments Σ zᵃ z̄ᵇ f."""
    moments = _scaled_moments(images, 3)
    c11, c20, c30, c21 = (np.tensordot(moments, _monomial(a, b, 3)) for a, b in [(1, 1), (2, 0), (3, 0), (2, 1)])
    skew, squares = c30 * c21.conj() ** 3, np.abs([c20, c30, c21]) ** 2
    return np.stack([c11.real, *squares, skew.real, (c20 * c21.conj() ** 2).real, skew.imag], axis=-1)


@cache
def _monomial(a: int, b: int, order: int) -> Array:
    """The coefficients of xᵖ yᵠ in (x + iy)ᵃ (x - iy)ᵇ."""
    terms = np.convolve([comb(a, q) * 1j**q for q in range(a + 1)], [comb(b, q) * (-1j) ** q for q in range(b + 1)])
    table, q = np.zeros((order + 1, order + 1), complex), np.arange(a + b + 1)
    table[a + b - q, q] = terms
    return table


@cache
def _zernike_polynomials(order: int) -> Array:
    """A column of coefficients for each degree n from 2, and each repetition m = n, n - 2, ..."""
    columns = []
    for n in range(2, order + 1):
        for m in range(n, -1, -2):
            a, b = (n + m) // 2, (n - m) // 2
            weights = [factorial(n - s) / (factorial(s) * factorial(a - s) * factorial(b - s)) for s in range(b + 1)]
            terms = [(-1) ** s * weight * _monomial(a - s, b - s, order) for s, weight in enumerate(weights)]
            columns.append(np.sum(terms, axis=0).ravel() * (n + 1) / np.pi)
    return np.column_stack(columns)


def _zernike(images: Floats, order: int) -> Floats:
    """On the smallest disc about the centre of gravity that holds every non-zero pixel."""
    x, y = _offsets(images, *centres_of_gravity(images))
    squares = (x[..., None, :] ** 2 + y[..., None] ** 2) * (images != 0)
    radius = np.sqrt(squares.max(axis=PLANE)).clip(0.5)[..., None]
    moments = _moments(images, x / radius, y / radius, order).reshape(-1, (order + 1) ** 2)
    magnitudes = np.abs((moments @ _zernike_polynomials(order).view(float)).view(complex))
    return np.asarray(magnitudes.reshape(*images.shape[:-2], -1) / radius**2)


@image_mapping()
def im_moments(A: Dataset, type: str = "none", moments: Any = None) -> Dataset:
    """Moments of each band of each image, as features. `moments` lists the powers [p, q] of x and y.

    'none' takes them about the middle, by default [[1, 0], [0, 1]]. 'central' takes them about the centre of gravity,
    and 'scaled' also removes the size; both by default [[2, 0], [1, 1], [0, 2]]. 'hu' gives Hu's seven invariants.
    'zer' gives the magnitudes of the Zernike moments of degree 2 to `moments`; the default 12 gives 47.

    >>> +(im2obj(np.ones((1, 3))) * im_moments("central"))
    array([[2., 0., 0.]])
    """
    kind = str(type).lower()
    if kind == "hu":
        if moments is not None:
            raise ValueError("im_moments('hu') always gives seven moments; leave the list out, and select columns.")
        return measured(A, "im_moments", _hu)
    if kind in ("zer", "zernike"):
        (order,) = whole_numbers(12 if moments is None else moments, (1,), 2, "im_moments", "the highest degree")
        if order > _HIGHEST_ZERNIKE:
            raise ValueError(f"im_moments is accurate up to degree {_HIGHEST_ZERNIKE}, but {order} is asked for.")
        return measured(A, "im_moments", lambda stack: _zernike(stack, order))
    if kind not in ("none", "central", "scaled"):
        raise ValueError(f"im_moments has no type {type!r}; choose 'none', 'central', 'scaled', 'hu' or 'zer'.")
    if moments is None:
        moments = [[1, 0], [0, 1]] if kind == "none" else [[2, 0], [1, 1], [0, 2]]
    lengths = (np.size(moments),) if np.shape(moments)[-1:] == (2,) else ()
    powers = whole_numbers(moments, lengths, 0, "im_moments", "a list of powers [p, q]")

    def chosen(stack: Floats) -> Floats:
        if kind == "none":
            table = _moments(stack, *_offsets(stack, (stack.shape[3] - 1) / 2, (stack.shape[2] - 1) / 2), max(powers))
        else:
            table = (central_moments if kind == "central" else _scaled_moments)(stack, max(powers))
        return table[..., powers[::2], powers[1::2]]

    return measured(A, "im_moments", chosen)


@image_mapping()
def im_mean(A: Dataset) -> Dataset:
    """The centre of gravity [x, y] of each band. As in PRTools, the first of n pixels is at 1 / n and the last at 1.

    >>> +(im2obj(np.array([[0, 0, 0, 0], [1, 0, 0, 0]])) * im_mean)
    array([[0.25, 1.  ]])
    """
    return measured(A, "im_mean", lambda stack: (np.stack(centres_of_gravity(stack), -1) + 1) / stack.shape[:1:-1])
