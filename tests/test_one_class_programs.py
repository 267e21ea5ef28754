"""The one-class classifiers whose boundary comes from an optimiser."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.spatial.distance import cdist
from sklearn.svm import OneClassSVM
from support import CountingMeasure, words

from prpy import disdataset, dlpdd, gendatoc, gendatout, labeld, lpdd, prdataset, proxm, svdd


def dense_optimum(M, y, nu):
    n, k = M.shape
    costs = np.r_[np.zeros(k), 1, np.full(n, 1 / (nu * (y > 0).sum()) if nu else 0)]
    bounds = [(0, None)] * k + [(None, None)] + [(0, None if nu else 0)] * n
    inside = np.c_[y[:, None] * M, -y, -np.eye(n)]
    return linprog(costs, inside, np.zeros(n), [np.r_[np.ones(k), np.zeros(n + 1)]], [1], bounds).fun


def objective(w, M, y, nu):
    slack = np.maximum(y * (M @ w.weights - w.threshold), 0)
    assert nu or slack.max() < 1e-7
    return w.threshold + (slack.sum() / (nu * (y > 0).sum()) if nu else 0)


@pytest.mark.parametrize("nu", [0, 0.1, 0.6])
@pytest.mark.parametrize("seed", range(4))
def test_dlpdd_reaches_the_optimum_of_the_dense_program(seed, nu):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(130, [2, 5, 30, 3][seed]))
    M = cdist(X, X) ** [1, 2, 1, 0.3][seed] * rng.uniform(1, 1 + seed / 5, (130, 130))
    w, y = disdataset(M) * dlpdd(nu), np.ones(130)
    assert objective(w, M, y, nu) == pytest.approx(dense_optimum(M, y, nu), rel=1e-7)
    assert w.weights.sum() == pytest.approx(1) and np.array_equal(np.flatnonzero(w.weights > 0), w.support)
    assert np.mean(disdataset(M) * w * labeld == "outlier") <= nu


@pytest.mark.parametrize("nu", [0, 0.1])
def test_dlpdd_uses_example_outliers_but_never_as_prototypes(rng, nu):
    X = np.r_[rng.normal(size=(60, 2)) * [3, 0.3], rng.normal(size=(700, 2)) * 0.2 + [0, 2.5]]
    M, y = cdist(X, X), np.repeat([1, -1], [60, 700])
    D = disdataset(M, np.where(y > 0, "target", "outlier"))
    w = D * dlpdd(nu)
    assert w.support.max() < 60
    assert objective(w, M, y, nu) == pytest.approx(dense_optimum(M[:, :60], y, nu), rel=1e-6)


def test_dlpdd_accepts_every_target_when_an_outlier_cannot_be_kept_out():
    x = np.array([0, 1, 2, 3, 1.0])
    D = disdataset(np.abs(x[:, None] - x), ["target"] * 4 + ["outlier"])
    assert (D[:4] * dlpdd(D, 0) * labeld == "target").all()


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_dlpdd_is_free_of_scale(rng, unit):
    X = rng.normal(size=(73, 3))
    D = disdataset(cdist(X, X))
    np.testing.assert_allclose(+(D * unit * dlpdd(D * unit)) / unit, +(D * dlpdd(D)), rtol=1e-9)


def test_dlpdd_measures_a_new_object_against_its_support_only():
    measure = CountingMeasure()
    w = prdataset(words()[0]) * (proxm(measure) * dlpdd)
    measure.calls.clear()
    prdataset(["abc"]) * w
    assert len(measure.calls) == len(w.support) < 20


def test_dlpdd_names_a_wrong_fraction():
    with pytest.raises(ValueError, match="dlpdd cannot reject a fraction 10 "):
        disdataset(1 - np.eye(3)) * dlpdd(10)


@pytest.mark.parametrize("nu", [0, 0.1])
@pytest.mark.parametrize("kind", ["saturated", "negated kernel", "one far object"])
def test_dlpdd_solves_badly_scaled_programs(rng, kind, nu):
    X = rng.normal(size=(45, 20))
    X[0] *= 1e8 if kind == "one far object" else 1
    M = cdist(X, X)
    M = {"saturated": np.tanh(M**2 / 2), "negated kernel": -np.exp(-(M**2))}.get(kind, M)
    w, y = disdataset(M) * dlpdd(nu), np.ones(45)
    assert np.mean(M @ w.weights > w.threshold) <= nu
    assert objective(w, M, y, nu) == pytest.approx(dense_optimum(M, y, nu), rel=1e-5)


def test_dlpdd_explains_a_range_that_no_solver_spans(rng):
    M = np.where(rng.random((30, 30)) < 0.05, 1e30, 1 - np.eye(30))
    with pytest.raises(ValueError, match="dlpdd cannot solve .* 1e.30 times a typical one. Clip"):
        disdataset(M) * dlpdd


def test_lpdd_is_the_plane_of_dlpdd_on_a_sigmoid(rng):
    X, Z = rng.normal(size=(30, 2)), rng.normal(size=(20, 2)) * 2
    w = prdataset(X) * lpdd(0.2, 3, "c", 1)
    plane = disdataset(np.tanh(cdist(X, X, "cityblock") / 6)) * dlpdd(0.2)
    assert np.array_equal(w.support, plane.support)
    np.testing.assert_allclose(1 - np.exp((Z * w)[:, 0]), np.tanh(cdist(Z, X, "cityblock") / 6) @ plane.weights)
    with pytest.raises(ValueError, match="'r' is a similarity"):
        prdataset(X) * lpdd(0.1, 1, "r")


@pytest.mark.parametrize(("n", "sigma", "nu"), [(80, 5, 0.1), (80, 0.5, 0.3), (900, 2, 0.1)])
def test_svdd_has_the_centre_that_libsvm_finds(rng, n, sigma, nu):
    X, Z = rng.normal(size=(n, 3)), rng.normal(size=(50, 3))
    theirs = OneClassSVM(gamma=sigma**-2, nu=nu, tol=1e-8).fit(X).score_samples(Z) / (nu * n)
    np.testing.assert_allclose((Z * svdd(X, nu, sigma))[:, 0], theirs, atol=1e-3 * theirs.max())


def test_svdd_with_example_outliers_reaches_the_optimum(rng):
    X = np.r_[rng.normal(size=(25, 2)), rng.normal(size=(4, 2)) * 0.3 + [1, 0]]
    w = gendatoc(X[:25], X[25:]) * svdd((0.1, 0.5), 2)
    K, bounds = np.exp(-cdist(X, X, "sqeuclidean") / 4), [(0, 1 / 2.5)] * 25 + [(-1 / 2, 0)] * 4
    unit_sum = {"type": "eq", "fun": lambda b: b.sum() - 1}
    best = minimize(lambda b: b @ K @ b, np.full(29, 1 / 29), bounds=bounds, constraints=unit_sum, tol=1e-12)
    assert w.weights @ K[np.ix_(w.support, w.support)] @ w.weights == pytest.approx(best.fun, rel=1e-4)
    assert (w.weights[w.support >= 25] < 0).all() and (w.support >= 25).any()


@pytest.mark.parametrize(("unit", "fault"), [(1e4, "small"), (1e-7, "large")])
def test_svdd_names_a_sigma_that_suits_the_data(rng, unit, fault):
    with pytest.raises(ValueError, match=f"far too {fault} for them; give a sigma near"):
        prdataset(rng.normal(size=(50, 3)) * unit) * svdd


def test_gendatout_fills_the_smallest_sphere_evenly(rng):
    corners = np.array([[2, 0, 0], [-2, 0, 0], [0, 2, 0]])
    A = gendatoc(np.r_[corners, rng.random((900, 3))] + 1e6, np.zeros((1, 3)))
    radii = np.linalg.norm(+gendatout(A, 4000, 1.5, rng=0) - 1e6, axis=1)
    assert radii.max() == pytest.approx(3, abs=0.01) and np.mean(radii < 1.5) == pytest.approx(1 / 8, abs=0.02)
    assert gendatout(A, 5, 1.1, True).class_sizes.tolist() == [5, 903]
