"""Telling datasets and the kinds of mappings apart."""

from __future__ import annotations

from typing import Any

from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.functions import MappingFunction, as_mapping_object
from prpy.core.mapping import Fixed, Mapping, Trained, Untrained

__all__ = ["isdataset", "isfixed", "ismapping", "istrained", "isuntrained"]


def isdataset(value: Any) -> bool:
    """Whether this is a dataset, of features, dissimilarities or raw objects.

    >>> isdataset(gendatb()), isdataset(+gendatb())
    (True, False)
    """
    return isinstance(value, Dataset)


def ismapping(value: Any) -> bool:
    """Whether this is a mapping, or a bare name such as `ldc` that stands for one.

    >>> ismapping(ldc), ismapping(ldc(0.1)), ismapping(len)
    (True, True, False)
    """
    return isinstance(value, Mapping | MappingFunction)


def istrained(w: Any) -> bool:
    """Whether this is a trained mapping.

    >>> istrained(ldc), istrained(gendatb() * ldc)
    (False, True)
    """
    return isinstance(w, Trained)


def isuntrained(w: Any) -> bool:
    """Whether this is a mapping that has yet to be trained.

    >>> isuntrained(ldc), isuntrained(classc)
    (True, False)
    """
    return ismapping(w) and isinstance(as_mapping_object(w), Untrained)


def isfixed(w: Any) -> bool:
    """Whether this is a mapping that needs no training.

    >>> isfixed(ldc), isfixed(classc)
    (False, True)
    """
    return ismapping(w) and isinstance(as_mapping_object(w), Fixed)


def required_dataset(A: Any, user: str) -> Dataset:
    if ismapping(A):
        raise TypeError(f"{user} needs a dataset, but got the mapping {A.name}; apply it first, as in A * w.")
    return as_dataset(A)
