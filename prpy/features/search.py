"""Searching the subsets of features, by any criterion."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.feedback import progress
from prpy.features.subsets import SubsetCriterion

# A value that is higher by less than this share is not better: the difference is rounding.
_ROUNDING = 1e-9
# Bounds from large sets say little about subsets this small, which are found sooner by trying all.
_FEW_FEATURES = 3
_MOST_BATCHES = 1_000_000


@dataclass(frozen=True)
class Step:
    chosen: list[int]
    value: float
    changed: list[int]


def _beats(value: float, other: float) -> bool:
    return value > other and not math.isclose(value, other, rel_tol=_ROUNDING)


def best_step(steps: list[Step], k: int) -> Step:
    """The best set of k features; for k = 0, the smallest of the best sets of any size."""
    eligible = [step for step in steps if k in (0, len(step.chosen))]
    top = max(step.value for step in eligible)
    return min((step for step in eligible if not _beats(top, step.value)), key=lambda step: len(step.chosen))


def best_change(criterion: SubsetCriterion, chosen: list[int], count: int, user: str) -> Step:
    """Add the `count` features that are best together, or remove them if that is negative."""
    pool = criterion.others(chosen) if count > 0 else chosen
    subsets = math.comb(len(pool), abs(count))
    if math.comb(len(pool) - 1, abs(count) - 1) > _MOST_BATCHES:
        raise ValueError(
            f"{user} would have to try all {subsets:,} sets of {abs(count)} out of {len(pool)} features; "
            "use featselp or featself, or put featseli before it to leave fewer."
        )

    def after(changed: list[int]) -> list[int]:
        return chosen + changed if count > 0 else [feature for feature in chosen if feature not in changed]

    judge, best = criterion.with_each if count > 0 else criterion.without_each, None
    with progress(subsets * (abs(count) > 1), user) as advance:
        for places in combinations(range(len(pool) - 1), abs(count) - 1):
            start, candidates = [pool[place] for place in places], pool[max(places, default=-1) + 1 :]
            values = judge(after(start), candidates)
            if best is None or values.max() > best.value:
                changed = [*start, candidates[values.argmax()]]
                best = Step(after(changed), float(values.max()), changed)
            advance(len(candidates))
    assert best
    return best


def individually(criterion: SubsetCriterion, k: int) -> tuple[Ints, Floats]:
    """The k best features, each judged on its own, with their values."""
    values = criterion.with_each([], criterion.others([]))
    (leading,) = (values >= np.partition(values, -k)[-k]).nonzero()
    order = leading[np.argsort(-values[leading], kind="stable")[:k]]
    return order, values[order]


def plus_and_minus(criterion: SubsetCriterion, k: int, plus: int, minus: int, user: str) -> list[Step]:
    """Add and remove features in turn until there are k. It starts from none, or from all if it removes more."""
    total, forward = criterion.features, plus > minus
    chosen = [] if forward else criterion.others([])
    steps = [] if forward else [Step(chosen, criterion(chosen), [])]
    goal, direction = k or (total if forward else 1), 1 if forward else -1

    def change(count: int) -> None:
        nonlocal chosen
        if count:
            steps.append(best_change(criterion, chosen, count, user))
            chosen = steps[-1].chosen

    with progress(abs(goal - len(chosen)), user) as advance:
        while direction * (goal - len(chosen)) > 0:
            room = total - len(chosen) if forward else len(chosen) - 1
            change(direction * min(max(plus, minus), room))
            if room < max(plus, minus):
                break
            change(-direction * min(plus, minus))
            advance(abs(plus - minus))
        change(goal - len(chosen))
    return steps


def floating(criterion: SubsetCriterion, k: int, user: str) -> list[Step]:
    """Add a feature, then remove features as long as that beats the best set of that size. It looks one past k."""
    goal = min(k + 1, criterion.features) if k else criterion.features
    steps: list[Step] = []
    records: dict[int, float] = {}
    with progress(goal, user) as advance:
        while not steps or len(steps[-1].chosen) < goal:
            step = best_change(criterion, steps[-1].chosen if steps else [], 1, user)
            advance(int(len(step.chosen) not in records))
            while True:
                steps.append(step)
                records[len(step.chosen)] = max(step.value, records.get(len(step.chosen), -math.inf))
                if len(step.chosen) <= 2:
                    break
                step = best_change(criterion, step.chosen, -1, user)
                if not _beats(step.value, records[len(step.chosen)]):
                    break
    return steps


def optimal(criterion: SubsetCriterion, k: int, user: str) -> Step:
    """The best k features. Bounds hold only for a monotonic criterion; for any other, every subset is tried."""
    if not criterion.monotonic or k <= _FEW_FEATURES:
        return best_change(criterion, [], k, user)
    best = best_step(floating(criterion, k, user), k)
    everything = criterion.others([])
    branches = [(math.inf, everything, everything)]
    while branches:
        bound, chosen, removable = branches.pop()
        if bound <= best.value:
            continue
        surplus = len(chosen) - k
        if not surplus or surplus == len(removable):
            chosen = [feature for feature in chosen if not (surplus and feature in removable)]
            best = max(best, Step(chosen, criterion(chosen), []), key=lambda step: step.value)
            continue
        # The largest branches lose the most useful features, so that they are the likeliest to be cut.
        values = criterion.without_each(chosen, removable)
        order = values.argsort(kind="stable")
        ranked = [removable[place] for place in order]
        for rank, value in enumerate(values[order][: len(ranked) - surplus + 1].tolist()):
            if value > best.value:
                branches.append((value, [f for f in chosen if f != ranked[rank]], ranked[rank + 1 :]))
    return Step(sorted(best.chosen), best.value, sorted(best.chosen))
