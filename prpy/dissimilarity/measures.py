"""The measures that `proxm` knows by name, and which of its options each one takes."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from numbers import Real
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Floats, Mask
from prpy.core.measured import Measure
from prpy.dissimilarity.callables import call_pairs, on_workers
from prpy.dissimilarity.distortion import image_distortion
from prpy.dissimilarity.divergence import kullback_leibler
from prpy.dissimilarity.edit import edit
from prpy.dissimilarity.hausdorff import hausdorff
from prpy.dissimilarity.vector_measures import VECTOR_MEASURES, WITH_PARAMETER
from prpy.dissimilarity.warping import dtw

_OBJECT_MEASURES: dict[str, Callable[..., Measure]] = {
    "edit": edit,
    "dtw": partial(dtw, True),
    "asymmetric_dtw": partial(dtw, False),
    "hausdorff": partial(hausdorff, False, False),
    "modified_hausdorff": partial(hausdorff, False, True),
    "directed_hausdorff": partial(hausdorff, True, False),
    "directed_modified_hausdorff": partial(hausdorff, True, True),
    "image_distortion": image_distortion,
}
_NAMED = _OBJECT_MEASURES | {"kl": kullback_leibler}
_ESTIMATING = ("seuclidean", "mahalanobis")
_UNSET = {"p": 1, "symmetric": False}


def takes_vectors(params: dict[str, Any]) -> bool:
    return isinstance(params["type"], str) and params["type"] not in _OBJECT_MEASURES


def measure_of(params: dict[str, Any]) -> Measure:
    """The measure that the parameters of `proxm` describe."""
    kind = params["type"]
    if callable(kind):
        options = _options(params, ("symmetric", "n_jobs"), "; give a function its own with functools.partial")
        return Measure(partial(on_workers, partial(call_pairs, kind), params["n_jobs"]), "symmetric" in options)
    kind = str(kind)
    if kind in _NAMED:
        options = _options(params, _keywords(kind) + ("n_jobs",) * (kind in _OBJECT_MEASURES))
        n_jobs = options.pop("n_jobs", None)
        measure = _NAMED[kind](**options)
        return measure if n_jobs is None else replace(measure, matrix=partial(on_workers, measure.matrix, n_jobs))
    if kind not in VECTOR_MEASURES and kind not in _ESTIMATING:
        names = ", ".join(name for name in (*_NAMED, *VECTOR_MEASURES, *_ESTIMATING) if len(name) > 1)
        raise ValueError(f"proxm has no type {kind!r}; give a function of two objects, or one of {names}.")
    if not isinstance(params["p"], Real) or params["p"] != params["p"]:
        raise ValueError(f"proxm needs a number for p, not {params['p']!r}; regoptc or rbsvc can find one.")
    function = VECTOR_MEASURES.get(kind, VECTOR_MEASURES["euclidean"])
    _options(params, () if kind in _ESTIMATING else ("p", "weights") if function in WITH_PARAMETER else ("weights",))
    weights = params["weights"] if kind not in _ESTIMATING else params.get("whitener")
    return Measure(partial(_between_vectors, function, float(params["p"]), weights), symmetric=True, costly=False)


@cache
def _keywords(kind: str) -> tuple[str, ...]:
    return tuple(inspect.signature(_NAMED[kind]).parameters)


def _options(params: dict[str, Any], accepted: tuple[str, ...], remedy: str = "") -> dict[str, Any]:
    """The options that were given, all of which the measure must use."""
    given = {
        name: value
        for name, value in params.items()
        if value is not None and name not in ("type", "whitener") and (name not in _UNSET or value != _UNSET[name])
    }
    for name in given.keys() - accepted:
        kind = getattr(params["type"], "__name__", params["type"])
        raise ValueError(
            f"proxm({kind!r}) does not use {name}; it takes {', '.join(accepted) or 'no options'}{remedy}."
        )
    return given


def _between_vectors(
    function: Callable[..., Floats], p: float, weights: Any, X: Array, Y: Array, todo: Mask | None
) -> Floats:
    if weights is not None:
        X, Y = (X @ weights, Y @ weights) if np.ndim(weights) == 2 else (X * weights, Y * weights)
    return function(X, Y, p)


def estimates(params: dict[str, Any], prototypes: Floats) -> dict[str, Floats]:
    """What a metric learns from the prototypes, and keeps if some are pruned. Directions without spread are dropped."""
    if params["type"] not in _ESTIMATING:
        return {}
    if len(prototypes) < 2:
        raise ValueError(f"proxm({params['type']!r}) estimates a spread, so it needs two training objects or more.")
    varies = np.ptp(prototypes, axis=0) > 0
    scales = varies / np.where(varies, prototypes.std(axis=0, ddof=1), 1)
    if params["type"] == "seuclidean":
        return {"whitener": scales}
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(prototypes * scales, rowvar=False)))
    kept = variances > 1e-12 * variances[-1]
    return {"whitener": scales[:, None] * axes[:, kept] / np.sqrt(variances[kept])}
