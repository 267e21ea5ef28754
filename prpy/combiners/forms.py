"""The call form that only combiners have: `meanc(V)` for `V * meanc`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from prpy.core.dataset import Dataset
from prpy.core.definition import Definition
from prpy.core.functions import FixedFunction
from prpy.evaluation.decisions import holds_mappings


class Rule(FixedFunction[Dataset]):
    def __call__(self, *args: Any, **options: Any) -> Any:
        if args and holds_mappings(args[0]):
            return args[0] * super().__call__(None, *args[1:], **options)
        return super().__call__(*args, **options)


def rule(function: Callable[..., Dataset]) -> Rule:
    """Make a fixed combiner of a function of the joined outputs."""
    return Rule(Definition(function.__name__, function, takes="scores", lists="join"))
