"""The stored form of datasets and mappings.

The names of records and of their fields are the file format (docs/files.md), so they are spelled out here: a class may
change or move without breaking a file.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.definition import definition_named
from prpy.core.disdataset import DisDataset
from prpy.core.identity import Objects, Prototypes
from prpy.core.inputs import Inputs
from prpy.core.mapping import Fixed, Mapping, Trained, Untrained
from prpy.core.scores import Scores
from prpy.core.sources import Stored
from prpy.io.guards import FileFault

Fields = dict[str, Any]

# For each record, its fields in a file and the attributes that they are today.
_OBJECTS = {
    "ids": "ids",
    "nlab": "nlab",
    "lablist": "lablist",
    "units": "units",
    "groups": "groups",
    "targets": "targets",
    "reordered": "reordered",
}
_PROTOTYPES = _OBJECTS | {"keys": "keys", "reversed": "reversed", "parts": "parts"}
_ROWS = {"objects": "rows", "name": "name", "prior": "given_prior"}
_DATASET = _ROWS | {
    "data": "values",
    "featlab": "column_labels",
    "featsize": "featsize",
    "parts": "column_parts",
    "column_ids": "column_ids",
}
_SCORES = _DATASET | {"exponential": "exponential", "offset": "_offset", "made_by": "made_by"}
_PLAIN: dict[str, tuple[type, dict[str, str]]] = {
    "objects": (Objects, _OBJECTS),
    "prototypes": (Prototypes, _PROTOTYPES),
    "inputs": (Inputs, {"count": "count", "featlab": "featlab", "prototypes": "prototypes"}),
    "dataset": (Dataset, _DATASET),
    "scores": (Scores, _SCORES),
}
_MAPPINGS: dict[str, Callable[..., Mapping]] = {"fixed": Fixed, "untrained": Untrained, "trained": Trained}


def as_record(value: Any) -> tuple[str, Fields] | None:
    """The name and the fields of the record for a value, or None if it has none."""
    for record, (kind, attributes) in _PLAIN.items():
        if type(value) is kind:
            return record, _fields(value, attributes)
    if type(value) is DisDataset:
        return "dissimilarities", _fields(value, _ROWS) | _directions(value)
    if type(value) not in _MAPPINGS.values():
        return None
    fields = {"mapping": value.definition.name, "params": value.params, "name": value.given_name}
    return value.status, fields | ({"state": value.state, "inputs": value.inputs} if type(value) is Trained else {})


def from_record(record: str, fields: Fields) -> Any:
    if record in _PLAIN:
        kind, attributes = _PLAIN[record]
        return kind(**{attribute.lstrip("_"): fields[name] for name, attribute in attributes.items()})
    if record == "dissimilarities":
        source = Stored(fields["forward"], fields["reverse"], square=fields["square"], symmetric=fields["symmetric"])
        rows = Dataset(values=np.empty(0), **{attribute: fields[name] for name, attribute in _ROWS.items()})
        return DisDataset.on(source, rows, fields["prototypes"])
    try:
        definition = definition_named(fields["mapping"])
    except ValueError:
        raise FileFault(
            f"it holds the mapping {fields['mapping']}, which is not defined here. Import or run the code that defines "
            "it first."
        ) from None
    for name in sorted(fields["params"].keys() - definition.defaults.keys()):
        raise FileFault(f"its {definition.name} has a parameter {name}, which is not known here. Upgrade prpy.")
    # A parameter that was added after the file was written has its default.
    mapping = _MAPPINGS[record](definition, definition.defaults | fields["params"], fields["name"])
    return replace(mapping, state=fields["state"], inputs=fields["inputs"]) if isinstance(mapping, Trained) else mapping


def _fields(value: Any, attributes: dict[str, str]) -> Fields:
    return {name: getattr(value, attribute) for name, attribute in attributes.items()}


def _directions(D: DisDataset) -> Fields:
    """Only the blocks that D shows. All of a stored matrix is written as it is, so a memory map is never read whole."""
    source = D.source
    is_whole = (
        isinstance(source, Stored)
        and not D.flipped.any()
        and all(map(np.array_equal, (D.source_rows, D.source_columns), map(np.arange, source.forward.shape)))
    )
    source = source if is_whole else D.stored().source
    assert isinstance(source, Stored)
    matrices = {"forward": source.forward, "reverse": source.backward}
    return matrices | {"square": source.square, "symmetric": source.symmetric, "prototypes": D.prototypes}
