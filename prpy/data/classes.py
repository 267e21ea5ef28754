"""The classes of a dataset: their labels, sizes and moments, and selecting or removing them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arguments import empty_is_default
from prpy.core.arrays import Array, Floats, Ints, as_positions, positions_of, preview
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.functions import fixed
from prpy.core.labels import label_positions
from prpy.core.results import Each
from prpy.data.setters import setlablist

__all__ = ["classsizes", "genlab", "meancov", "remclass", "selclass", "seldat"]


@empty_is_default
def genlab(n: Any, lablist: Any = None) -> Array:
    """Labels for classes of `n` objects each, or `n[i]` for class i. They are `lablist`, or count from 1.

    >>> genlab([2, 1]), genlab(2, ["a", "b"])
    (array([1, 1, 2]), array(['a', 'a', 'b', 'b'], dtype='<U1'))
    """
    counts = np.ravel(n)
    labels = np.arange(1, len(counts) + 1) if lablist is None else np.ravel(lablist)
    if len(counts) not in (1, len(labels)) or (counts < 0).any() or (counts != np.round(counts)).any():
        raise ValueError(f"genlab needs one whole number, or one for each of {len(labels)} labels, but got {n!r}.")
    return np.repeat(labels, counts.astype(np.int64))


@fixed(takes="objects", gives="result")
def classsizes(A: Dataset) -> Ints:
    """The number of objects in each class, in the order of `A.lablist`.

    >>> classsizes(gendatb([3, 5]))
    array([3, 5])
    """
    return A.class_sizes


@fixed(gives="result")
def meancov(A: Dataset, n: int = 0) -> tuple[Dataset, Floats]:
    """The class means as a dataset U, and the covariances G, with `G[:, :, i]` for the class of `U[i]`.

    Covariances are divided by the class size minus one, or by the class size if `n` is 1. Unlabeled data are one class.

    >>> U, G = meancov(gendats([20, 20], 3))
    >>> U.shape, G.shape
    ((2, 3), (3, 3, 2))
    """
    if n not in (0, 1) or not len(A):
        raise ValueError(f"meancov needs objects, and n = 0 (unbiased) or 1, but got {len(A)} objects and n = {n!r}.")
    labelled = bool(A.class_sizes.any())
    A = A.labelled() if labelled else A
    classes = [A.data[A.nlab == i] for i in range(len(A.lablist))] if labelled else [A.data]
    G = np.dstack([np.cov(X, rowvar=False, ddof=min(1 - n, len(X) - 1)) for X in classes])
    U = prdataset([X.mean(axis=0) for X in classes], A.lablist if labelled else None)
    prior = A.given_prior if labelled else None
    return replace(U, given_prior=prior, column_labels=A.featlab, featsize=A.featsize, name=A.name), G


@fixed(takes="objects")
def seldat(
    A: Dataset, classes: Any = None, features: Any = None, objects: Any = None, keep: bool = False, *, index: Any = None
) -> Dataset:
    """Some classes, features and objects of a dataset; by default all but the unlabeled objects.

    `classes` are labels, or a dataset whose objects are to be found in A. `index` gives classes by position instead,
    with -1 for the unlabeled objects. `objects` are positions within each class: one list, or a list for each class.
    Classes that end up empty leave the label list, unless `keep`.

    >>> seldat(gendatb(), 2, [0], range(5))
    Banana: 5 objects by 1 feature, 1 class (2: 5)
    """
    if isinstance(classes, Dataset):
        if objects is not None or index is not None:
            raise TypeError("seldat finds the objects of a dataset by identity, so leave out objects and index.")
        rows = positions_of(classes.ids, A.ids)
        if (rows < 0).any():
            raise ValueError(f"seldat cannot find {(rows < 0).sum()} of these objects; they must come from A.")
    elif classes is None and index is None and objects is None:
        rows = np.flatnonzero(A.nlab >= 0)
    else:
        positions = _class_positions(A, classes, index, "seldat")
        if classes is None and index is None and _one_list_each(objects):
            positions = positions[: len(objects)]
        rows = _members(A, positions, objects)
    return A[rows, features] if keep else setlablist(A[rows, features])


@fixed(takes="objects", exempt={"batch": "by default it gives a dataset for each class"})
def selclass(A: Dataset, classes: Any = None, *, index: Any = None, keep: bool = False) -> Any:
    """The objects of the classes with these labels, or at positions `index`; without either, a list of all classes.

    >>> selclass(gendatb([3, 5]), 2)
    Banana: 5 objects by 2 features, 1 class (2: 5)
    >>> [len(B) for B in selclass(gendatb([3, 5]))]
    [3, 5]
    """
    positions = _class_positions(A, classes, index, "selclass")
    if classes is None and index is None:
        return Each(seldat(A, index=position, keep=keep) for position in positions)
    return seldat(A, index=positions, keep=keep)


@fixed(takes="objects")
def remclass(A: Dataset, n: int = 0) -> Dataset:
    """Remove the classes of `n` objects or fewer. Their objects stay, unlabeled; `seldat` removes those.

    >>> remclass(gendatb([2, 5]), 2)
    Banana: 7 objects by 2 features, 1 class (2: 5), 2 unlabeled
    """
    return setlablist(A, np.where(A.class_sizes > n, A.lablist.astype(object), np.array(None)))


def _class_positions(A: Dataset, classes: Any, index: Any, user: str) -> Ints:
    if classes is None:
        positions = np.arange(len(A.lablist)) if index is None else np.ravel(index)
        if positions.dtype.kind not in "iu" or (positions < -1).any() or (positions >= len(A.lablist)).any():
            raise IndexError(f"{user} takes index= from 0 to {len(A.lablist) - 1}, or -1 for no label, not {index!r}.")
        return positions
    if index is not None:
        raise TypeError(f"{user} takes classes by label or by index=, not both.")
    labels = np.ravel(classes)
    positions = label_positions(labels, A.lablist)
    if (positions < 0).any():
        raise ValueError(
            f"{user} finds no class {labels[positions < 0][0].item()!r}; the labels are {preview(A.lablist)}. "
            "To go by position, from 0, use index=; index=-1 gives the unlabeled objects."
        )
    return positions


def _one_list_each(objects: Any) -> bool:
    return isinstance(objects, list | tuple) and not any(np.isscalar(item) for item in objects)


def _members(A: Dataset, positions: Ints, objects: Any) -> Ints:
    lists = objects if _one_list_each(objects) else [slice(None) if objects is None else objects] * len(positions)
    if len(lists) != len(positions):
        raise ValueError(f"seldat got {len(lists)} lists of objects for {len(positions)} classes; give one for each.")
    members = [np.flatnonzero(A.nlab == position) for position in positions]
    chosen = [rows[as_positions(key, len(rows), "class member")] for rows, key in zip(members, lists, strict=True)]
    return np.concatenate([np.arange(0), *chosen])
