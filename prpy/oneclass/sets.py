"""One-class datasets, whose labels are 'target' and 'outlier'."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from prpy.core.arrays import Array, Ints, preview
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.identity import Objects, are_same
from prpy.core.join import vertcat
from prpy.core.randomness import Seed, generator
from prpy.data.splitting import assign_folds, hold_out
from prpy.oneclass.description import OUTLIER, TARGET, has_label, required_targets, target_columns

__all__ = ["dd_crossval", "find_target", "gendatoc", "isocset", "oc_set", "target_class"]

Labelled = TypeVar("Labelled", bound=Objects)


def isocset(A: Any) -> bool:
    """Whether this is a dataset with no other labels than 'target' and 'outlier'.

    >>> isocset(gendatb()), isocset(oc_set(gendatb(), 1))
    (False, True)
    """
    return isinstance(A, Dataset) and len(A.lablist) > 0 and set(A.lablist.tolist()) <= {TARGET, OUTLIER}


def oc_set(A: Any, label: Any = None, *, index: Any = None) -> Dataset:
    """Relabel one class, or a list of classes, as 'target' and the others as 'outlier'; prototypes too.

    By default the targets are the class 'target', else the first class; without labels, all objects. `index` names
    classes by their positions.

    >>> oc_set(gendatb([30, 20]), 2)
    Banana: 50 objects by 2 features, 2 classes (outlier: 30, target: 20)
    """
    data = as_dataset(A)
    if not len(data.lablist) and label is None and index is None:
        return data.with_labels(np.full(len(data), TARGET))
    chosen = _chosen_classes(data, label, index)
    rows, prior = _relabelled(data.rows, chosen), data.given_prior
    if prior is not None:
        prior = np.bincount(np.searchsorted(rows.lablist, _roles(data.lablist, chosen)), prior).astype(float)
    if isinstance(data, DisDataset):
        data = replace(data, prototypes=_relabelled(data.prototypes, chosen))
    return replace(data, rows=rows, given_prior=prior)


def _chosen_classes(A: Dataset, label: Any, index: Any) -> list[Any]:
    classes = A.lablist.tolist()
    if index is not None:
        if label is not None or not np.isin(index, range(len(classes))).all():
            raise ValueError(
                f"Name the target class by a label, or by an index from 0 to {len(classes) - 1}; not both."
            )
        return [classes[i] for i in np.atleast_1d(index)]
    if label is None:
        return [TARGET] if TARGET in classes or isocset(A) else classes[:1]
    # dd_tools writes a numeric label as text, to tell it from a position.
    known = {name: name for name in classes} | {str(name): name for name in classes}
    wanted = np.atleast_1d(label).tolist()
    if not wanted or not set(wanted) <= set(known):
        raise ValueError(f"There is no class {label!r} to make the target; the labels are [{preview(classes)}].")
    return [known[name] for name in wanted]


def _roles(lablist: Array, chosen: list[Any]) -> Array:
    return np.where([name in chosen for name in lablist.tolist()], TARGET, OUTLIER)


def _relabelled(objects: Labelled, chosen: list[Any]) -> Labelled:
    lablist, role = np.unique(_roles(objects.lablist, chosen), return_inverse=True)
    return replace(objects, nlab=np.append(role, -1)[objects.nlab], lablist=lablist)


def target_class(A: Any, label: Any = None, *, index: Any = None) -> Dataset:
    """Just the targets of `oc_set(A, label)`. Outliers stop being prototypes too.

    >>> target_class(distm(gendatb([30, 20])), 2)
    Banana: 20 objects by 20 prototypes (symmetric), 1 class (target: 20)
    """
    data = oc_set(A, label, index=index)
    columns = target_columns(data, "target_class") if isinstance(data, DisDataset) else None
    return data.take(np.flatnonzero(required_targets(data, "target_class")), columns).labelled()


def gendatoc(targets: Any = None, outliers: Any = None) -> Dataset:
    """A one-class dataset of these targets and outliers. Either may be left out.

    >>> gendatoc(np.zeros((3, 2)), np.ones((1, 2)))
    4 objects by 2 features, 2 classes (outlier: 1, target: 3)
    """
    given = [(as_dataset(X), role) for X, role in ((targets, TARGET), (outliers, OUTLIER)) if X is not None and len(X)]
    if not given:
        raise ValueError("gendatoc got no objects; give targets, outliers or both.")
    pieces = [replace(A, rows=A.rows.with_labels(np.full(len(A), role)), given_prior=None) for A, role in given]
    joined = vertcat(*pieces)
    if isinstance(joined, DisDataset):  # the prototypes that are rows take their roles, and the others have none
        joined = replace(joined, prototypes=joined.prototypes.with_labels(None)).with_labels(joined.labels)
    return joined


def find_target(A: Any, label: str = TARGET) -> Ints:
    """The positions of the targets in a one-class dataset or a vector of labels, or of the outliers with 'outlier'.

    >>> find_target(["target", "outlier", "target"])
    array([0, 2])
    """
    rows = A.rows if isinstance(A, Dataset) else Objects.new(np.arange(len(A)), A)
    if not {label, *rows.lablist.tolist()} <= {TARGET, OUTLIER}:
        raise ValueError(
            f"find_target knows 'target' and 'outlier', but got {label!r} and the labels [{preview(rows.lablist)}]; "
            "relabel with oc_set first."
        )
    return np.flatnonzero(has_label(rows, label))


@dataclass(frozen=True, eq=False)
class Rotation:
    """Where a loop over folds stands."""

    ids: Ints
    fold: Ints
    next: int = 0


def dd_crossval(A: Dataset, folds: int | Rotation, *, rng: Seed = None) -> tuple[Dataset, Dataset, Rotation]:
    """The training set and the test set of the next stratified fold, and what to pass as `folds` for the one after.

    This is dd_tools' loop; `prcrossval(A, gauss_dd, 5, 1, dd_auc)` does it all in one call.

    >>> A, folds = oc_set(gendatb([10, 5]), 1), 5
    >>> for _ in range(5):
    ...     T, S, folds = dd_crossval(A, folds)
    >>> len(T), len(S)
    (12, 3)
    """
    at = folds if isinstance(folds, Rotation) else Rotation(A.ids, assign_folds(A, folds, generator(rng)))
    if not are_same(at.ids, A.ids) or at.next > at.fold.max():
        raise ValueError("dd_crossval has no fold left for this dataset; start a new loop with the number of folds.")
    T, S = hold_out(A, np.flatnonzero(at.fold != at.next), np.flatnonzero(at.fold == at.next))
    return T, S, replace(at, next=at.next + 1)
