"""Errors of the nearest neighbour and Parzen rules, which need no training and so give leave-one-out at once."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from prpy.classifiers.labelled_columns import LabelledColumns, distances_in, leaves_out
from prpy.classifiers.neighbours import among_themselves, knnc
from prpy.classifiers.parzen import prototype_scores, prototype_state
from prpy.classifiers.voting import neighbour_scores
from prpy.core.arguments import check_count
from prpy.core.arrays import Array, Ints
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.inputs import training_set
from prpy.core.scores import Scores
from prpy.evaluation.decisions import labeld
from prpy.evaluation.performance import Performance, testc, testd

__all__ = ["nne", "testk", "testkd", "testpd"]


@dataclass(frozen=True, eq=False, repr=False)
class RuleError(Performance):
    """An error, with the rule's `output` for every object and the `labels` that it gave."""

    output: Dataset = field(kw_only=True)

    @property
    def labels(self) -> Array:
        return labeld(self.output)


def _judged(output: Dataset, rule: str, leave_out: bool, test: Any = testd) -> RuleError:
    found = test(output)
    title = "Leave-one-out error" if leave_out else "Error"
    return RuleError(**vars(found) | {"classifier": rule, "criterion": title}, output=output)


def _leaves_any_out(D: DisDataset, columns: Ints, par: str, user: str) -> bool:
    """Whether some rows are prototypes that `par` leaves out; an error if the rows cannot be judged."""
    if not D.class_sizes.any():
        raise ValueError(f"{user} needs labels, but the dataset has none; give them with disdataset(M, labels).")
    row_units, column_units = D.take(None, columns).units
    leave_out = leaves_out(par, user) and bool(np.isin(row_units, column_units).any())
    if leave_out and (column_units == column_units[0]).all():
        raise ValueError(f"{user} leaves an object and its group out, and then no prototype remains; add others.")
    return leave_out


@fixed(gives="result")
def testk(A: Dataset, k: int = 1, T: Any = None) -> RuleError:
    """The share of objects that `knnc(A, k)` labels wrongly: of the test set `T`, or of A itself by leave-one-out.

    >>> float(testk(prdataset([[0], [1], [3], [7], [8]], [1, 1, 2, 2, 2])))
    0.2
    """
    A = training_set(A, replace(knnc.definition, name="testk"))
    k = check_count(k, len(A) - (T is None), "neighbours", "testk")
    if T is not None:
        return _judged(knnc(A, k).map(as_dataset(T)), f"{k}-NN", False)
    if (A.rows.units == A.rows.units[0]).all():
        raise ValueError("testk leaves an object's group out, but all are of one group; give it a test set T.")
    logs = neighbour_scores(among_themselves(A), k, A.nlab, len(A.lablist))
    return _judged(Scores.of(A, logs, A.lablist), f"{k}-NN", True)


@fixed(takes="dissimilarities", gives="result", lazy=True)
def testkd(D: DisDataset, k: int = 1, par: str = "loo") -> RuleError:
    """The share of objects that their `k` nearest prototypes label wrongly. Own columns count only with `par='all'`.

    >>> D = distm(prdataset([[0], [1], [3], [7], [8]], [1, 1, 2, 2, 2]))
    >>> float(testkd(D)), testkd(D[2:, :2]).labels
    (0.2, array([1, 1, 1]))
    """
    columns = LabelledColumns.of(D, "testkd")
    leave_out = _leaves_any_out(D, columns.positions, par, "testkd")
    k = check_count(k, len(columns.positions), "neighbours", "testkd")
    distances = distances_in(D.take(None, columns.positions), "testkd", leave_out)
    logs = neighbour_scores(distances, k, columns.classes, len(columns.lablist))
    return _judged(Scores.of(D, logs, columns.lablist), f"{k}-NN", leave_out)


@fixed(takes="dissimilarities", gives="result", lazy=True)
def testpd(D: DisDataset, h: Any = None, par: str = "loo") -> RuleError:
    """The error of `parzenddc(h)`, weighted by the priors. An object's own columns count only with `par='all'`.

    The rule uses the priors of D if they were set, else the class frequencies of the prototypes.

    >>> float(testpd(np.sqrt(distm(gendatb(rng=0))), 1.0)) < 0.1
    True
    """
    if h is None and not D.is_square:
        raise ValueError("testpd would tune h on the test objects; give it one, as in testpd(S, parzenddc(T).h).")
    leave_out = _leaves_any_out(D, LabelledColumns.of(D, "testpd").positions, par, "testpd")
    state = prototype_state(D, D.given_prior, h, "testpd")
    logs = prototype_scores(state, D.take(None, state["columns"]), "testpd", leave_out)
    return _judged(Scores.of(D, logs, state["lablist"]), "the Parzen rule", leave_out, testc)


@fixed(takes="dissimilarities", gives="result", lazy=True)
def nne(D: DisDataset) -> RuleError:
    """The leave-one-out nearest neighbour error, whatever is on the diagonal. A tie goes to the first prototype.

    >>> e = nne(disdataset([[9, 1, 2], [1, 9, 2], [1, 2, 9]], ["a", "a", "b"]))
    >>> round(e, 2), e.labels
    (0.33, array(['a', 'a', 'a'], dtype='<U1'))
    """
    columns = LabelledColumns.of(D, "nne")
    _leaves_any_out(D, columns.positions, "loo", "nne")
    nearest = distances_in(D.take(None, columns.positions), "nne", leave_out=True).nearest(1)[0]
    logs = np.where(columns.classes[nearest] == np.arange(len(columns.lablist)), 0.0, -np.inf)
    return _judged(Scores.of(D, logs, columns.lablist), "1-NN", True)
