"""Reading a folder of files, with a subfolder for each class."""

from __future__ import annotations

import mimetypes
import os
import unicodedata
from collections.abc import Callable, Iterator
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, counted, preview
from prpy.core.construct import as_raw, prdataset
from prpy.core.dataset import Dataset
from prpy.core.feedback import collect, warn
from prpy.core.functions import as_mapping_object
from prpy.core.mapping import Untrained
from prpy.core.memory import require_memory
from prpy.core.threads import in_threads
from prpy.images.pixels import from_pillow

__all__ = ["prdatafile"]

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "PPM", "WEBP", "AVIF", "JPEG2000", "PCX")
_CLUTTER = {"__macosx", "__pycache__", "@eadir", "desktop.ini", "icon\r", "thumbs.db"}
_SAMPLED = 8
_BYTES_WORTH_THREADS = 1 << 18


def prdatafile(
    directory: str | os.PathLike[str], read: Any = None, *args: Any, bands: int | None = None, then: Any = None
) -> Dataset:
    """The images in a folder as raw objects, in the order of their paths, labelled by the name of their subfolder.

    Pixels run from 0 (black) to 1. All images get three `bands` if any has colour, else one. Images in the folder
    itself are unlabeled. Hidden files are passed over; a warning names the other files that are no images.
    `then` is a mapping for each image as it is read, such as `im_resize([64, 64])` for photos that would not fit in
    memory. With a function `read`, the objects are `read(path, *args)`, and it can return None to pass a file over.

    >>> import os; from PIL import Image
    >>> for name, size in [("cat", (4, 3)), ("dog", (5, 5))]:
    ...     os.makedirs(f"pets/{name}"); Image.new("L", size).save(f"pets/{name}/1.png")
    >>> prdatafile("pets")
    pets: 2 raw objects, 2 classes (cat: 1, dog: 1)
    """
    if read == "raw":  # PRTools' default type of datafile
        read, args = (args[0], args[1:]) if args else (None, ())
    if not (callable(read) or (read in (None, "imread") and not args)):
        raise ValueError(f"prdatafile reads images, or takes a function of a path, not {read!r}; prload reads tables.")
    if bands not in (None, 1, 3) or (bands and callable(read)):
        raise ValueError(f"prdatafile takes bands=1 or bands=3, and only for its own reader, but got bands={bands!r}.")
    step = None if then is None else as_mapping_object(then, "prdatafile")
    if isinstance(step, Untrained):
        raise TypeError(f"prdatafile cannot train {step.name} on one image at a time; apply it to the dataset.")
    folder = Path(directory).expanduser()
    if not folder.is_dir():
        raise NotADirectoryError(f"{folder} is no folder; give prdatafile one that has a subfolder for each class.")
    paths, formats = list(_files(folder)), _readable_formats()

    def load(path: Path) -> Any:
        item = read(path, *args) if callable(read) else _read_image(path, formats, bands)
        if step is None or item is None:
            return item
        return copy(step.map(prdataset(as_raw([item]))).objects[0])  # a view would keep the whole image in memory

    objects = {path: item for path, item in _load_all(paths, load, not callable(read)).items() if item is not None}
    labels = [_class_of(path, folder) for path in objects]
    if not objects:
        raise ValueError(f"{folder} has no images among its {counted(len(paths), 'file')}; for other files give read=.")
    _report_left_out(folder, [] if callable(read) else [path for path in paths if path not in objects], labels)
    items = list(objects.values())
    if not callable(read) and any(np.shape(item)[2:] == (3,) for item in items):
        items = [_in_colour(item) for item in items]
    return prdataset(as_raw(items), labels, name=folder.resolve().name)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        shown = [entry for entry in entries if entry.name[0] != "." and entry.name.lower() not in _CLUTTER]
    return sorted(shown, key=lambda entry: entry.name)


def _files(folder: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        if entry.is_dir():
            yield from _files(folder / entry.name)
        elif entry.is_file() or entry.is_symlink():  # a broken link gets its error on reading
            yield folder / entry.name


def _class_of(path: Path, folder: Path) -> str | None:
    """macOS stores an accent apart from its letter, and a keyboard does not."""
    parts = path.parts[len(folder.parts) :]
    return unicodedata.normalize("NFC", parts[0]) if len(parts) > 1 else None


def _load_all(paths: list[Path], load: Callable[[Path], Any], thread_safe: bool) -> dict[Path, Any]:
    """A few files go first, to tell whether all will fit."""
    loaded = {path: load(path) for path in paths[:: 1 + len(paths) // _SAMPLED]}
    size = sum(getattr(item, "nbytes", 0) for item in loaded.values()) / max(1, len(loaded))
    remedy = "Shrink the images as they are read, as in prdatafile(folder, then=im_resize([64, 64], 'bilinear'))."
    require_memory(size * len(paths), f"Reading {len(paths)} files", remedy)
    rest = [path for path in paths if path not in loaded]
    if thread_safe and size > _BYTES_WORTH_THREADS:
        items = in_threads(load, rest, "prdatafile")
    else:
        items = collect(map(load, rest), len(rest), "prdatafile")
    loaded.update(zip(rest, items, strict=True))
    return {path: loaded[path] for path in paths}


def _readable_formats() -> list[str]:
    from PIL import Image

    Image.init()
    return [name for name in _FORMATS if name in Image.OPEN]


def _read_image(path: Path, formats: list[str], bands: int | None) -> Floats | None:
    """None for a file that neither is an image nor is named like one."""
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(path, formats=formats) as image:
            if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:  # a camera's extra frames are previews
                raise ValueError("it has several frames")
            pixels = from_pillow(image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        unknown = isinstance(error, UnidentifiedImageError)
        if unknown and not _is_named_like_an_image(path, formats):
            return None
        cause = "it is damaged, or in a format that Pillow lacks" if unknown else error
        raise ValueError(
            f"prdatafile cannot read {path}: {cause}. Save it again as one PNG, move it out, or give read=."
        ) from None
    return _in_colour(pixels) if bands == 3 else pixels.mean(axis=2) if bands == 1 and pixels.ndim == 3 else pixels


def _is_named_like_an_image(path: Path, formats: list[str]) -> bool:
    from PIL import Image

    kind = mimetypes.guess_type(path.name)[0] or ""
    return kind.startswith("image/") or Image.registered_extensions().get(path.suffix.lower()) in formats


def _in_colour(pixels: Floats) -> Floats:
    return np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels


def _report_left_out(folder: Path, skipped: list[Path], labels: list[str | None]) -> None:
    if skipped:
        names = preview([path.relative_to(folder) for path in skipped], 5)
        warn(f"prdatafile found no image in {counted(len(skipped), 'file')}: {names}.")
    subfolders = {unicodedata.normalize("NFC", entry.name) for entry in _entries(folder) if entry.is_dir()}
    if empty := sorted(subfolders - set(labels)):
        warn(f"prdatafile made no class of {preview(empty)}, which it found nothing in.")
