"""Progress bars and warnings, and their switches."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

__all__ = ["PrpyWarning", "prwaitbar", "prwarning"]

Item = TypeVar("Item")

switches = {"progress": True, "warnings": True}
_bar_shown = ContextVar("bar_shown", default=False)


class PrpyWarning(UserWarning):
    """The category of prpy's warnings.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", PrpyWarning)
    """


def prwaitbar(state: bool | str = True) -> None:
    """Switch progress bars 'on' or 'off'. They appear after a second, on a terminal or in a notebook.

    >>> prwaitbar("off"); prwaitbar("on")
    """
    switches["progress"] = _is_on(state, "prwaitbar")


def prwarning(level: bool | int | str = True) -> None:
    """Switch prpy's warnings 'on' or 'off'. As in PRTools, level 0 is off and any higher level is on.

    >>> prwarning(0); prwarning("on")
    """
    switches["warnings"] = _is_on(level, "prwarning")


def _is_on(state: bool | int | str, user: str) -> bool:
    if isinstance(state, str) and state not in ("on", "off"):
        raise ValueError(f"{user} takes 'on' or 'off', not {state!r}.")
    return state == "on" if isinstance(state, str) else bool(state)


def warn(message: str) -> None:
    """The warning points at the user's line."""
    if switches["warnings"]:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("prpy."):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, PrpyWarning, stacklevel=level)


def _shows_bar(total: int) -> bool:
    if total < 2 or _bar_shown.get() or not switches["progress"]:
        return False
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress(total: int, title: str) -> Iterator[Any]:
    """A function that advances the bar by so many steps. Only the outermost of nested bars is shown."""
    if not _shows_bar(total):
        yield lambda steps=1: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc=title, delay=1, leave=False) as bar, without_progress():
        yield bar.update


@contextmanager
def without_progress() -> Iterator[None]:
    token = _bar_shown.set(True)
    try:
        yield
    finally:
        _bar_shown.reset(token)


def collect(items: Iterable[Item], total: int, title: str) -> list[Item]:
    """`list(items)` under a progress bar."""
    if not _shows_bar(total):
        return list(items)
    collected = []
    with progress(total, title) as advance:
        for item in items:
            collected.append(item)
            advance()
    return collected
