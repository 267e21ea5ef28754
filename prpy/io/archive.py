"""prpy's own format: a zip file of one JSON document and the .npy arrays that it refers to."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from prpy.core.arrays import Array, preview
from prpy.core.construct import as_raw
from prpy.core.functions import MappingFunction
from prpy.core.memory import require_memory
from prpy.core.results import Each
from prpy.core.split import Split
from prpy.io.guards import FileFault, parsing
from prpy.io.numpy_files import read_member
from prpy.io.records import as_record, from_record

VERSION = 1
_DOCUMENT = "prpy.json"
_LARGEST_PACKED = 1 << 12  # bytes; measurements hardly shrink, and packing them is slow
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset, "each": Each}


def write_archive(path: Path, value: Any) -> None:
    writer = _Writer()
    document = {"format": "prpy", "version": VERSION, "value": writer.encode(value, "what it was given")}
    with ZipFile(path, "w") as archive:
        archive.writestr(_member(_DOCUMENT, True), json.dumps(document, allow_nan=False))
        for number, array in writer.arrays.values():
            is_small = array.nbytes < _LARGEST_PACKED
            with archive.open(_member(f"{number}.npy", is_small), "w", force_zip64=not is_small) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def _member(name: str, packed: bool) -> ZipInfo:
    """It carries no clock time, so the same value gives the same bytes."""
    member = ZipInfo(name)
    member.compress_type = ZIP_DEFLATED if packed else ZIP_STORED
    return member


def is_archive(archive: ZipFile) -> bool:
    return _DOCUMENT in archive.namelist()


def read_archive(archive: ZipFile, functions: Any) -> Any:
    if not isinstance(functions, Mapping):
        listed = [functions] if callable(functions) else functions or []
        functions = {_function_name(function): function for function in listed}
    with parsing("file of prsave"):
        require_memory(archive.getinfo(_DOCUMENT).file_size, "The contents of this file", "It may be damaged.")
        document = json.loads(archive.read(_DOCUMENT))
        if document["version"] > VERSION:
            raise FileFault(
                f"it has format version {document['version']}, and this prpy reads {VERSION}. Upgrade prpy."
            )
        reader = _Reader(archive, functions)
        value = reader.decode(document["value"])
    if reader.absent:
        names = sorted(reader.absent)
        example = (
            f"functions={names[0]}" if len(names) == 1 and names[0].isidentifier() else f"functions={{{names[0]!r}: f}}"
        )
        raise FileFault(f"it uses your own {preview(names, 20)}, and a file holds no code. Give that again: {example}.")
    return value


def _function_name(function: Any) -> str:
    inner = function.func if isinstance(function, partial) else function
    return str(getattr(inner, "__name__", type(inner).__name__))


@dataclass
class _Writer:
    """Makes JSON of a value. Anything but null, a truth value, a number or text is an object with one key: its kind."""

    arrays: dict[int, tuple[int, Array]] = field(default_factory=dict)
    functions: list[Any] = field(default_factory=list)

    def encode(self, value: Any, place: str) -> Any:
        value = value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufUS" else value
        if type(value) is float and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or type(value) in (bool, int, float, str):
            return value
        if type(value) is bytes:
            return {"bytes": value.hex()}
        if type(value) in (np.ndarray, np.memmap):
            return self._array(value, place)
        if type(value) is Split:
            return {"split": self.encode([*value, value.indices], place)}
        if type(value) is range:
            return {"range": [value.start, value.stop, value.step]}
        if type(value) is dict:
            return {"dict": [[self.encode(key, place), self.encode(item, place)] for key, item in value.items()]}
        for name, kind in _COLLECTIONS.items():
            if type(value) is kind:
                return {name: [self.encode(item, place) for item in value]}
        return self._other(value.default if isinstance(value, MappingFunction) else value, place)

    def _array(self, array: Array, place: str) -> Any:
        if array.dtype.hasobject:
            return {"items": {"shape": array.shape, "values": [self.encode(item, place) for item in array.flat]}}
        return {"array": self.arrays.setdefault(id(array), (len(self.arrays), array))[0]}

    def _other(self, value: Any, place: str) -> Any:
        if record := as_record(value):
            name, fields = record
            place = f"the mapping {value.name}" if "mapping" in fields else "a dataset" if "data" in fields else place
            return {name: {key: self.encode(item, place) for key, item in fields.items()}}
        if callable(value) and not hasattr(value, "fit") and place.startswith("the mapping"):
            return {"function": self._function(value)}
        kind = type(value)
        raise TypeError(
            f"prsave cannot store the {kind.__name__} (of {kind.__module__.partition('.')[0]}) in {place}. A file "
            "holds datasets, mappings, arrays, numbers, text, and lists and dicts of those. Convert it, or use pickle."
        )

    def _function(self, function: Any) -> str:
        """Its name, and a number too if another function in this file has that name."""
        if function not in self.functions:
            self.functions.append(function)
        name = _function_name(function)
        namesakes = [other for other in self.functions if _function_name(other) == name]
        return f"{name} {namesakes.index(function) + 1}" if namesakes.index(function) else name


@dataclass
class _Reader:
    archive: ZipFile
    functions: Mapping[str, Any]
    absent: set[str] = field(default_factory=set)
    arrays: dict[int, Array] = field(default_factory=dict)

    def decode(self, node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        ((kind, content),) = node.items()
        match kind:
            case "float":
                return float(content)
            case "bytes":
                return bytes.fromhex(content)
            case "range":
                return range(*content)
            case "array":
                if content not in self.arrays:
                    self.arrays[content] = read_member(self.archive, str(content))
                return self.arrays[content]
            case "items":
                return as_raw(list(map(self.decode, content["values"]))).reshape(content["shape"])
            case "split":
                return Split(*self.decode(content))
            case "dict":
                return {self.decode(key): self.decode(item) for key, item in content}
            case "function":
                self.absent |= {content} - self.functions.keys()
                return self.functions.get(content)
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(self.decode, content))
        return from_record(kind, {name: self.decode(item) for name, item in content.items()})
