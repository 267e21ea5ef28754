"""The smallest sphere around objects in the space of a kernel K with a constant diagonal (Tax and Duin).

    minimise βᵀKβ   subject to   Σβ = 1,   low ≤ β ≤ high

Its centre is the sum of the objects weighted by β, so an object is the nearer to it, the larger its Kβ.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from prpy.classifiers.margin_pairs import Dual
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.feedback import warn
from prpy.core.memory import require_memory

Kernel: TypeAlias = Callable[[Ints, Ints], Floats]

_LARGEST_HELD_MATRIX = 700
_STEPS_AN_OBJECT = 2000
_PRECISION = 10


class _Sphere(Dual):
    """The dual of a support vector classifier, with other bounds and no linear term."""

    def __init__(self, kernel: Kernel, low: Floats, high: Floats, start: Floats) -> None:
        everyone, used = np.arange(len(start)), np.flatnonzero(start)
        K = kernel if len(start) > _LARGEST_HELD_MATRIX else kernel(everyone, everyone)
        super().__init__(K, np.zeros(len(start)), 0)
        self.low, self.high, self.beta = low, high, start
        self.residuals = -self._times(used, start[used])


def smallest_sphere(kernel: Kernel, low: Floats, high: Floats, remoteness: Floats, scale: float, user: str) -> Floats:
    """β. The search starts from the objects of the highest `remoteness`; `scale` is a typical difference in Kβ."""
    order, start = np.argsort(-remoteness), np.empty(len(low))
    start[order] = np.clip(1 - (np.cumsum(high[order]) - high[order]), 0, high[order])
    total = _PRECISION / scale  # the optimiser's tolerance is absolute
    sphere = _Sphere(kernel, low * total, high * total, start * total)
    if not sphere.improve(_STEPS_AN_OBJECT * max(len(low), 1000)):
        warn(f"{user} stopped short of the smallest sphere; allow more errors on the targets or the outliers.")
    return np.where(sphere.beta == sphere.high, high, np.where(sphere.beta == sphere.low, low, sphere.beta / total))


def sums_without_each(kernel: Kernel, beta: Floats, low: Floats, high: Floats, user: str) -> Floats:
    """Each object's Kβ had it been left out. Its weight goes to the objects on the sphere, such that they stay on it.

    This is exact as long as no object enters or leaves the surface (the span rule of Vapnik and Chapelle).
    """
    everyone, support = np.arange(len(beta)), np.flatnonzero(beta)

    def to_others(rows: Ints, columns: Ints) -> Floats:
        block, own = kernel(rows, columns), np.intersect1d(rows, columns, assume_unique=True, return_indices=True)
        block[own[1], own[2]] = 0
        return block

    blocks = row_blocks(len(beta), len(support), 1 << 19)
    sums = np.concatenate([to_others(everyone[rows], support) @ beta[support] for rows in blocks])
    is_free = (low < beta) & (beta < high)
    if is_free.sum() < 2:  # those next to the surface take over
        is_free[np.argsort(np.where(is_free, -np.inf, np.where(beta < high, sums, np.inf)))[:2]] = True
    free, bound = np.flatnonzero(is_free), np.flatnonzero(~is_free & (beta != 0))
    require_memory(40 * len(free) ** 2, f"{user} with {len(free)} objects on its sphere", "Give a larger sigma.")
    system = np.ones((len(free) + 1, len(free) + 1))
    system[:-1, :-1], system[-1, -1] = kernel(free, free), 0
    system[range(len(free)), range(len(free))] += 1e-6 * np.ptp(system[:-1, :-1]) + 1e-14  # for equal objects
    inverse = np.linalg.inv(system)[:, :-1]
    sums[free] -= beta[free] * np.einsum("ij,ij->i", inverse[:-1], to_others(free, free)) / inverse.diagonal()
    for rows in row_blocks(len(bound), len(free)) if len(bound) else ():
        block = kernel(bound[rows], free)
        sums[bound[rows]] += beta[bound[rows]] * np.einsum("ij,ij->i", block @ inverse[:-1] + inverse[-1], block)
    return sums
