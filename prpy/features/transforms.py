"""Fixed transforms of features, dissimilarities and classifier outputs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Floats, counted, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.mapping import Trained
from prpy.core.scores import Scores
from prpy.core.sources import Stored
from prpy.core.threads import in_threads
from prpy.evaluation.decisions import log_odds, output_rule

__all__ = ["featsel", "invsigm", "mapm", "normm", "sigm"]

_TINY = float(np.finfo(float).tiny)


@fixed()
def normm(A: Dataset, p: float = 1) -> Dataset:
    """Scale each object to Minkowski length one. An object of zeros stays so, and prototypes stay prototypes.

    >>> +(prdataset([[3, 4], [0, 0]]) * normm(2))
    array([[0.6, 0.8],
           [0. , 0. ]])
    """
    if not p > 0:
        raise ValueError(f"normm needs a positive order p, such as 1 or 2, but got {p}.")
    X = A.data
    if isinstance(A, Scores) and A.exponential:  # densities may all have underflowed
        top = A.values.max(axis=1, keepdims=True)
        X = np.exp(A.values - np.where(np.isfinite(top), top, 0))
    with np.errstate(over="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", X, X)) if p == 2 else np.linalg.norm(X, p, axis=1)
    extreme = (lengths == np.inf) | (lengths < _TINY ** (0.5 / min(max(p, 1), 1e3)))
    if extreme.any():  # the powers overflowed or underflowed
        largest = np.maximum(np.abs(X[extreme]).max(axis=1), _TINY)
        lengths[extreme] = largest * np.linalg.norm(X[extreme] / largest[:, None], p, axis=1)
    return A.with_values(X / np.where(lengths > 0, lengths, 1)[:, None])


def _sigmoid(X: Floats, scale: float) -> Floats:
    values = np.empty(X.shape)

    def fill(rows: slice) -> None:
        scipy.special.expit(np.divide(X[rows], scale, out=values[rows]), out=values[rows])

    in_threads(fill, row_blocks(len(X), X.shape[1], 1 << 17))
    return values


@output_rule(lazy=True, columnwise=True)
def sigm(A: Dataset, scale: float = 1) -> Dataset:
    """The sigmoid 1 / (1 + exp(-x / scale)) of each entry.

    >>> +(prdataset([[0, np.log(9)]]) * sigm(2))
    array([[0.5 , 0.75]])
    """
    if np.ndim(scale) or not scale:
        raise ValueError(f"sigm divides by its scale, so that is one number other than zero, but got {scale!r}.")
    return A.map(_sigmoid, scale)


def _logit(X: Floats) -> Floats:
    if not ((X >= 0) & (X <= 1)).all():
        raise ValueError(
            f"invsigm needs numbers from 0 to 1, but got {X.min():g} to {X.max():g}; put classc or sigm before it."
        )
    return np.asarray(np.log(X + _TINY) - np.log(1 - X + _TINY))


@output_rule(takes="scores", columnwise=True)
def invsigm(A: Dataset) -> Dataset:
    """The inverse of `sigm`: log odds from posteriors, also from those that round to one.

    >>> +(prdataset([[-2, 3]]) * sigm * invsigm)
    array([[-2.,  3.]])
    """
    if not (isinstance(A, Scores) and A.exponential and A.shape[1] > 1):
        return A.map(_logit)
    posteriors = np.abs(A.data.sum(axis=1, keepdims=True) - 1) < 1e-12
    odds = np.nan_to_num(log_odds(A.values), neginf=np.log(_TINY), posinf=-np.log(_TINY))
    return A.with_values(np.where(posteriors, odds, _logit(A.data)))


def _packed_arguments(*args: Any) -> tuple[Any, ...]:
    after = 1 if args and (callable(args[0]) or isinstance(args[0], str)) else 2
    return (*args[:after], args[after:]) if args[after:] else args


@fixed(takes="objects", older_form=_packed_arguments, sample="'sqrt'")
def mapm(A: Dataset, function: Callable[..., Any] | str, args: tuple[Any, ...] = ()) -> Dataset:
    """`function(+A, *args)` as a step: your own function, or NumPy's by name. It gives a row for each object.

    Dissimilarities stay dissimilarities, in both directions, when their shape stays.

    >>> +(prdataset([[1, 2], [3, 4]]) * mapm("power", 2) * mapm(lambda X: X.sum(axis=1)))
    array([[ 5.],
           [25.]])
    """
    command = getattr(np, function, None) if isinstance(function, str) else function
    if not callable(command):
        raise ValueError(f"mapm needs a function, or the name of one of NumPy, but got {function!r}.")
    if isinstance(command, np.ufunc) and not command.signature:
        return A.map(command, *args)
    values = np.array(command(A.data, *args), dtype=np.float64)
    if values.ndim not in (1, 2) or len(values) != len(A):
        raise ValueError(
            f"The function in mapm gave shape {values.shape} for {counted(len(A), 'object')}; "
            "let it return a row or a number for each."
        )
    if values.shape != A.shape or A.is_raw:
        return A.with_data(values)
    if not (isinstance(A, DisDataset) and A.source.has_reverse):
        return A.with_values(values)
    backward = None if A.source.symmetric else np.array(command(A.required_reverse("mapm").data, *args), np.float64)
    return A.on(Stored(values, backward, symmetric=A.source.symmetric), A, A.prototypes)


def _size_before_positions(*args: Any) -> tuple[Any, ...]:
    if len(args) == 2 and isinstance(args[0], int | np.integer) and not isinstance(args[1], bool | np.bool_):
        return None, args[1], None, args[0]
    return args


@fixed(takes="objects", shows="J", older_form=_size_before_positions, sample="[2, 0]")
def featsel(A: Dataset, J: Any, invert: bool = False, k: int | None = None) -> Dataset:
    """The features at positions `J`, or with these names; with `invert`, the others.

    The older `featsel(k, J)` also checks that the data have `k` features.

    >>> +(prdataset([[10, 11, 12]]) * featsel([2, 0]))
    array([[12., 10.]])
    """
    if A.is_raw:
        A.numbers("featsel")  # raises
    if k not in (None, A.shape[1]):
        raise ValueError(f"featsel({k}, J) needs {k} features, but got {A.shape[1]}; use featsel(J) for any number.")
    J = +J if isinstance(J, Trained) else J
    if not invert:
        return A[:, J]
    positions = np.arange(A.shape[1])
    return A.take(None, np.setdiff1d(positions, A[:1].with_data(positions[None], A.featlab)[:, J].values))
