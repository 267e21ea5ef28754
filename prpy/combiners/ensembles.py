"""Many classifiers of one kind, each trained on its own sample of the objects."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.classifiers.linear import fisherc, nmc
from prpy.classifiers.normal import qdc, udc
from prpy.classifiers.tuning import error_weights
from prpy.combiners.members import combined_output, ensemble, misclassified, subset
from prpy.combiners.votes import some_weight, vote_weight, weighted_votes
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, Ints
from prpy.core.dataset import Dataset
from prpy.core.definition import State, Traits
from prpy.core.feedback import progress
from prpy.core.functions import trainable
from prpy.core.mapping import Mapping, Trained
from prpy.core.randomness import Seed, draw_seeds, generator, own_stream
from prpy.core.scores import named
from prpy.core.workers import run_tasks
from prpy.data.splitting import bootstrap, draw
from prpy.evaluation.validation import base_classifier

__all__ = ["adaboostc", "baggingc", "weakc"]

_TRAITS: Traits = {"takes": "objects", "supervised": True, "passes_rows": True, "wraps_classifiers": True}
_NUMBERED = {0: nmc, 1: fisherc, 2: udc, 3: qdc}
_WORTH_THREADS = 5000  # entries


def _on_bootstrap(A: Dataset, u: Mapping) -> Any:
    return u.map(subset(A, bootstrap(A, generator(None))))


def _suits_threads(A: Dataset, u: Mapping) -> bool:
    """Dissimilarities may be measured as they are read, and tuning changes the filters of warnings."""
    is_plain = u.definition.concurrent and not u.open_parameters and type(A) is Dataset
    return is_plain and A.values.size >= _WORTH_THREADS


@trainable(combined_output, **_TRAITS | {"sample": "nmc, 5"})
def baggingc(
    A: Dataset,
    classf: Any = nmc,
    n: int = 100,
    aclassf: Any = None,
    T: Any = None,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> State:
    """Bagging: `n` classifiers, `w.classifiers`, each trained on a bootstrap sample, and combined by `aclassf`.

    Without a combiner their outputs stand side by side: the highest gives the label, as with `maxc`, and any combiner
    can follow. A trainable `aclassf` is trained on the outputs for the set `T`, or for A.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> float(S * (T * baggingc(treec, 25, votec, rng=0)) * testc) < 0.1
    True
    """
    u, count = base_classifier(classf, "baggingc"), whole_number(n, 1, "n", "baggingc")
    tasks = [(A, u)] * count
    classifiers = run_tasks(
        _on_bootstrap, tasks, count, title="baggingc", n_jobs=n_jobs, rng=rng, concurrent=_suits_threads(A, u)
    )
    return ensemble(A, classifiers, aclassf, "baggingc", T)


def _weighted_sample(A: Dataset, weights: Floats, random: np.random.Generator) -> Ints:
    """Every class gets two draws at least, so that every member has an output for it."""
    copies = random.multinomial(len(A), weights)
    missing = 2 - np.bincount(A.nlab, copies).astype(int)
    for j in np.flatnonzero(missing > 0):
        own = weights[A.nlab == j] + 1e-300
        copies[A.nlab == j] += random.multinomial(missing[j], own / own.sum())
    return np.repeat(np.arange(len(A)), copies)


def _boosted(A: Dataset, u: Mapping, rounds: int) -> tuple[list[Mapping], list[float]]:
    classifiers, votes, weights = [], [], error_weights(A)
    with progress(rounds, "adaboostc") as advance:
        for _ in range(rounds):
            w = u.map(subset(A, _weighted_sample(A, weights, generator(None))))
            wrong = misclassified(w, A, "adaboostc")
            error = weights @ wrong
            if not error:
                return [w], [1.0]
            classifiers.append(w)
            votes.append(vote_weight(error, len(A.lablist)))
            weights = weights * np.where(wrong, 1, np.exp(-2 * votes[-1]))
            weights /= weights.sum()
            advance()
    return classifiers, votes


@trainable(combined_output, **_TRAITS | {"sample": "nmc, 5"})
def adaboostc(
    A: Dataset, classf: Any = nmc, n: int = 200, rule: Any = None, verbose: int = 0, *, rng: Seed = None
) -> State:
    """AdaBoost (SAMME): `n` classifiers, each trained on a sample that favours the errors of those before it.

    They are `w.classifiers`, and vote with `w.weights` unless `rule` gives another combiner. One that makes no error
    on A ends the training and is kept alone.

    >>> T, S = gendat(gendatb([100, 100], rng=0), 0.5, rng=0)
    >>> w = T * adaboostc(stumpc, 50, rng=0)
    >>> float(S * w * testc) < float(S * stumpc(T) * testc)
    True
    >>> v = T * (stacked(w.classifiers[:20]) * fisherc)
    """
    if verbose:
        raise ValueError("adaboostc does not draw while it trains; leave verbose out, and use plotc(w.classifiers).")
    u, rounds = base_classifier(classf, "adaboostc"), whole_number(n, 1, "n", "adaboostc")
    with own_stream(draw_seeds(rng, 1)[0]):
        classifiers, votes = _boosted(replace(A, given_prior=A.prior), u, rounds)
        weights = some_weight(np.array(votes))
        combiner = weighted_votes(None, weights) if rule is None else rule
        return ensemble(A, classifiers, combiner, "adaboostc") | {"weights": weights}


def _best_or_all(w: Trained, A: Dataset) -> Dataset:
    return combined_output(w, A) if w.stack else named(w.classifiers[w.best].map(A), w.name)


@trainable(_best_or_all, **_TRAITS)
def weakc(A: Dataset, alf: Any = 1, n: int = 1, classf: Any = nmc, stack: bool = False, *, rng: Seed = None) -> State:
    """A weak classifier: the best on A of `n` that were each trained on `alf` objects a class, or on that fraction.

    All are in `w.classifiers`. With `stack`, their outputs stand side by side for a combiner.

    >>> A = gendatb(rng=0)
    >>> float(A * adaboostc(A, weakc, 100, rng=0) * testc) < float(A * weakc(A, 1, 20, rng=0) * testc)
    True
    """
    u = base_classifier(_NUMBERED.get(classf, classf) if isinstance(classf, int) else classf, "weakc")
    count, sizes = whole_number(n, 1, "n", "weakc"), np.asarray(alf)
    if sizes.dtype.kind not in "iuf" or sizes.size not in (1, len(A.lablist)) or not (sizes > 0).all():
        raise ValueError(f"weakc needs for alf a fraction or a number of objects a class, above 0, not {alf!r}.")
    if (sizes >= 1).all():
        sizes = np.minimum([whole_number(size, 1, "alf", "weakc") for size in sizes.ravel()], A.class_sizes)
    # Nothing is held out here, so copies and group mates are drawn one by one.
    singles = replace(A, rows=replace(A.rows, units=np.arange(len(A))))
    with own_stream(draw_seeds(rng, 1)[0]):
        classifiers = [u.map(subset(A, draw(singles, sizes, generator(None)))) for _ in range(count)]
    errors = [error_weights(A) @ misclassified(w, A, "weakc") for w in classifiers] if count > 1 else [0]
    return ensemble(A, classifiers, None, "weakc") | {"best": int(np.argmin(errors))}
