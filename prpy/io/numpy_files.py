"""NumPy's files, read without pickle."""

from __future__ import annotations

from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np

from prpy.core.arrays import Array
from prpy.io.guards import FileFault, parsing, require_room

_LARGEST_READ = 1 << 26  # bytes; a larger matrix stays on disk
_PICKLED = "holds pickled Python objects, and loading those could run code. Save numbers or text, as with astype(str)."


def read_npy(path: Path) -> Array:
    with parsing(".npy file"), path.open("rb") as file:
        shape, dtype = _header(file)
        if dtype.hasobject:
            raise FileFault(f"it {_PICKLED}")
        mapped: Array = np.load(path, mmap_mode="r")
    if mapped.ndim == 2 and mapped.nbytes > _LARGEST_READ:
        return mapped
    require_room(shape, "The array")
    return np.array(mapped)


def read_npz(archive: ZipFile, wanted: set[str] | None) -> dict[str, Array]:
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    if not names:
        raise FileFault("it is a workbook or another zip file without arrays. Unpack it, or save the sheet as CSV.")
    return {name: read_member(archive, name) for name in (wanted if wanted and wanted <= set(names) else names)}


def read_member(archive: ZipFile, name: str) -> Array:
    with parsing("archive of arrays"), archive.open(f"{name}.npy") as file:
        shape, dtype = _header(file)
        if dtype.hasobject:
            raise FileFault(f"{name} {_PICKLED}")
        require_room(shape, name, dtype.itemsize)
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read(file)
    return shape, dtype
