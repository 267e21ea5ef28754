"""Parzen classifiers, for features and for dissimilarities. Their outputs are prior times density."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.covariance import feature_scales, log_prior
from prpy.classifiers.kernel_sums import (
    log_kernel_means,
    log_parzen_densities,
    most_discriminating_width,
    most_likely_width,
)
from prpy.classifiers.labelled_columns import LabelledColumns, distances_in
from prpy.classifiers.neighbours import among_themselves
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.labels import label_positions
from prpy.core.mapping import Trained

__all__ = ["parzenc", "parzendc", "parzenddc"]


def width_table(h: Any, classes: int, features: int, user: str, by_feature: bool = False) -> Floats:
    """The widths as a row for each class, with one column or one for each feature.

    A vector that fits both the classes and the features is for the classes, unless `by_feature`.
    """
    if np.asarray(h).dtype.kind not in "iuf":
        raise ValueError(f"{user} needs numbers for h, not {h!r}.")
    table = np.array(h, dtype=float)
    if table.ndim < 2 or (table.shape == (1, classes) and classes != features):
        for_classes = table.size == classes and not (by_feature and classes == features)
        table = table.reshape((-1, 1) if for_classes else (1, -1))
    if table.ndim > 2 or len(table) not in (1, classes) or table.shape[1] not in (1, features):
        raise ValueError(
            f"{user} got widths h of shape {np.shape(h)}; give one number, one for each of the {classes} classes, "
            f"or a {classes} x {features} matrix."
        )
    if not ((table > 0) & (table < np.inf)).all():
        raise ValueError(f"{user} needs positive, finite widths, but got h={h}; leave h out to have it estimated.")
    return table if len(table) == classes else np.repeat(table, classes, axis=0)


def sorted_by_class(A: Dataset) -> Dataset:
    return A.with_data(A.data).take(A.nlab.argsort(kind="stable"))


def parzen_scores(w: Trained, A: Dataset) -> Floats:
    return np.asarray(log_parzen_densities(A.data, w.objects.data, w.sizes, w.widths) + w.log_prior)


def parzen_state(A: Dataset, h: Any, user: str, by_feature: bool = False) -> State:
    """For a dataset that is sorted by class."""
    widths = width_table(h, len(A.lablist), A.shape[1], user, by_feature)
    return {"h": h, "widths": widths, "objects": A, "sizes": A.class_sizes, "log_prior": log_prior(A)}


@trainable(parzen_scores, gives="scores")
def parzenc(A: Dataset, h: Any = None) -> State:
    """The Parzen classifier, with normal kernels of width `h`: one number, one a class, or classes by features.

    Without `h` it takes the one width that gives the training labels the highest leave-one-out likelihood, as `w.h`.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> w = T * parzenc
    >>> 0.1 < w.h < 3, float(S * w * testc) < 0.1
    (True, True)
    """
    A = sorted_by_class(A)
    if h is None:
        h = most_discriminating_width(among_themselves(A), A.nlab, A.class_sizes, log_prior(A))
    return parzen_state(A, h, "parzenc")


def likeliest_widths(A: Dataset, scales: Floats) -> Floats:
    """For each class, its row of `scales` times the factor with the highest leave-one-out likelihood."""
    varies, widths = np.ptp(A.data, axis=0) > 0, scales.copy()
    # A constant feature keeps one width for all, or it would favour the class with the narrowest kernel.
    for label, row in enumerate(widths):
        members = A.take(np.flatnonzero(A.nlab == label))
        scaled = members.with_data((members.data - members.data[0]) / row)
        row[varies] *= most_likely_width(among_themselves(scaled), int(varies.sum()))
    return widths


@trainable(parzen_scores, gives="scores")
def parzendc(A: Dataset, h: Any = None) -> State:
    """The Parzen classifier with the likeliest density for each class. Unlike `parzenc` it ignores the features' units.

    Without `h`, each class gets its `parzenml` on the standardised features: `w.h` has classes by features.

    >>> T, S = gendat(gendatb(rng=0) * np.diag([1, 1000]), 0.5, rng=0)
    >>> w = T * parzendc
    >>> w.h.shape, float(S * w * testc) < 0.1
    ((2, 2), True)
    """
    A = sorted_by_class(A)
    if h is None:
        h = likeliest_widths(A, np.tile(feature_scales(A.data), (len(A.lablist), 1)))
    return parzen_state(A, h, "parzendc")


def prototype_state(D: DisDataset, prior: Floats | None, h: Any, user: str) -> State:
    """`prior` is for the classes of the rows. Any other class gets its share of the prototypes."""
    columns = LabelledColumns.of(D, user).by_class()
    sizes = columns.sizes
    shares = sizes / sizes.sum()
    if prior is not None:
        known = label_positions(D.lablist, columns.lablist)
        shares[known] = prior * (shares[known].sum() or 1)
    logs = np.log(np.maximum(shares, np.finfo(float).tiny))
    if h is None:
        rows, present = np.flatnonzero(np.isin(columns.row_classes, columns.classes)), sizes > 0
        squares = distances_in(D.take(rows, columns.positions), user, leave_out=True, squared=True)
        labels = (present.cumsum() - 1)[columns.row_classes[rows]]
        h = most_discriminating_width(squares, labels, sizes[present], logs[present])
    kernels = {"h": h, "widths": width_table(h, len(sizes), 1, user), "sizes": sizes, "log_prior": logs}
    return kernels | {"columns": columns.positions, "lablist": columns.lablist}


def prototype_scores(state: State, D: DisDataset, user: str, leave_out: bool = False) -> Floats:
    """For a dataset with just the state's columns. A class without prototypes is impossible."""
    present, logs = state["sizes"] > 0, np.full((len(D), len(state["sizes"])), -np.inf)
    squares = distances_in(D, user, leave_out, squared=True)
    logs[:, present] = log_kernel_means(squares, state["sizes"][present], state["widths"][present, 0])
    return np.asarray(logs + state["log_prior"])


def _dissimilarity_scores(w: Trained, D: DisDataset) -> Floats:
    return prototype_scores(w.state, D, "parzenddc")


@trainable(_dissimilarity_scores, takes="dissimilarities", gives="scores", lazy=True)
def parzenddc(D: DisDataset, h: Any = None) -> State:
    """`parzenc` on dissimilarities, square or not: prior times the mean of exp(-d² / 2h²) over a class's prototypes.

    `h` is one width or one a class. Without it, the one with the highest leave-one-out likelihood is taken, as `w.h`.

    >>> T, S = gendat(np.sqrt(distm(gendatb(rng=0))), 0.5, rng=0)
    >>> float(S * (T * parzenddc) * testc) < 0.1
    True
    """
    return prototype_state(D, D.prior, h, "parzenddc")
