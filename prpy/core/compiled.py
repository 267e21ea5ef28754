"""The decorator for numba kernels. Kernels live in `*_kernels.py` files that are imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
VECTORISED_SUMS = {"reassoc", "contract", "nsz"}


def compiled(**options: Any) -> Callable[[Kernel], Kernel]:
    """Compile without the GIL, and keep the machine code on disk for the next process."""

    def decorate(function: Kernel) -> Kernel:
        settings = {"nogil": True, "error_model": "numpy"} | options
        try:
            return cast(Kernel, numba.njit(cache=True, **settings)(function))
        except RuntimeError:  # neither the install nor the user's cache folder can be written
            return cast(Kernel, numba.njit(**settings)(function))

    return decorate
