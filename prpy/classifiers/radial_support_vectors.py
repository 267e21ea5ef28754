"""Support vector classifiers that choose their own radial basis kernel and their own C."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.kernel_expansion import TrainingKernel, training_kernel
from prpy.classifiers.margin_solver import Discriminant, optimised
from prpy.classifiers.neighbours import among_themselves
from prpy.classifiers.one_against_rest import class_signs
from prpy.classifiers.parzen import parzenc
from prpy.classifiers.support_vectors import against_the_rest, margin_scores
from prpy.core.arguments import positive
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.dissimilarity.proximity import proxm
from prpy.evaluation.tuning import regoptc

__all__ = ["pksvc", "rbsvc"]

_LARGEST_C = 1e4
_NEAR_ENOUGH = 0.01
_FEWEST_FOR_A_SEARCH = 20


def _with_nu(gram: TrainingKernel, signs: Floats, nu: float) -> tuple[Discriminant, float, float]:
    """The ν-machine is the C-machine with Σα = ν n C. Returns it with its C and its ν, which falls as C grows."""
    C, start, below, above, last = 1.0, None, 0.0, np.inf, None
    while True:
        found = optimised(gram, signs, C, start)
        reached = float(np.abs(found.beta).mean() / C)
        excess = np.log(reached / nu)
        below, above = (C, above) if excess > 0 else (below, C)
        if abs(excess) < _NEAR_ENOUGH or below == _LARGEST_C or above < below * (1 + _NEAR_ENOUGH):
            return found, C, reached
        # A secant on logarithms, where the slope is -1 for a hard margin and nearer to 0 for a soft one.
        slope = -0.5 if last is None else min((excess - last[1]) / np.log(C / last[0]), -0.02)
        last, guess = (C, excess), min(C * np.exp(np.clip(-excess / slope, -3, 3)), _LARGEST_C)
        guess = float(guess if below < guess < above else np.sqrt(below * above))
        C, start = guess, np.clip(found.beta * (guess / C), -guess, guess)


def _with_width(A: Dataset, sig: float, user: str) -> State:
    kernel, signs = proxm("r", sig), class_signs(A)
    gram, neighbours = training_kernel(A, kernel, user), among_themselves(A).nearest(1)[0][:, 0]
    errors = np.mean(signs != signs[neighbours], axis=0)
    smaller_side = np.minimum(np.mean(signs > 0, axis=0), np.mean(signs < 0, axis=0))
    wanted = 2 * np.minimum(np.maximum(errors, 0.01), 0.8 * smaller_side)
    found, C, nu = zip(*(_with_nu(gram, *problem) for problem in zip(signs.T.copy(), wanted, strict=True)), strict=True)
    chosen = {"sig": sig, "C": C[0], "nu": nu[0]} if len(C) == 1 else {"sig": sig, "C": np.array(C), "nu": np.array(nu)}
    return against_the_rest(A, gram, list(found)) | chosen


def _parzen_width(A: Dataset) -> float:
    return float(3 * np.sqrt(2) * parzenc.default.map(A).h)


@trainable(margin_scores, gives="scores", ranges={"alf": (0.25, 8.0)})
def pksvc(A: Dataset, alf: float = 1) -> State:
    """The ν-support vector classifier with a radial basis kernel of width `alf` · 3√2 times that of `parzenc`.

    ν is twice the leave-one-out error of the nearest neighbour rule. It equals `svc(w.kernel, w.C)`; `w.nu` is the
    ν that it reached, with C at most 10,000.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> w = T * pksvc
    >>> bool((S * w * labeld == S * svc(T, w.kernel, w.C) * labeld).all())
    True
    """
    return _with_width(A, positive(alf, "alf", "pksvc") * _parzen_width(A), "pksvc")


@trainable(margin_scores, gives="scores")
def rbsvc(A: Dataset, sig: float | None = None) -> State | Trained:
    """`pksvc` with the kernel width `sig`, or with the width that cross-validates best, as `w.sig`.

    The search runs from the median distance between neighbours to the largest from the mean. With a class of fewer than
    20 objects there is none, and the width is that of `pksvc`.

    >>> T, S = gendat(gendatb(rng=0), 0.5, rng=0)
    >>> float(S * (T * rbsvc) * testc) < 0.1
    True
    """
    if sig is not None:
        return _with_width(A, positive(sig, "sig", "rbsvc"), "rbsvc")
    squares = among_themselves(A).nearest(1)[1]
    squares = squares[(squares > 0) & (squares < np.inf)]
    if A.class_sizes.min() < _FEWEST_FOR_A_SEARCH or not len(squares):
        return _with_width(A, _parzen_width(A), "rbsvc")
    bounds = np.sqrt([np.median(squares), ((A.data - A.data.mean(axis=0)) ** 2).sum(axis=1).max()])
    tuned: Trained = regoptc(A, rbsvc, {"sig": tuple(sorted(bounds.tolist()))})
    return tuned
