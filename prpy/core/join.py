"""Joining datasets by rows and by columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Ints, positions_of
from prpy.core.construct import as_dataset, as_features, as_raw
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.identity import Objects, Prototypes
from prpy.core.labels import is_text, label_positions
from prpy.core.pairing import pair_columns, pair_rows
from prpy.core.scores import Scores
from prpy.core.sources import Joined, Stored

__all__ = ["horzcat", "vertcat"]


def vertcat(*datasets: Any) -> Dataset:
    """The objects of several datasets in one: MATLAB's `[A; B]`.

    Prototypes are matched by identity and named features by name. Priors stay if all datasets have the same.

    >>> vertcat(gendatb([3, 3], rng=0), gendatb([2, 1], rng=1))
    Banana: 9 objects by 2 features, 2 classes (1: 5, 2: 4)
    """
    pieces = _pieces(datasets, "vertcat")
    first, rows = pieces[0], Objects.join([piece.rows for piece in pieces])
    alike = all(np.array_equal(p.lablist, first.lablist) and np.array_equal(p.prior, first.prior) for p in pieces)
    joined = replace(first, rows=rows, given_prior=first.given_prior if alike else None)
    if any(piece.is_raw for piece in pieces):
        return joined.with_data(as_raw([item for piece in pieces for item in piece.objects]))
    if len({piece.shape[1] for piece in pieces}) > 1:
        raise ValueError(f"vertcat needs the same columns in each dataset, but got {[p.shape[1] for p in pieces]}.")
    matrices = [piece for piece in pieces if isinstance(piece, DisDataset)]
    if matrices:
        if len(matrices) < len(pieces):
            raise TypeError("vertcat got dissimilarities and features; name the columns with disdataset(prototypes=).")
        columns = matrices[0].prototypes
        source = Joined([D.take(None, pair_columns(columns, D.prototypes)) for D in matrices], axis=0)
        return DisDataset.on(source, joined, columns)
    pieces = [piece.take(None, column_order(first.featlab, piece.featlab)) for piece in pieces]
    if scores := _as_scores(pieces):
        return replace(scores[0], **_shared(joined), values=np.vstack([s.logs for s in scores]), offset=None)
    return joined.with_values(np.vstack([piece.data for piece in pieces]))


def horzcat(*datasets: Any) -> Dataset:
    """The columns of several datasets of the same objects in one: MATLAB's `[A B]`.

    Objects are matched by identity; datasets that were built separately go by position if their labels agree.

    >>> A = gendatb([3, 3], rng=0)
    >>> horzcat(A, A**2)
    Banana: 6 objects by 4 features, 2 classes (1: 3, 2: 3)
    """
    pieces = [as_features(piece) for piece in _pieces(datasets, "horzcat")]
    lead = next((piece for piece in pieces if len(piece.lablist) or piece.targets is not None), pieces[0])
    pieces = [piece.take(pair_rows(lead.rows, piece.rows)) for piece in pieces]
    if lead.groups is None:
        lead = replace(lead, rows=lead.rows.with_groups(next((p.groups for p in pieces if p.groups is not None), None)))
    if any(isinstance(piece, DisDataset) for piece in pieces):
        return _dissimilarities_beside(lead, pieces)
    featlab, parts = _joined_featlab(pieces), np.concatenate(_renumbered_parts(pieces))
    if scores := _as_scores(pieces):
        names = ", ".join(s.made_by for s in scores)
        values = np.hstack([s.logs for s in scores])
        changes: dict[str, Any] = {"column_labels": featlab, "column_parts": parts, "made_by": names, "offset": None}
        return replace(scores[0], **_shared(lead), **changes, values=values)
    values = np.hstack([piece.numbers("horzcat", finite=False) for piece in pieces])
    return replace(lead.with_data(values, featlab), column_parts=parts)


def column_order(wanted: Array | None, given: Array | None) -> Ints | None:
    """The order that puts named columns as wanted, or None when the names do not call for one."""
    if wanted is None or given is None or not is_text(wanted) or np.array_equal(wanted, given):
        return None
    order = label_positions(wanted, given)
    return order if np.array_equal(np.sort(order), np.arange(len(given))) else None


def _pieces(datasets: Sequence[Any], user: str) -> list[Dataset]:
    if len(datasets) == 1 and isinstance(datasets[0], list | tuple):
        datasets = datasets[0]
    pieces = [as_dataset(data) for data in datasets if not (isinstance(data, list) and not data)]
    if not pieces:
        raise ValueError(f"{user} needs at least one dataset.")
    return pieces


def _shared(A: Dataset) -> dict[str, Any]:
    return {"rows": A.rows, "given_prior": A.given_prior}


def _as_scores(pieces: list[Dataset]) -> list[Scores]:
    """The pieces, if all are classifier outputs of one kind."""
    scores = [piece for piece in pieces if isinstance(piece, Scores)]
    return scores if len(scores) == len(pieces) and len({s.exponential for s in scores}) == 1 else []


def _joined_featlab(pieces: list[Dataset]) -> Array | None:
    names = [piece.featlab for piece in pieces if piece.featlab is not None]
    return np.concatenate(names) if len(names) == len(pieces) else None


def _renumbered_parts(pieces: Sequence[Dataset]) -> list[Ints]:
    starts = np.cumsum([0] + [piece.parts.max(initial=0) + 1 for piece in pieces])
    return [piece.parts + start for piece, start in zip(pieces, starts, strict=False)]


def _dissimilarities_beside(lead: Dataset, pieces: list[Dataset]) -> DisDataset:
    matrices = [_as_columns(piece) for piece in pieces]
    first = matrices[0]
    if all(D.source is first.source and np.array_equal(D.source_rows, first.source_rows) for D in matrices):
        return replace(
            first,
            **_shared(lead),
            prototypes=Prototypes.join([D.prototypes for D in matrices]),
            source_columns=np.concatenate([D.source_columns for D in matrices]),
            flipped=np.concatenate([D.flipped for D in matrices]),
        )
    columns = []
    for D, parts in zip(matrices, _renumbered_parts(matrices), strict=True):
        # A prototype that is a row of its own matrix must remain that row, or a split would not drop it.
        row = positions_of(D.prototypes.ids, D.rows.ids)
        ids = np.where(row >= 0, lead.rows.ids[row], D.prototypes.ids)
        units = np.where(row >= 0, lead.rows.units[row], D.prototypes.units)
        columns.append(replace(D.prototypes, ids=ids, units=units, parts=parts))
    return DisDataset.on(Joined(matrices, axis=1), lead, Prototypes.join(columns))


def _as_columns(A: Dataset) -> DisDataset:
    """Features beside dissimilarities count as prototypes that are no objects, so that splits keep them."""
    if isinstance(A, DisDataset):
        return A
    columns = Prototypes.of(Objects.new(np.arange(A.shape[1])))
    return DisDataset.on(Stored(A.numbers("horzcat", finite=False), symmetric=True), A, columns)
