"""Fitting a mixture of normal densities to an array, by expectation-maximisation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prpy.classifiers.covariance import centred, class_whitenings, feature_scales, log_normal_densities, regularised
from prpy.clustering.kmeans import k_means
from prpy.core.arrays import Floats, Ints, counted, log_sum_exp
from prpy.core.feedback import warn
from prpy.core.memory import require_memory

_SMALLEST_GAIN = 1e-4  # in the mean log likelihood
_MOST_STEPS = 1000


class Mixture(NamedTuple):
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

    def __post_init__(self) -> None:
        check_labtype(self.labtype, self.user)

    def of_size(self, X: Floats, k: int, rng: np.random.Generator) -> Mixture:
        """Started from k-means on the standardised features, so that their units do not matter."""
        if k > len(X):
            raise ValueError(f"{self.user} cannot fit {k} components to {counted(len(X), 'object')}; ask for fewer.")
        start = k_means(X / feature_scales(X), min(k, len(X)), rng, self.user)[0] if k > 1 else np.zeros(len(X), int)
        mixture = self.started_from(X, start)
        if len(mixture.shares) < k:
            warn(f"{self.user} keeps {len(mixture.shares)} of {k} components: the others were left without objects.")
        return mixture

    def started_from(self, X: Floats, component: Ints) -> Mixture:
        count, features = int(component.max()) + 1, X.shape[1]
        require_memory(32 * count * features**2, f"{self.user} on {features} features", "Put pcam before it.")
        centre, X = centred(X)
        mixture = self._estimated(X, np.eye(count)[component])
        mixture = self._settled(X, mixture) if count > 1 else mixture
        return Mixture(mixture.shares, mixture.means + centre, mixture.covariances)

    def _settled(self, X: Floats, mixture: Mixture) -> Mixture:
        likelihoods, soft = [], self.labtype == "soft"
        for _ in range(_MOST_STEPS):
            logs = mixture.log_joint(X)
            totals = log_sum_exp(logs)
            mixture = self._estimated(X, np.exp(logs - totals) if soft else np.eye(logs.shape[1])[logs.argmax(axis=1)])
            likelihoods.append(float(totals.sum()) / len(X))
            # Regularised steps can also alternate between two fits.
            if any(abs(likelihoods[-1] - before) < _SMALLEST_GAIN for before in likelihoods[-3:-1]):
                return mixture
        warn(f"{self.user} had not settled after {_MOST_STEPS} steps; ask for fewer components, or regularise.")
        return mixture

    def _estimated(self, X: Floats, memberships: Floats) -> Mixture:
        """For X with mean zero."""
        sizes = memberships.sum(axis=0)
        if sizes.min() < 0.5:
            memberships, sizes = memberships[:, sizes >= 0.5], sizes[sizes >= 0.5]
        means = memberships.T @ X / sizes[:, None]
        scatters = np.empty((len(sizes), X.shape[1], X.shape[1]))
        for scatter, mean, roots in zip(scatters, means, np.sqrt(memberships.T), strict=True):
            weighted = X - mean
            weighted *= roots[:, None]
            np.matmul(weighted.T, weighted, out=scatter)
        # The object that a mean costs is given back with the pooled covariance, so that no component can collapse.
        pooled, between = scatters.sum(axis=0) / max(1, len(X) - len(sizes)), sizes @ means**2 / len(X)
        if len(sizes) > 1:  # components that each take one value of a discrete feature would be spikes
            pooled.flat[:: len(pooled) + 1] += (pooled.diagonal() < 1e-12 * between) * between
        scatters += pooled
        return Mixture(sizes / sizes.sum(), means, self.regularised(scatters / sizes[:, None, None]))

    def regularised(self, covariances: Floats) -> Floats:
        if not (self.r or self.s or self.m is not None):
            return covariances
        return np.array([regularised(G, self.r, self.s, self.m, self.user) for G in covariances])


def check_labtype(labtype: str, user: str) -> None:
    if labtype not in ("soft", "crisp"):
        raise ValueError(f"{user} takes labtype 'soft', which shares objects out, or 'crisp', but not {labtype!r}.")
