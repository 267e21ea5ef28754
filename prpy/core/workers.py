"""Running independent tasks here or on joblib's workers, with the same results."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from prpy.core.feedback import collect, switches, without_progress
from prpy.core.randomness import Seed, draw_seeds, own_stream
from prpy.core.threads import in_threads, single_threaded

Outcome = TypeVar("Outcome")


def run_tasks(
    function: Callable[..., Outcome],
    tasks: Iterable[tuple[Any, ...]],
    count: int,
    *,
    title: str,
    n_jobs: int | None = None,
    rng: Seed = 0,
    concurrent: bool = False,
) -> list[Outcome]:
    """`function(*task)` for each of `count` tasks. Each has its own random stream, seeded from `rng`.

    Without `n_jobs`, tasks that are `concurrent` run in threads.
    """
    seeded = zip(tasks, draw_seeds(rng, count), strict=True)
    if concurrent and n_jobs is None:
        return in_threads(lambda task: _run(function, *task), list(seeded), title)
    if n_jobs in (None, 1):
        return collect((_run(function, task, seed) for task, seed in seeded), count, title)
    from joblib import Parallel, delayed

    calls = (delayed(_run_on_worker)(function, task, seed) for task, seed in seeded)
    outcomes = collect(Parallel(n_jobs, return_as="generator")(calls), count, title)
    for _, caught in outcomes if switches["warnings"] else ():
        for warning in caught:
            warnings.warn(warning, stacklevel=2)
    return [outcome for outcome, _ in outcomes]


def _run(function: Callable[..., Outcome], task: tuple[Any, ...], seed: int) -> Outcome:
    with own_stream(seed):
        return function(*task)


def _run_on_worker(function: Callable[..., Outcome], task: tuple[Any, ...], seed: int) -> tuple[Outcome, list[Any]]:
    with warnings.catch_warnings(record=True) as caught, without_progress(), single_threaded():
        return _run(function, task, seed), [record.message for record in caught]
