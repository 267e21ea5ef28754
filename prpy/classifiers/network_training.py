"""Two ways to lower a network's squared error. Each yields ever later fits, and ends when it can do no more."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import scipy

from prpy.classifiers.network_layers import Fit
from prpy.core.arrays import Floats, row_blocks
from prpy.core.memory import require_memory

_FLAT = 1e-6


def levenberg_marquardt(fit: Fit) -> Iterator[Fit]:
    """Steps (JᵀJ + μI)⁻¹ Jᵀe = Jᵀ (JJᵀ + μI)⁻¹ e, by the smaller system. μ rises until a step lowers the error."""
    weights = sum(layer.size for layer in fit.layers)
    require_memory(
        32 * min(weights, fit.targets.size) ** 2,
        f"Levenberg-Marquardt with {weights} weights",
        "Take fewer units or features, or train with bpxnc.",
    )
    systems = _by_weights if weights <= fit.targets.size else _by_outputs
    damping = 1e-3
    while True:
        gram, right_side, as_step = systems(fit)
        while True:
            damped = gram.copy()
            damped.ravel()[:: len(gram) + 1] += damping
            _, solution, failed = scipy.linalg.lapack.dposv(damped.T, right_side, lower=True, overwrite_a=True)
            if not failed and (trial := fit.moved(as_step(solution))).mse < fit.mse:
                break
            damping *= 10
            if damping > 1e10:
                return
        fit, damping = trial, max(damping / 10, 1e-20)
        yield fit


def _deltas(fit: Fit) -> list[Floats]:
    """For each layer the derivatives to its sums, by output, unit and object."""
    return fit.propagated(np.eye(len(fit.outputs))[:, :, None])


def _by_weights(fit: Fit) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    deltas, weights = _deltas(fit), sum(layer.size for layer in fit.layers)
    gram, right_side = np.zeros((weights, weights)), np.zeros(weights)
    for block in row_blocks(fit.inputs.shape[1], weights * len(fit.outputs)):
        residuals, start = fit.residuals[:, block], 0
        jacobian = np.empty((weights, residuals.size))
        for layer, delta, signals in zip(fit.layers, deltas, fit.signals, strict=True):
            part = jacobian[start : start + layer.size].reshape(*layer.shape, *residuals.shape)
            np.multiply(delta[:, :, block].swapaxes(0, 1)[:, None], signals[:, None, block], out=part)
            start += layer.size
        gram += jacobian @ jacobian.T
        right_side += jacobian @ residuals.ravel()
    return gram, right_side, lambda step: step


def _by_outputs(fit: Fit) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """A layer's part of J is an outer product for each object, so its part of JJᵀ needs no J."""
    shape = fit.residuals.shape
    gram = np.zeros((fit.residuals.size, fit.residuals.size))
    for delta, signals in zip(_deltas(fit), fit.signals, strict=True):
        flat = delta.swapaxes(0, 1).reshape(delta.shape[1], -1)
        products = np.dot(flat.T.copy(), flat).reshape(*shape, *shape)
        products *= (signals.T.copy() @ signals)[:, None]
        gram += products.reshape(gram.shape)
    return gram, fit.residuals.ravel(), lambda solution: fit.pulled_back(solution.reshape(shape))


def back_propagation(fit: Fit) -> Iterator[Fit]:
    """Gradient descent with momentum. The rate grows while the error falls; a step that adds 4% is undone."""
    rate, momentum, step = 0.01, 0.95, 0.01 * fit.descent
    while fit.descent @ fit.descent > _FLAT**2:
        step = momentum * step + (1 - momentum) * rate * fit.descent
        trial = fit.moved(step)
        if trial.mse > 1.04 * fit.mse:
            rate *= 0.7
            step = rate * fit.descent
        else:
            rate, fit = rate * (1.05 if trial.mse < fit.mse else 1), trial
        yield fit
