"""The least cost of the insertions, deletions and substitutions that turn one sequence into another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask, row_blocks
from prpy.core.measured import Measure
from prpy.core.threads import in_threads
from prpy.dissimilarity.pairs import converted

_STEPS_IN_A_TASK = 1 << 27


def edit(*, insertion: float = 1, deletion: float = 1, substitution: float = 1) -> Measure:
    costs = insertion, deletion, substitution
    if not all(0 <= cost < math.inf for cost in costs) or not any(costs):
        raise ValueError(f"The costs of 'edit' must be finite, not negative and not all zero, but are {costs}.")
    return Measure(partial(_edited, *_in_whole_units(costs)), symmetric=insertion == deletion)


def _in_whole_units(costs: Sequence[float]) -> tuple[list[int], float]:
    """RapidFuzz takes whole costs. These are exact for simple ratios, and else good to nine digits."""
    ratios = [Fraction(float(cost / max(costs))).limit_denominator(10**9) for cost in costs]
    units = min(math.lcm(*(ratio.denominator for ratio in ratios)), 10**9)
    return [round(ratio * units) for ratio in ratios], max(costs) / units


def _edited(costs: list[int], unit: float, X: Array, Y: Array, todo: Mask | None) -> Floats:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    if {*map(type, X), *map(type, Y)} == {str}:
        words, others = X.tolist(), Y.tolist()
    else:
        words, others = converted(partial(_as_codes, {}), X, Y)
    lengths, other_lengths = (np.fromiter(map(len, side), np.int64) for side in (words, others))
    # Insertions less deletions is the difference in length on every path, so the best path is the best one for their
    # mean cost, for which RapidFuzz has faster algorithms. Costs are doubled to keep that mean whole.
    insertion, deletion, substitution = costs
    common = math.gcd(insertion + deletion, 2 * substitution)  # the fastest algorithm needs costs of exactly one
    weights = {"weights": ((insertion + deletion) // common,) * 2 + (2 * substitution // common,)}
    by_prototype = np.empty((len(Y), len(X)))  # the layout in which pairs are remembered

    def fill(part: slice) -> None:
        last = len(X) if todo is None else len(X) - int(todo[::-1, part].any(axis=1).argmax())
        block = by_prototype[part, :last]
        counts = cdist(others[part], words[:last], scorer=Levenshtein.distance, scorer_kwargs=weights, dtype=np.float64)
        if insertion != deletion:
            counts *= common
            counts += (insertion - deletion) * (other_lengths[part, None] - lengths[:last])
        np.multiply(counts, unit / 2 * (common if insertion == deletion else 1), out=block)

    steps = int(max(lengths.mean() * other_lengths.mean(), 256) * len(X))
    in_threads(fill, row_blocks(len(Y), steps, _STEPS_IN_A_TASK), "Measuring")
    return by_prototype.T


def _as_codes(codes: dict[Any, int], item: Any) -> list[int]:
    """RapidFuzz compares symbols by their hashes, which would make -1 equal to -2."""
    try:
        return [codes.setdefault(symbol, len(codes)) for symbol in item]
    except TypeError:
        raise TypeError("is no string, nor a sequence of hashable symbols; convert it, or remove it.") from None
