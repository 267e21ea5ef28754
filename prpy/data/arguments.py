"""Arguments as a MATLAB script writes them: `[]` for a default, and a float for a count."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from numbers import Real
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output")


def empty_is_default(function: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
    """Let `[]` and None stand for the default of a positional argument, as they do for every mapping."""
    defaults = [parameter.default for parameter in inspect.signature(function).parameters.values()]

    def filled(position: int, value: Any) -> Any:
        is_empty = value is None or (isinstance(value, list) and not value)
        has_default = position < len(defaults) and defaults[position] is not inspect.Parameter.empty
        return defaults[position] if is_empty and has_default else value

    @wraps(function)
    def with_defaults(*args: Any, **options: Any) -> Any:
        call: Callable[..., Output] = function
        return call(*(filled(position, value) for position, value in enumerate(args)), **options)

    return with_defaults


def is_whole(value: Any) -> bool:
    return isinstance(value, Real) and float(value).is_integer()
