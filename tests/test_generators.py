"""Generated data have the stated distributions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from prpy import *

RANDOM = [gendats, gendath, gendatd, gendatb, gendatc, gendatl, gendatm, gendatgauss]
G1, G2 = np.array([[2, 1], [1, 4.0]]), np.array([[1, -0.5], [-0.5, 1]])


def assert_moments(A, means, covariances):
    for B, mean, G in zip(selclass(A), means, covariances, strict=True):
        deviations = np.sqrt(np.diag(G))
        np.testing.assert_allclose((B.data.mean(axis=0) - mean) / deviations, 0, atol=0.04)
        np.testing.assert_allclose((np.cov(B.data.T) - G) / np.outer(deviations, deviations), 0, atol=0.06)


@pytest.mark.parametrize("make", RANDOM)
def test_a_seed_settles_the_draw_and_leaves_other_streams_alone(make):
    numpy_state = np.random.get_state()[1].copy()
    expected = +make()
    randreset(0)
    assert np.array_equal(+make(rng=3), +make(rng=3)) and not np.array_equal(+make(rng=3), +make(rng=4))
    assert np.array_equal(+make(), expected) and np.array_equal(np.random.get_state()[1], numpy_state)


@pytest.mark.parametrize("make", [*RANDOM[:-1], circles3d, lines5d])
def test_sizes_and_labels(make):
    counts = np.arange(len(make().lablist)) + 3
    A = make(counts)
    assert A.labels.tolist() == genlab(counts).tolist() and np.allclose(A.prior, 1 / len(counts))
    assert len(make(37)) == 37 and len(make([])) == len(make())


def test_the_draws_behind_the_standard_problems_stay():
    sums = [make(rng=0).data.sum() for make in (gendats, gendath, gendatd, gendatb)]
    np.testing.assert_allclose(sums, [103.0526279, 205.7910486, 161.3341928, -372.4791136])


def test_normal_classes():
    n = [20000, 20000]
    assert_moments(gendats(n, 2, 3), [[0, 0], [3, 0]], [np.eye(2)] * 2)
    assert_moments(gendath(n), [[1, 1], [2, 0]], [np.diag([1, 0.25]), np.diag([0.01, 4])])
    elongated = [[20.5, 19.5, 0], [19.5, 20.5, 0], [0, 0, 1]]
    assert_moments(gendatd(n, 3), [[0, 0, 0], np.array([3, -1, 0]) / 2**0.5], [elongated] * 2)
    assert_moments(gendatc(n, 3, 2), [[2, 0, 0], [0, 0, 0]], [np.eye(3), np.diag([9, 9, 1])])
    assert_moments(gendatgauss(n, [[0, 1], [5, 6]], [G1, G2]), [[0, 1], [5, 6]], [G1, G2])
    assert_moments(gendatgauss(n, [[-1], [1]], [1, 2]), [[-1], [1]], [[[1]], [[2]]])


def test_arcs_and_lines():
    for B, radius in zip(selclass(gendatl([2000, 2000], 0)), (10, 6.2), strict=True):
        x, y = B.data.T
        np.testing.assert_allclose(np.hypot(x, y), radius)
        np.testing.assert_allclose(np.percentile(np.degrees(np.arctan2(y, x)), [0, 100]), [-60, 60], atol=0.5)
    np.testing.assert_allclose(+circles3d([4, 1]), [[0, 1, 0], [1, 0, 0], [0, -1, 0], [-1, 0, 0], [0, 1, 1]], atol=1e-9)
    assert [np.linalg.matrix_rank(B.data - B.data[0], 1e-9) for B in selclass(lines5d())] == [1, 1, 1]
    np.testing.assert_allclose((+spirals())[[0, 97, 96]], [[0, 6.5], [0, -6.5], [0, 0.5]], atol=1e-8)


def test_class_means_of_gendatm_are_those_of_prtools():
    means = [[1, 1], [2, 0], [5, 5], [1.65, 5], [5.33, -0.33], [3.92, -0.43], [5, 5], [1.02, 5]]
    np.testing.assert_allclose(+meancov(gendatm([5000] * 8))[0], means, atol=0.1)


def test_gendatgauss_takes_what_meancov_gives():
    U, G = meancov(setprior(iris(), [2, 1, 1]))
    A = gauss(40, U[::-1], G[:, :, ::-1])
    assert A.class_sizes.tolist() == [20, 10, 10] and A.prior.tolist() == [0.5, 0.25, 0.25]
    assert A.featlab.tolist() == iris().featlab.tolist()
    assert_moments(gauss([20000] * 3, U[::-1], G[:, :, ::-1]), +U, G.T)
    same = [+gauss([5, 5], np.eye(2), g, rng=0) for g in ([G1, G2], np.dstack([G1, G2]))]
    np.testing.assert_array_equal(*same)
    assert np.ptp(gauss(9, [0, 0], np.ones((2, 2))).data @ [1, -1]) < 1e-7


def test_gendatk_moves_along_the_line_to_the_nearest_classmate():
    A = prdataset([[0, 0], [1, 0], [0, 0.1], [0, 5]], list("aabb"), featlab=["x", "y"])
    B = gendatk(A, [20000, 20], 1, 2)
    a, b = (part.data for part in selclass(B))
    assert not a[:, 1].any() and not b[:, 0].any() and B.featlab.tolist() == ["x", "y"]
    assert a[:, 0].var() == pytest.approx(4 + 0.25, rel=0.05)
    assert gendatk(+A, 7).shape == (7, 2) and len(A * gendatk) == 100


def test_gendatp_adds_the_kernel_to_the_class():
    A = gendatb([10, 10])
    U, G = meancov(A, 1)
    assert_moments(gendatp(A, [20000] * 2, [1, 3], G1), +U, [G[:, :, 0] + G1, G[:, :, 1] + 9 * G1])
    widths = [parzenml(B) for B in selclass(A)]
    np.testing.assert_allclose(+gendatp(A, rng=1), +gendatp(A, [50, 50], widths, rng=1))


@pytest.mark.parametrize("make", [gendatk(400, 1, 1e-3), gendatp(400, 1e-3)], ids=lambda w: w.name)
def test_generated_objects_are_not_split_from_their_originals(make, rng):
    A = prdataset(rng.normal(size=(100, 5)), rng.permutation(100) % 2)
    both = vertcat(A, A * make)
    assert len(set(both.ids)) == 500
    T, S = gendat(both, 0.5)
    assert cdist(+T, +S).min() > 0.1
    for data, classifier in [(both, knnc(1)), (distm(both), knndc(1))]:
        assert float(prcrossval(data, classifier, 5)) > 0.3
    assert (both * knnc).error > 0.3 and (distm(both) * knndc).error > 0.3


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: gauss([5, 5], [-1, 1]), "one mean for each class"),
        (lambda: gauss(5, [0, 0], [[1, 2], [2, 1]]), "eigenvalue -1"),
        (lambda: gauss(5, [0, 0], [[1, 0.5], [0, 1]]), "symmetric 2 x 2"),
        (lambda: gendatc(10, 3, [1, 2]), "2 numbers for 3 features"),
        (lambda: gendatb(10, -1), "deviation s of 0 or more"),
        (lambda: gendats(10, 0), "whole number from 1"),
        (lambda: gendatm([5, 5]), "2 sizes for 8 classes"),
        (lambda: gendatk(gendatb([1, 5])), "in class 1"),
        (lambda: gendatp(gendatb([1, 5])), "class 1, which does not vary"),
        (lambda: gendatp(distm(gendatb())), "embed"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
