"""Reading users' files."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Any

from prpy.io.guards import FileFault
from prpy.io.kinds import as_kind
from prpy.io.matlab_files import read_matlab
from prpy.io.variables import Variables

__all__ = ["prload"]


def prload(
    path: str | PathLike[str], variable: str | None = None, *, labels: Any = None, groups: Any = None, kind: Any = None
) -> Any:
    """The dataset in a MATLAB file.

    >>> import scipy.io
    >>> scipy.io.savemat("toy.mat", {"X": np.eye(3, 2), "y": [1, 2, 1]})
    >>> prload("toy.mat", labels="y")
    3 objects by 2 features, 2 classes (1: 2, 2: 1)
    """
    try:
        wanted = variable and {name.split(".")[0] for name in (variable, labels, groups) if isinstance(name, str)}
        return as_kind(Variables(read_matlab(Path(path), wanted or None)).dataset(variable, labels, groups), kind)
    except FileFault as fault:
        raise ValueError(f"prload cannot read {path}: {fault}") from fault.__cause__
