"""Letting the folds of one validation share the measurements of a costly measure."""

from __future__ import annotations

from typing import Any

from prpy.core.composition import sequence
from prpy.core.dataset import Dataset
from prpy.core.mapping import Fixed, Mapping, Untrained, makes_dissimilarities
from prpy.dissimilarity.measures import measure_of
from prpy.dissimilarity.proximity import Premeasured, measured, proxm


class SharedMeasurements:
    """Rewrites each `proxm` that only fixed steps precede so that it reads one table of all objects of A.

    The table fills as it is read. With `at_once` it is filled before the folds go to workers, and a user's function
    runs on `n_jobs` of them.
    """

    def __init__(self, A: Dataset, at_once: bool, n_jobs: int | None = None) -> None:
        self.A, self.at_once, self.n_jobs = A, at_once, n_jobs
        self.tables: dict[tuple[Any, ...], Premeasured] = {}

    def shared(self, mapping: Mapping, before: tuple[Mapping, ...] = ()) -> Mapping:
        if not makes_dissimilarities(mapping):
            return mapping
        steps = mapping.steps
        for i, step in enumerate(steps):
            if isinstance(step, Fixed) and not makes_dissimilarities(step):
                continue
            if isinstance(step, Untrained):
                steps[i] = self._rewritten(step, (*before, *steps[:i]))
            break
        rewritten: Mapping = sequence(*steps)
        return rewritten

    def _rewritten(self, step: Untrained, before: tuple[Mapping, ...]) -> Mapping:
        if step.definition is proxm.definition:
            if isinstance(step.params["type"], Premeasured) or not measure_of(step.params).costly:
                return step
            key = tuple(_settings(mapping) for mapping in (*before, step))
            if key not in self.tables:
                A = sequence(*before).map(self.A) if before else self.A
                workers = {"n_jobs": step.params["n_jobs"] or self.n_jobs} if callable(step.params["type"]) else {}
                table = measured(A, A, step.params | workers)
                self.tables[key] = Premeasured(table.stored() if self.at_once else table)
            return step.with_params(type=self.tables[key])
        # The kernel of svc or kernelc gets the objects as they are too.
        names = [name for name in step.params if step.definition.passes_rows or name == "kernel"]
        return step.with_params(**{name: self._within(step.params[name], before) for name in names})

    def _within(self, value: Any, before: tuple[Mapping, ...]) -> Any:
        if isinstance(value, list):
            return [self._within(item, before) for item in value]
        return self.shared(value, before) if isinstance(value, Mapping) else value


def _settings(mapping: Mapping) -> tuple[Any, ...]:
    """Equal for mappings that are sure to do the same."""
    return mapping.definition, *map(_comparable, mapping.params.values())


def _comparable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_comparable, value))
    return value if callable(value) and value.__hash__ or isinstance(value, str | int | float) else ("id", id(value))
