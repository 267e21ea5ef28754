"""Does the reverse direction of an asymmetric measure help a classifier?

After Plasencia-Calaña, García-Reyes, Duin and Orozco-Alzate, "On Using Asymmetry Information for Classification in
Extended Dissimilarity Spaces" (2012).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.classifiers.neighbours import knndc
from prpy.classifiers.normal import bayesl
from prpy.core.arguments import checked_repeats
from prpy.core.arrays import Floats
from prpy.core.construct import as_square
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import MappingLike
from prpy.core.mapping import Mapping
from prpy.core.randomness import Seed, generator
from prpy.core.sources import Stored
from prpy.core.threads import one_blas_thread
from prpy.core.workers import run_tasks
from prpy.data.sampling import gendat
from prpy.dissimilarity.prototypes import selection
from prpy.dissimilarity.spaces import asymmetry_coefficient, eads, makesym, symavg
from prpy.evaluation.performance import testc
from prpy.evaluation.validation import untrained_list
from prpy.studies.asymmetry_result import DOUBLED, SELECTORS, AsymmetryStudy

__all__ = ["asymmetry_study"]

_PAPERS_CLASSIFIER = bayesl(0.01)


def asymmetry_study(
    D: Any,
    sizes: Sequence[int] = (5, 10, 15, 20, 25),
    train: Any = 0.5,
    repeats: int = 20,
    classifier: MappingLike = _PAPERS_CLASSIFIER,
    rng: Seed = None,
    *,
    symmetrise: Sequence[str] = (),
    n_jobs: int | None = None,
) -> AsymmetryStudy:
    """Compare the plain, the averaged and the extended dissimilarity space of a square matrix on the same splits.

    `result.errors[space, selector]` is a repeats × sizes array, for the selectors 'forward' and 'random' and the spaces
    'ds', 'symavg', 'eads' and 'ds2', the plain space with twice the prototypes. `symmetrise=('min', 'max')` adds
    'symmin' and 'symmax'. Sizes beyond the training set are left out. Print the result for advice; `plote(result)` and
    `plote(result, figure=2)` draw the paper's Figures 1 and 2, and `plote(list_of_results)` its Figure 3.

    >>> leaves = prdatasets("osuleaf_dtw")[::4, ::4]
    >>> result = asymmetry_study(leaves, sizes=(5, 10), repeats=3, rng=0)
    >>> result.errors["eads", "forward"].shape
    (3, 2)
    """
    D = as_square(D, "asymmetry_study")
    if np.count_nonzero(D.class_sizes) < 2:
        raise ValueError("asymmetry_study needs labels of two classes or more; give them with disdataset(M, labels).")
    rules = [symmetrise] if isinstance(symmetrise, str) else symmetrise
    if not set(rules) <= {"min", "max"}:
        raise ValueError(f"symmetrise takes 'min' and 'max', not {symmetrise!r}; the average is always compared.")
    spaces = {"symavg": symavg(), **{f"sym{rule}": makesym(rule) for rule in rules}, "eads": eads()}
    (untrained,) = untrained_list(classifier, "asymmetry_study")
    if not isinstance(D.source, Stored):
        D = D.stored()  # the coefficient reads every pair anyway
    coefficient, random = asymmetry_coefficient(D), generator(rng)

    splits = [gendat(D, train, random) for _ in range(checked_repeats(repeats))]
    fitting = _sizes_that_fit(sizes, splits)
    tasks = ((T, S, fitting, spaces, untrained) for T, S in splits)
    with one_blas_thread():
        outcomes = run_tasks(_one_split, tasks, repeats, title="Splits", n_jobs=n_jobs, rng=random)
    return AsymmetryStudy(
        name=D.name or "",
        errors={key: np.array([errors[key] for errors, _ in outcomes]) for key in outcomes[0][0]},
        nearest_neighbour=np.array([error for _, error in outcomes]),
        coefficient=coefficient,
        sizes=tuple(fitting),
        left_out=tuple(sorted(set(np.atleast_1d(sizes).tolist()) - set(fitting))),
        class_sizes=D.class_sizes[D.class_sizes > 0],
        split_sizes=(len(splits[0][0]), len(splits[0][1])),
        classifier=untrained.name,
    )


def _sizes_that_fit(sizes: Any, splits: Sequence[tuple[Dataset, Dataset]]) -> list[int]:
    wanted = np.unique(sizes)
    if wanted.dtype.kind not in "iu" or wanted[0] < 1:
        raise ValueError(f"sizes are numbers of prototypes, from 1, but got {sizes!r}.")
    if not all(S.class_sizes.any() for _, S in splits):
        raise ValueError("The split leaves no labelled objects to test on; lower train=, or use larger classes.")
    available = min(len(np.unique(T.ids)) for T, _ in splits)
    if wanted[0] > available:
        raise ValueError(f"There are {available} training objects, too few for {wanted[0]} prototypes; lower sizes=.")
    return [int(size) for size in wanted[wanted <= available]]


def _one_split(
    T: DisDataset, S: DisDataset, sizes: list[int], spaces: dict[str, Mapping], classifier: Mapping
) -> tuple[dict[tuple[str, str], Floats], float]:
    most = min(2 * sizes[-1], len(np.unique(T.ids)))
    errors = {}
    for selector in SELECTORS:
        # Both selections are nested, so one run serves every size, and the same prototypes serve every space.
        chosen = T * selection(most, selector)
        train, test = _read(T * chosen), _read(S * chosen)
        plain = {k: _error(train[:, :k], test[:, :k], classifier) for k in _plain_sizes(sizes, most)}
        errors["ds", selector] = np.array([plain[k] for k in sizes])
        for name, space in spaces.items():
            pairs = ((train[:, :k] * space, test[:, :k] * space) for k in sizes)
            errors[name, selector] = np.array([_error(*pair, classifier) for pair in pairs])
        errors[DOUBLED, selector] = np.array([plain.get(2 * k, np.nan) for k in sizes])
    return errors, _error(T, S, knndc(1))


def _read(D: Any) -> DisDataset:
    """Read out of the large matrix once, as all sizes and spaces use the same few columns."""
    stored: DisDataset = D.stored()
    return stored


def _plain_sizes(sizes: list[int], most: int) -> list[int]:
    return sorted({*sizes, *(2 * k for k in sizes if 2 * k <= most)})


def _error(T: Dataset, S: Dataset, classifier: Mapping) -> float:
    return float(S * (T * classifier) * testc)
