"""The names that `from prpy import *` gives."""

from __future__ import annotations

import sys


def public_names() -> list[str]:
    """Every name in the `__all__` of a loaded module of prpy."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("prpy.")]
    return sorted(name for module in modules for name in vars(module).get("__all__", ()))
