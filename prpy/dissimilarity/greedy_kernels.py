"""The inner loop of forward selection."""

from __future__ import annotations

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.compiled import compiled


@compiled()
def rescore(
    values: Floats, changed: Ints, units: tuple[Ints, Ints], labels: tuple[Ints, Ints],
    old: Floats, new: Floats, subtract: bool, totals: Floats,
) -> None:  # fmt: skip
    """Add to each candidate's (errors, sum of distances) what the changed objects contribute, less what they did.

    `old` and `new` hold, for each object, whether its nearest prototype is of another class, and how near it is.
    """
    (row_units, column_units), (row_labels, column_labels) = units, labels
    errors, sums = totals[0], totals[1]
    for i in changed:
        row, unit, label = values[i], row_units[i], row_labels[i]
        was_wrong, was, is_wrong, now = old[0, i], old[1, i], new[0, i], new[1, i]
        for j in range(len(row)):
            distance = np.inf if column_units[j] == unit else row[j]
            misses = 1.0 if column_labels[j] != label else 0.0
            error, nearest = (misses, distance) if distance < now else (is_wrong, now)
            if subtract:
                error -= misses if distance < was else was_wrong
                nearest -= distance if distance < was else was
            errors[j] += error
            sums[j] += nearest
