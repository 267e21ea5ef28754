"""Problems: the paper's eighteen, and measuring any of them with a panel."""

from __future__ import annotations

import inspect
import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.core.identity import share_origin
from prpy.core.join import vertcat
from prpy.core.mapping import Mapping
from prpy.core.randomness import Seed, draw_seeds, generator, own_stream
from prpy.core.workers import run_tasks
from prpy.data.bundled import prdatasets
from prpy.data.generators import gendatb, gendatd, gendath, spirals
from prpy.studies.disagreements import Disagreement, disagreement, numbered_apart

__all__ = ["standard_problems"]

_TEST_OBJECTS_A_CLASS = 1000


def ncorr(n: Any = (10, 10), k: int = 2) -> Dataset:
    """The paper's NCorrX in `k` dimensions."""
    return gendatd(n, k, 3, 3)


def _digits_3_and_8(name: str) -> Dataset:
    A = prdatasets(name)
    return A[(A.labels == 3) | (A.labels == 8)].labelled()


_GENERATED: dict[str, Callable[[], Dataset]] = {
    "Highleyman-20": partial(gendath, [10, 10]),
    "Highleyman-100": partial(gendath, [50, 50]),
    "Banana-20": partial(gendatb, [10, 10]),
    "Banana-100": partial(gendatb, [50, 50]),
    "NCorr2-20": partial(ncorr, [10, 10], 2),
    "NCorr2-100": partial(ncorr, [50, 50], 2),
    "NCorr5-100": partial(ncorr, [50, 50], 5),
    "NCorr20-100": partial(ncorr, [50, 50], 20),
}
_FIXED: dict[str, Callable[[], Any]] = {
    "Spirals": spirals,
    **{
        name: partial(prdatasets, name.lower().replace("-", "_"))
        for name in ("Sonar", "Biomed", "Diabetes", "Auto-mpg", "Ionosphere", "Liver", "Breast")
    },
    "Digit38-kar": partial(_digits_3_and_8, "mfeat_kar"),
    "Digit38-zer": partial(_digits_3_and_8, "mfeat_zer"),
}


def standard_problems() -> dict[str, Any]:
    """The problems of the disagreement paper by name: eight generators and ten datasets.

    Biomed is not bundled. Without it there are 17, and a warning says where to get it.

    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore"):
    ...     standard_problems()["Digit38-zer"]
    Digit38-zer: 400 objects by 47 features, 2 classes (3: 200, 8: 200)
    """
    problems = {}
    for name in _GENERATED | _FIXED:
        try:
            problems[name] = standard_problem(name)
        except FileNotFoundError as error:
            warn(f"Using 17 of the paper's 18 problems. {error}")
    return problems


def standard_problem(name: str) -> Any:
    if name not in _GENERATED | _FIXED:
        raise ValueError(f"The paper has no problem {name!r}; choose from {', '.join(_GENERATED | _FIXED)}.")
    return _GENERATED.get(name) or replace(_FIXED[name](), name=name)


def named_problems(problems: Any) -> dict[str, Any]:
    """From a dict by name, from a list, or the standard ones from None. Text names a standard problem."""
    if problems is None:
        return standard_problems()
    if not isinstance(problems, dict):
        is_pair = isinstance(problems, tuple) and len(problems) == 2
        items = list(problems) if isinstance(problems, list | tuple) and not is_pair else [problems]
        problems = dict(zip(numbered_apart([name_of(item) or "problem" for item in items]), items, strict=True))
    return {str(name): standard_problem(item) if isinstance(item, str) else item for name, item in problems.items()}


def name_of(problem: Any) -> str:
    if isinstance(problem, str):
        return problem
    if isinstance(problem, list | tuple) and problem:
        return name_of(problem[0])
    name = getattr(problem, "name", None) or getattr(getattr(problem, "func", problem), "__name__", "")
    return "" if name == "<lambda>" else str(name)


def measure_problems(
    problems: dict[str, Any], panel: Sequence[Mapping], folds: int | None, rng: Seed, n_jobs: int | None
) -> list[Disagreement]:
    """Each problem's randomness follows from `rng` and its own name, and so not from which others there are."""
    (seed,) = draw_seeds(rng, 1)
    tasks = ((name, item, panel, folds, seed ^ zlib.crc32(name.encode())) for name, item in problems.items())
    return run_tasks(_measured, tasks, len(problems), title="Problems", n_jobs=n_jobs)


def _measured(name: str, problem: Any, panel: Sequence[Mapping], folds: int | None, seed: int) -> Disagreement:
    try:
        with own_stream(seed):
            T, S = training_and_test(problem)
            return replace(disagreement(T, panel, S, folds), problem=name)
    except Exception as error:
        error.add_note(f"This happened on the problem {name!r}.")
        raise


def training_and_test(problem: Any) -> tuple[Dataset, Dataset | None]:
    """The sets of a dataset, a pair or a generator. Without a test set, the problem is for cross-validation."""
    drawn = _drawn(problem) if callable(problem) else problem
    if isinstance(drawn, list | tuple) and len(drawn) == 2:
        return as_dataset(drawn[0]), as_dataset(drawn[1])
    if not isinstance(drawn, Dataset) or not drawn.class_sizes.any():
        raise TypeError(
            "A problem is a labelled dataset, a pair of a training and a test set, or a function that makes one, "
            f"but got {drawn if isinstance(drawn, Dataset) else type(drawn).__name__}; use prdataset(data, labels)."
        )
    if not callable(problem):
        return drawn, None
    again = _drawn(problem)
    # A function that loads or samples a fixed set would test on training objects. Raw objects get new identities.
    if share_origin(drawn.ids, again.ids) or (drawn.is_raw and repr(list(drawn.data)) == repr(list(again.data))):
        return drawn, None
    draws = math.ceil(_TEST_OBJECTS_A_CLASS * np.count_nonzero(drawn.class_sizes) / len(drawn))
    return drawn, vertcat([again, *(_drawn(problem) for _ in range(draws - 1))])


def _drawn(function: Callable[..., Any]) -> Any:
    """A user's function gets the current random stream if it asks for `rng`."""
    rng = inspect.signature(function).parameters.get("rng")
    return function(rng=generator(None)) if rng and rng.default in (None, rng.empty) else function()
