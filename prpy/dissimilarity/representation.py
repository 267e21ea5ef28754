"""Classifiers of objects by their proximities to a representation set: ready-made sequences around `proxm`."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.classifiers.linear import fisherc, loglc
from prpy.core.composition import sequence
from prpy.core.construct import as_dataset
from prpy.core.dataset import Dataset
from prpy.core.functions import as_mapping_object, trainable
from prpy.core.mapping import Mapping, Trained, Untrained
from prpy.core.randomness import Seed
from prpy.data.sampling import gendat
from prpy.dissimilarity.prototypes import selection
from prpy.dissimilarity.proximity import proxm
from prpy.dissimilarity.rescaling import disnorm
from prpy.evaluation.validation import base_classifier
from prpy.features.scaling import scalem

__all__ = ["fdsc", "kernelc"]

_SHARE_OF_PROTOTYPES, _MOST_PROTOTYPES = 0.7, 100


@trainable(None, takes="objects", gives="scores")
def kernelc(A: Dataset, kernel: Any = None, classf: Any = None, *, rng: Seed = None) -> Trained:
    """Train `kernel * classf`. The kernel is a mapping such as `proxm('r', 2)`, trained or not; `classf` is `fisherc`.

    The default kernel is the Euclidean distance to a random 70% of the training objects, 100 at most.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> float(S * (T * kernelc(proxm("r", 5), bayesl)) * testc) < 0.05
    True
    """
    if kernel is not None and rng is not None:
        raise ValueError("kernelc uses rng only for its default kernel; give it to the random step of yours instead.")
    if kernel is None:
        kernel = proxm * selection(
            min(int(np.ceil(_SHARE_OF_PROTOTYPES * len(A))), _MOST_PROTOTYPES), "random", rng=rng
        )
    trained: Trained = sequence(
        as_mapping_object(kernel, "kernelc"), base_classifier(classf or fisherc, "kernelc")
    ).map(A)
    return trained


def _classifier_first(*args: Any) -> tuple[Any, ...]:
    """`fdsc(ldc)`"""
    return (None,) * 5 + args if len(args) == 1 and hasattr(args[0], "definition") else args


@trainable(None, gives="scores", older_form=_classifier_first)
def fdsc(
    A: Dataset,
    r: Any = None,
    featmap: Any = None,
    type: Any = "distance",
    p: float = 1,
    classf: Any = None,
    *,
    rng: Seed = None,
) -> Trained:
    """Classify features in the space of their `proxm(type, p)` to a representation set, after `featmap`.

    `r` is that set, by default A; or a size as for `gendat`, which is then taken out of the training set. `featmap`
    centres by default, and `classf` is `loglc`.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> float(S * (T * fdsc(classf=bayesl)) * testc) < 0.1
    True
    """
    classifier = base_classifier(classf or loglc, "fdsc")
    before: Mapping = as_mapping_object(featmap or scalem, "fdsc")
    before = before.map(A) if isinstance(before, Untrained) else before
    if r is None or np.ndim(r) == 2:
        R = A if r is None else as_dataset(r)
    else:
        R, A = map(A.take, gendat(A, r, rng).indices)  # with all columns, also if those are prototypes
        if not A.class_sizes.all():
            raise ValueError(f"fdsc with r={r!r} leaves a class without objects to train on; take fewer, or r=None.")
    to_prototypes = proxm(before.map(R), type, p)
    # Similarities may sum to zero or less, and have no need of a unit.
    unit = [disnorm] if type not in ("p", "polynomial", "h", "homogeneous") else []
    trained: Trained = sequence(before, to_prototypes, *unit, classifier).map(A)
    return trained
