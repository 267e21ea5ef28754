"""Reading users' files. The first bytes of a file tell which reader it goes to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal
from zipfile import ZipFile

from prpy.core.dataset import Dataset
from prpy.core.memory import require_memory
from prpy.io.archive import is_archive, read_archive
from prpy.io.arff import is_arff, read_arff
from prpy.io.delimited import Delimited
from prpy.io.guards import FileFault, parsing
from prpy.io.kinds import as_kind
from prpy.io.matlab_files import read_matlab
from prpy.io.numpy_files import read_npy, read_npz
from prpy.io.roles import Roles
from prpy.io.variables import Variables

__all__ = ["prload"]

_KNOWN_FORMS = "prload reads .mat, .npy, .npz, ARFF, delimited text and the files of prsave"
_FOREIGN = re.compile(r"""(\s*(?:\[\s*)?\{\s*")|(\s*<(?:!doctype|html|\?xml))|(version \S+git-lfs)""", re.IGNORECASE)
_FOREIGN_NAMES = {1: "JSON", 2: "a web page or XML", 3: "a Git LFS pointer; fetch the data with git lfs pull"}


def prload(
    path: str | PathLike[str],
    variable: str | None = None,
    *,
    labels: Any = None,
    groups: Any = None,
    kind: Literal["dissimilarity"] | None = None,
    ignore: Any = None,
    header: bool | None = None,
    skip: int | Sequence[int] = 0,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    functions: Iterable[Callable[..., Any]] | Mapping[str, Any] | Callable[..., Any] | None = None,
) -> Any:
    """The dataset in a MATLAB, CSV, ARFF or NumPy file, or whatever `prsave` wrote. No code in a file is ever run.

    `variable` chooses among the variables of a .mat or .npz file. `labels` and `groups` name a column or a variable,
    give the position of a column, or are the values themselves; without `labels`, a single column of text is the
    labels. `kind='dissimilarity'` reads a square matrix or a triangle as objects against themselves. `functions` gives
    a saved pipeline its measures back.

    The layout of a text file is found from the file. Where it is ambiguous the error names one of these: `ignore`
    (columns to leave out), `header`, `skip` (so many lines at the top, or a list of lines counted from 1),
    `delimiter`, `decimal` or `encoding`.

    >>> from pathlib import Path
    >>> _ = Path("toy.csv").write_text("height;weight;sex\\n1,80;81,5;m\\n1,65;?;f\\n")
    >>> A = prload("toy.csv")
    >>> A, +A
    (2 objects by 2 features, 2 classes (f: 1, m: 1), array([[ 1.8 , 81.5 ], [ 1.65,   nan]]))
    """
    if kind not in (None, "dissimilarity"):
        raise ValueError(f"prload takes kind='dissimilarity' or no kind, not {kind!r}.")
    file, layout = Path(path).expanduser(), Delimited(delimiter, decimal, header, skip)
    options = {"variable": variable, "labels": labels, "groups": groups, "kind": kind, "functions": functions}
    options |= {
        "ignore": ignore,
        "encoding": encoding,
        **vars(layout),
        "skip": skip if layout.lists_lines else skip or None,
    }
    given = {name for name, value in options.items() if value is not None}
    wanted = {x.split(".")[0] for x in (variable, labels, groups) if isinstance(x, str)} if variable else None
    with file.open("rb") as opened:
        start = opened.read(512)
    try:
        if start.startswith(b"PK\x03\x04") or file.suffix.lower() in (".npz", ".prpy"):
            with parsing("file of prsave or NumPy"):
                archive = ZipFile(file)
            with archive:
                if is_archive(archive):
                    _accept(given, "functions")
                    return read_archive(archive, functions)
                variables = read_npz(archive, wanted)
        elif start.startswith(b"\x93NUMPY") or file.suffix.lower() == ".npy":
            _accept(given, "labels", "groups", "kind")
            variables = {"the array": read_npy(file)}
        elif start.startswith(b"MATLAB ") or (file.suffix.lower() == ".mat" and b"\0" in start):
            variables = read_matlab(file, wanted)
        else:
            roles = Roles(labels, groups, ignore)
            return as_kind(_from_text(_text(file, encoding), layout, roles, given), kind)
        _accept(given, "variable", "labels", "groups", "kind")
        return as_kind(Variables(variables).dataset(variable, labels, groups), kind)
    except FileFault as fault:
        raise ValueError(f"prload cannot read {path}: {fault}") from fault.__cause__


def _accept(given: set[str], *accepted: str) -> None:
    for name in sorted(given - set(accepted)):
        raise FileFault(f"{name}= does not apply to this kind of file, which takes {'=, '.join(accepted)}=.")


def _text(file: Path, encoding: str | None) -> str:
    require_memory(4 * file.stat().st_size, f"Reading {file}", "Convert it to .npy, which prload memory-maps.")
    try:
        text = file.read_text(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        raise FileFault(
            f"it is no {encoding or 'UTF-8'} text ({error}). Give its encoding, such as encoding='cp1252' for Excel's "
            f"CSV or encoding='utf-16' for its Unicode text. {_KNOWN_FORMS}."
        ) from None
    if "\0" in text:
        raise FileFault(f"it holds zero bytes. If it is text, give encoding='utf-16-le'. {_KNOWN_FORMS}.")
    if foreign := _FOREIGN.match(text):
        raise FileFault(f"it is {_FOREIGN_NAMES[foreign.lastindex or 0]}. {_KNOWN_FORMS}.")
    if text.startswith("# Created by Octave"):
        raise FileFault("it is in Octave's own text format. Save it there with save -v7.")
    return text


def _from_text(text: str, layout: Delimited, roles: Roles, given: set[str]) -> Dataset:
    accepted, matrix = ("labels", "groups", "kind", "ignore", "encoding"), "kind" in given
    if not is_arff(text):
        _accept(given, *accepted, *vars(layout))
        return roles.dataset(layout.read(text, roles, matrix), matrix, layout.lists_lines)
    _accept(given, *accepted)
    sheet, last = read_arff(text)
    is_free = roles.labels is None and last not in roles.taken(sheet.names, len(sheet.columns))
    return (replace(roles, labels=last) if is_free else roles).dataset(sheet, matrix)
