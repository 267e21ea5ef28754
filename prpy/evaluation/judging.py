"""The arguments that all validations share: their order, and what judges a held-out output."""

from __future__ import annotations

from typing import Any

from prpy.core.dataset import Dataset
from prpy.core.definition import definition_named
from prpy.core.functions import is_data
from prpy.core.mapping import Fixed
from prpy.evaluation.decisions import holds_mappings


def judged(output: Dataset, testfun: Any) -> Any:
    """What `testfun`, a mapping or a function, makes of an output; by default `testc`, or `testr` for targets."""
    if testfun is None:
        regression = output.targets is not None and not output.class_sizes.any()
        return definition_named("testr" if regression else "testc").function(output)
    if not (isinstance(testfun, Fixed) or callable(testfun)):
        raise TypeError(f"testfun judges an output, as testd or testc('auc') do, but got {testfun!r}.")
    return testfun.map(output) if isinstance(testfun, Fixed) else testfun(output)


def criterion_name(testfun: Any) -> str:
    return "error" if testfun is None else str(getattr(testfun, "name", getattr(testfun, "__name__", "criterion")))


def data_first(*args: Any) -> tuple[Any, ...]:
    """Old scripts name the classifier before the data."""
    return (args[1], args[0], *args[2:]) if len(args) > 1 and holds_mappings(args[0]) and is_data(args[1]) else args
