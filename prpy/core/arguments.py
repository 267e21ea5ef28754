"""Checking the numbers that users give as parameters."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any


def finite_number(value: Any, name: str, user: str, least: float = -math.inf, most: float = math.inf) -> float:
    if not (isinstance(value, Real) and math.isfinite(value) and least <= float(value) <= most):
        bounds = f" from {least:g}" * (least > -math.inf) + f" to {most:g}" * (most < math.inf)
        raise ValueError(f"{user} needs a finite number{bounds} for {name}, not {value!r}.")
    return float(value)
