"""Changing the scale of proximities, entry by entry, so that both directions stay."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from prpy.core.arguments import finite_number
from prpy.core.arrays import Floats
from prpy.core.construct import as_square
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed, trainable
from prpy.core.mapping import Trained
from prpy.core.sources import Stored
from prpy.dissimilarity.spectra import inner_products
from prpy.dissimilarity.symmetry import ROUNDING, own_entries, require_symmetry, symmetric_distances_for

__all__ = ["disnorm", "dissimt"]


def _divided(w: Trained, D: DisDataset) -> DisDataset:
    return D.map(np.divide, w.scale)


@trainable(_divided, takes="dissimilarities", lazy=True, columnwise=True, shows="scale")
def disnorm(D: DisDataset, opt: str = "mean") -> State:
    """Divide by one number, `+w`: the 'mean' or the 'max' of the training dissimilarities between different objects.

    >>> D = disdataset([[0, 1], [3, 0]])
    >>> +(D * (D * disnorm))
    array([[0. , 0.5],
           [1.5, 0. ]])
    """
    if str(opt).lower() not in ("mean", "max"):
        raise ValueError(f"disnorm divides by the 'mean' or the 'max', not by {opt!r}.")
    values, others = D.numbers("disnorm"), ~own_entries(D)
    is_mean = opt.lower() == "mean"
    scale = values.sum(where=others) / max(1, others.sum()) if is_mean else values.max(where=others, initial=0)
    if scale <= 0:
        raise ValueError(
            f"disnorm needs a {opt} above zero, but it is {scale:g}. Train on objects that differ, and convert "
            "similarities with score2dis."
        )
    return {"scale": float(scale)}


def _complement(P: Floats) -> Floats:
    return np.where((P >= -ROUNDING) & (P <= 1 + ROUNDING), 1 - P.clip(0, 1), np.nan)


_FORMULAS: dict[str, Callable[[Floats, float], Any]] = {
    "i identity": lambda P, p: P,
    "neg negative": lambda P, p: -P,
    "neg2 negative2": lambda P, p: -(P**2),
    "d2s s2d": lambda P, p: _complement(P),
    "d2ssq s2dsq": lambda P, p: np.sqrt(_complement(P)),
    "scale": lambda P, p: P / p,
    "rev reverse": lambda P, p: 1 / (p + P),
    "rev2 reverse2": lambda P, p: 1 / (p**2 + P**2),
    "pow power": lambda P, p: P**p,
    "exp exponent": lambda P, p: np.exp(-P / p),
    "exp2 exponent2": lambda P, p: np.exp(-((P / p) ** 2)),
    "gauss": lambda P, p: np.exp(-((P / p) ** 2) / 2),
    "log logarithm": lambda P, p: np.log(P / p),
    "nlog neglog": lambda P, p: -np.log((P + 1) / p),
    "nlog2 neglog2": lambda P, p: -np.log((P**2 + 1) / p**2),
    "sigm sigmoid": lambda P, p: np.tanh(P / p / 2),
    "sigm2 sigmoid2": lambda P, p: np.tanh((P / p) ** 2 / 2),
}
_BY_NAME = {name: formula for names, formula in _FORMULAS.items() for name in names.split()}
_WITHOUT_PARAMETER = [*" ".join(list(_FORMULAS)[:5]).split(), "dis2sim", "sim2dis"]


@fixed(lazy=True, columnwise=True)
def dissimt(P: Dataset, type: str = "pow", par: float = 1) -> Dataset:
    """A fixed transformation of proximities P, with a parameter p above zero. For a matcher's scores see `score2dis`.

    'i' P      'neg' -P      'neg2' -P²      's2d', 'd2s' 1 - P      's2dsq', 'd2ssq' √(1 - P)
    'scale' P/p      'pow' P^p      'rev' 1/(p + P)      'rev2' 1/(p² + P²)
    'exp' exp(-P/p)      'exp2' exp(-P²/p²)      'gauss' exp(-P²/2p²)
    'log' log(P/p)      'nlog' -log((P + 1)/p)      'nlog2' -log((P² + 1)/p²)
    'sigm' tanh(P/2p)      'sigm2' tanh(P²/2p²)

    Two need a square, symmetric matrix: 'dis2sim' gives inner products about the mean, and 'sim2dis' the distances
    √(Pᵢᵢ + Pⱼⱼ - 2 Pᵢⱼ).

    >>> +dissimt(disdataset([[1, 0.75], [0.5, 1]]), "s2d")
    array([[0.  , 0.25],
           [0.5 , 0.  ]])
    """
    name = str(type).lower()
    if name not in _BY_NAME and name not in _WITHOUT_PARAMETER:
        names = ", ".join(names.split()[0] for names in _FORMULAS)
        raise ValueError(f"dissimt has no type {type!r}; choose from {names}, dis2sim and sim2dis.")
    if name in _WITHOUT_PARAMETER and par != 1:
        raise ValueError(f"dissimt({type!r}) has no parameter; leave out the {par!r}.")
    if finite_number(par, "par", "dissimt") <= 0:
        raise ValueError(f"dissimt needs a finite parameter above zero, not {par!r}.")
    if name in _BY_NAME:
        return P.map(partial(_transformed, name, par))
    user = f"dissimt({name!r})"
    D = as_square(P, user)
    values = inner_products(symmetric_distances_for(D, user))[0] if name == "dis2sim" else _kernel_distances(D, user)
    return DisDataset.on(Stored((values + values.T) / 2, symmetric=True), D, D.prototypes)


def _transformed(name: str, par: float, P: Floats) -> Floats:
    with np.errstate(all="ignore"):
        values: Floats = _BY_NAME[name](P, par)
    for value in P[np.isfinite(P) & ~np.isfinite(values)][:1] if not np.isfinite(values).all() else ():
        raise ValueError(
            f"dissimt({name!r}) is not defined for the value {value:g}. Shift or scale the values first; score2dis "
            "takes similarities of any range."
        )
    return values


def _kernel_distances(K: DisDataset, user: str) -> Floats:
    values = K.numbers(user)
    require_symmetry(K, user, "score2dis keeps the asymmetry; symavg removes it.")
    squares = values.diagonal()[:, None] + values.diagonal() - values - values.T
    if squares.min() < -ROUNDING * np.abs(values).max():
        i, j = np.unravel_index(squares.argmin(), squares.shape)
        raise ValueError(
            f"{user} finds objects {i} and {j} more like each other than like themselves, which no distance can "
            "express; use score2dis, which needs no diagonal."
        )
    return np.sqrt(np.maximum(squares, 0))
