"""Where randomness comes from: an `rng=` argument, else one stream that `randreset` resets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TypeAlias

import numpy as np

__all__ = ["randreset"]

Seed: TypeAlias = "int | np.random.Generator | None"


class _Stream:
    def __init__(self, seed: Seed) -> None:
        self.seed = seed

    @cached_property
    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


_shared = [_Stream(None)]
_of_task: ContextVar[_Stream | None] = ContextVar("stream", default=None)


def randreset(seed: Seed = 1) -> None:
    """Reset the stream that every function without an `rng=` draws from. NumPy's own stream is left alone.

    >>> randreset(3); first = gendatb()
    >>> randreset(3); bool((first == gendatb()).all())
    True
    """
    if _of_task.get() is None:
        _shared[0] = _Stream(seed)
    else:
        _of_task.set(_Stream(seed))


def generator(rng: Seed) -> np.random.Generator:
    """The generator for an `rng=` argument."""
    return (_of_task.get() or _shared[0]).generator if rng is None else np.random.default_rng(rng)


def draw_seeds(rng: Seed, count: int) -> list[int]:
    return [int(seed) for seed in generator(rng).integers(1 << 63, size=count)]


@contextmanager
def own_stream(seed: int) -> Iterator[None]:
    """Let one task draw from a stream of its own, so that its result does not depend on where or when it runs."""
    token = _of_task.set(_Stream(seed))
    try:
        yield
    finally:
        _of_task.reset(token)
