"""Fitting a mixture of normal densities to an array, by expectation-maximisation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from prpy.classifiers.covariance import centred, class_whitenings, feature_scales, log_normal_densities, regularised
from prpy.clustering.kmeans import k_means
from prpy.core.arrays import Floats, Ints, counted, log_sum_exp
from prpy.core.feedback import warn
from prpy.core.memory import require_memory

_SMALLEST_GAIN = 1e-4  # in the mean log likelihood
_MOST_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Mixture:
    shares: Floats
    means: Floats
    covariances: Floats

    def log_joint(self, X: Floats) -> Floats:
        """Share times density, a column for each component."""
        whiteners, log_peaks = class_whitenings(self.means, self.covariances)
        return log_normal_densities(X, self.means, whiteners, log_peaks + np.log(self.shares))


@dataclass(frozen=True)
class MixtureFit:
    """The settings of a fit: covariances are regularised as in `qdc`, and memberships are 'soft' or 'crisp'."""

    user: str
    r: float = 0
    s: float = 0
    m: float | None = None
    labtype: str = "soft"

    def of_size(self, X: Floats, k: int, rng: np.random.Generator) -> Mixture:
        """Started from k-means on the standardised features, so that their units do not matter."""
        if k > len(X):
            raise ValueError(f"{self.user} cannot fit {k} components to {counted(len(X), 'object')}; ask for fewer.")
        start = k_means(centred(X)[1] / feature_scales(X), k, rng, self.user)[0] if k > 1 else np.zeros(len(X), int)
        mixture = self.started_from(X, start)
        if len(mixture.shares) < k:
            warn(f"{self.user} keeps {len(mixture.shares)} of {k} components: the others were left without objects.")
        return mixture

    def started_from(self, X: Floats, component: Ints) -> Mixture:
        check_labtype(self.labtype, self.user)
        count, features = int(component.max()) + 1, X.shape[1]
        require_memory(32 * count * features**2, f"{self.user} on {features} features", "Put pcam before it.")
        centre, X = centred(X)
        mixture, likelihood = self._estimated(X, np.eye(count)[component]), -np.inf
        for _ in range(_MOST_STEPS if count > 1 else 0):
            logs = mixture.log_joint(X)
            totals = log_sum_exp(logs)
            soft = self.labtype == "soft"
            mixture = self._estimated(X, np.exp(logs - totals) if soft else np.eye(logs.shape[1])[logs.argmax(axis=1)])
            gain, likelihood = totals.sum() / len(X) - likelihood, totals.sum() / len(X)
            if abs(gain) < _SMALLEST_GAIN:
                break
        else:
            if count > 1:
                warn(f"{self.user} had not settled after {_MOST_STEPS} steps; ask for fewer components, or regularise.")
        return Mixture(mixture.shares, mixture.means + centre, mixture.covariances)

    def _estimated(self, X: Floats, memberships: Floats) -> Mixture:
        sizes = memberships.sum(axis=0)
        memberships, sizes = memberships.T[sizes >= 0.5], sizes[sizes >= 0.5]
        means = memberships @ X / sizes[:, None]
        scatters = np.empty((len(sizes), X.shape[1], X.shape[1]))
        for scatter, mean, roots in zip(scatters, means, np.sqrt(memberships), strict=True):
            weighted = X - mean
            weighted *= roots[:, None]
            np.matmul(weighted.T, weighted, out=scatter)
        # The object that a mean costs is given back with the pooled covariance, so that no component can collapse.
        scatters += scatters.sum(axis=0) / max(1, len(X) - len(sizes))
        covariances = scatters / sizes[:, None, None]
        if self.r or self.s or self.m is not None:
            covariances = np.array([regularised(G, self.r, self.s, self.m, self.user) for G in covariances])
        return Mixture(sizes / sizes.sum(), means, covariances)


def check_labtype(labtype: str, user: str) -> None:
    if labtype not in ("soft", "crisp"):
        raise ValueError(f"{user} takes labtype 'soft', which shares objects out, or 'crisp', but not {labtype!r}.")
