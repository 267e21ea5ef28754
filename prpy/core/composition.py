"""Mappings made of mappings: one after the other, side by side on the same data, and each on its own columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arrays import Ints, as_positions
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, register
from prpy.core.functions import MappingLike, as_mapping_object, fixed
from prpy.core.join import horzcat
from prpy.core.mapping import Fixed, Mapping, Trained, Untrained
from prpy.core.pruning import pruned
from prpy.core.scores import named

__all__ = ["parallel", "stacked"]


def sequence(*mappings: MappingLike) -> Any:
    """`u * v * ...`"""
    steps = [step for mapping in mappings for step in as_mapping_object(mapping).steps]
    for before, step in zip(steps, steps[1:], strict=False):
        if step.definition.gives == "result":
            raise TypeError(
                f"{step.name} needs data before it, but got the mapping {before.name}. `*` runs from left to right, "
                f"so train a pipeline in brackets: S * (T * (u * v)) * {step.name}."
            )
        if before.definition.gives in ("result", "labels"):
            raise TypeError(f"{before.name} gives no dataset, so {step.name} cannot follow it.")
    return steps[0] if len(steps) == 1 else _composite(_SEQUENCE, steps, {"steps": steps})


def stacked(*mappings: Any) -> Any:
    """Several mappings on the same data, with their outputs side by side: MATLAB's `[u v]`.

    >>> A = gendatb(rng=0)
    >>> (A * (A * stacked([ldc, bayesl(0.1)]))).shape
    (100, 4)
    """
    members = _members(mappings, "stacked")
    return _composite(_STACKED, members, {"members": members})


def parallel(*mappings: Any, sizes: Sequence[int] | None = None) -> Any:
    """Several mappings, each on its own columns, with their outputs side by side: MATLAB's `[u; v]`.

    The data are a list with a dataset for each mapping, or `horzcat` of it. `sizes` divides other columns.

    >>> A = gendatb(rng=0)
    >>> w = [A, A**2] * parallel([ldc, ldc])
    >>> ([A, A**2] * w).shape
    (100, 4)
    """
    if len(mappings) == 2 and isinstance(mappings[0], list) and not hasattr(mappings[1], "definition"):
        return parallel(mappings[0], sizes=mappings[1])
    members = _members(mappings, "parallel")
    return _composite(_PARALLEL, members, {"members": members, "sizes": None if sizes is None else list(sizes)})


def _members(mappings: Sequence[Any], user: str) -> list[Mapping]:
    items = mappings[0] if len(mappings) == 1 and isinstance(mappings[0], list | tuple) else mappings
    if not items:
        raise ValueError(f"{user} needs at least one mapping.")
    return [as_mapping_object(item, user) for item in items]


def _composite(definition: Definition, members: list[Mapping], params: dict[str, Any]) -> Any:
    states = {type(member) for member in members}
    return (Untrained if Untrained in states else Trained if Trained in states else Fixed)(definition, params)


def _trained(mapping: Mapping, A: Dataset) -> Mapping:
    return mapping.map(A) if isinstance(mapping, Untrained) else mapping


def _train_sequence(A: Dataset, steps: list[Mapping]) -> Any:
    last = max(i for i, step in enumerate(steps) if isinstance(step, Untrained))
    trained = []
    for i, step in enumerate(steps):
        trained.append(_trained(step, A))
        if i < last:
            A = trained[i].map(A)
    return sequence(*pruned([step for mapping in trained for step in mapping.steps]))


def _apply_sequence(w: Mapping, A: Any) -> Any:
    for step in w.steps:
        A = step.map(A)
    return named(A, w.name) if isinstance(w, Trained) else A


def _train_stacked(A: Dataset, members: list[Mapping]) -> Any:
    return stacked([_trained(member, A) for member in members])


def _apply_stacked(w: Mapping, A: Dataset) -> Dataset:
    return horzcat([member.map(A) for member in w.params["members"]])


def _train_parallel(A: Dataset, members: list[Mapping], sizes: list[int] | None = None) -> Any:
    pieces = _divided(A, members, sizes)
    trained = [_trained(member, piece) for member, piece in zip(members, pieces, strict=True)]
    return parallel(trained, sizes=sizes if hasattr(A, "prototypes") else [piece.shape[1] for piece in pieces])


def _apply_parallel(w: Mapping, A: Dataset) -> Dataset:
    members = w.params["members"]
    pieces = _divided(A, members, w.params["sizes"])
    return horzcat([member.map(piece) for member, piece in zip(members, pieces, strict=True)])


def _divided(A: Dataset, members: list[Mapping], sizes: list[int] | None) -> list[Dataset]:
    parts = np.unique(A.parts)
    if sizes is None and len(parts) == len(members):
        return [A.take(None, np.flatnonzero(A.parts == part)).as_one_part() for part in parts]
    inputs = [getattr(member.steps[0], "inputs", None) for member in members]
    sizes = sizes or [known.count for known in inputs if known is not None]
    if len(sizes) != len(members) or sum(sizes) != A.shape[1]:
        raise ValueError(
            f"parallel cannot divide {A.shape[1]} columns over {len(members)} mappings. Give it a list with a dataset "
            "for each, horzcat of that list, or sizes= that add up to the number of columns."
        )
    return [A.take(None, columns) for columns in np.split(np.arange(A.shape[1]), np.cumsum(sizes)[:-1])]


def first_outputs(w: Trained, key: Any) -> Trained:
    """`w[:, key]`"""
    *before, last = w.steps
    if isinstance(last, Trained) and last.definition.restrict:
        steps = pruned([*before, last.restricted(as_positions(key, last.size, "output"))])
    else:
        steps = [
            w,
            outputs(start=key.start, stop=key.stop, step=key.step) if isinstance(key, slice) else outputs(columns=key),
        ]
    kept: Trained = sequence(*steps)
    return kept


@fixed(takes="objects")
def outputs(
    A: Dataset, start: int | None = None, stop: int | None = None, step: int | None = None, columns: Ints | None = None
) -> Dataset:
    """The step behind `w[:, :k]`."""
    return A[:, slice(start, stop, step) if columns is None else columns]


_SEQUENCE = register(Definition("sequence", _train_sequence, _apply_sequence, takes="objects", passes_rows=True))
_STACKED = register(Definition("stacked", _train_stacked, _apply_stacked, takes="objects", passes_rows=True))
_PARALLEL = register(Definition("parallel", _train_parallel, _apply_parallel, takes="objects", lists="join"))
