"""Tools for frozen dataclasses that are made many thousands of times in a validation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, Generic, TypeVar

Frozen = TypeVar("Frozen")
Value = TypeVar("Value")


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def field_values(instance: Any) -> dict[str, Any]:
    """Without what `cached` has stored."""
    entries = vars(instance)
    return {name: entries[name] for name in _field_names(instance.__class__)}


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    return {field.name: field.default for field in fields(kind) if field.default is not MISSING}


def made(kind: type[Frozen], **values: Any) -> Frozen:
    """`kind(**values)` without its checks, which take longer than slicing a small dataset."""
    instance = object.__new__(kind)
    instance.__dict__.update(_defaults(kind), **values)  # type: ignore[arg-type]
    return instance


def changed(instance: Frozen, **changes: Any) -> Frozen:
    """`dataclasses.replace`, as quick as `made`."""
    copy = object.__new__(type(instance))
    copy.__dict__.update(field_values(instance), **changes)
    return copy


class cached(Generic[Value]):
    """`functools.cached_property` without the lock that, in Python 3.11, all instances of a class share."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        self.function, self.name, self.__doc__ = function, function.__name__, function.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.name] = self.function(instance)
        return value
