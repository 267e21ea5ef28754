"""Training and testing on many splits of one dataset, without leaks. Every validation goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from prpy.core.arrays import Array, Floats, Ints
from prpy.core.construct import as_dissimilarities
from prpy.core.dataset import Dataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import as_mapping_object
from prpy.core.identity import Objects
from prpy.core.labels import label_positions
from prpy.core.mapping import Mapping, Trained, Untrained, needs_dissimilarities
from prpy.core.randomness import Seed
from prpy.core.scores import Scores
from prpy.core.workers import run_tasks
from prpy.data.splitting import hold_out, rotations
from prpy.dissimilarity.premeasure import SharedMeasurements
from prpy.evaluation.decisions import log_posteriors

Outcome = TypeVar("Outcome")


def untrained_list(classifiers: Any, user: str) -> list[Mapping]:
    """One mapping or a list of them, each with something to train."""
    given = classifiers if isinstance(classifiers, list | tuple) else [classifiers]
    mappings = [as_mapping_object(item, user) for item in given]
    for mapping in mappings:
        if not isinstance(mapping, Untrained):
            raise TypeError(
                f"{user} trains its classifiers, but {mapping.name} is {mapping.status}; give it untrained, like ldc."
            )
    return mappings


def base_classifier(classf: Any, user: str) -> Mapping:
    return untrained_list([classf], user)[0]


def prepared(A: Dataset, mappings: Sequence[Mapping], user: str) -> Dataset:
    """A as dissimilarities if a mapping treats it so, since only then can a split drop held-out prototypes."""
    return as_dissimilarities(A, user) if any(map(needs_dissimilarities, mappings)) else A


def with_fixed_priors(A: Dataset) -> Dataset:
    """Priors that do not change with the sample. Otherwise holding an object out counts against its class."""
    return replace(A, given_prior=A.prior) if A.given_prior is None and A.class_sizes.any() else A


def validate(
    A: Dataset,
    mappings: Sequence[Mapping],
    splits: Sequence[tuple[Ints, Ints]] | _Rotations,
    judge: Callable[[Trained, Dataset, Dataset], Outcome],
    *,
    user: str,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> list[list[Outcome]]:
    """`judge(trained, training set, test set)` for each split (outer list) and each mapping (inner list)."""
    A = prepared(A, mappings, user)
    refuse_leaks(mappings, A.rows.take(np.unique(np.concatenate([test for _, test in splits]))), user)
    on_workers = n_jobs not in (None, 1)
    if on_workers and isinstance(A, DisDataset) and A.source.costly:
        A = A.stored()
    measurements = SharedMeasurements(A, at_once=on_workers, n_jobs=n_jobs)
    shared = [measurements.shared(mapping) for mapping in mappings]
    tasks = ((*hold_out(A, train, test), shared, judge) for train, test in splits)
    return run_tasks(_judged, tasks, len(splits), title=user, rng=rng, n_jobs=n_jobs)


def _judged(T: Dataset, S: Dataset, mappings: list[Mapping], judge: Callable[..., Outcome]) -> list[Outcome]:
    return [judge(mapping.map(T), T, S) for mapping in mappings]


def whole_output(w: Trained, S: Dataset) -> Any:
    """`S * w`, or an error if objects went missing: leaving out the hard ones would flatter the classifier."""
    output = w.map(S)
    if isinstance(output, Dataset) and len(output) != len(S):
        raise ValueError(
            f"{w.name} removes objects, which validation cannot score. Remove them from the dataset first, or use a "
            "step that keeps them, such as misval('mean')."
        )
    return output


def refuse_leaks(mappings: Sequence[Mapping], held_out: Objects, user: str) -> None:
    """Raise if a step already holds any of these objects, as prototypes or in a parameter."""

    def is_held_out(objects: Objects) -> bool:
        return bool(np.isin(objects.ids, held_out.ids).any() or np.isin(objects.units, held_out.units).any())

    for mapping, step in ((u, step) for u in mappings for step in _all_steps(u)):
        for name, value in step.params.items():
            if isinstance(value, Dataset) and is_held_out(value.rows):
                raise ValueError(
                    f"The dataset {name} of {step.name} has objects that {user} holds out, so the error would be too "
                    f"low. Set those objects apart first, as in {name}, A = gendat(A, 0.2)."
                )
        if not isinstance(step, Trained):
            continue
        kept = [value.rows for value in step.state.values() if isinstance(value, Dataset)]
        columns = [step.inputs.prototypes] if step.inputs and step.inputs.prototypes is not None else []
        if any(map(is_held_out, kept + columns)):
            raise ValueError(
                f"{step.name} is already trained, and its prototypes are objects that {user} holds out, so the "
                f"error would be too low. Leave it untrained, to be trained in each fold: {user}(A, {mapping.name})."
            )


def _all_steps(mapping: Mapping) -> Iterator[Mapping]:
    yield mapping
    for inner in mapping.inner():
        yield from _all_steps(inner)


@dataclass(frozen=True)
class _Rotations:
    """The splits of some assignments of folds, made as they are read: those of leave-one-out would fill the memory."""

    folds: Sequence[Ints]

    def __len__(self) -> int:
        return sum(int(fold.max()) + 1 for fold in self.folds)

    def __iter__(self) -> Iterator[tuple[Ints, Ints]]:
        return chain.from_iterable(map(rotations, self.folds))


def held_out_outputs(
    A: Dataset, mappings: Sequence[Mapping], folds: Sequence[Ints], *, user: str, rng: Seed, n_jobs: int | None
) -> list[list[Dataset]]:
    """For each assignment of folds and each mapping: every object's output when its fold was held out."""
    A = prepared(with_fixed_priors(A), mappings, user)
    one_by_one = all(fold.max() + 1 == len(A) for fold in folds)
    known = [_without_retraining(A, u) if one_by_one else None for u in mappings]
    others = [u for u, output in zip(mappings, known, strict=True) if output is None]
    repeats = map(iter, _retrained(A, others, folds, user, rng, n_jobs) if others else [[]] * len(folds))
    return [[next(outputs) if output is None else output for output in known] for outputs in repeats]


def _without_retraining(A: Dataset, u: Mapping) -> Dataset | None:
    held_out = u.definition.held_out
    if not held_out or isinstance(A, DisDataset) or A.is_raw or A.labelled() is not A or len(A.lablist) < 2:
        return None
    A.numbers(u.definition.name)
    logs = held_out(A, **u.params)
    return None if logs is None else Scores.of(A, log_posteriors(logs), A.lablist, made_by=u.name)


def _retrained(
    A: Dataset, mappings: Sequence[Mapping], folds: Sequence[Ints], user: str, rng: Seed, n_jobs: int | None
) -> list[list[Dataset]]:
    outcomes = iter(validate(A, mappings, _Rotations(folds), _output, user=user, rng=rng, n_jobs=n_jobs))
    pooled = []
    for fold in folds:
        tests = [np.flatnonzero(fold == number) for number in range(fold.max() + 1)]
        by_mapping = zip(*[next(outcomes) for _ in tests], strict=True)
        pooled.append([_pooled(A, tests, parts, u.name) for u, parts in zip(mappings, by_mapping, strict=True)])
    return pooled


def _output(w: Trained, T: Dataset, S: Dataset) -> tuple[Floats, Array | None, bool | None]:
    """Bare arrays, which travel light: the values, their classes, and whether they are logarithms."""
    output = whole_output(w, S)
    if not isinstance(output, Dataset) or isinstance(output, DisDataset):
        raise TypeError(
            f"Validation needs a mapping that ends in a classifier, but got {w.name}; add one, as in u * ldc."
        )
    if isinstance(output, Scores):
        return output.values, output.featlab, output.exponential
    return output.data, output.featlab, None


def _pooled(A: Dataset, tests: list[Ints], parts: Sequence[tuple[Any, ...]], name: str) -> Dataset:
    _, classes, exponential = max(parts, key=lambda part: part[0].shape[1])
    # A fold may have been trained without a small class.
    uneven = classes is not None and not all(np.array_equal(part[1], classes) for part in parts)
    if uneven:
        classes = np.unique(np.concatenate([part[1] for part in parts]))
    values = np.full(
        (len(A), parts[0][0].shape[1] if classes is None else len(classes)), 0.0 if exponential is None else -np.inf
    )
    for test, (block, own_classes, _) in zip(tests, parts, strict=True):
        if uneven:
            np.maximum.at(values, np.ix_(test, label_positions(own_classes, classes)), block)
        else:
            values[test] = block
    if exponential is None:
        return A.with_data(values, classes)
    return Scores.of(
        A, log_posteriors(values) if exponential else values, classes, exponential=exponential, made_by=name
    )
