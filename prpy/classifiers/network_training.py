"""Two ways to lower a network's squared error. Each yields ever later steps with their fits, up to `limit` steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import scipy

from prpy.classifiers.network_layers import Fit
from prpy.core.arrays import Floats, row_blocks
from prpy.core.memory import require_memory

_FIRST_DAMPING = 1.0  # with less, the first step can saturate an output, which then never recovers
_BETWEEN_CHECKS = 50
_CACHED_ENTRIES = 1 << 16


def levenberg_marquardt(fit: Fit, limit: int) -> Iterator[tuple[int, Fit]]:
    """Steps (JᵀJ + μI)⁻¹ Jᵀe = Jᵀ (JJᵀ + μI)⁻¹ e, by the smaller system. μ rises until a step lowers the error."""
    size = min(len(fit.weights), fit.targets.size)
    require_memory(
        32 * size**2,
        f"Levenberg-Marquardt with {len(fit.weights)} weights",
        "Take fewer units or features, or train with bpxnc.",
    )
    systems, damping = _by_weights if size == len(fit.weights) else _by_outputs, _FIRST_DAMPING
    for step in range(1, limit + 1):
        gram, right_side, as_step = systems(fit)
        while True:
            damped = gram.copy("F")
            damped.ravel("F")[:: size + 1] += damping
            _, solution, failed = scipy.linalg.lapack.dposv(damped, right_side, 1, 1)  # lower, in place
            if not failed and (trial := fit.with_weights(fit.weights + as_step(solution))).mse < fit.mse:
                break
            damping *= 10
            if damping > 1e10:
                return
        fit, damping = trial, max(damping / 10, 1e-20)
        yield step, fit
        if fit.mse <= fit.goal:
            return


def _deltas(fit: Fit) -> Iterator[Floats]:
    """For each output, its derivatives to the sums of all units."""
    from prpy.classifiers.network_kernels import propagated

    for output in range(len(fit.targets)):
        changes = np.zeros(fit.targets.shape)
        changes[output] = 1
        yield propagated(fit.weights, fit.sizes, fit.signals, changes)


def _by_weights(fit: Fit) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """One product of [J e] with itself gives Jᵀe, and the lower half of JᵀJ."""
    from prpy.classifiers.network_kernels import jacobian

    size = len(fit.weights) + 1
    products, blocks = (
        np.zeros((size, size), order="F"),
        row_blocks(fit.inputs.shape[1], min(size, 128), _CACHED_ENTRIES),
    )
    for deltas, residuals in zip(_deltas(fit), fit.residuals, strict=True):
        for block in blocks:
            rows = jacobian(fit.sizes, fit.inputs, fit.signals, deltas, residuals, block.start, block.stop)
            scipy.linalg.blas.dsyrk(1.0, rows.T, beta=1.0, c=products, trans=1, lower=1, overwrite_c=1)
    return products[:-1, :-1], products[-1, :-1], lambda step: step


def _by_outputs(fit: Fit) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """A layer's part of J is an outer product for each object, so its part of JJᵀ needs no J."""
    from prpy.classifiers.network_kernels import pulled_back

    shape, deltas = fit.residuals.shape, np.hstack(list(_deltas(fit)))
    gram, entering, row = np.zeros((*shape, *shape)), fit.inputs, 0
    for units in fit.sizes[1:]:
        own = deltas[row : row + units]
        products = (own.T.copy() @ own).reshape(gram.shape)
        products *= (entering.T.copy() @ entering)[:, None]
        gram += products
        entering, row = fit.signals[row : row + units + 1], row + units + 1

    def as_step(solution: Floats) -> Floats:
        return pulled_back(fit.weights, fit.sizes, fit.inputs, fit.signals, solution.reshape(shape))

    return gram.reshape(fit.residuals.size, -1).T, fit.residuals.ravel(), as_step


def back_propagation(fit: Fit, limit: int) -> Iterator[tuple[int, Fit]]:
    """Gradient descent with momentum and an adaptive rate."""
    from prpy.classifiers.network_kernels import descend

    rate, last_step = 0.01, np.zeros(len(fit.weights))
    for done in range(0, limit, _BETWEEN_CHECKS):
        steps = min(_BETWEEN_CHECKS, limit - done)
        weights, rate, made = descend(fit.weights, fit.sizes, fit.inputs, fit.targets, last_step, rate, steps, fit.goal)
        fit = fit.with_weights(weights)
        yield done + made, fit
        if made < steps:
            return
