"""Dropping the prototypes that the later steps of a trained sequence never read."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Ints
from prpy.core.mapping import Mapping, Trained


def pruned(steps: list[Mapping]) -> list[Mapping]:
    kept = list(steps)
    for i, step in enumerate(steps):
        if isinstance(step, Trained) and step.definition.gives == "dissimilarities" and step.definition.restrict:
            needed = _needed(steps[i + 1 :])
            if needed is not None and np.isin(needed, step.prototypes.ids).all():
                kept[i] = step.restricted(np.flatnonzero(np.isin(step.prototypes.ids, needed)))
    return kept


def _needed(steps: list[Mapping]) -> Ints | None:
    """The identities of the prototypes that these steps read, or None for all."""
    step = next((step for step in steps if not step.definition.columnwise), None)
    if step is not None and step.definition.name == "stacked":
        needs = [_needed(member.steps) for member in step.inner()]
        known = [needed for needed in needs if needed is not None]
        return np.concatenate(known) if len(known) == len(needs) else None
    if not isinstance(step, Trained) or step.inputs is None or step.inputs.prototypes is None:
        return None
    return step.inputs.prototypes.keys[step.state.get("columns", slice(None))]
