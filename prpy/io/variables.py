"""Choosing a dataset among the named variables of a MATLAB or NumPy file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Array, preview
from prpy.core.construct import as_raw, prdataset
from prpy.core.dataset import Dataset
from prpy.io.guards import FileFault
from prpy.io.matlab_files import Struct, flat_labels
from prpy.io.prtools_objects import dataset_from_object, is_dataset_object

_NO_DATA = {
    "mapping": "a PRTools mapping, which only MATLAB can run; load its training set and train it again here",
    "datafile": "a PRTools datafile, which only lists other files; in MATLAB, save prdataset(a) instead",
}


@dataclass(frozen=True)
class Variables:
    values: dict[str, Any]

    def dataset(self, variable: str | None, labels: Any, groups: Any) -> Dataset:
        """`labels` and `groups` are names of variables, positions of columns, or the values themselves."""
        name = variable or self._only_candidate([x for x in (labels, groups) if isinstance(x, str)])
        value = self._named(name)
        A = dataset_from_object(value) if is_dataset_object(value) else None
        data = _plain_data(value, name) if A is None else A.data
        columns = [int(x) for x in (labels, groups) if isinstance(x, int | np.integer)]
        labels, groups = self._per_object(labels, data), self._per_object(groups, data)
        if A is not None:
            kept = np.delete(np.arange(A.shape[1]), columns) if columns else None
            return prdataset(A.take(None, kept), labels, groups=groups)
        if labels is not None and len(labels) != len(data) and data.ndim > 1:
            raise FileFault(
                f"{name} is {_size(data)}, but there are {len(labels)} labels, and objects go along the first axis. "
                "Take other labels, or load it without and rearrange the array +A."
            )
        return prdataset(np.delete(data, columns, axis=1) if columns else data, labels, groups=groups)

    def _named(self, name: str) -> Any:
        if name not in self.values:
            raise FileFault(f"it has no variable {name!r}; choose from {self._listing(list(self.values))}.")
        return self.values[name]

    def _per_object(self, given: Any, data: Array) -> Any:
        if isinstance(given, str):
            value = self._named(given)
            if not isinstance(value, np.ndarray) or value.size != max(value.shape, default=1):
                raise FileFault(f"{self._listing([given])} is no vector; name a variable with one value an object.")
            return value.ravel() if value.dtype.kind in "biuf" else flat_labels(value)
        if not isinstance(given, int | np.integer):
            return given
        if data.ndim != 2 or not -data.shape[1] <= given < data.shape[1]:
            raise FileFault(f"its data are {_size(data)} and have no column {given}; positions start at 0.")
        return np.array(data[:, given])

    def _only_candidate(self, taken: list[str]) -> str:
        free = {name: value for name, value in self.values.items() if name not in taken}
        arrays = {name: value for name, value in free.items() if isinstance(value, np.ndarray) and value.size > 1}
        candidates = (
            [name for name, value in free.items() if is_dataset_object(value)]
            or [name for name, value in arrays.items() if value.dtype.kind in "biufO"]
            or list(arrays)
        )
        if len(candidates) > 1:
            raise FileFault(
                f"it holds several candidates: {self._listing(candidates)}. Choose the data with variable=, as in "
                f"variable={candidates[0]!r}, and for a plain matrix the variable of its labels with labels=."
            )
        if not candidates:
            objects = [name for name, value in free.items() if isinstance(value, Struct)]
            raise _no_data(free[objects[0]], objects[0]) if objects else FileFault("it holds no matrix or dataset.")
        return candidates[0]

    def _listing(self, names: list[str]) -> str:
        return preview([f"{name} ({_size(self.values[name])})" for name in names], 30)


def _size(value: Any) -> str:
    if is_dataset_object(value):
        return f"dataset, {_size(value.fields.get('data', value.fields.get('d')))}"
    return value.matlab_class if isinstance(value, Struct) else " x ".join(map(str, value.shape))


def _no_data(value: Struct, name: str) -> FileFault:
    other = f"a MATLAB {value.matlab_class}; save its numbers as a plain matrix, and its labels as a cell array"
    return FileFault(f"{name} is {_NO_DATA.get(value.matlab_class.removeprefix('pr'), other)}.")


def _plain_data(value: Any, name: str) -> Array:
    if isinstance(value, Struct):
        raise _no_data(value, name)
    if value.dtype.names or not value.ndim:
        raise FileFault(f"{name} is no matrix, but of type {value.dtype} and shape {value.shape}; save a plain matrix.")
    if value.dtype != object:
        matrix: Array = value
        return matrix
    if value.size != max(value.shape) or any(isinstance(item, Struct) for item in value.flat):
        raise FileFault(f"{name} is a {_size(value)} cell array, and no list of matrices or texts; save one of those.")
    return as_raw([_raw_object(item) for item in value.flat])


def _raw_object(cell: Array) -> Any:
    if cell.dtype.kind == "U":
        return "\n".join(cell.tolist())
    values = cell.astype(np.float64) if cell.dtype.kind in "biuf" else cell
    return values[0] if values.shape[:-1] == (1,) else values
