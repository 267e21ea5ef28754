"""Artificial problems. Classes are labelled from 1, with equal priors; `n` is a total or a count for each class."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Ints
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.randomness import Seed, generator
from prpy.data.sizes import class_counts

__all__ = ["gendatb", "gendatd", "gendath", "gendats", "spirals"]


def equal_counts(n: Any, classes: int = 2) -> Ints:
    """Objects for each class; None and [] give 50."""
    return class_counts([50] * classes if n is None or not np.size(n) else n, np.full(classes, 1 / classes))


def problem_of(classes: Sequence[Floats], name: str) -> Dataset:
    """A dataset of one matrix for each class."""
    labels = np.repeat(np.arange(1, len(classes) + 1), [len(points) for points in classes])
    return prdataset(np.vstack(classes), labels, prior=0, name=name)


def _normal_classes(n: Any, means: Any, deviations: Any, rng: Seed) -> list[Floats]:
    random = generator(rng)
    classes = zip(equal_counts(n), means, deviations, strict=True)
    return [random.normal(mean, deviation, (count, len(mean))) for count, mean, deviation in classes]


def gendats(n: Any = (50, 50), k: int = 2, d: float = 2, *, rng: Seed = None) -> Dataset:
    """Two standard normal classes in `k` dimensions, `d` apart along the first.

    >>> gendats(20, 3, rng=0)
    Simple: 20 objects by 3 features, 2 classes (1: 10, 2: 10)
    """
    return problem_of(_normal_classes(n, [np.zeros(k), d * np.eye(k)[0]], [1, 1], rng), "Simple")


def gendath(n: Any = (50, 50), *, rng: Seed = None) -> Dataset:
    """Highleyman's classes: normal, with means (1, 1) and (2, 0) and variances (1, 0.25) and (0.01, 4).

    >>> gendath([10, 10], rng=0).shape
    (20, 2)
    """
    return problem_of(_normal_classes(n, [(1, 1), (2, 0)], [(1, 0.5), (0.1, 2)], rng), "Highleyman")


def gendatd(n: Any = (50, 50), k: int = 2, d1: float = 2, d2: float = 1, *, rng: Seed = None) -> Dataset:
    """Two long, parallel normal classes in `k` dimensions.

    The means differ by `d1` along an axis of variance 1 and by `d2` along one of variance 40. Those two axes are then
    turned by 45 degrees, and the other features are noise.

    >>> gendatd([10, 10], 5, rng=0).shape
    (20, 5)
    """
    if k < 2:
        raise ValueError(f"gendatd needs at least two features, but k is {k}.")
    shift, deviations, turn = np.zeros(k), np.ones(k), np.eye(k)
    shift[:2], deviations[1], turn[:2, :2] = (d1, d2), np.sqrt(40), np.array([[1, -1], [1, 1]]) / np.sqrt(2)
    classes = _normal_classes(n, [np.zeros(k), shift], [deviations] * 2, rng)
    return problem_of([points @ turn for points in classes], "Difficult")


def gendatb(n: Any = (50, 50), s: float = 1, *, rng: Seed = None) -> Dataset:
    """Two interlocking arcs of radius 5, with normal noise of deviation `s`.

    >>> gendatb(rng=0)
    Banana: 100 objects by 2 features, 2 classes (1: 50, 2: 50)
    """
    random, classes = generator(rng), []
    for count, first_angle, centre in zip(equal_counts(n), (0.125, -0.875), (0, -3.75), strict=True):
        angles = np.pi * random.uniform(first_angle, first_angle + 1.25, count)
        classes.append(_on_circle(5, angles) + random.normal(centre, s, (count, 2)))
    return problem_of(classes, "Banana")


def spirals() -> Dataset:
    """The two-spirals benchmark: 97 points a class, without noise.

    >>> spirals().shape
    (194, 2)
    """
    steps = np.arange(97)
    spiral = _on_circle(6.5 * (104 - steps) / 104, steps * np.pi / 16)
    return problem_of([spiral, -spiral], "Spirals")


def _on_circle(radius: Any, angles: Any) -> Floats:
    return np.column_stack([radius * np.sin(angles), radius * np.cos(angles)])
