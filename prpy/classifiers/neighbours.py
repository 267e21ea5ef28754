"""Nearest neighbour classifiers, for features and for dissimilarities."""

from __future__ import annotations

from prpy.classifiers.labelled_columns import LabelledColumns, distances_in, leaves_out
from prpy.classifiers.neighbour_search import Distances, SquaredEuclidean
from prpy.classifiers.voting import errors_for_every_k, neighbour_scores
from prpy.core.arguments import check_count
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["knnc", "knndc"]


def best_k(distances: Distances, rows: Ints, columns: Ints, classes: int) -> State:
    errors = errors_for_every_k(distances, rows, columns, classes)
    return {"k": int(errors.argmin()) + 1, "error": float(errors.min()), "errors": errors}


def among_themselves(A: Dataset) -> SquaredEuclidean:
    """The leave-one-out distances within a dataset."""
    return SquaredEuclidean(A.data, A.data, (A.rows.units, A.rows.units))


def _feature_scores(w: Trained, A: Dataset) -> Floats:
    return neighbour_scores(SquaredEuclidean(A.data, w.objects.data), w.k, w.objects.nlab, len(w.lablist))


@trainable(_feature_scores, gives="scores")
def knnc(A: Dataset, k: int | None = None) -> State:
    """The k-nearest neighbour classifier. It ignores priors, and a tie in votes goes to the first class.

    Without `k` it takes the smallest with the lowest leave-one-out error: `w.k`, with that error as `w.error` and those
    of k = 1, 2, ... as `w.errors`.

    >>> w = gendatb(rng=0) * knnc
    >>> bool(w.error == w.errors[w.k - 1] < 0.1)
    True
    """
    return neighbour_state(A, among_themselves(A), k, "knnc")


def neighbour_state(A: Dataset, distances: Distances, k: int | None, user: str) -> State:
    """The state of a classifier that keeps its training objects, given the leave-one-out distances between them."""
    chosen = (
        best_k(distances, A.nlab, A.nlab, len(A.lablist))
        if k is None
        else {"k": check_count(k, len(A), "neighbours", user)}
    )
    return chosen | {"objects": A.with_data(A.data)}


def _dissimilarity_scores(w: Trained, D: DisDataset) -> Floats:
    return neighbour_scores(distances_in(D, "knndc"), w.k, w.classes, len(w.lablist))


@trainable(_dissimilarity_scores, takes="dissimilarities", gives="scores", lazy=True)
def knndc(D: DisDataset, k: int | None = None, par: str = "loo", edit: str | None = None) -> State:
    """`knnc` on dissimilarities, square or not: the `k` nearest labelled prototypes vote.

    While `k` is chosen, an object's own columns and those of its group are left out, unless `par` is 'all'.

    >>> T, S = gendat(distm(gendatb(rng=0)), 0.5, rng=0)
    >>> float(S * (T * knndc) * testc) < 0.1
    True
    """
    if edit:
        raise ValueError(f"knndc does not provide the editing {edit!r}; reduce the prototypes with selection(k) first.")
    columns, leave_out = LabelledColumns.of(D, "knndc"), leaves_out(par, "knndc")
    state = {"columns": columns.positions, "classes": columns.classes, "lablist": columns.lablist}
    if k is not None:
        return state | {"k": check_count(k, len(columns.positions), "neighbours", "knndc")}
    distances = distances_in(D.take(None, columns.positions), "knndc", leave_out)
    return state | best_k(distances, columns.row_classes, columns.classes, len(columns.lablist))
