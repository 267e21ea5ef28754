"""The one-class classifiers whose boundary comes from an optimiser."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from support import CountingMeasure, words

from prpy import disdataset, dlpdd, labeld, prdataset, proxm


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
