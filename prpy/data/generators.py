"""Artificial problems. Classes are labelled from 1, with equal priors; `n` is a total or a count for each class."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arguments import empty_is_default, whole_number
from prpy.core.arrays import Floats, Ints
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.randomness import Seed, generator
from prpy.data.sizes import class_counts

__all__ = [
    "circles3d", "gendatb", "gendatc", "gendatd", "gendath", "gendatl", "gendatm", "gendats",
    "lines5d", "spirals",
]  # fmt: skip


def equal_counts(n: Any, classes: int = 2, usual: int = 50) -> Ints:
    """Objects for each class; None and [] give the usual number."""
    return class_counts([usual] * classes if is_unset(n) else n, np.full(classes, 1 / classes))


def is_unset(argument: Any) -> bool:
    return argument is None or not np.size(argument)


def check_deviation(s: Any, user: str) -> None:
    if not (np.isfinite(s) & np.greater_equal(s, 0)).all():
        raise ValueError(f"{user} needs a standard deviation s of 0 or more, but got {s!r}.")


def problem_of(classes: Sequence[Floats], name: str) -> Dataset:
    """A dataset of one matrix for each class."""
    labels = np.repeat(np.arange(1, len(classes) + 1), [len(points) for points in classes])
    return prdataset(np.vstack(classes), labels, prior=0, name=name)


def _normal_classes(n: Any, means: Any, deviations: Any, rng: Seed) -> list[Floats]:
    random = generator(rng)
    classes = zip(equal_counts(n), means, deviations, strict=True)
    return [random.normal(mean, deviation, (count, len(mean))) for count, mean, deviation in classes]


@empty_is_default
def gendats(n: Any = (50, 50), k: int = 2, d: float = 2, *, rng: Seed = None) -> Dataset:
    """Two standard normal classes in `k` dimensions, `d` apart along the first.

    >>> gendats(20, 3, rng=0)
    Simple: 20 objects by 3 features, 2 classes (1: 10, 2: 10)
    """
    k = whole_number(k, 1, "the number of features k", "gendats")
    return problem_of(_normal_classes(n, [np.zeros(k), d * np.eye(1, k)[0]], [1, 1], rng), "Simple")


@empty_is_default
def gendath(n: Any = (50, 50), *, rng: Seed = None) -> Dataset:
    """Highleyman's classes: normal, with means (1, 1) and (2, 0) and variances (1, 0.25) and (0.01, 4).

    >>> gendath([10, 10], rng=0).shape
    (20, 2)
    """
    return problem_of(_normal_classes(n, [(1, 1), (2, 0)], [(1, 0.5), (0.1, 2)], rng), "Highleyman")


@empty_is_default
def gendatd(n: Any = (50, 50), k: int = 2, d1: float = 2, d2: float = 1, *, rng: Seed = None) -> Dataset:
    """Two long, parallel normal classes in `k` dimensions.

    The means differ by `d1` along an axis of variance 1 and by `d2` along one of variance 40. Those two axes are then
    turned by 45 degrees, and the other features are noise.

    >>> gendatd([10, 10], 5, rng=0).shape
    (20, 5)
    """
    k = whole_number(k, 2, "the number of features k", "gendatd")
    shift, deviations, turn = np.zeros(k), np.ones(k), np.eye(k)
    shift[:2], deviations[1], turn[:2, :2] = (d1, d2), np.sqrt(40), np.array([[1, -1], [1, 1]]) / np.sqrt(2)
    classes = _normal_classes(n, [np.zeros(k), shift], [deviations] * 2, rng)
    return problem_of([points @ turn for points in classes], "Difficult")


@empty_is_default
def gendatb(n: Any = (50, 50), s: float = 1, *, rng: Seed = None) -> Dataset:
    """Two interlocking arcs of radius 5, with normal noise of deviation `s`.

    >>> gendatb(rng=0)
    Banana: 100 objects by 2 features, 2 classes (1: 50, 2: 50)
    """
    check_deviation(s, "gendatb")
    random, classes = generator(rng), []
    for count, first_angle, centre in zip(equal_counts(n), (0.125, -0.875), (0, -3.75), strict=True):
        angles = np.pi * random.uniform(first_angle, first_angle + 1.25, count)
        classes.append(_on_circle(5, angles) + random.normal(centre, s, (count, 2)))
    return problem_of(classes, "Banana")


@empty_is_default
def gendatc(n: Any = (50, 50), k: int = 2, u: Any = 0, *, rng: Seed = None) -> Dataset:
    """A standard normal class with mean `u`, inside one about the origin with variance 9 in the first two features.

    One number for `u` is the mean of the first feature.

    >>> gendatc(30, 3, rng=0)
    Spherical: 30 objects by 3 features, 2 classes (1: 15, 2: 15)
    """
    k = whole_number(k, 1, "the number of features k", "gendatc")
    if np.size(u) not in (1, k):
        raise ValueError(f"gendatc got a mean of {np.size(u)} numbers for {k} features; give one, or one for each.")
    mean = np.pad(np.ravel(u), (0, k - np.size(u)))
    return problem_of(_normal_classes(n, [mean, np.zeros(k)], [1, np.where(np.arange(k) < 2, 3, 1)], rng), "Spherical")


@empty_is_default
def gendatl(n: Any = (50, 50), s: float = 1, *, rng: Seed = None) -> Dataset:
    """Raudys' Lithuanian classes: parallel arcs of 120 degrees, of radius 10 and 6.2, with noise of deviation `s`.

    >>> gendatl(rng=0)
    Lithuanian: 100 objects by 2 features, 2 classes (1: 50, 2: 50)
    """
    check_deviation(s, "gendatl")
    random, classes = generator(rng), []
    for count, radius in zip(equal_counts(n), (10, 6.2), strict=True):
        classes.append(random.normal(_on_circle(radius, np.pi * random.uniform(1 / 6, 5 / 6, count)), s))
    return problem_of(classes, "Lithuanian")


@empty_is_default
def gendatm(n: Any = (20,) * 8, *, rng: Seed = None) -> Dataset:
    """Eight classes in the plane: Highleyman's (1, 2), a blob (3) in a ring (7), Lithuanian (4, 8) and bananas (5, 6).

    >>> gendatm(rng=0).class_sizes
    array([20, 20, 20, 20, 20, 20, 20, 20])
    """
    random, counts = generator(rng), equal_counts(n, 8, 20)
    classes: dict[int, Floats] = {}
    for make, pair, scale, shift in [
        (gendath, [0, 1], 1, (0, 0)),
        (gendatl, [3, 7], 5, (0, 5)),
        (gendatb, [4, 5], 5, (5, 0)),
    ]:
        points = make(counts[pair], rng=random).data / scale + shift
        classes.update(zip(pair, np.split(points, [counts[pair[0]]]), strict=True))
    for i, radius, noise in [(2, 0.3, 0.3), (6, 1, 0.1)]:
        classes[i] = 5 + _on_circle(random.normal(radius, noise, counts[i]), random.uniform(0, 2 * np.pi, counts[i]))
    return problem_of([classes[i] for i in range(8)], "Multi-class")


@empty_is_default
def circles3d(n: Any = (50, 50)) -> Dataset:
    """Evenly spaced points on two unit circles, one above the other.

    >>> circles3d().shape
    (100, 3)
    """
    circles = [_on_circle(1, np.linspace(0, 2 * np.pi, count, endpoint=False)) for count in equal_counts(n)]
    return problem_of([np.insert(circle, 2, z, axis=1) for z, circle in enumerate(circles)], "3D circles")


@empty_is_default
def lines5d(n: Any = (50, 50, 50)) -> Dataset:
    """Evenly spaced points on three lines between corners of the five-dimensional unit cube.

    >>> lines5d().shape
    (150, 5)
    """
    starts = [(1, 1, 1, 0, 0), (1, 1, 1, 1, 1), (1, 0, 1, 1, 1)]
    ends = [(0, 0, 0, 1, 0), (0, 1, 0, 1, 0), (0, 1, 1, 0, 1)]
    return problem_of([np.linspace(*line) for line in zip(starts, ends, equal_counts(n, 3), strict=True)], "5D lines")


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
