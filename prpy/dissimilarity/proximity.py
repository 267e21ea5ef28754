"""From objects to dissimilarities."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prpy.core.arrays import Array, Ints, positions_of
from prpy.core.construct import as_dataset, as_features
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed, trainable
from prpy.core.identity import Prototypes, are_same
from prpy.core.inputs import Inputs
from prpy.core.mapping import Trained
from prpy.core.measured import Measure, Measured
from prpy.dissimilarity.hausdorff import refuse_likely_images
from prpy.dissimilarity.measures import estimates, takes_vectors
from prpy.dissimilarity.measures import measure_of as measure_of

__all__ = ["distm", "proxm"]


@dataclass(frozen=True)
class Premeasured:
    """Stands in for a measure during one validation: all objects against each other, shared by the folds."""

    table: DisDataset


def measured(A: Dataset, prototypes: Dataset, params: dict[str, Any]) -> DisDataset:
    """A against the prototypes; nothing is measured yet."""
    if takes_vectors(params):
        A = Inputs.of(prototypes).find(as_features(A), None, "proxm")
        objects, others = A.numbers("proxm"), prototypes.data
        params = params if "whitener" in params else params | estimates(params, others)
    else:
        objects, others = A.objects, prototypes.objects
    return under_measure(measure_of(params), A, objects, prototypes, others)


def under_measure(measure: Measure, A: Dataset, objects: Array, prototypes: Dataset, others: Array) -> DisDataset:
    """`objects` and `others` are A and the prototypes, in the form that the measure takes."""
    same = are_same(A.rows.ids, prototypes.rows.ids) and _same_objects(objects, others)
    return DisDataset.on(Measured(measure, objects, None if same else others), A, Prototypes.of(prototypes.rows))


def _same_objects(objects: Array, others: Array) -> bool:
    if object in (objects.dtype, others.dtype):
        return all(x is y for x, y in zip(objects, others, strict=True))
    return np.array_equal(objects, others)


def _apply_proxm(w: Trained, A: Dataset) -> DisDataset:
    if not isinstance(w.type, Premeasured):
        return measured(A, w.prototypes, w.params | {"whitener": w.state.get("whitener")})
    table = w.type.table
    block = table.take(positions_of(A.ids, table.ids), positions_of(w.prototypes.ids, table.ids))
    return replace(block, rows=A.rows, given_prior=A.given_prior, prototypes=Prototypes.of(w.prototypes.rows))


def _keep_prototypes(w: Trained, outputs: Ints) -> State:
    return {"prototypes": w.prototypes.take(outputs)}


@trainable(_apply_proxm, takes="objects", gives="dissimilarities", restrict=_keep_prototypes, shows="prototypes")
def proxm(
    A: Dataset,
    type: Any = "d",
    p: float = 1,
    weights: Any = None,
    *,
    symmetric: bool = False,
    n_jobs: int | None = None,
    band: float | None = None,
    insertion: float | None = None,
    deletion: float | None = None,
    substitution: float | None = None,
    threshold: float | None = None,
    patch: int | None = None,
    shift: int | None = None,
    smoothing: float | None = None,
) -> State:
    """Dissimilarities, or a kernel, to the training objects. They are measured only when a later step reads them.

    `type` is a function `f(x, prototype)` of two objects, asymmetric unless `symmetric=True`, or one of these, on
    features that are first multiplied by `weights`:

    'd' distance ‖x-y‖^p     'm' minkowski     'c' city-block    'o' cosine 1-cos    'n' ndiff    'g' hellinger
    'p' polynomial (x·y+1)^p    'h' homogeneous (x·y)^p    's' sigmoid of x·y/p
    'e' exponential exp(-‖x-y‖/p)    'r' radial_basis exp(-‖x-y‖²/p²)

    SciPy's metrics go by their names, such as 'chebyshev'. These take raw objects, and the options shown:

    'edit'              strings or sequences; insertion=1, deletion=1, substitution=1
    'dtw', 'asymmetric_dtw'     series; band, in samples or below 1 as a share of the length
    'hausdorff', 'modified_hausdorff', 'directed_hausdorff', 'directed_modified_hausdorff'
                        sets of points; with a threshold, the pixels of images that are above it
    'image_distortion'  images; patch=3, shift=2
    'kl'                histograms or images; smoothing=0.2, the share of the mass that is spread evenly

    Unlabeled objects become prototypes only if no object has a label.

    >>> words = prdataset(["a", "abc", "abcd"], [1, 2, 2])
    >>> +(words * proxm(words, lambda x, y: len(set(x) - set(y))))
    array([[0., 0., 0.],
           [2., 0., 0.],
           [3., 1., 0.]])
    """
    params = dict(locals())
    del params["A"]
    if not isinstance(type, Premeasured):
        measure_of(params)
    if takes_vectors(params):
        A = as_features(A)
        A.numbers("proxm")
        if weights is not None and np.shape(weights) != (A.shape[1],):
            raise ValueError(f"proxm got {np.size(weights)} weights for {A.shape[1]} features; give one for each.")
    elif isinstance(type, str) and type.endswith("hausdorff") and threshold is None:
        refuse_likely_images(A.objects)
    is_partly_labelled = 0 < sum(A.class_sizes.tolist()) < len(A)
    prototypes = A.take(np.flatnonzero(A.nlab >= 0)) if is_partly_labelled else A
    return {"prototypes": prototypes, "size": len(prototypes), **estimates(params, prototypes.data)}


@fixed(takes="objects", gives="dissimilarities", exempt={"batch": "measures a set against itself"})
def distm(A: Dataset, B: Any = None) -> DisDataset:
    """Squared Euclidean distances from the objects of A to those of B, or to each other.

    >>> +distm(prdataset([[0, 0], [3, 4]]))
    array([[ 0., 25.],
           [25.,  0.]])
    """
    prototypes = as_features(A if B is None else as_dataset(B))
    prototypes.numbers("distm")
    return measured(A, prototypes, proxm.definition.defaults | {"p": 2})
