"""A feed-forward network of sigmoid units: its first weights, and its fit to a training set.

The layout of weights and signals is that of network_kernels.
"""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints


def with_ones(X: Floats) -> Floats:
    """The inputs for objects that are the rows of X."""
    inputs = np.empty((X.shape[1] + 1, len(X)))
    inputs[:-1], inputs[-1] = X.T, 1
    return inputs


def flattened(layers: list[Floats]) -> tuple[Floats, Ints]:
    """The weights and sizes of layers that are matrices, with a row for each unit and its bias last."""
    return np.concatenate(layers, axis=None), np.array([layers[0].shape[1] - 1, *map(len, layers)])


def nguyen_widrow(sizes: list[int], random: np.random.Generator) -> list[Floats]:
    """Random layers whose units' steep parts are spread over inputs from 0 to 1."""
    layers = []
    for inputs, units in zip(sizes, sizes[1:], strict=False):
        steepness = 2.8 * units ** (1 / inputs)
        weights = random.uniform(-1, 1, (units, inputs))
        weights *= steepness / np.linalg.norm(weights, axis=1, keepdims=True)
        biases = steepness * np.linspace(-1, 1, units) * np.sign(weights[:, 0]) * (units > 1)
        layers.append(np.column_stack([2 * weights, biases - weights.sum(axis=1)]))
    layers[-1] /= 10  # an output that starts saturated has no gradient, and its class is never learned
    return layers


class Fit:
    """A network with its outputs on a training set."""

    def __init__(self, weights: Floats, sizes: Ints, inputs: Floats, targets: Floats) -> None:
        from prpy.classifiers.network_kernels import fitted

        self.weights, self.sizes, self.inputs, self.targets = weights, sizes, inputs, targets
        self.signals, self.sums, self.residuals, self.mse = fitted(weights, sizes, inputs, targets)

    def with_weights(self, weights: Floats) -> Fit:
        return Fit(weights, self.sizes, self.inputs, self.targets)

    @property
    def layers(self) -> list[Floats]:
        parts = np.split(self.weights, np.cumsum(self.sizes[1:] * (self.sizes[:-1] + 1))[:-1])
        return [part.reshape(units, -1) for part, units in zip(parts, self.sizes[1:], strict=True)]

    @property
    def goal(self) -> float:
        """The mean squared error at which training ends."""
        return 0.02 / int(self.inputs.shape[1])
