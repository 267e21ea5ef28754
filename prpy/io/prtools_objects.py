"""The dataset objects of PRTools 3, 4 and 5, read from their fields, and those of PRTools 5 written."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Array, Ints
from prpy.core.construct import as_raw, disdataset, prdataset
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.core.labels import checked_prior, encode_labels, is_text
from prpy.io.guards import FileFault, parsing
from prpy.io.identities import object_numbers, prototype_numbers, with_copies, with_own_prototypes
from prpy.io.kinds import with_column_labels
from prpy.io.matlab_files import Struct, flat_labels

_NONE = np.empty((0, 0))


def is_dataset_object(value: Any) -> bool:
    return isinstance(value, Struct) and any(
        fields <= value.fields.keys() for fields in ({"data", "lablist", "nlab"}, {"d", "l", "ll"})
    )


def dataset_from_object(value: Struct) -> Dataset:
    with parsing("PRTools dataset"):
        fields = value.fields if "data" in value.fields else _from_version_3(value.fields)
        data, featlab = fields["data"], flat_labels(fields.get("featlab", _NONE))
        featsize = _image_shape(fields.get("featsize", _NONE), data.shape[1])
        if featsize:
            order = _row_major_order(featsize)
            data, featlab = data[:, order].reshape(len(data), *featsize), []
        name = "".join(fields.get("name", _NONE).ravel().tolist()).strip() or None
        A = _labelled(prdataset(data, groups=_extra(fields, "ident", "group"), name=name), fields)
        objects, prototypes = _extra(fields, "ident", "prpy_object"), _extra(fields, "user", "prototypes")
        A = with_copies(A, objects) if objects else A
        if prototypes is not None:
            reverse = fields["user"].fields["reverse"]
            D = disdataset(A, prototypes=featlab or [None] * A.shape[1], reverse=reverse if reverse.size else None)
            return with_own_prototypes(D, objects, prototypes)
        if _extra(fields, "user", "square"):
            return disdataset(A)
        is_default = featlab == list(range(1, A.shape[1] + 1)) != A.labels.tolist()
        return A if is_default or len(featlab) != A.shape[1] else with_column_labels(A, featlab)


def _from_version_3(old: dict[str, Any]) -> dict[str, Any]:
    data, height = old["d"], int(old.get("c", _NONE).sum())
    nlab, lablist = old["l"], old["ll"]
    if lablist.dtype == object:
        lablist = lablist.flat[0]
    else:
        positions, lablist = encode_labels(flat_labels(nlab), len(data))
        nlab = positions[:, None] + 1
    featsize = np.array([height, data.shape[1] // height]) if height > 0 else _NONE
    fields = {"featlab": old.get("f", _NONE), "prior": old.get("p", _NONE), "featsize": featsize}
    return {"data": data, "nlab": nlab, "lablist": lablist, **fields}


def _image_shape(featsize: Array, count: int) -> tuple[int, ...] | None:
    shape = tuple(int(size) for size in featsize.flat)
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return shape if len(shape) > 1 and math.prod(shape) == count else None


def _row_major_order(featsize: tuple[int, ...]) -> Ints:
    """For each pixel, row by row, its position among MATLAB's, which run column by column."""
    return np.arange(math.prod(featsize)).reshape(featsize, order="F").ravel()


def _extra(fields: dict[str, Any], holder: str, name: str) -> list[Any] | None:
    struct = fields.get(holder)
    return flat_labels(struct.fields[name]) if isinstance(struct, Struct) and name in struct.fields else None


def _labelled(A: Dataset, fields: dict[str, Any]) -> Dataset:
    lablist, targets, current = fields["lablist"], fields.get("targets", _NONE), 0
    targets = targets.fields["data"] if isinstance(targets, Struct) else targets
    if lablist.dtype == object and lablist.shape[1:] == (4,):
        # A row for each labelling; the last tells which is current, and how many columns of targets each has.
        current = int(lablist[-1, 1].item()) - 1
        starts = np.cumsum([0, *lablist[-1, 2].astype(int).flat])
        lablist, targets = lablist[current, 0], targets[:, starts[current] : starts[current + 1]]
    labtype = "".join(fields.get("labtype", _NONE).ravel().tolist())
    if labtype == "targets":
        targets = np.array(targets[:, 0] if targets.shape[1] == 1 else targets, np.float64)
        return replace(A, rows=replace(A.rows, targets=targets))
    if labtype == "soft":
        warn("prload gives each object of this dataset with soft labels its most likely class.")
        nlab = targets.argmax(axis=1)
    else:
        nlab = fields["nlab"][:, current].astype(np.int64) - 1 if fields["nlab"].size else np.full(len(A), -1)
    names = flat_labels(lablist) if lablist.size else []
    if len(nlab) != len(A) or nlab.max(initial=-1) >= len(names):
        raise FileFault("the labels of its dataset do not fit its label list or its data. Save it again.")
    positions, classes = encode_labels(names, len(names))
    A = replace(A, rows=replace(A.rows, nlab=np.append(positions, -1)[np.maximum(nlab, -1)], lablist=classes))
    prior = fields.get("prior", _NONE).ravel()
    if not len(prior) or not len(classes):
        return A
    # PRTools' label list need not be sorted, and a single 0 stands for equal priors.
    by_class = np.bincount(positions + 1, prior, len(classes) + 1)[1:] if prior.any() else 0
    return replace(A, given_prior=checked_prior(by_class, classes))


def dataset_as_object(A: Dataset) -> Any:
    """What `savemat` writes as a prdataset. Groups and copies go to the field ident, and prototypes to user."""
    data, featlab = A.numbers("A MATLAB dataset", finite=False), A.featlab
    if A.featsize:
        data, featlab = data[:, np.argsort(_row_major_order(A.featsize))], None
    if A.targets is not None and len(A.lablist):
        raise ValueError("A PRTools dataset has labels or targets, and this one has both; save it as a .prpy file.")
    targets = _NONE if A.targets is None else A.targets.reshape(len(A), -1)
    labtype = "crisp" if A.targets is None else "targets"
    prior = _NONE if A.given_prior is None else A.given_prior[None]
    lablist = A.lablist if A.targets is None else np.arange(targets.shape[1]) + 1
    labellings = [_matlab_labels(lablist), prior, _NONE, labtype, "default", 1.0, float(targets.shape[1]), _NONE]
    ident = {"ident": np.arange(1.0, len(A) + 1)[:, None], "prpy_object": object_numbers(A)[:, None]}
    # MATLAB makes an object only of exactly these fields, in this order.
    fields = {
        "data": data,
        "lablist": as_raw(labellings).reshape(2, 4),
        "nlab": A.nlab[:, None] + 1.0,
        "labtype": labtype,
        "targets": targets,
        "featlab": _NONE if featlab is None else _matlab_labels(featlab),
        "featdom": np.empty((0, 0), object),
        "prior": prior,
        "cost": _NONE,
        "objsize": float(len(A)),
        "featsize": np.array([A.featsize or [A.shape[1]]], np.float64),
        "ident": ident if A.groups is None else ident | {"group": _matlab_labels(A.groups)},
        "version": _NONE,
        "name": A.name or _NONE,
        "user": _directions(A) if isinstance(A, DisDataset) else _NONE,
    }
    record = np.empty((1, 1), [(name, object) for name in fields])
    record[0, 0] = tuple(fields.values())
    return scipy.io.matlab.MatlabObject(record, "prdataset")


def _directions(D: DisDataset) -> dict[str, Any]:
    if D.is_square:
        return {"square": 1.0}
    return {"prototypes": prototype_numbers(D), "reverse": _NONE if D.reverse is None else D.reverse.data}


def _matlab_labels(labels: Array) -> Array:
    """A character matrix or a column of numbers, with blanks or NaN for a missing label."""
    nlab, lablist = encode_labels(labels, len(labels))
    if lablist.dtype.kind == "i" and np.abs(lablist).max(initial=0) > 1 << 53:  # beyond a double
        if (nlab < 0).any():
            raise ValueError("A .mat file cannot hold such long numbers beside missing ones; save a .prpy file.")
        return lablist[nlab, None]
    if not is_text(lablist):
        return np.append(lablist, np.nan)[nlab, None]
    texts = np.append(lablist, "")[nlab]
    return np.strings.ljust(texts, np.strings.str_len(texts).max())
