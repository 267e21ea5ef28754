"""The linear programming classifier, whose weights select the prototypes."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.linear import discriminant_scores, normaliser, scaled_to_posteriors
from prpy.classifiers.one_against_rest import class_signs
from prpy.core.arrays import Floats
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import trainable
from prpy.dissimilarity.hinge_program import sparse_plane

__all__ = ["dlpc"]

_TYPES = ("simple", "standard", "c-sparse", "mu-sparse")
# A slack costs so much more than a weight that the weights only decide among the planes with the least slack.
_PRICE_OF_SLACK = 1e6


@trainable(discriminant_scores, takes="dissimilarities", gives="scores", offset=normaliser, shows="support")
def dlpc(D: DisDataset, bias: bool = True, type: str = "standard", param: float | None = None) -> State:
    """A plane in dissimilarity space by linear programming, for each class against the rest.

    'standard'   the least hinge loss, with both sides weighing the same; of those planes, the least ‖w‖₁
    'simple'     the same without any loss, or an error if the classes cannot be separated
    'c-sparse'   the least ‖w‖₁ + `param` × hinge loss; 1 by default, which suits D after `disnorm`
    'mu-sparse'  the widest margin that has at most a share `param` of the objects within it; by default 1.3 times
                 the leave-one-out nearest neighbour error, or more if no margin is left at that

    `+w` has the positions of the prototypes with any weight, and a new object is compared with no others.

    >>> T, S = gendat(np.sqrt(distm(gendatb([100, 100], rng=0))), 0.5, rng=0)
    >>> w = T * dlpc(type="mu-sparse", param=0.1)
    >>> len(+w) < 25, float(S * w * testc) < 0.05
    (True, True)
    """
    kind = _checked_type(bias, type, param)
    centre = D.data.mean(axis=0) if bias else np.zeros(D.shape[1])
    values = D.data - centre
    unit = float(np.abs(values).mean()) or 1.0  # the solver's tolerances are absolute
    values /= unit
    planes = [_plane(D, values, y, bool(bias), kind, param, unit) for y in class_signs(D).T]
    weights, offsets = np.column_stack([w for w, _ in planes]) / unit, np.array([b for _, b in planes])
    support = np.flatnonzero(weights.any(axis=1))
    if not len(support):
        raise ValueError(
            f"dlpc({kind!r}) finds no prototype worth any weight. "
            + ("Raise param, or put disnorm before it." if "sparse" in kind else "Check that the classes differ.")
        )
    state = scaled_to_posteriors(D.take(None, support), weights[support], offsets - centre @ weights)
    return state | {"support": support, "columns": support}


def _checked_type(bias: Any, type: str, param: float | None) -> str:
    kind = str(type).lower()
    if bias not in (0, 1):
        raise ValueError(f"dlpc takes a bias of True or False first, not {bias!r}; write dlpc(type='c-sparse').")
    if kind not in _TYPES:
        raise ValueError(f"dlpc has no type {type!r}; choose from {list(_TYPES)}.")
    if param is not None and "sparse" not in kind:
        raise ValueError(f"dlpc({kind!r}) has no parameter; leave it out, or use 'c-sparse' or 'mu-sparse'.")
    if param is not None and not 0 < param < np.inf:
        raise ValueError(f"dlpc({kind!r}) needs a finite parameter above zero, not {param!r}.")
    return kind


def _plane(
    D: DisDataset, values: Floats, y: Floats, bias: bool, kind: str, param: float | None, unit: float
) -> tuple[Floats, float]:
    if kind == "mu-sparse":
        return _widest_margin(D, values, y, bias, param)
    if kind == "c-sparse":
        return sparse_plane(values, y, np.full(len(y), min(unit * (param or 1), _PRICE_OF_SLACK)), bias)
    sides = np.where(y > 0, (y > 0).sum(), (y < 0).sum())
    weights, offset = sparse_plane(values, y, _PRICE_OF_SLACK * sides.min() / sides, bias)
    if kind == "simple" and (y * (values @ weights + offset)).min() < 0.99:
        raise ValueError("dlpc('simple') needs classes that a plane separates, and these overlap; use 'standard'.")
    return weights, offset


def _widest_margin(D: DisDataset, values: Floats, y: Floats, bias: bool, mu: float | None) -> tuple[Floats, float]:
    # Beyond this share the margin has no end, as the bias can push the whole smaller side into it.
    limit = 2 * min((y > 0).mean(), (y < 0).mean()) if bias else 1.0
    if mu is not None:
        if mu > limit:
            raise ValueError(f"dlpc('mu-sparse') needs param up to {limit:.3g} for these class sizes, not {mu:g}.")
        return sparse_plane(values, y, np.ones(len(y)), bias, mu * len(y))
    mu = max(0.01, 1.3 * _neighbour_error(D, y))
    while True:
        plane = sparse_plane(values, y, np.ones(len(y)), bias, min(mu, 0.9 * limit) * len(y))
        if plane[0].any() or mu >= 0.9 * limit:
            return plane
        mu *= 1.5


def _neighbour_error(D: DisDataset, y: Floats) -> float:
    """Of one class against the rest, by the labelled prototypes outside an object's own group."""
    rows, columns = D.units
    nearest = np.where((rows[:, None] == columns) | (D.prototypes.nlab < 0), np.inf, D.data).argmin(axis=1)
    return float(np.mean((D.prototype_nlab[nearest] == D.nlab[y.argmax()]) != (y > 0)))
