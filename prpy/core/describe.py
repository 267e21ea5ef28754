"""How a mapping reads: its call, and the state of each step."""

from __future__ import annotations

import inspect
import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import counted
from prpy.core.tables import Table

if TYPE_CHECKING:
    from prpy.core.mapping import Mapping


def call_text(mapping: Mapping) -> str:
    """The shortest expression that makes the mapping, such as `selection(10) * eads * ldc(s=0.1)`."""
    definition = mapping.definition
    if definition.name == "sequence":
        return " * ".join(step.name for step in mapping.steps)
    arguments: list[str] = []
    for position, (name, default) in enumerate(definition.defaults.items()):
        value = mapping.params.get(name, default)
        if value is default or value is inspect.Parameter.empty or _is_default(value, default):
            continue
        in_place = position == len(arguments) and name in definition.positional and not any("=" in a for a in arguments)
        arguments.append(_value_text(value) if in_place else f"{name}={_value_text(value)}")
    return f"{definition.name}({', '.join(arguments)})" if arguments else definition.name


def _is_default(value: Any, default: Any) -> bool:
    """Pickling and saving keep the value of a default, not its identity."""
    if type(value) is type(default) and hasattr(value, "definition"):
        return bool(value.name == default.name)
    return type(value) is type(default) and isinstance(value, str | int | float | tuple) and value == default


def _value_text(value: Any) -> str:
    if hasattr(value, "definition"):
        return str(value.name)
    if isinstance(value, list) and any(hasattr(item, "definition") for item in value):
        return f"[{', '.join(map(_value_text, value[:6]))}{', ...' * (len(value) > 6)}]"
    if isinstance(value, list) and value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value):
        return f"<{len(value)}x{len(value[0])}>"
    if hasattr(value, "shape") and np.ndim(value.shape) and len(value.shape):
        return f"<{'x'.join(map(str, value.shape))}>"
    if isinstance(value, float):
        return f"{value:g}"
    return getattr(value, "__name__", None) or reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def steps_table(mapping: Mapping) -> Table:
    steps = mapping.steps
    title = mapping.name if len(steps) > 1 and mapping.name != call_text(mapping) else ""
    return Table(
        title, ["state"], [step.name for step in steps], [[_state_text(step)] for step in steps], corner="step"
    )


def _state_text(step: Any) -> str:
    facts = [step.status]
    if step.status == "trained":
        if step.inputs is not None:
            facts[0] += " on " + counted(step.inputs.count, "feature" if step.inputs.prototypes is None else "column")
        if "lablist" in step.state:
            facts.append(counted(len(step.state["lablist"]), "class"))
        elif "size" in step.state:
            facts.append(counted(step.state["size"], "output"))
    return ", ".join(facts)
