"""Writing files. A file appears whole or not at all."""

from __future__ import annotations

import csv
import os
import shutil
import tempfile
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import row_blocks
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.io.archive import write_archive
from prpy.io.cells import GROUP, LABEL, OBJECT, TARGET, protected
from prpy.io.identities import has_copies, object_numbers, prototype_numbers
from prpy.io.kinds import compares_with_itself
from prpy.io.prtools_objects import dataset_as_object

__all__ = ["prsave"]

_READ_ONLY = (".arff", ".npy", ".npz", ".xls", ".xlsx", ".pkl", ".pickle", ".json", ".txt")


def prsave(path: str | PathLike[str], x: Any) -> None:
    """Save a dataset, a mapping, or a list or dict of them, so that `prload` gives it back whole.

    The file holds names and arrays, and no code; its usual suffix is .prpy. A path that ends in .mat gets a dataset as
    PRTools' variable `a`, and one that ends in .csv or .tsv gets it as a table. An existing file is replaced only once
    the new one is complete.

    >>> A = gendatb(rng=0)
    >>> prsave("banana.prpy", A * ldc)
    >>> prload("banana.prpy")
    ldc  trained on 2 features, 2 classes
    """
    if not isinstance(path, str | PathLike):
        raise TypeError("prsave takes the path first, as in prsave('model.prpy', w).")
    target = Path(path).expanduser().resolve()
    suffix = Path(path).suffix.lower()
    write = {".mat": _write_matlab, ".csv": _write_table, ".tsv": _write_table}.get(suffix, write_archive)
    if suffix in _READ_ONLY:
        raise ValueError(f"prsave writes no {suffix} files; end the path in .prpy, .mat, .csv or .tsv.")
    if write is not write_archive and (not isinstance(x, Dataset) or x.is_raw):
        raise TypeError(f"A {suffix} file holds one dataset of numbers; save anything else as a .prpy file.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"prsave cannot write {path}, as there is no folder {target.parent}; make it first.")
    with tempfile.TemporaryDirectory(prefix=".prsave-", dir=target.parent) as folder:
        draft = Path(folder, "draft" + suffix)
        write(draft, x)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


def _write_matlab(path: Path, A: Dataset) -> None:
    if 8 * len(A) * A.shape[1] >= 1 << 31:
        raise ValueError("A .mat file of this version holds up to 2 GB; save this dataset as a .prpy file.")
    scipy.io.savemat(path, {"a": dataset_as_object(A)})


def _write_table(path: Path, A: Dataset) -> None:
    is_oblong = isinstance(A, DisDataset) and not A.is_square
    has_reverse = is_oblong and getattr(A, "reverse", None) is not None
    losses = {"priors": A.given_prior is not None, "image shape": bool(A.featsize), "other direction": has_reverse}
    if lost := [name for name, is_lost in losses.items() if is_lost]:
        warn(f"A {path.suffix} file cannot hold the {' or the '.join(lost)} of this dataset; a .prpy file does.")
    names = [f"x{j}" for j in range(A.shape[1])] if A.featlab is None else list(map(_cell, A.featlab.tolist()))
    described = {LABEL: A.labels.tolist()} | ({} if A.groups is None else {GROUP: A.groups.tolist()})
    if isinstance(A, DisDataset) and _needs_prototype_numbers(A):
        labels = ["" if name is None else name for name in names]
        names = [f"prpy:{number}:{label}" for number, label in zip(prototype_numbers(A), labels, strict=True)]
        described[OBJECT] = object_numbers(A).tolist()
    elif has_copies(A):
        described[OBJECT] = object_numbers(A).tolist()
    targets = np.empty((len(A), 0)) if A.targets is None else A.targets.reshape(len(A), -1)
    # The byte-order mark makes Excel read accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writerow([*described, *[TARGET] * targets.shape[1], *names])
        texts = zip(*(map(cache(_cell), column) for column in described.values()), strict=True)
        for rows in row_blocks(len(A), A.shape[1], 1 << 16):
            numbers = np.hstack([targets[rows], A[rows].data]).tolist()
            writer.writerows([*next(texts), *row] for row in numbers)


def _cell(label: Any) -> Any:
    return protected(label) if isinstance(label, str) else label


def _needs_prototype_numbers(D: DisDataset) -> bool:
    """A square matrix goes without them if its diagonal tells what it is."""
    return not compares_with_itself(D.data) if D.is_square else bool(prototype_numbers(D).any())
