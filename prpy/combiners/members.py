"""What classifiers that are built from other classifiers share."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Ints, row_blocks
from prpy.core.composition import stacked
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import as_mapping_object
from prpy.core.inputs import Inputs
from prpy.core.join import vertcat
from prpy.core.labels import label_positions
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.core.scores import class_ranks, named
from prpy.evaluation.decisions import winning_columns


def subset(A: Dataset, rows: Ints) -> Dataset:
    """A member's training set. A square matrix stays square, and prototypes that were selected all stay."""
    return A.take(rows, rows if isinstance(A, DisDataset) and A.is_square else None)


def own_columns(A: Dataset) -> State:
    """Members may know only some of the columns, so input that goes by position is matched to all of them first."""
    return {} if A.is_raw or A.featsize else {"columns": np.arange(A.shape[1])}


def misclassified(w: Mapping, A: Dataset, user: str) -> Any:
    ranks, classes = class_ranks(w.map(A), user)
    return label_positions(classes, A.lablist)[winning_columns(ranks)] != A.nlab


def ensemble(A: Dataset, classifiers: list[Mapping], combiner: Any, user: str, tuning: Any = None) -> State:
    """The state for `combined_output`. An untrained combiner is trained on the outputs for `tuning`, or for A."""
    combiner = None if combiner is None else as_mapping_object(combiner, user)
    if isinstance(combiner, Untrained):
        if tuning is not None and isinstance(A, DisDataset):
            tuning = Inputs.of(A).find(as_dataset(tuning), None, user)
        combiner = combiner.map(stacked(classifiers).map(A if tuning is None else as_dataset(tuning)))
    elif tuning is not None:
        raise ValueError(f"{user} uses T only to train its combiner; give one such as fisherc, or leave T out.")
    return own_columns(A) | {"classifiers": classifiers, "combiner": combiner, "lablist": A.lablist}


def combined_output(w: Trained, A: Dataset) -> Dataset:
    """In blocks, so that the outputs of all members for all objects are never held at once."""
    members = stacked(w.classifiers)
    combined = members if w.combiner is None else members * w.combiner
    blocks = row_blocks(len(A), len(w.classifiers) * len(w.lablist), 1 << 22)
    output = vertcat([combined.map(A[rows]) for rows in blocks]) if len(blocks) > 1 and w.combiner else combined.map(A)
    return named(output, w.name)
