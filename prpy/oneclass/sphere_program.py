"""The smallest sphere around objects in the space of a kernel K with a constant diagonal (Tax and Duin).

    minimise βᵀKβ   subject to   Σβ = 1,   low ≤ β ≤ high

Its centre is the sum of the objects weighted by β, so an object is the nearer to it, the larger its Kβ.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from prpy.classifiers.margin_pairs import TOLERANCE, Dual, Gram
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.feedback import warn
from prpy.core.memory import require_memory

_LARGEST_HELD_MATRIX = 700
_STEPS_AN_OBJECT = 2000
_STEPS_WITHOUT_ONE = 20
_NEXT_TO_THE_SURFACE = 32
_PRECISION = 10


def held_if_small(kernel: Callable[[Ints, Ints], Floats], count: int) -> Gram:
    return kernel if count > _LARGEST_HELD_MATRIX else kernel(np.arange(count), np.arange(count))


class Sphere(Dual):
    """The dual of a support vector classifier, with other bounds and no linear term. It is solved when made.

    The search starts from the objects of the highest `remoteness`; `scale` is a typical difference in Kβ.
    """

    def __init__(self, kernel: Gram, low: Floats, high: Floats, remoteness: Floats, scale: float, user: str) -> None:
        order = (-remoteness).argsort()
        self.total, self.user = _PRECISION / scale, user  # β adds up to this, as the optimiser's tolerance is absolute
        start, room = np.empty(len(low)), high[order]
        start[order] = np.minimum(np.maximum(1 - (room.cumsum() - room), 0), room) * self.total
        super().__init__(kernel, np.zeros(len(low)), low * self.total, high * self.total, start)
        if not self.improve(_STEPS_AN_OBJECT * max(len(low), 1000)):
            warn(f"{user} stopped short of the smallest sphere; allow more errors on the targets or the outliers.")

    @property
    def weights(self) -> Floats:
        return self.beta / self.total

    def _block(self, rows: Ints, columns: Ints) -> Floats:
        return self.K(rows, columns) if callable(self.K) else self.K.take(rows, axis=0).take(columns, axis=1)

    def sums_without_each(self) -> Floats:
        """Each object's Kβ had it been left out: the optimiser hands its weight to the objects near the surface.

        Objects without weight need no such step, and nor do those far outside, which stay outside.
        """
        from prpy.classifiers.margin_kernels import sums_without_own

        near, others = self._near_the_surface(), self.beta.copy()
        require_memory(8 * len(near) ** 2, f"{self.user} with so many objects on its sphere", "Give a larger sigma.")
        state = self.low[near], self.high[near], self.beta[near], self.residuals[near]
        without = sums_without_own(self._block(near, near), *state, TOLERANCE, _STEPS_WITHOUT_ONE, -1e3 * self.total)
        # Summed anew, since a narrow kernel leaves less than the rounding of an object's own term.
        others[near] = 0
        (far,) = others.nonzero()
        for part in row_blocks(len(far), len(near)) if len(far) else ():
            without += others[far[part]] @ self._block(far[part], near)
        sums = -self.residuals
        sums[near] = np.where(self.beta[near] > 0, without, sums[near])
        return sums / self.total

    def _near_the_surface(self) -> Ints:
        order = self.residuals.argsort()
        inside, outside = (self.beta == self.low)[order], (self.beta == self.high)[order]
        on_it = order[~(inside | outside)]
        each_side = len(on_it) + _NEXT_TO_THE_SURFACE
        return np.concatenate([order[inside][-each_side:], on_it, order[outside][:each_side]])
