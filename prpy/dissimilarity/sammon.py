"""Nonlinear scaling, which minimises the stress Σ dᵢⱼ^q (dᵢⱼ - ‖yᵢ - yⱼ‖)² / Σ dᵢⱼ^(q+2)."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from prpy.core.arguments import finite_number, whole_number
from prpy.core.arrays import Floats, row_blocks
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.feedback import warn
from prpy.core.functions import trainable
from prpy.core.mapping import Trained
from prpy.core.randomness import Seed, generator
from prpy.core.threads import in_threads, one_blas_thread
from prpy.dissimilarity.embedding import classical_scaling
from prpy.dissimilarity.symmetry import distances_for, symmetric_distances_for

__all__ = ["mds"]

_PAIRS_IN_A_TASK = 1 << 18


def _weighted(distances: Floats, unit: float, q: float) -> tuple[Floats, Floats]:
    """The dissimilarities in units of their scale, and their weights; a pair at zero has none if q is negative."""
    scaled = np.divide(distances, unit, order="C")
    return scaled, np.power(scaled, q, out=np.zeros_like(scaled), where=(scaled > 0) | (q >= 0))


def _placed(w: Trained, D: DisDataset) -> Floats:
    from prpy.dissimilarity.matrix_kernels import place

    distances, anchors = distances_for(D, "mds"), np.ascontiguousarray(w.configuration.T / w.unit)
    blocks = row_blocks(len(distances), distances.shape[1], _PAIRS_IN_A_TASK)
    points = in_threads(lambda rows: place(anchors, *_weighted(distances[rows], w.unit, w.q)), blocks)
    return np.vstack(points) * float(w.unit)


@trainable(_placed, takes="dissimilarities", shows="configuration")
def mds(
    D: DisDataset,
    k: Any = 2,
    *,
    q: float = 0,
    init: str = "cs",
    etol: float = 1e-7,
    maxiter: int = 1000,
    rng: Seed = None,
) -> State:
    """Nonlinear scaling to `k` dimensions. A pair weighs d^q: q=-1 is Sammon's mapping, which keeps neighbours best.

    It starts from classical scaling ('cs'), at 'random', or from coordinates given as `k`, and stops when a step lowers
    the stress by less than a share `etol`. `+w` has the coordinates and `w.stress` their stress. A new object goes
    where its own stress to the training objects is lowest, searched from the nearest of them.

    >>> D = np.sqrt(distm(gendatd(30, 3, rng=0)))
    >>> w = D * mds(2, q=-1)
    >>> (D * w).shape, w.stress < 0.01
    ((30, 2), True)
    """
    q, etol = finite_number(q, "q", "mds"), finite_number(etol, "etol", "mds", 0)
    maxiter, distances = whole_number(maxiter, 1, "maxiter", "mds"), symmetric_distances_for(D, "mds")
    unit = float(distances.mean()) or 1.0
    scaled, weights = _weighted(distances, unit, q)
    np.fill_diagonal(weights, 0)
    start = _start(scaled, k if np.ndim(k) < 2 else np.divide(k, unit), init, rng)
    points, stress = _minimised(start, scaled, weights, etol, maxiter)
    return {"configuration": points * unit, "stress": stress, "unit": unit}


def _start(distances: Floats, k: Any, init: str, rng: Seed) -> Floats:
    if init not in ("cs", "random"):
        raise ValueError(f"mds starts from init='cs' or 'random', not {init!r}; give other coordinates in place of k.")
    if np.ndim(k) == 2:
        if len(k) != len(distances) or not np.isfinite(k).all():
            raise ValueError(
                f"mds needs finite starting coordinates for {len(distances)} objects; give a row for each."
            )
        return np.asarray(k)
    if init == "random":
        return generator(rng).normal(size=(len(distances), whole_number(k, 1, "the dimensions", "mds")))
    return np.asarray(classical_scaling(distances, whole_number(k, 1, "the dimensions", "mds"))["configuration"])


def _minimised(start: Floats, distances: Floats, weights: Floats, etol: float, maxiter: int) -> tuple[Floats, float]:
    from prpy.dissimilarity.matrix_kernels import stress_of_rows

    blocks = row_blocks(len(distances), distances.shape[1], _PAIRS_IN_A_TASK)
    # Each object moves in a unit that suits the weight on it; L-BFGS then needs far fewer steps when q is not zero.
    units = 1 / np.sqrt(np.maximum(weights.sum(axis=1), 1e-12 * weights.max() or 1))

    def stress(flat: Floats) -> tuple[float, Floats]:
        points = flat.reshape(-1, len(start)) * units
        gradient = np.empty_like(points)
        parts = in_threads(lambda at: stress_of_rows(points, distances, weights, at.start, at.stop, gradient), blocks)
        return sum(parts), (4 * gradient * units).ravel()

    def log_stress(flat: Floats) -> tuple[float, Floats]:
        """A logarithm makes the tolerance relative, also for a stress near zero."""
        value, gradient = stress(flat)
        return np.log(value / total + 1e-12), gradient / (value + 1e-12 * total)

    total = float(np.einsum("ij,ij,ij->", weights, distances, distances)) or 1.0
    options = {"maxiter": maxiter, "maxfun": 10 * maxiter, "ftol": etol / 10, "gtol": 0}
    with one_blas_thread():
        found = scipy.optimize.minimize(
            log_stress, (start.T / units).ravel(), jac=True, method="L-BFGS-B", options=options
        )
    if found.status == 1:
        warn(f"mds stopped after {maxiter} steps with the stress still falling; raise maxiter or etol.")
    return (found.x.reshape(-1, len(start)) * units).T, stress(found.x)[0] / total
