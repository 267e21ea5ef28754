"""The quadratic discriminant without priors."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.covariance import (
    class_covariances,
    class_means,
    class_whitenings,
    log_normal_densities,
    regularised,
)
from prpy.classifiers.one_against_rest import likelihood_slopes, sigmoid_scores
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import trainable
from prpy.core.mapping import Trained

__all__ = ["quadrc"]


def _merged(sizes: Ints, means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """The mean and the unbiased covariance of several classes together."""
    mean = means[0] + sizes @ (means - means[0]) / sizes.sum()
    scatter = np.tensordot(sizes - 1, covariances, 1) + ((means - mean).T * sizes) @ (means - mean)
    return mean, scatter / max(1, sizes.sum() - 1)


def _log_ratios(X: Floats, state: State) -> Floats:
    own, rest = np.hsplit(log_normal_densities(X, state["means"], state["whiteners"], state["log_peaks"]), 2)
    return np.asarray(own - rest)


def _scores(w: Trained, A: Dataset) -> Floats:
    return sigmoid_scores(_log_ratios(A.data, w.state) * w.slopes)


@trainable(_scores, gives="scores", ranges={"r": (1e-8, 0.5), "s": (1e-8, 0.5)})
def quadrc(A: Dataset, r: float = 0, s: float = 0) -> State:
    """The ratio of the normal densities of each class and of the rest, regularised as in `qdc`, as posteriors.

    For two classes it gives the labels of `qdc` with equal priors.

    >>> A = gendath([80, 20], rng=0)
    >>> bool((A * quadrc(A) * labeld == A * qdc(setprior(A, [0.5, 0.5])) * labeld).all())
    True
    """
    means, deviations = class_means(A)
    covariances = class_covariances(A, deviations, "quadrc")
    if len(means) > 2:
        rests = [_merged(A.class_sizes[x], means[x], covariances[x]) for x in ~np.eye(len(means), dtype=bool)]
        means = np.concatenate([means, [mean for mean, _ in rests]])
        covariances = np.concatenate([covariances, [G for _, G in rests]])
    whiteners, log_peaks = class_whitenings(
        means, np.array([regularised(G, r, s, None, "quadrc") for G in covariances])
    )
    state = {"means": means, "whiteners": whiteners, "log_peaks": log_peaks}
    return state | {"slopes": likelihood_slopes(A, _log_ratios(A.data, state))}
