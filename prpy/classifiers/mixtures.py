"""Mixtures of normal densities, as a classifier and as one density."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.covariance import (
    class_covariances,
    class_means,
    class_whitenings,
    log_normal_densities,
    log_prior,
)
from prpy.classifiers.densities import density_output
from prpy.classifiers.mixture_fit import MixtureFit
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.randomness import Seed, generator
from prpy.features.scaling import with_classes

__all__ = ["gaussm", "mogc"]


def _mixture_state(A: Dataset, counts: Any, fit: MixtureFit, rng: Seed) -> State:
    classes = len(A.lablist)
    if np.size(counts) not in (1, classes):
        raise ValueError(
            f"{fit.user} got {np.size(counts)} numbers of components; give one, or {classes}: one a class."
        )
    counts = [whole_number(k, 1, "the components", fit.user) for k in np.ravel(counts).tolist()]
    if max(counts) == 1:
        shares, nlab, (means, deviations) = np.ones(classes), np.arange(classes), class_means(A)
        covariances = fit.regularised(class_covariances(A, deviations, fit.user))
    else:
        stream = generator(rng)
        mixtures = [fit.of_size(A.data[A.nlab == j], counts[j % len(counts)], stream) for j in range(classes)]
        shares, means, covariances = map(np.concatenate, zip(*mixtures, strict=True))
        nlab = np.repeat(np.arange(classes), [len(mixture.shares) for mixture in mixtures])
    whiteners, log_peaks = class_whitenings(means, covariances)
    components = {"prior": shares * A.prior[nlab], "nlab": nlab, "means": means, "covariances": covariances}
    return components | {"whiteners": whiteners, "log_peaks": log_peaks + np.log(shares) + log_prior(A)[nlab]}


def _class_scores(w: Trained, A: Dataset) -> Floats:
    logs = log_normal_densities(A.data, w.means, w.whiteners, w.log_peaks)
    return np.asarray(np.logaddexp.reduceat(logs, np.flatnonzero(np.diff(w.nlab, prepend=-1)), axis=1))


@trainable(_class_scores, gives="scores", ranges={"n": (1, 10), "r": (1e-8, 0.5), "s": (1e-8, 0.5)})
def mogc(A: Dataset, n: Any = None, r: float = 0, s: float = 0, *, labtype: str = "soft", rng: Seed = None) -> State:
    """The Bayes classifier for a mixture of `n` normal densities in each class, regularised as in `qdc`.

    `n` is one number or one a class. By default it is 2, and 1 for a class with at most one object more than there are
    features. Component j has `w.prior[j]`, `w.means[j]` and `w.covariances[j]`, and is of class `w.nlab[j]`.

    >>> T, S = gendat(gendatb(400, rng=0), 0.5, rng=0)
    >>> float(S * (T * mogc(3, rng=0)) * testc) < 0.05
    True
    """
    n = np.where(A.class_sizes > A.shape[1] + 1, 2, 1) if n is None else n
    return _mixture_state(A, n, MixtureFit("mogc", r, s, None, labtype), rng)


def _density(w: Trained, A: Dataset) -> Dataset:
    return density_output(w, A, log_normal_densities(A.data, w.means, w.whiteners, w.log_peaks))


@trainable(_density)
def gaussm(
    A: Dataset,
    k: Any = 1,
    r: float = 0,
    s: float = 0,
    m: float | None = None,
    *,
    labtype: str = "soft",
    rng: Seed = None,
) -> State:
    """One density: a mixture of `k` normal ones for each class, weighted by the priors and regularised as in `qdc`.

    Train on `+A` to disregard the classes. With `labtype='crisp'` each object serves only its likeliest component.

    >>> w = prdataset([[-1], [0], [1]]) * gaussm
    >>> (+(prdataset([[0]]) * w)).round(4)
    array([[0.3989]])
    """
    return _mixture_state(with_classes(A), k, MixtureFit("gaussm", r, s, m, labtype), rng)
