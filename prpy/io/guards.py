"""What every reader does about a file that is damaged or too large."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from prpy.core.memory import require_memory


class FileFault(ValueError):
    """Something in a file that prpy cannot use. `prload` puts the name of the file before the message."""


@contextmanager
def parsing(form: str) -> Iterator[None]:
    """Libraries fail on damaged files with errors of any type; users get one."""
    try:
        yield
    except (FileFault, MemoryError):
        raise
    except Exception as error:
        raise FileFault(
            f"it is damaged, cut short or no {form} ({type(error).__name__}: {error}). Copy or save it again."
        ) from error


def require_room(shape: Sequence[int], name: str, item_size: int = 8) -> None:
    size = " x ".join(map(str, shape))
    require_memory(
        max(8, item_size) * math.prod(map(int, shape)),
        f"{name} in this file claims to be {size}, which",
        "If that is right, save it as a .npy file, which prload memory-maps.",
    )
