"""Feed-forward neural network classifiers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prpy.classifiers.network_layers import Fit, flattened, nguyen_widrow, with_ones
from prpy.classifiers.network_training import back_propagation, levenberg_marquardt
from prpy.classifiers.one_against_rest import log_sigmoid
from prpy.classifiers.tuning import error_weights, tuning_set
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, Ints, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.feedback import warn
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.randomness import Seed, generator
from prpy.core.threads import one_blas_thread
from prpy.data.augmentation import gendatk

__all__ = ["bpxnc", "lmnc", "neurc"]


@dataclass(frozen=True)
class _Method:
    user: str
    steps: Callable[[Fit, int], Iterator[tuple[int, Fit]]]
    least_steps: int
    most_steps: int
    standard_errors: float = 0

    def smallest_gain(self, error: float, count: int) -> float:
        """The fall of the error on so many objects that is worth training on for."""
        return max(_SMALLEST_GAIN, self.standard_errors * math.sqrt(max(0, error * (1 - error)) / count))


_SMALLEST_GAIN = 0.001  # a large set yields one more object now and then, for ever
_LMNC = _Method("lmnc", levenberg_marquardt, 50, 2000)
_NEURC = replace(_LMNC, user="neurc")
_BPXNC = _Method("bpxnc", back_propagation, 500, 100_000, 0.5)  # it fits noise slowly, and for long


def _network_scores(w: Trained, A: Dataset) -> Floats:
    from prpy.classifiers.network_kernels import forward

    blocks, network = row_blocks(len(A), max(A.shape[1], *w.units), 1 << 16), flattened(w.layers)
    sums = np.hstack([forward(*network, with_ones((A.data[rows] - w.shift) / w.scale))[1] for rows in blocks]).T
    return log_sigmoid(np.hstack([sums, -sums]) if sums.shape[1] == 1 else sums)


def targets_of(nlab: Ints, classes: int) -> Floats:
    """0.9 for an object's own class and 0.1 for the others, with a row for each output. Two classes need one."""
    return np.where(np.arange(1 if classes == 2 else classes)[:, None] == nlab, 0.9, 0.1)


def _error(sums: Floats, nlab: Ints, weights: Floats) -> float:
    return float(weights @ ((sums[0] < 0 if len(sums) == 1 else sums.argmax(axis=0)) != nlab))


def _trained(A: Dataset, method: _Method, start: State, steps: Any, tuning: Any) -> State:
    """The network with the least error on the tuning set, or on A, among those that training passes."""
    limit = method.most_steps if steps in (None, math.inf) else whole_number(steps, 1, "iter", method.user)
    classes, nlab, weights = len(A.lablist), A.nlab, error_weights(A)
    scaled = with_ones((A.data - start["shift"]) / start["scale"])
    first = Fit(*flattened(start["layers"]), scaled, targets_of(nlab, classes))
    if tuning:
        inputs, targets = with_ones((tuning[0] - start["shift"]) / start["scale"]), targets_of(tuning[1], classes)
    best, least_error, to_beat, best_step, history = first, math.inf, math.inf, 0, []
    step = 0
    with one_blas_thread():
        for step, fit in method.steps(first, limit):
            error = _error(fit.sums, nlab, weights)
            tuned = Fit(fit.weights, fit.sizes, inputs, targets) if tuning else fit
            tuning_error = _error(tuned.sums, *tuning[1:]) if tuning else error
            history.append((step, error, tuning_error, fit.mse, tuned.mse))
            if tuning_error < least_error - 1e-12:
                best, least_error = fit, tuning_error
            if tuning_error < to_beat:
                to_beat, best_step = tuning_error - method.smallest_gain(tuning_error, tuned.sums.shape[1]), step
            if not least_error or (step > 2 * best_step and step >= method.least_steps):
                break
    if steps in (None, math.inf) and step == limit:
        warn(f"{method.user} was still improving after {limit} steps; give it as w_ini to lmnc or bpxnc to go on.")
    return start | {"layers": best.layers, "units": best.sizes[1:-1], "hist": np.reshape(history, (-1, 5))}


def _start(A: Dataset, units: Any, w_ini: Any, rng: Seed, user: str) -> State:
    classes = len(A.lablist)
    sizes = [min(100, max(2, len(A) // (2 * (A.shape[1] + classes))))] if units is None else np.ravel(units).tolist()
    sizes = [whole_number(size, 1, "units", user) for size in sizes]
    if w_ini is None:
        layers = nguyen_widrow([A.shape[1], *sizes, 1 if classes == 2 else classes], generator(rng))
        low, width = A.data.min(axis=0), np.ptp(A.data, axis=0)
        return {"layers": layers, "shift": low, "scale": np.where(width > 0, width, np.inf)}
    if not (
        isinstance(w_ini, Trained)
        and "layers" in w_ini.state
        and len(w_ini.shift) == A.shape[1]
        and np.array_equal(w_ini.lablist, A.lablist)
        and (units is None or w_ini.units.tolist() == sizes)
    ):
        raise ValueError(
            f"{user} needs for w_ini a network trained by lmnc, bpxnc or neurc with the same features, classes and "
            "units; leave it out to start from random weights."
        )
    return {name: w_ini.state[name] for name in ("layers", "shift", "scale")}


@trainable(_network_scores, gives="scores", ranges={"units": (1, 30)})
def lmnc(
    A: Dataset, units: Any = None, iter: int | None = None, w_ini: Any = None, T: Any = None, *, rng: Seed = None
) -> State:
    """A sigmoid network trained by Levenberg-Marquardt, on features scaled to [0, 1] and targets 0.1 and 0.9.

    `units` gives the size of each hidden layer: by default one, of objects / 2(features + classes), from 2 to 100.
    The result is the network with the least error on the tuning set `T`, or on A. Training ends when that error is
    zero, after `iter` steps, or after twice as many as its last fall of 0.001 took but at least 50. It starts from the
    trained network `w_ini`, if given. `w.hist` lists the step, the errors on A and T, and their mean squared errors.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> float(S * (T * lmnc(5, rng=0)) * testc) < 0.1
    True
    """
    tuning = None if T is None else tuning_set(T, A, "lmnc")
    return _trained(A, _LMNC, _start(A, units, w_ini, rng, "lmnc"), iter, tuning)


@trainable(_network_scores, gives="scores", ranges={"units": (1, 30)})
def bpxnc(
    A: Dataset, units: Any = None, iter: int | None = None, w_ini: Any = None, T: Any = None, *, rng: Seed = None
) -> State:
    """The network of `lmnc`, trained by back-propagation with momentum and an adaptive rate.

    The error is checked every 50 steps, and at least 500 are made. Only a fall of half its standard error prolongs
    training.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> float(S * (T * bpxnc(5, rng=0)) * testc) < 0.2
    True
    """
    tuning = None if T is None else tuning_set(T, A, "bpxnc")
    return _trained(A, _BPXNC, _start(A, units, w_ini, rng, "bpxnc"), iter, tuning)


@trainable(_network_scores, gives="scores")
def neurc(A: Dataset, *, rng: Seed = None) -> State:
    """`lmnc` with objects / (features + classes) hidden units, from 2 to 100, and a tuning set of its own.

    That set has 1,000 objects that `gendatk` makes between neighbours. If a class has just one object, A is used.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> w = T * neurc(rng=0)
    >>> w.units, float(S * w * testc) < 0.1
    (array([12]), True)
    """
    A, random = A.with_data(A.data), generator(rng)
    neighbours = min(2, np.bincount(A.nlab[np.unique(A.ids, return_index=True)[1]]).min() - 1)
    tuning = tuning_set(gendatk(A, 1000, neighbours, 0.5, rng=random), A, "neurc") if neighbours else None
    units = min(100, max(2, len(A) // (A.shape[1] + len(A.lablist))))
    return _trained(A, _NEURC, _start(A, units, None, random, "neurc"), None, tuning)
