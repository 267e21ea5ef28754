"""The variables of a MATLAB file of any version, in one form.

Numbers are arrays of MATLAB's shape, a character matrix is a vector of its rows, a cell array is an array of objects,
and a struct or an object is a `Struct`.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Array
from prpy.core.construct import as_raw
from prpy.io.guards import parsing, require_room


@dataclass(frozen=True)
class Struct:
    matlab_class: str
    fields: dict[str, Any]


def read_matlab(path: Path, wanted: set[str] | None) -> dict[str, Any]:
    """The wanted variables, or all if some are absent. The fields of a plain struct `s` are listed as `s.field`."""
    with parsing("MATLAB file of version 4 to 7.3"):
        is_hdf5 = scipy.io.matlab.matfile_version(str(path), appendmat=False)[0] == 2
        variables = (_read_hdf5 if is_hdf5 else _read_classic)(str(path), wanted)
    for name, value in list(variables.items()):
        if isinstance(value, Struct) and value.matlab_class == "struct":
            variables |= {f"{name}.{field}": item for field, item in value.fields.items()}
    return variables


def flat_labels(value: Array) -> list[Any]:
    """The entries of a vector, a character matrix or a cell array, with None where one is empty."""
    items = [np.ravel(item).tolist() for item in value.flat] if value.dtype == object else value.reshape(-1, 1).tolist()
    labels = [item[0] if item else None for item in items]
    return [(label.rstrip("\0 ") or None) if isinstance(label, str) else label for label in labels]


def _chosen(names: list[str], wanted: set[str] | None) -> list[str]:
    return list(wanted) if wanted and wanted <= set(names) else names


def _read_classic(path: str, wanted: set[str] | None) -> dict[str, Any]:
    names = None
    with suppress(TypeError):  # whosmat stumbles over the tables and strings of newer MATLABs; loadmat does not
        shapes = {name: shape for name, shape, _ in scipy.io.whosmat(path, appendmat=False)}
        names = _chosen(list(shapes), wanted)
        for name in names:
            require_room(shapes[name], name)
    variables = scipy.io.loadmat(path, appendmat=False, variable_names=names)
    return {name: _from_classic(value) for name, value in variables.items() if not name.startswith("__")}


def _from_classic(value: Any) -> Any:
    if scipy.sparse.issparse(value):
        require_room(value.shape, "A sparse matrix")
        value.tocsc().check_format()
        return value.toarray()
    if isinstance(value, scipy.io.matlab.MatlabOpaque | scipy.io.matlab.MatlabFunction):
        return Struct("table, string or other new kind of object", {})
    value = np.empty((0, 0)) if value is None else value
    if value.dtype.names:
        if value.size != 1:
            return Struct("struct array", {})
        fields = {name: _from_classic(value[name].item()) for name in value.dtype.names}
        return Struct(getattr(value, "classname", "struct"), fields)
    if value.dtype == object:
        return as_raw([_from_classic(item) for item in value.flat]).reshape(value.shape)
    return value


def _read_hdf5(path: str, wanted: set[str] | None) -> dict[str, Any]:
    import h5py

    with h5py.File(path, "r") as file:
        return {name: _from_hdf5(file[name]) for name in _chosen([n for n in file if n[0] != "#"], wanted)}


def _from_hdf5(node: Any) -> Any:
    """HDF5 has MATLAB's axes in reverse order."""
    matlab_class = np.bytes_(node.attrs.get("MATLAB_class", b"cell")).decode()
    if "MATLAB_sparse" in node.attrs:
        starts = _from_hdf5(node["jc"])
        entries = [_from_hdf5(node[name]) if name in node else np.arange(0) for name in ("data", "ir")]
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        return _from_classic(scipy.sparse.csc_array((*entries, starts), shape))
    if hasattr(node, "keys"):
        return Struct(matlab_class, {name: _from_hdf5(node[name]) for name in node})
    if "MATLAB_object_decode" in node.attrs:
        return Struct(matlab_class, {})
    if node.attrs.get("MATLAB_empty"):
        return np.empty(0, str) if matlab_class == "char" else np.empty((0, 0))
    require_room(node.shape[::-1], node.name.lstrip("/"))
    values = node[()].T
    if matlab_class == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in values])
    if values.dtype == object:
        return as_raw([_from_hdf5(node.file[reference]) for reference in values.flat]).reshape(values.shape)
    return values
