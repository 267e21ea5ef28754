"""From a matcher's similarity scores to dissimilarities, keeping the asymmetry."""

from __future__ import annotations

from numbers import Real

import numpy as np

from prpy.core.arguments import finite_number
from prpy.core.arrays import Floats, Ints
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.sources import Source
from prpy.dissimilarity.symmetry import own_entries

__all__ = ["score2dis"]

_HEADROOM = 0.05


def _succeeded(scores: Floats, failed: float | None) -> Floats:
    """The scores, with NaN for every failure."""
    return np.where(np.isfinite(scores) & (scores != failed), scores, np.nan)


class _FromScores(Source):
    finite = True

    def __init__(self, scores: DisDataset, w: Trained) -> None:
        self.scores, self.w, below = scores, w, scores.source
        self.has_reverse, self.symmetric, self.costly = below.has_reverse, below.symmetric, below.costly
        self.depth = below.depth + 1

    def block(self, rows: Ints, columns: Ints, reverse: bool) -> Floats:
        S, w = self.scores, self.w
        scores = _succeeded(S.block(rows, columns, reverse), w.failed)
        own = S.ids[rows, None] == S.prototypes.ids[columns]
        failures = np.isnan(scores) & ~own
        if self.has_reverse and failures.any():
            i, j = np.flatnonzero(failures.any(axis=1)), np.flatnonzero(failures.any(axis=0))
            other, at = _succeeded(S.block(rows[i], columns[j], not reverse), w.failed), np.ix_(i, j)
            scores[at] = np.where(failures[at], other, scores[at])
        values: Floats = w.perfect - np.where(np.isnan(scores), w.lowest, scores)
        values[own] = 0
        if w.best is not None and values.min(initial=0) < 0:
            raise ValueError(f"score2dis got a score of {w.best - values.min():g}, above best={w.best:g}; raise best.")
        # Scores above all those of the training set keep their order, and stay above zero.
        gap = w.perfect - w.highest if w.best is None else 0
        beyond = (values < gap) & ~own
        values[beyond] = gap / (2 - values[beyond] / gap)
        return values


def _converted(w: Trained, S: DisDataset) -> DisDataset:
    return DisDataset.on(_FromScores(S, w), S, S.prototypes)


@trainable(_converted, takes="dissimilarities", missing=True, columnwise=True)
def score2dis(S: DisDataset, best: float | None = None, failed: float | None = None) -> State:
    """Dissimilarities `best - score` from similarity scores, in both directions.

    Without `best`, the score of a perfect match is put just above the highest training score. An object is at zero
    from itself, whatever the diagonal holds. A comparison has failed if its score is NaN, infinite or `failed`; it gets
    the score of the other direction, or else the lowest training score.

    >>> S = disdataset([[np.nan, 80, -1], [70, np.nan, -1], [20, -1, np.nan]])
    >>> +(S * score2dis(S, best=100, failed=-1))
    array([[ 0., 20., 80.],
           [30.,  0., 80.],
           [80., 80.,  0.]])
    """
    if not isinstance(failed, Real | None):
        raise ValueError(f"score2dis takes one number as failed, not {failed!r}; make other failures NaN.")
    scores = _succeeded(S.data[~own_entries(S)], failed)
    if np.isnan(scores).all():
        raise ValueError("score2dis needs a comparison of two different objects that did not fail; check failed=.")
    lowest, highest = float(np.nanmin(scores)), float(np.nanmax(scores))
    if best is not None and finite_number(best, "best", "score2dis") < highest:
        raise ValueError(
            f"score2dis got scores up to {highest:g}, so best cannot be {best!r}; raise it or leave it out."
        )
    perfect = highest + (_HEADROOM * (highest - lowest) or 1) if best is None else best
    return {"lowest": lowest, "highest": highest, "perfect": perfect}
