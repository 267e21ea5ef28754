"""Each measure of proxm beside the fastest library that has it. Image distortion is in none."""

from functools import partial

import numpy as np
from dtaidistance import dtw
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist as fuzzy_cdist
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist, directed_hausdorff
from scipy.special import rel_entr
from sklearn.metrics import pairwise_distances, pairwise_kernels

from benchmarks.harness import Case, close
from prpy import prdataset, proxm


def measuring(objects, prototypes, *args, **options):
    A, R = prdataset(objects), prdataset(prototypes)
    return lambda: +(A * (R * proxm(*args, **options)))


def vector_case(rng, metric, count, features, target=1.0):
    X, Y = rng.random((2, count, features))
    X, Y = (X > 0.5, Y > 0.5) if metric in ("hamming", "jaccard") else (X, Y)
    peers = {"scikit-learn, two jobs": partial(pairwise_distances, X, Y, metric, n_jobs=2)}
    if target == 1:
        peers |= {"scikit-learn": partial(pairwise_distances, X, Y, metric), "SciPy": partial(cdist, X, Y, metric)}
    return Case(f"{metric}, {count:,}² × {features}", measuring(X, Y, metric), peers, close(), target)


def vector_cases(rng):
    yield vector_case(rng, "cityblock", 5000, 64, target=3)
    for metric in ("euclidean", "cityblock", "cosine"):
        yield vector_case(rng, metric, 200, 10)
        yield vector_case(rng, metric, 2500, 50)
    for metric in ("correlation", "chebyshev", "canberra", "hamming", "jaccard"):
        yield vector_case(rng, metric, 1500, 50)
    X, Y = rng.random((2, 2500, 50))
    kernels = {("r", 2): {"metric": "rbf", "gamma": 0.25}, ("p", 3): {"metric": "poly", "gamma": 1}}
    for args, options in kernels.items():
        peers = {"scikit-learn": partial(pairwise_kernels, X, Y, **options)}
        yield Case(f"{options['metric']} kernel, 2,500² × 50", measuring(X, Y, *args), peers, close())
    P, Q = (Z[:500] / Z[:500].sum(axis=1, keepdims=True) for Z in (X, Y))
    peers = {"SciPy": lambda: np.array([rel_entr(p, Q).sum(axis=1) for p in P])}
    yield Case("kl, 500² × 50", measuring(P, Q, "kl", smoothing=0), peers, close())


def edit_cases(rng):
    for count, length, costs in (
        (200, 10, (1, 1, 1)),
        (2000, 20, (1, 1, 1)),
        (300, 300, (1, 1, 1)),
        (600, 40, (1, 3, 2)),
        (600, 40, (2, 3, 4)),
    ):
        X, Y = (
            ["".join(rng.choice(list("acgt"), rng.integers(length // 2, length + 1))) for _ in range(count)]
            for _ in "XY"
        )
        peer = partial(fuzzy_cdist, X, Y, scorer=Levenshtein.distance, scorer_kwargs={"weights": costs}, workers=-1)
        options = dict(zip(("insertion", "deletion", "substitution"), costs, strict=True))
        name = f"edit, {count:,}² strings up to {length}, costs {costs}"
        yield Case(name, measuring(X, Y, "edit", **options), {"RapidFuzz": peer}, close(), 0.9)


def warping_cases(rng):
    for count, length, band in ((30, 50, None), (80, 200, None), (150, 300, 15)):
        series = rng.normal(size=(count, length)).cumsum(axis=1)
        peer = partial(dtw.distance_matrix_fast, series, window=band and band + 1)
        name = f"dtw, {count} series of {length}" + f", band {band}" * bool(band)
        yield Case(name, measuring(series, series, "dtw", band=band), {"dtaidistance": peer}, close())


def outlines(rng, count, points):
    angles = [np.linspace(0, 2 * np.pi, rng.integers(points // 2, points)) for _ in range(count)]
    radii = [1 + 0.3 * np.sin(rng.integers(2, 7) * angle + rng.uniform(0, 6)) for angle in angles]
    return [np.column_stack([r * np.cos(a), r * np.sin(a)]) for r, a in zip(radii, angles, strict=True)]


def by_trees(X, Y):
    points, starts = np.concatenate(X), np.cumsum([0, *map(len, X)])
    sums = [np.add.reduceat(cKDTree(y).query(points, workers=-1)[0], starts[:-1]) for y in Y]
    return np.transpose(sums / np.diff(starts))


def by_pairs(function, X, Y):
    return [[function(x, y) for y in Y] for x in X]


def hausdorff_cases(rng):
    for count, points in ((20, 50), (50, 600)):
        X, Y = outlines(rng, count, points), outlines(rng, count, points)
        size = f"{count}² outlines up to {points} points"
        peers = {"SciPy": partial(by_pairs, lambda x, y: directed_hausdorff(x, y)[0], X, Y)}
        yield Case(f"directed_hausdorff, {size}", measuring(X, Y, "directed_hausdorff"), peers, close())
        peers = {"SciPy, k-d trees": partial(by_trees, X, Y)}
        name = "directed_modified_hausdorff"
        yield Case(f"{name}, {size}", measuring(X, Y, name), peers, close())


def largest_gap(x, y):
    return np.abs(x - y).max()


def cases(rng):
    for family in (vector_cases, edit_cases, warping_cases, hausdorff_cases):
        yield from family(rng)
    X, Y = rng.random((2, 200, 10))
    peers = {"SciPy": partial(cdist, X, Y, largest_gap), "scikit-learn": partial(pairwise_distances, X, Y, largest_gap)}
    yield Case("a Python function, 200²", measuring(X, Y, largest_gap), peers, close(), 0.9)
