"""PRTools' get functions. Each has an attribute for a twin."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arguments import empty_is_default
from prpy.core.arrays import Array, Floats, Ints, preview
from prpy.core.construct import as_dataset, as_features
from prpy.core.dataset import Dataset
from prpy.core.feedback import warn
from prpy.core.labels import label_positions
from prpy.core.mapping import Trained
from prpy.data.kinds import ismapping, required_dataset
from prpy.data.renaming import output_labels

__all__ = [
    "getdata",
    "getfeatlab",
    "getfeatsize",
    "getgroups",
    "getlab",
    "getlabels",
    "getlablist",
    "getname",
    "getnlab",
    "getprior",
    "getsize",
]


@empty_is_default
def getdata(A: Any, part: Any = None) -> Any:
    """The numbers of a dataset, or what a mapping learned: `+A`. `part` is a class's label, or a mapping's entry.

    >>> getdata(gendatb([3, 5]), 2).shape, getdata(gendatb() * ldc, "means").shape
    ((5, 2), (2, 2))
    """
    if isinstance(A, Trained):
        return A.data if part is None else getattr(A, part)
    A = required_dataset(A, "getdata")
    if part is None:
        return A.data
    positions = label_positions(np.ravel(part), A.lablist)
    if (positions < 0).any():
        raise ValueError(f"getdata finds no class {part!r}; the labels are {preview(A.lablist)}.")
    return A[np.isin(A.nlab, positions)].data


@empty_is_default
def getlabels(A: Any, type: str = "crisp") -> Array:
    """The label of each object, with None for no label; of a trained classifier, the class of each output.

    >>> getlabels(gendatb([2, 1]))
    array([1, 1, 2])
    """
    if type != "crisp":
        raise ValueError(f"getlabels has only 'crisp' labels, not {type!r}; for regression targets use gettargets.")
    return output_labels(A, "getlabels") if ismapping(A) else as_dataset(A).labels


getlab = getlabels


def getnlab(A: Any) -> Ints:
    """Each object's position in the label list, from 0, with -1 for no label.

    >>> getnlab(prdataset([[1], [2], [3]], ["pear", "apple", None]))
    array([ 1,  0, -1])
    """
    return required_dataset(A, "getnlab").nlab


@empty_is_default
def getlablist(A: Any, string: str | None = None) -> Array:
    """The sorted classes of a dataset or a trained classifier; with 'string', as text.

    >>> getlablist(gendatb())
    array([1, 2])
    """
    if string not in (None, "string"):
        raise ValueError(f"The second argument of getlablist can only be 'string', not {string!r}.")
    lablist = output_labels(A, "getlablist") if ismapping(A) else as_dataset(A).lablist
    return np.array([str(label) for label in lablist.tolist()], dtype=str) if string else lablist


def getfeatlab(A: Any) -> Array | None:
    """The label of each column, or None. For dissimilarities, the labels of the prototypes.

    >>> getfeatlab(distm(gendatb([1, 2])))
    array([1, 2, 2])
    """
    return required_dataset(A, "getfeatlab").featlab


def getprior(A: Dataset | Array, warning: bool = False) -> Floats:
    """The class priors as set, else the class frequencies; with `warning`, it says when it takes those.

    >>> getprior(prdataset([[1], [2], [3], [4]], [1, 2, 2, 2]))
    array([0.25, 0.75])
    """
    A = required_dataset(A, "getprior")
    if warning and A.given_prior is None:
        warn("The dataset has no priors, so getprior gives the class frequencies; setprior sets others.")
    return A.prior


def getgroups(A: Any) -> Array | None:
    """The group of each object, or None.

    >>> getgroups(prdataset([[1], [2]], groups=[7, 7]))
    array([7, 7])
    """
    return required_dataset(A, "getgroups").groups


@empty_is_default
def getname(A: Any, width: int | None = None) -> str:
    """The name of a dataset or a mapping, cut or padded to `width` characters if that is given.

    >>> getname(gendatb()), getname(ldc(0.1))
    ('Banana', 'ldc(0.1)')
    """
    name = A.name if ismapping(A) else as_dataset(A).name or ""
    return name if width is None else name[:width].ljust(width)


@empty_is_default
def getsize(A: Any, dim: int | None = None) -> Any:
    """The numbers of objects, features and classes. As in PRTools, `dim` 1, 2 or 3 asks for one of them.

    >>> getsize(gendats(10, 4)), getsize(gendats(10, 4), 3)
    ((10, 4, 2), 2)
    """
    A = required_dataset(A, "getsize")
    if dim not in (None, 1, 2, 3):
        raise ValueError(f"getsize takes 1 for the objects, 2 for the features or 3 for the classes, not {dim!r}.")
    sizes = (*A.shape, len(A.lablist))
    return sizes if dim is None else sizes[dim - 1]


def getfeatsize(A: Dataset | Array) -> tuple[int, ...]:
    """The shape of one object: that of an image, else the number of features.

    >>> getfeatsize(prdataset(np.zeros((5, 3, 4)))), getfeatsize(gendatb())
    ((3, 4), (2,))
    """
    A = as_features(required_dataset(A, "getfeatsize"))
    if A.is_raw:
        raise ValueError("These objects differ in size, so getfeatsize has no answer; give images one with im_resize.")
    return A.featsize or A.shape[1:]
