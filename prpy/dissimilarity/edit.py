"""The least cost of the insertions, deletions and substitutions that turn one sequence into another."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask, row_blocks
from prpy.core.feedback import collect
from prpy.core.measured import Measure
from prpy.core.threads import thread_count
from prpy.dissimilarity.pairs import converted

_STEPS_IN_A_TASK = 1 << 30


def edit(*, insertion: float = 1, deletion: float = 1, substitution: float = 1) -> Measure:
    costs = insertion, deletion, substitution
    if not all(0 <= cost < math.inf for cost in costs) or not any(costs):
        raise ValueError(f"The costs of 'edit' must be finite, not negative and not all zero, but are {costs}.")
    return Measure(partial(_edited, *_in_whole_units(costs)), symmetric=insertion == deletion)


@lru_cache
def _in_whole_units(costs: tuple[float, ...]) -> tuple[list[int], float]:
    """RapidFuzz takes whole costs. These are exact for simple ratios, and else good to nine digits."""
    ratios = [Fraction(float(cost / max(costs))).limit_denominator(10**9) for cost in costs]
    units = min(math.lcm(*(ratio.denominator for ratio in ratios)), 10**9)
    return [round(ratio * units) for ratio in ratios], max(costs) / units


def _edited(costs: list[int], unit: float, X: Array, Y: Array, todo: Mask | None) -> Floats:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    words, others = X.tolist(), Y.tolist()
    if set(map(type, words + others)) != {str}:
        words, others = converted(partial(_as_codes, {}), X, Y)
    # Insertions less deletions is the difference in length on every path, so the best path is the best one for their
    # mean cost, for which RapidFuzz has faster algorithms. Costs are doubled to keep that mean whole.
    insertion, deletion, substitution = costs
    common = math.gcd(insertion + deletion, 2 * substitution)  # the fastest algorithm needs costs of exactly one
    weights = {"weights": ((insertion + deletion) // common,) * 2 + (2 * substitution // common,)}
    distances = partial(cdist, scorer=Levenshtein.distance, scorer_kwargs=weights, workers=thread_count())

    def measured(part: slice) -> Floats:
        """A row for each prototype, which is the layout in which pairs are remembered."""
        last = len(X) if todo is None else len(X) - int(todo[::-1, part].any(axis=1).argmax())
        counts, factor = distances(others[part], words[:last], dtype=np.float64), unit / 2 * common
        if insertion != deletion:
            surplus = np.subtract.outer(list(map(len, others[part])), list(map(len, words[:last])))
            counts, factor = counts * common + (insertion - deletion) * surplus, unit / 2
        if factor != 1:
            counts *= factor
        return np.asarray(counts if last == len(X) else np.pad(counts, [(0, 0), (0, len(X) - last)]))

    steps = max(sum(map(len, words)) * sum(map(len, others)) // len(Y), 256 * len(X))
    # Smaller parts leave out more of a triangle.
    parts = row_blocks(len(Y), steps, _STEPS_IN_A_TASK // (1 if todo is None else 8))
    blocks = collect(map(measured, parts), len(parts), "Measuring")
    return (blocks[0] if len(blocks) == 1 else np.concatenate(blocks)).T


def _as_codes(codes: dict[Any, int], item: Any) -> list[int]:
    """RapidFuzz compares symbols by their hashes, which would make -1 equal to -2."""
    try:
        return [codes.setdefault(symbol, len(codes)) for symbol in item]
    except TypeError:
        raise TypeError("is no string, nor a sequence of hashable symbols; convert it, or remove it.") from None
