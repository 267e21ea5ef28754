"""Refusing work that cannot fit in memory, before any of it is allocated."""

from __future__ import annotations

_ALWAYS_FITS = 1 << 28


def require_memory(size: float, what: str, remedy: str) -> None:
    """Raise MemoryError unless `size` bytes are available."""
    if size < _ALWAYS_FITS:
        return
    import psutil

    available = psutil.virtual_memory().available
    if size > available:
        raise MemoryError(f"{what} needs {size / 1e9:,.1f} GB, but {available / 1e9:,.1f} GB is available. {remedy}")
