"""The passes through a feed-forward network of sigmoid units.

`sizes` counts the inputs and the units of each layer. `weights` holds, layer after layer, a row for each unit with its
bias last. `inputs` and `signals` have a column for each object; `signals` has a row for each unit. A row of ones
follows the inputs and each layer.
"""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import VECTORISED_SUMS, compiled

_FLAT = 1e-6


@compiled(fastmath={"contract"})
def _sigmoid(x: float) -> float:
    """To twelve digits, as 1 / (1 + exp(-x/256)^256): unlike a call of exp, this vectorises."""
    r, power = min(max(x, -40.0), 40.0) / -256, 1.0
    for k in range(9, 0, -1):
        power = 1 + power * (r * (1 / k))
    for _ in range(8):
        power *= power
    return 1 / (1 + power)


@compiled()
def _places(sizes: Ints, layer: int) -> tuple[int, int]:
    """Where a layer, counted from 1, starts in the weights and in the signals."""
    weight = row = 0
    for earlier in range(1, layer):
        weight, row = weight + sizes[earlier] * (sizes[earlier - 1] + 1), row + sizes[earlier] + 1
    return weight, row


@compiled()
def _matrix(weights: Floats, sizes: Ints, layer: int) -> Floats:
    start, units, width = _places(sizes, layer)[0], sizes[layer], sizes[layer - 1] + 1
    return weights[start : start + units * width].reshape(units, width)


@compiled()
def _entering(inputs: Floats, signals: Floats, sizes: Ints, layer: int) -> Floats:
    end = _places(sizes, layer)[1]
    return inputs if layer == 1 else signals[end - sizes[layer - 1] - 1 : end]


@compiled(fastmath={"contract"})
def forward(weights: Floats, sizes: Ints, inputs: Floats) -> tuple[Floats, Floats]:
    """The signals, and the sums of the last layer before its sigmoid."""
    signals, sums = np.empty((_places(sizes, len(sizes))[1], inputs.shape[1])), inputs
    for layer in range(1, len(sizes)):
        sums = np.dot(_matrix(weights, sizes, layer), _entering(inputs, signals, sizes, layer))
        row = _places(sizes, layer)[1]
        for unit in range(len(sums)):
            own, summed = signals[row + unit], sums[unit]
            for i in range(len(own)):
                own[i] = _sigmoid(summed[i])
        for i in range(sums.shape[1]):
            signals[row + len(sums), i] = 1
    return signals, sums


@compiled(fastmath=VECTORISED_SUMS)
def fitted(weights: Floats, sizes: Ints, inputs: Floats, targets: Floats) -> tuple[Floats, Floats, Floats, float]:
    """The signals, the last sums, the targets less the outputs, and the mean square of those."""
    signals, sums = forward(weights, sizes, inputs)
    residuals, row, total = np.empty_like(targets), len(signals) - len(targets) - 1, 0.0
    for unit in range(len(targets)):
        for i in range(targets.shape[1]):
            residuals[unit, i] = residual = targets[unit, i] - signals[row + unit, i]
            total += residual * residual
    return signals, sums, residuals, total / targets.size


@compiled()
def propagated(weights: Floats, sizes: Ints, signals: Floats, changes: Floats) -> Floats:
    """The derivative of `changes · outputs` to the sum of each unit, in the rows of the signals."""
    deltas, back = np.zeros_like(signals), changes
    for layer in range(len(sizes) - 1, 0, -1):
        row = _places(sizes, layer)[1]
        for unit in range(sizes[layer]):
            own, delta = signals[row + unit], deltas[row + unit]
            for i in range(len(own)):
                delta[i] = back[unit, i] * own[i] * (1 - own[i])
        if layer > 1:
            back = np.dot(_matrix(weights, sizes, layer).T, deltas[row : row + sizes[layer]])
    return deltas


@compiled()
def pulled_back(weights: Floats, sizes: Ints, inputs: Floats, signals: Floats, changes: Floats) -> Floats:
    """Jᵀ changes, where J holds the derivatives of all outputs to all weights."""
    deltas, gradient = propagated(weights, sizes, signals, changes), np.empty_like(weights)
    for layer in range(1, len(sizes)):
        row, entering = _places(sizes, layer)[1], _entering(inputs, signals, sizes, layer)
        np.dot(deltas[row : row + sizes[layer]], entering.T, _matrix(gradient, sizes, layer))
    return gradient


@compiled()
def jacobian(
    sizes: Ints, inputs: Floats, signals: Floats, deltas: Floats, last: Floats, start: int, stop: int
) -> Floats:
    """For some objects, a row for each weight with the derivatives that `deltas` stand for, and then `last`."""
    rows, weight = np.empty((_places(sizes, len(sizes))[0] + 1, stop - start)), 0
    for layer in range(1, len(sizes)):
        row, entering = _places(sizes, layer)[1], _entering(inputs, signals, sizes, layer)
        for unit in range(sizes[layer]):
            for source in range(len(entering)):
                products, delta, signal = rows[weight], deltas[row + unit, start:stop], entering[source, start:stop]
                for i in range(len(products)):
                    products[i] = delta[i] * signal[i]
                weight += 1
    for i in range(stop - start):
        rows[weight, i] = last[start + i]
    return rows


@compiled(fastmath=VECTORISED_SUMS)
def descend(
    weights: Floats,
    sizes: Ints,
    inputs: Floats,
    targets: Floats,
    step: Floats,
    rate: float,
    most_steps: int,
    goal: float,
) -> tuple[Floats, float, int]:
    """Gradient descent with momentum, which changes `step` in place. Returns the weights, the rate and the steps made.

    The rate grows while the error falls; a step that adds 4% to it is undone.
    """
    trial, descent, least = weights, np.empty_like(weights), np.inf
    for made in range(most_steps + 1):
        signals, _, residuals, mse = fitted(trial, sizes, inputs, targets)
        undone = mse > 1.04 * least
        rate *= 0.7 if undone else 1.05 if made and mse < least else 1.0
        if not undone:
            weights, least, descent = trial, mse, pulled_back(trial, sizes, inputs, signals, residuals)
        if made == most_steps or least <= goal or np.dot(descent, descent) <= (_FLAT * targets.size / 2) ** 2:
            break
        momentum, trial = 0.0 if undone else 0.95, np.empty_like(weights)
        for k in range(len(weights)):
            step[k] = momentum * step[k] + (1 - momentum) * rate * (2 / targets.size) * descent[k]
            trial[k] = weights[k] + step[k]
    return weights, rate, made
