"""PRTools' set functions. Each returns a new dataset."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arguments import empty_is_default
from prpy.core.arrays import Array, as_positions, counted, preview
from prpy.core.construct import as_dataset, prdataset, with_featlab
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.labels import checked_prior, decode_labels, encode_labels
from prpy.core.sources import Stored
from prpy.data.getters import getfeatsize
from prpy.data.kinds import ismapping, required_dataset
from prpy.data.renaming import output_labels, with_output_labels

__all__ = [
    "setdat",
    "setdata",
    "setfeatlab",
    "setfeatsize",
    "setgroups",
    "setlabels",
    "setlablist",
    "setnlab",
    "setprior",
]


@empty_is_default
def setdata(A: Any, data: Any, featlab: Any = None) -> Dataset:
    """The same objects, labels and priors with other data. In the same shape, the columns keep their meaning too.

    >>> A = gendatb([2, 1])
    >>> setdata(A, (+A)[:, :1], ["x"])
    Banana: 3 objects by 1 feature, 2 classes (1: 2, 2: 1)
    """
    A, new = required_dataset(A, "setdata"), as_dataset(data)
    if len(new) != len(A):
        raise ValueError(f"setdata got data of {counted(len(new), 'object')} for {len(A)}; give a row for each.")
    if isinstance(A, DisDataset) and new.shape == A.shape:
        B: Dataset = A.on(Stored(new.data, square=A.is_square), A, A.prototypes)
    else:
        old = A if new.shape == A.shape and not new.is_raw else new
        B = A.with_data(new.data, old.featlab if new.featlab is None else new.featlab, new.featsize or old.featsize)
    return B if featlab is None else with_featlab(B, featlab)


@empty_is_default
def setdat(A: Any, data: Any, w: Any = None) -> Dataset:
    """`setdata`, with the columns labelled as the outputs of the trained classifier `w`.

    >>> A = gendatb()
    >>> setdat(A, +A, A * ldc).featlab
    array([1, 2])
    """
    return setdata(A, data, None if w is None else output_labels(w, "setdat"))


def setlabels(A: Any, labels: Any, objects: Any = None) -> Any:
    """Other labels for all objects, or for those at the positions `objects`. None removes labels.

    A trained classifier gets other labels for its outputs.

    >>> setlabels(gendatb([2, 2]), 3, [0]).labels
    array([3, 1, 2, 2])
    """
    if isinstance(labels, list) and not labels:
        labels = None
    if ismapping(A):
        new = _changed(output_labels(A, "setlabels"), labels, objects, "setlabels", "output")
        return with_output_labels(A, decode_labels(*encode_labels(new, len(new))))
    A = as_dataset(A)
    if objects is None and np.ndim(labels):
        return A.with_labels(labels)
    return A.with_labels(_changed(A.labels, labels, objects, "setlabels", "object"))


def _changed(old: Array, labels: Any, positions: Any, user: str, what: str) -> Array:
    chosen, new = as_positions(slice(None) if positions is None else positions, len(old), what), old.astype(object)
    given = np.asarray(labels, dtype=object).ravel()
    if len(given) not in (1, len(chosen)):
        raise ValueError(f"{user} got {len(given)} labels for {counted(len(chosen), what)}; give one, or one for each.")
    new[chosen] = given
    return new


def setnlab(A: Any, nlab: Any, objects: Any = None) -> Any:
    """`setlabels` by positions in the label list, with -1 for no label.

    >>> setnlab(gendatb([1, 2]), [1, 0, -1]).labels
    array([2, 1, None], dtype=object)
    """
    lablist, nlab = required_dataset(A, "setnlab").lablist, np.asarray(nlab)
    if nlab.dtype.kind not in "iu" or (nlab < -1).any() or (nlab >= len(lablist)).any():
        raise ValueError(f"setnlab takes positions from 0 to {len(lablist) - 1}, or -1; for labels use setlabels.")
    return setlabels(A, _by_class(lablist, nlab), objects)


@empty_is_default
def setlablist(A: Dataset | Array, lablist: Any = None) -> Dataset:
    """New names for the classes, in the order of `A.lablist`; classes that get one name merge. Empty classes go.

    >>> setlablist(gendatb([1, 2]), ["pear", "apple"]).labels
    array(['pear', 'apple', 'apple'], dtype='<U5')
    """
    A = required_dataset(A, "setlablist")
    names = np.asarray(A.lablist if lablist is None else lablist, dtype=object).ravel()
    if len(names) != len(A.lablist):
        raise ValueError(
            f"setlablist got {len(names)} names for {len(A.lablist)} classes; give one for each of "
            f"{preview(A.lablist)}."
        )
    if isinstance(A, DisDataset) and lablist is not None:
        nlab = A.prototype_nlab
        A = with_featlab(A, np.where(nlab >= 0, _by_class(names, nlab), A.prototypes.labels.astype(object)))
    B = A.with_labels(_by_class(names, A.nlab))
    prior = np.array([A.prior[names == label].sum() for label in B.lablist.tolist()])
    return replace(B, given_prior=prior / prior.sum() if A.given_prior is not None and prior.any() else None)


def setfeatlab(A: Any, featlab: Any, columns: Any = None) -> Dataset:
    """Labels for all columns, or for those at the positions `columns`.

    A square matrix that gets the labels of its own objects becomes dissimilarities.

    >>> setfeatlab(gendatb(), ["length", "width"])[:, "width"].shape
    (100, 1)
    """
    A = required_dataset(A, "setfeatlab")
    if columns is not None:
        old = np.full(A.shape[1], None) if A.featlab is None else A.featlab
        featlab = _changed(old, featlab, columns, "setfeatlab", "column")
    return with_featlab(A, featlab)


@empty_is_default
def setprior(A: Dataset | Array, prior: Any, lablist: Any = None) -> Dataset:
    """Class priors in the order of `lablist`, or as a dict. 0 makes them equal; None and [] the class frequencies.

    >>> setprior(gendatb(), [3, 1]).prior
    array([0.75, 0.25])
    """
    A = required_dataset(A, "setprior")
    if lablist is not None:
        if np.size(prior) != np.size(lablist):
            raise ValueError(f"setprior got {np.size(prior)} priors for {np.size(lablist)} labels; give one for each.")
        prior = dict(zip(np.ravel(lablist).tolist(), np.ravel(prior), strict=True))
    return replace(A, given_prior=checked_prior(prior, A.lablist))


def setgroups(A: Dataset | Array, groups: Any) -> Dataset:
    """A group for each object, such as its patient. A group stays on one side of every split; None removes them.

    >>> A = setgroups(gendatb([4, 4]), [1, 1, 2, 2, 3, 3, 4, 4])
    >>> T, S = gendat(A, 0.5)
    >>> set(T.groups) & set(S.groups)
    set()
    """
    A = required_dataset(A, "setgroups")
    return replace(A, rows=replace(A.rows, groups=None, units=A.rows.ids).with_groups(groups))


def _matrix_as_dataset(*args: Any) -> tuple[Any, ...]:
    """An array could not hold the shape that it is given."""
    return (prdataset(args[0]), *args[1:]) if args and getattr(args[0], "ndim", 0) >= 2 else args


@fixed(takes="objects", older_form=_matrix_as_dataset)
def setfeatsize(A: Dataset, featsize: Any = None) -> Dataset:
    """Say that the features are the pixels, row by row, of images of this shape.

    >>> setfeatsize(prdataset(np.zeros((5, 12))), [3, 4])
    5 objects by 12 features (3x4), unlabeled
    """
    A = prdataset(A)
    shape = getfeatsize(A) if featsize is None else tuple(int(size) for size in np.ravel(featsize))
    if A.is_raw or isinstance(A, DisDataset) or np.prod(shape) != A.shape[1]:
        raise ValueError(
            f"setfeatsize cannot make images of shape {shape} of {A!r}; the sizes must multiply to the number of "
            "features. Use im_resize to change the size of images."
        )
    return replace(A, featsize=shape if len(shape) > 1 else None)


def _by_class(names: Array, nlab: Array) -> Any:
    """The name of each object's class, or None."""
    return np.array([*names.tolist(), None], dtype=object)[nlab]
