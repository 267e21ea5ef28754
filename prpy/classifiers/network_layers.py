"""A feed-forward network of sigmoid units, and its derivatives.

A layer is a matrix with a row for each unit and the biases last. Signals have a column for each object, and a last
row of ones.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prpy.core.arrays import Floats


def with_ones(X: Floats) -> Floats:
    """The signals of objects that are the rows of X."""
    signals = np.empty((X.shape[1] + 1, len(X)))
    signals[:-1], signals[-1] = X.T, 1
    return signals


def sigmoid(sums: Floats, out: Floats | None = None) -> Floats:
    """Twice as fast as SciPy's, which is not vectorised."""
    denominators = np.exp(-np.maximum(sums, -700))
    denominators += 1
    return np.reciprocal(denominators, out=out)


def forward(layers: list[Floats], inputs: Floats) -> tuple[list[Floats], Floats]:
    """The signals that enter each layer, and the sums of the last one before its sigmoid."""
    signals = [inputs]
    for layer in layers[:-1]:
        outputs = np.empty((len(layer) + 1, inputs.shape[1]))
        sigmoid(layer @ signals[-1], outputs[:-1])
        outputs[-1] = 1
        signals.append(outputs)
    return signals, layers[-1] @ signals[-1]


def nguyen_widrow(sizes: list[int], random: np.random.Generator) -> list[Floats]:
    """Random layers whose units' steep parts are spread over inputs from 0 to 1."""
    layers = []
    for inputs, units in zip(sizes, sizes[1:], strict=False):
        steepness = 2.8 * units ** (1 / inputs)
        weights = random.uniform(-1, 1, (units, inputs))
        weights *= steepness / np.linalg.norm(weights, axis=1, keepdims=True)
        biases = steepness * np.linspace(-1, 1, units) * np.sign(weights[:, 0]) * (units > 1)
        layers.append(np.column_stack([2 * weights, biases - weights.sum(axis=1)]))
    return layers


@dataclass
class Fit:
    """A network with its outputs on a training set."""

    layers: list[Floats]
    inputs: Floats
    targets: Floats

    def __post_init__(self) -> None:
        self.signals, self.sums = forward(self.layers, self.inputs)
        self.outputs = sigmoid(self.sums)
        self.residuals = self.targets - self.outputs
        self.mse = float(np.vdot(self.residuals, self.residuals)) / self.residuals.size

    def moved(self, step: Floats) -> Fit:
        """With a step added to the weights, which it lists layer by layer."""
        layers, start = [], 0
        for layer in self.layers:
            layers.append(layer + step[start : start + layer.size].reshape(layer.shape))
            start += layer.size
        return Fit(layers, self.inputs, self.targets)

    def propagated(self, changes: Floats) -> list[Floats]:
        """For each layer, the derivative of `changes · outputs` to its sums. Leading axes are kept."""
        deltas = [changes * (self.outputs * (1 - self.outputs))]
        for layer, signals in zip(self.layers[:0:-1], self.signals[:0:-1], strict=True):
            back = layer[:, :-1].T * deltas[0] if len(layer) == 1 else layer[:, :-1].T @ deltas[0]
            deltas.insert(0, back * (signals[:-1] * (1 - signals[:-1])))
        return deltas

    def pulled_back(self, changes: Floats) -> Floats:
        """Jᵀ changes, where J holds the derivatives of all outputs to all weights."""
        deltas = self.propagated(changes)
        return np.concatenate(
            [(delta @ signals.T).ravel() for delta, signals in zip(deltas, self.signals, strict=True)]
        )

    @cached_property
    def descent(self) -> Floats:
        """The negative gradient of the mean squared error."""
        return self.pulled_back(self.residuals) * (2 / self.residuals.size)
