"""Small problems and helpers that several test files use."""

import os
from pathlib import Path

import numpy as np
import pytest

from prpy import disdataset


def users_file(name):
    """A file that is not bundled, from the folder in PRPY_DATA. The test is skipped without it."""
    path = Path(os.environ.get("PRPY_DATA", "")) / name
    if "PRPY_DATA" not in os.environ or not path.is_file():
        pytest.skip(f"PRPY_DATA has no {name}")
    return path


def asymmetric_matrix(n=30, classes=3, seed=0):
    """Distances between points of some separated classes, each direction with its own noise, and the labels."""
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % classes + 1
    points = rng.normal(size=(n, 3)) + 2 * np.eye(max(3, classes))[labels - 1, :3]
    return np.linalg.norm(points[:, None] - points, axis=2) * rng.uniform(1, 1.3, (n, n)), labels


def asymmetric(n=30, classes=3, seed=0, **options):
    return disdataset(*asymmetric_matrix(n, classes, seed), **options)


class CountingMeasure:
    """An asymmetric measure on strings that records its calls."""

    def __init__(self):
        self.calls = []

    def __call__(self, x, y):
        self.calls.append((x, y))
        return len(set(x) - set(y)) + 0.01 * abs(len(x) - len(y))


def words(n=40, seed=0):
    """Distinct strings of two classes, and their labels."""
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % 2 + 1
    letters = {1: list("abcdefgh"), 2: list("efghijkl")}
    return ["".join(rng.choice(letters[label], 6)) + f"{seed}.{i}" for i, label in enumerate(labels)], labels
