"""Checking arguments, which a MATLAB script writes with `[]` for a default and a float for a count."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from functools import wraps
from numbers import Real
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output")


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list) and not value)


def empty_is_default(function: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
    """Let `[]` and None stand for the default of a positional argument, as they do for every mapping."""
    defaults = [parameter.default for parameter in inspect.signature(function).parameters.values()]

    def filled(position: int, value: Any) -> Any:
        has_default = position < len(defaults) and defaults[position] is not inspect.Parameter.empty
        return defaults[position] if is_empty(value) and has_default else value

    @wraps(function)
    def with_defaults(*args: Any, **options: Any) -> Any:
        call: Callable[..., Output] = function
        return call(*(filled(position, value) for position, value in enumerate(args)), **options)

    return with_defaults


def is_whole(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Real) and float(value).is_integer())


def whole_number(value: Any, least: int, name: str, user: str) -> int:
    if not (is_whole(value) and value >= least):
        raise ValueError(f"{user} needs a whole number from {least} for {name}, not {value!r}.")
    return int(value)


def check_count(k: Any, most: int, what: str, user: str, least: int = 1) -> int:
    """A whole number that the data limit."""
    if not (is_whole(k) and least <= k <= most):
        raise ValueError(f"{user} cannot take {k!r} {what} here; give a whole number from {least} to {most}.")
    return int(k)


def checked_repeats(repeats: Any) -> int:
    return whole_number(repeats, 1, "repeats", "An experiment")


def finite_number(value: Any, name: str, user: str, least: float = -math.inf, most: float = math.inf) -> float:
    if not (isinstance(value, Real) and math.isfinite(value) and least <= float(value) <= most):
        bounds = f" from {least:g}" * (least > -math.inf) + f" to {most:g}" * (most < math.inf)
        raise ValueError(f"{user} needs a finite number{bounds} for {name}, not {value!r}.")
    return float(value)


def positive(value: Any, name: str, user: str) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{user} needs a finite number above 0 for {name}, not {value!r}.")
    return float(value)
