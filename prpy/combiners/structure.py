"""Putting a combined classifier together, and showing what it is made of."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from prpy.core.composition import stacked
from prpy.core.functions import as_mapping_object
from prpy.core.mapping import Mapping, Trained, Untrained

__all__ = ["parsc", "traincc"]


def traincc(A: Any, w: Any, cclassf: Any) -> Any:
    """The classifiers `w` followed by the combiner `cclassf`, with whatever is untrained in them trained on A.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> (S * traincc(T, [ldc * classc, qdc * classc], fisherc)).shape
    (50, 2)
    """
    combined = (stacked(w) if isinstance(w, list | tuple) else w) * as_mapping_object(cclassf, "traincc")
    return A * combined if isinstance(combined, Untrained) else combined


def parsc(w: Any) -> None:
    """Print a mapping with the mappings inside it.

    >>> parsc(gendatb(rng=0) * baggingc(pcam(1) * ldc, 10, votec))
    baggingc(pcam(1) * ldc, 10, votec), trained
      10 times sequence, trained
        pcam(1), trained
        ldc, trained
      votec, fixed
    """
    print(*_lines(as_mapping_object(w, "parsc")), sep="\n")


def _lines(w: Mapping) -> Iterator[str]:
    is_composite = w.definition.name in ("sequence", "stacked", "parallel")
    yield f"{w.definition.name if is_composite else w.name}, {w.status}"
    # A trained mapping shows what it made of the untrained ones that it was given.
    inner = w.inner() if is_composite or not isinstance(w, Trained) else Mapping(w.definition, w.state).inner()
    for (first, *rest), alike in groupby(list(_lines(part)) for part in inner):
        count = len(list(alike))
        yield from (f"  {line}" for line in [f"{count} times {first}" if count > 1 else first, *rest])
