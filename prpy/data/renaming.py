"""The names of datasets and mappings, and the labels of a trained classifier's outputs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Array
from prpy.core.composition import sequence
from prpy.core.construct import as_dataset, prdataset
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import MappingFunction, as_mapping_object, trainable
from prpy.core.join import horzcat
from prpy.core.mapping import Mapping, Trained
from prpy.core.scores import Scores, class_ranks
from prpy.evaluation.decisions import with_reject

__all__ = ["setname"]


@dataclass(frozen=True)
class _Name:
    """Names what stands before it. In a pipeline it is no step."""

    name: str
    is_no_step = True
    __array_ufunc__ = None

    def __rmul__(self, left: Any) -> Any:
        return setname(left, self.name)


def setname(A: Any, name: str | None = None) -> Any:
    """A dataset or a mapping under the name that tables and legends will show.

    >>> setname(ldc(0.1), "Regularised").name, (gendatb() * setname("Fruit")).name
    ('Regularised', 'Fruit')
    """
    if isinstance(A, str) and name is None:
        return _Name(A)
    if not isinstance(name, str):
        raise TypeError(f"setname needs text for a name, but got {name!r}.")
    if is_empty(A):
        return _Name(name)
    if isinstance(A, Mapping | MappingFunction):
        return replace(as_mapping_object(A), given_name=name)
    return replace(as_dataset(A), name=name)


def output_labels(w: Any, user: str) -> Array:
    """The class of each output of a trained classifier."""
    output = _blank_output(w) if isinstance(w, Trained) else None
    if not isinstance(output, Dataset) or output.featlab is None:
        raise TypeError(f"{user} needs a dataset or a trained classifier, but {w.name} has no classes; train one.")
    return output.featlab


def _blank_output(w: Mapping, output: Any = None) -> Any:
    """An output for one object that no class is preferred for, taken through the steps after the last classifier."""
    for step in w.steps:
        if step.definition.name in ("stacked", "parallel"):
            parts = [_blank_output(member, output) for member in step.inner()]
            output = horzcat(parts) if all(isinstance(part, Dataset) for part in parts) else None
        elif isinstance(step, Trained) and "lablist" in step.state:
            classes = with_reject(step.lablist) if step.definition.name == "rejectc" else step.lablist
            output = Scores.of(prdataset([[0]]), np.full((1, len(classes)), -np.log(len(classes))), classes)
        elif isinstance(output, Dataset) and not (isinstance(step, Trained) and step.definition.takes == "objects"):
            output = step.map(output)
        else:
            output = None
    return output


def _under_new_labels(w: Trained, A: Dataset) -> Dataset:
    return replace(A, column_labels=w.lablist)


@trainable(_under_new_labels, takes="scores")
def relabelled(A: Dataset) -> State:
    """The step behind `setlabels(w, labels)`."""
    return {"lablist": class_ranks(A, "setlabels")[1]}


def with_output_labels(w: Mapping, labels: Array) -> Trained:
    renamed: Trained = sequence(w, Trained(relabelled.definition, {}, state={"lablist": labels}))
    return replace(renamed, given_name=w.name)
