"""Showing and closing all figures."""

from __future__ import annotations

from typing import Any

__all__ = ["delfigs", "showfigs"]


def showfigs(*layout: Any) -> None:
    """Put all figures on the screen. In a script it waits until they are closed, as matplotlib's `show` does.

    >>> delfigs(); showfigs()
    """
    import matplotlib.pyplot as plt

    if layout:
        raise TypeError("showfigs cannot place windows; call it without arguments, or tile plots with plt.subplots.")
    if plt.get_fignums():
        plt.show()


def delfigs() -> None:
    """Close all figures.

    >>> import matplotlib.pyplot as plt
    >>> ax = scatterd(gendatb()); delfigs(); plt.get_fignums()
    []
    """
    import matplotlib.pyplot as plt

    plt.close("all")
