"""The measures that proxm knows by name, against plain implementations and SciPy."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist, directed_hausdorff
from scipy.stats import entropy

from prpy import distm, prdataset, proxm, selection


def matrix(objects, *args, **options):
    A = prdataset(objects)
    return A * proxm(A, *args, **options)


def assert_measures(function, objects, *args, rtol=1e-10, **options):
    """Both directions, of a set against itself and of new objects, and what the measure says of its symmetry."""
    expected = np.array([[function(x, y) for y in objects] for x in objects])
    D = matrix(objects, *args, **options)
    np.testing.assert_allclose(+D, expected, rtol=rtol)
    assert D.source.symmetric == np.allclose(expected, expected.T)
    for new in (slice(0, 1), slice(0, 3)):
        S = prdataset(objects[new]) * proxm(prdataset(objects[3:]), *args, **options)
        np.testing.assert_allclose(+S, expected[new, 3:], rtol=rtol)
        np.testing.assert_allclose(+S.reverse, expected.T[new, 3:], rtol=rtol)


def plain_dtw(x, y, steps, band):
    n, m = len(x), len(y)
    radius = np.inf if band is None else int(band * max(n, m)) if band < 1 else band
    total = {(0, 0): np.sum((x[0] - y[0]) ** 2)}
    for i, j in itertools.product(range(n), range(m)):
        if (i or j) and -radius - max(0, n - m) <= j - i <= radius + max(0, m - n):
            total[i, j] = np.sum((x[i] - y[j]) ** 2) + min(total.get((i - a, j - b), np.inf) for a, b in steps)
    return np.sqrt(total[n - 1, m - 1])


@pytest.mark.parametrize("band, channels", [(None, ()), (0.25, ()), (1, (2,)), (0, ())])
@pytest.mark.parametrize("name", ["dtw", "asymmetric_dtw"])
def test_time_warping(name, band, channels, rng):
    steps = [(1, 0), (1, 1), (0, 1) if name == "dtw" else (1, 2)]
    series = [rng.normal(size=(rng.integers(5, 10), *channels)) for _ in range(18)]
    assert_measures(lambda x, y: plain_dtw(x, y, steps, band), series, name, band=band)


def plain_edit(x, y, insertion, deletion, substitution):
    row = insertion * np.arange(len(y) + 1.0)
    for symbol in x:
        before, row = row, row + deletion
        for j, other in enumerate(y):
            row[j + 1] = min(row[j + 1], row[j] + insertion, before[j] + substitution * (symbol != other))
    return row[-1]


@pytest.mark.parametrize("costs", [(1, 1, 1), (1, 3, 2), (0.3, 1, 0.7), (np.pi, 1, np.e), (0, 1, 5)])
@pytest.mark.parametrize("symbols", ["abé𝄞", [-1, -2, 97, "a", "word"]])
def test_edit_distance(costs, symbols, rng):
    items = [[symbols[i] for i in rng.integers(len(symbols), size=size)] for size in (3, 0, 5, 7, 1, 4, 4, 9)]
    items = ["".join(item) for item in items] if isinstance(symbols, str) else items
    options = dict(zip(("insertion", "deletion", "substitution"), costs, strict=True))
    assert_measures(lambda x, y: plain_edit(x, y, *costs), items, "edit", rtol=1e-8, **options)


HAUSDORFF = {
    "directed_hausdorff": lambda x, y: directed_hausdorff(x, y)[0],
    "hausdorff": lambda x, y: max(directed_hausdorff(x, y)[0], directed_hausdorff(y, x)[0]),
    "directed_modified_hausdorff": lambda x, y: cdist(x, y).min(axis=1).mean(),
    "modified_hausdorff": lambda x, y: max(cdist(x, y).min(axis=axis).mean() for axis in (0, 1)),
}


@pytest.mark.parametrize("name", HAUSDORFF)
def test_hausdorff_distances(name, rng):
    plain = HAUSDORFF[name]
    assert_measures(plain, [rng.normal(size=(size, 3)) for size in (1, 30, 7, 200, 64, 9)], name)
    assert_measures(plain, list(rng.integers(2, size=(6, 5, 2)) * rng.random((6, 5, 2))), name)
    images = [rng.random((6 + i % 2, 7 - i % 3)) for i in range(6)]
    assert_measures(lambda x, y: plain(np.argwhere(x > 0.7), np.argwhere(y > 0.7)), images, name, threshold=0.7)


def test_arrays_that_may_be_images_or_point_sets_are_not_guessed_at(rng):
    arrays = list(rng.random((5, 6, 4)))
    with pytest.raises(ValueError, match="images or sets of points. Give threshold=0"):
        matrix(arrays, "hausdorff")
    assert_measures(HAUSDORFF["hausdorff"], arrays, "hausdorff", threshold=False)


def plain_distortion(x, y, patch, shift):
    windows = np.lib.stride_tricks.sliding_window_view
    own, others = windows(np.pad(x, patch // 2), (patch,) * 2), windows(np.pad(y, patch // 2 + shift), (patch,) * 2)
    shifts = itertools.product(range(2 * shift + 1), repeat=2)
    costs = [((own - others[a : a + len(x), b : b + x.shape[1]]) ** 2).sum(axis=(2, 3)) for a, b in shifts]
    return np.sqrt(np.min(costs, axis=0).sum())


@pytest.mark.parametrize("scale, shift", [(1, 2), (1, 0), (0.37, 1), (1001, 2)])
def test_image_distortion(scale, shift, rng):
    images = list(rng.integers(256, size=(6, 5, 4)) * scale)
    assert_measures(lambda x, y: plain_distortion(x, y, 3, shift), images, "image_distortion", shift=shift)


def test_kullback_leibler(rng):
    counts = list(rng.integers(4, size=(7, 9)))
    assert_measures(lambda x, y: entropy(*(0.9 * z / z.sum() + 0.1 / 9 for z in (x, y))), counts, "kl", smoothing=0.1)
    assert_measures(entropy, [np.append(x + 1, 0) for x in counts], "kl", smoothing=0)


REAL = [
    "braycurtis",
    "canberra",
    "chebyshev",
    "cityblock",
    "correlation",
    "cosine",
    "euclidean",
    "jensenshannon",
    "sqeuclidean",
]
BINARY = ["dice", "hamming", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]


@pytest.mark.parametrize("metric", REAL + BINARY)
def test_scipy_metrics(metric, rng):
    X, Y = (rng.random((n, 21)) if metric in REAL else rng.random((n, 21)) > 0.5 for n in (9, 40))
    np.testing.assert_allclose(X * proxm(Y, metric), cdist(X, Y, metric))


@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 600, 3), (130, 257, 66)])
@pytest.mark.parametrize("p", [1, 2, 3])
def test_minkowski_and_polynomial_for_any_shape(shape, p, rng):
    X, Y = (rng.normal(size=(n, shape[2])) for n in shape[:2])
    np.testing.assert_allclose(X * proxm(Y, "m", p), cdist(X, Y, "minkowski", p=p))
    np.testing.assert_allclose(X * proxm(Y, "p", p + 2), (X @ Y.T + 1) ** (p + 2))


@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 600, 3), (130, 257, 66)])
@pytest.mark.parametrize("metric", ["chebyshev", "hamming"])
def test_largest_and_counted_differences_are_exact_for_any_shape(shape, metric, rng):
    X, Y = (rng.normal(size=(n, shape[2])).round() / 3 for n in shape[:2])
    np.testing.assert_array_equal(X * proxm(Y, metric), cdist(X, Y, metric))


@pytest.mark.parametrize("features", [1, 5, 12, 13, 40])
@pytest.mark.parametrize("count", [1, 6, 301])
def test_squared_distances_keep_their_digits_beside_an_outlier(features, count, rng):
    X = rng.normal(size=(count, features)) + 1e6
    Y = np.vstack([X + 1e-4 * rng.normal(size=X.shape), X, X[:1] * 1e3])
    for first, second in [(X, Y), (Y, np.asfortranarray(X))]:
        np.testing.assert_allclose(distm(first, second), cdist(first, second, "sqeuclidean"), rtol=1e-9)


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis"])
def test_a_spread_comes_from_the_training_set_alone_and_survives_pruning(metric, rng):
    X, Y = 9 * rng.normal(size=(5, 3)), rng.normal(size=(30, 3)) @ rng.normal(size=(3, 3))
    spread = {"V": Y.var(axis=0, ddof=1)} if metric == "seuclidean" else {"VI": np.linalg.inv(np.cov(Y.T))}
    A = prdataset(Y, np.arange(30) % 2)
    kept = +(A * proxm(A, metric) * selection(4))
    np.testing.assert_allclose(X * (A * (proxm(metric) * selection(4))), cdist(X, Y[kept], metric, **spread))


@pytest.mark.parametrize(
    "objects, name, options, message",
    [
        (["a", "b"], "edit", {"band": 3}, "does not use band; it takes insertion, deletion"),
        (np.eye(2), "c", {"p": 2}, "does not use p"),
        (np.eye(2), "kl", {"symmetric": True}, "does not use symmetric"),
        (np.eye(2), "levenshtein", {}, "no type 'levenshtein'.* edit"),
        (["a", None], "edit", {}, r"object 1 \(None\).*is no string"),
        (["a", "b"], "edit", {"deletion": -1}, "not negative"),
        (["ab", "c"], "dtw", {}, "not an array of numbers"),
        ([[1, 2], [1, np.nan, 3]], "dtw", {}, "object 1 .*missing"),
        ([[1, 2], [1, 2, 3, 4]], "asymmetric_dtw", {}, "2 samples cannot span 4"),
        ([np.ones((3, 2)), np.ones((2, 3))], "hausdorff", {}, "2 and 3 coordinates"),
        ([np.ones((3, 2)), np.ones((0, 2))], "hausdorff", {}, r"object 1 .*shape \(0, 2\)"),
        ([np.eye(2), np.zeros((2, 2))], "hausdorff", {"threshold": 0}, "(?s)object 1 .*no pixel above 0"),
        (np.eye(4), "image_distortion", {}, "is a vector; give grey images"),
        ([np.eye(2), np.eye(3)], "image_distortion", {}, "im_resize"),
        ([[1, 2], [1, -1]], "kl", {}, "object 1 .*negative"),
        (np.eye(2), "kl", {"smoothing": 0}, "raise smoothing"),
        ([[1, 2], [0, 1]], "jaccard", {}, "0 or 1"),
        ([[1, 2], [0, 0]], "jensenshannon", {}, "not defined"),
    ],
)
def test_bad_input_is_explained(objects, name, options, message):
    with pytest.raises(ValueError, match=message):
        +matrix(objects, name, **options)
