"""Choosing parameters by cross-validation: `regoptc`, which also stands behind NaN for a parameter."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from prpy.core.arguments import checked_repeats
from prpy.core.arrays import Ints
from prpy.core.composition import sequence
from prpy.core.dataset import Dataset
from prpy.core.feedback import PrpyWarning
from prpy.core.functions import trainable
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed, draw_seeds
from prpy.core.scores import class_ranks
from prpy.dissimilarity.premeasure import SharedMeasurements
from prpy.evaluation.crossvalidation import repeated_folds
from prpy.evaluation.decisions import is_reject
from prpy.evaluation.judging import judged
from prpy.evaluation.performance import testc
from prpy.evaluation.validation import base_classifier, held_out_outputs, prepared

__all__ = ["regoptc"]

_GRID_POINTS = 7
_REFINEMENTS = 3


@dataclass(frozen=True)
class _Parameter:
    """A parameter of one step of a sequence, with its bounds (a tuple) or its candidates (a list)."""

    step: int
    name: str
    options: tuple[Any, Any] | list[Any]

    def at(self, share: float) -> Any:
        """The value that lies this far between the bounds, on a logarithmic scale if they are positive."""
        low, high = self.options
        value = low * (high / low) ** share if low > 0 else low + (high - low) * share
        whole = isinstance(low, int | np.integer) and isinstance(high, int | np.integer)
        return round(value) if whole else float(min(value, high))

    @property
    def start(self) -> Any:
        return self.options[0] if isinstance(self.options, list) else self.at(0.5)


def _parameters(u: Mapping, ranges: dict[str, Any] | None) -> list[_Parameter]:
    """Those that `ranges` names, else those that are NaN, else all that have bounds of their own."""
    if ranges is not None:
        return [_named_parameter(u, key, options) for key, options in dict(ranges).items()]
    known = [
        _Parameter(i, name, bounds)
        for i, step in enumerate(u.steps)
        for name, bounds in step.definition.ranges.items()
        if step.status == "untrained"
    ]
    found = [p for p in known if _is_nan(u.steps[p.step].params[p.name])]
    found = found or [p for p in known if _is_default(u.steps[p.step], p.name)]
    if not found:
        raise ValueError(f"regoptc finds nothing to optimise in {u.name}; name a parameter, as in {{'k': (1, 9)}}.")
    return found


def _is_default(step: Mapping, name: str) -> bool:
    return bool(np.array_equal(step.params[name], step.definition.defaults[name]))


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _named_parameter(u: Mapping, key: str, options: Any) -> _Parameter:
    free = [(i, step) for i, step in enumerate(u.steps) if not isinstance(step, Trained)]
    names = [(i, f"{step.definition.name}.{name}") for i, step in free for name in step.params]
    matches = [i for i, name in names if key in (name, name.partition(".")[2])]
    if len(matches) != 1:
        raise ValueError(
            f"regoptc finds {len(matches)} parameters named {key!r} in {u.name}; "
            f"name one of {[name for _, name in names]}."
        )
    if isinstance(options, tuple):
        valid = len(options) == 2 and all(isinstance(x, int | float | np.number) for x in options)
        valid = valid and -math.inf < options[0] <= options[1] < math.inf
    else:
        options = options.tolist() if isinstance(options, np.ndarray) else options
        options = list(options) if isinstance(options, list | range) else []
        valid = bool(options)
    if not valid:
        raise ValueError(f"regoptc cannot search {key}; give it a tuple (low, high), or a list of values to try.")
    return _Parameter(matches[0], key.rpartition(".")[2], options)


def _with_value(u: Mapping, parameter: _Parameter, value: Any) -> Mapping:
    steps = u.steps
    value = getattr(value, "default", value)  # the mapping that a bare name stands for
    steps[parameter.step] = steps[parameter.step].with_params(**{parameter.name: value})
    changed: Mapping = sequence(*steps)
    return changed


@dataclass
class _Trials:
    """Judges candidates, all on the same folds."""

    A: Dataset
    folds: list[Ints]
    testfun: Any
    seed: int
    n_jobs: int | None
    refusals: list[ValueError] = field(default_factory=list)

    @cached_property
    def _measurements(self) -> SharedMeasurements:
        return SharedMeasurements(self.A, at_once=self.n_jobs not in (None, 1), n_jobs=self.n_jobs)

    def losses(self, candidates: list[Mapping]) -> list[tuple[float, ...]]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", PrpyWarning)  # they concern candidates, not the result
                shared = list(map(self._measurements.shared, candidates))  # between the rounds too
                outputs = held_out_outputs(
                    self.A, shared, self.folds, user="regoptc", rng=self.seed, n_jobs=self.n_jobs
                )
        except ValueError as refusal:  # some value does not suit the data, such as more neighbours than objects
            if len(candidates) > 1:
                return [loss for candidate in candidates for loss in self.losses([candidate])]
            self.refusals.append(refusal)
            return [(math.inf,)]
        losses = np.mean([[self._loss(output) for output in repeat] for repeat in outputs], axis=0)
        return [tuple(loss) for loss in np.nan_to_num(losses, nan=math.inf, posinf=math.inf).tolist()]

    def _loss(self, output: Dataset) -> tuple[float, ...]:
        result = judged(output, self.testfun)
        loss = float(result) if getattr(result, "is_error", True) else -float(result)
        # Counts of errors often tie; the posteriors then tell the candidates apart.
        counts_errors = self.testfun is None and bool(output.class_sizes.any())
        counts_errors = counts_errors and not is_reject(class_ranks(output, "regoptc")[1]).any()
        return (round(loss, 12), float(testc(output, "nmse"))) if counts_errors else (loss,)


def _best_value(u: Mapping, parameter: _Parameter, trials: _Trials) -> tuple[Any, float]:
    """A grid over the whole range, then halving steps around its best point."""
    if isinstance(parameter.options, list):
        found = trials.losses([_with_value(u, parameter, value) for value in parameter.options])
        return parameter.options[found.index(min(found))], min(found)[0]
    losses: dict[Any, tuple[float, ...]] = {}
    shares, step = np.linspace(0, 1, _GRID_POINTS).tolist(), 1 / (_GRID_POINTS - 1)
    for _ in range(1 + _REFINEMENTS):
        if new := [value for value in dict.fromkeys(map(parameter.at, shares)) if value not in losses]:
            losses.update(zip(new, trials.losses([_with_value(u, parameter, value) for value in new]), strict=True))
        best, step = min(shares, key=lambda share: losses[parameter.at(share)]), step / 2
        shares = [best, max(0, best - step), min(1, best + step)]
    return parameter.at(best), losses[parameter.at(best)][0]


@trainable(None, takes="objects", passes_rows=True, sample="bayesl")
def regoptc(
    A: Dataset,
    classf: Any,
    ranges: dict[str, Any] | None = None,
    folds: int = 5,
    repeats: int = 1,
    testfun: Any = None,
    *,
    rng: Seed = 0,
    n_jobs: int | None = None,
) -> Trained:
    """Train a classifier or a pipeline with the parameters that cross-validate best. They become its attributes.

    `ranges` gives each parameter, as 'n' or 'pcam.n', a tuple of bounds or a list of values; integer bounds make it
    an integer. Without it the classifier's own bounds hold, as they do for NaN in `ldc(0, np.nan)`. Parameters are
    tuned one after the other, on the same folds each time.

    >>> A = gendatd(100, 10, rng=0)
    >>> regoptc(A, pcam * ldc, {"n": [1, 2]}).n
    2
    """
    if isinstance(classf, str):
        raise TypeError(f"regoptc takes the mapping itself and bounds by name: regoptc(A, {classf}, {{name: bounds}}).")
    u = base_classifier(classf, "regoptc")
    repeats = checked_repeats(repeats)
    parameters, A = _parameters(u, ranges), prepared(A, [u], "regoptc")
    if not A.class_sizes.any() and A.targets is None and testfun is None:
        raise ValueError("regoptc needs labels to judge a parameter by; give them, or give the parameter a value.")
    for parameter in parameters:
        step = u.steps[parameter.step]
        if _is_nan(step.params[parameter.name]):
            default = step.definition.defaults[parameter.name]
            u = _with_value(u, parameter, default if isinstance(default, int | float | None) else parameter.start)
    fold_seed, training_seed = draw_seeds(rng, 2)
    assigned = repeated_folds(A, min(folds, len(A)), repeats, fold_seed)
    trials = _Trials(A, assigned, testfun, training_seed, n_jobs)
    chosen = {}
    for parameter in parameters:
        chosen[parameter.name], loss = _best_value(u, parameter, trials)
        if loss == math.inf and trials.refusals:
            raise ValueError(
                f"regoptc could train {classf.name} with no value of {parameter.name}: {trials.refusals[0]}"
            )
        u = _with_value(u, parameter, chosen[parameter.name])
    w: Trained = u.map(A)
    return replace(w, state={name: value for name, value in chosen.items() if name not in w.params} | w.state)
