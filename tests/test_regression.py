"""Regressions, against independent computations."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor

from prpy import *

SHAPES = pytest.mark.parametrize("shape", [(60, 5), (12, 30)])


def problem(rng, shape):
    X = rng.normal(size=shape) + 3
    return X, X[:, :3] @ [2, -1, 0.5] + rng.normal(size=len(X)) + 10


@SHAPES
def test_ridger_leaves_the_bias_free(rng, shape):
    X, y = problem(rng, shape)
    np.testing.assert_allclose((X * ridger(gendatr(X, y), 4)).ravel(), Ridge(4).fit(X, y).predict(X))


@SHAPES
def test_linearr_penalises_the_bias_too(rng, shape):
    X, y = problem(rng, shape)
    P, w = np.c_[X, X**2, np.ones(len(X))], linearr(gendatr(X, y), 4, 2)
    np.testing.assert_allclose([*w.weights, w.bias], np.linalg.solve(P.T @ P + 4 * np.eye(P.shape[1]), y @ P))


@SHAPES
def test_lassor_is_the_lasso_at_the_matching_penalty(rng, shape):
    X, y = problem(rng, shape)
    w = lassor(gendatr(X, y), 5)
    theirs = Lasso(5 * np.abs(w.weights).sum() / len(X), tol=1e-12, max_iter=100000).fit(X, y)
    np.testing.assert_allclose([*w.weights, w.bias], [*theirs.coef_, theirs.intercept_], atol=1e-7)
    assert np.array_equal(w.weights == 0, theirs.coef_ == 0) and (w.weights == 0).any()


def test_linearr_is_free_of_units_and_takes_dependent_features(rng):
    X, y = problem(rng, (40, 3))
    B = np.c_[X * [1e-9, 1, 1e9], X[:, 1], np.full(40, 0.1)]
    w = linearr(gendatr(B, y))
    np.testing.assert_allclose(B * w, X * linearr(gendatr(X, y)), rtol=1e-6)
    assert w.weights[1] == pytest.approx(w.weights[3]) and w.weights[4] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("shape", [(5, 6), (12, 12), (12, 20), (14, 12), (40, 60)])
@pytest.mark.parametrize("copies", [0, 3])
@pytest.mark.parametrize("offset", [0, 1e4])
def test_too_few_objects_give_the_shortest_weights(rng, shape, copies, offset):
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    X[:copies] = X[-1]
    inverse = np.linalg.pinv(X - X.mean(axis=0), 1e-10)
    for u in (linearr, ridger(0), lassor(0), *[ridger(1e-13)] * (not copies)):
        np.testing.assert_allclose((gendatr(X + offset, y) * u).weights, inverse @ y, atol=1e-6)
    signs = np.where(np.arange(len(X)) % 2, -1, 1)
    found, wanted = fisherc(prdataset(X + offset, -signs)).weights[:, 0], inverse @ signs
    np.testing.assert_allclose(found / np.linalg.norm(found), wanted / np.linalg.norm(wanted), atol=1e-6)


def test_too_few_objects_are_fitted_exactly_in_any_units(rng):
    X, y = rng.normal(size=(8, 10)) * np.logspace(-8, 8, 10), rng.normal(size=8)
    np.testing.assert_allclose((X * linearr(gendatr(X, y))).ravel(), y, atol=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_lassor_meets_the_conditions_of_its_optimum(seed):
    rng = np.random.default_rng(seed)
    X, y = problem(rng, rng.choice([10, 40, 200], 2))
    X[:, -1], X[:, -2], reg = X[:, 0], X[:, 1] + 0.01 * X[:, -2], 10.0 ** rng.integers(-3, 3)
    w = lassor(gendatr(X, y), reg)
    pulls = (y - (X * w).ravel()) @ X / (reg * np.abs(w.weights).sum())
    assert np.abs(pulls).max() < 1 + 1e-5
    np.testing.assert_allclose(pulls[w.weights != 0], np.sign(w.weights[w.weights != 0]), atol=1e-5)


@pytest.mark.parametrize("degree", [3, 6])
def test_polynomials_of_years_are_accurate(rng, degree):
    years, y = np.arange(1990.0, 2030), rng.normal(size=40)
    fitted = years[:, None] * linearr(gendatr(years, y), 0, degree)
    np.testing.assert_allclose(fitted.ravel(), np.polynomial.Polynomial.fit(years, y, degree)(years), atol=1e-6)


def test_knnr_agrees_with_scikit_learn(rng):
    (X, y), Z = problem(rng, (60, 4)), rng.normal(size=(20, 4)) + 3
    np.testing.assert_allclose((Z * knnr(gendatr(X, y), 5)).ravel(), KNeighborsRegressor(5).fit(X, y).predict(Z))


def test_testr_in_every_call_form(rng):
    T, S = gendat(gendatr(*problem(rng, (60, 4))), 0.5)
    w = T * (scalem * ridger)
    residuals = (+S * w).ravel() - gettargets(S)
    assert [+e for e in (S * w * testr, testr(S, w), testr(S * w))] == pytest.approx([np.mean(residuals**2)] * 3)
    absolute = [S * w * testr("mad"), S * w * testr([], "mad"), testr(S * w, "mad"), *testr(S, [w], "mad")]
    assert [+e for e in absolute] == pytest.approx([np.abs(residuals).mean()] * 4)


def test_prcrossval_takes_regressions(rng):
    X, y = problem(rng, (20, 3))
    P = np.c_[X, np.ones(20)]
    hat = P @ np.linalg.pinv(P)
    press = np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2)
    assert float(prcrossval(gendatr(X, y), linearr, testfun=testr)) == pytest.approx(press)


def test_bad_targets_are_explained():
    for y, message in [([1, 2], "one number for each"), ([1, np.nan, 2], "object 1 has nan"), (list("abc"), "classes")]:
        with pytest.raises((ValueError, TypeError), match=message):
            gendatr([1, 2, 3], y)
    with pytest.raises(ValueError, match="make it with gendatr"):
        gendatb() * linearr


def test_plotr_draws_the_regression_over_the_data():
    A = gendatr([0, 1, 2], [1, 3, 5])
    x, y = plotr(A * linearr, "r", ax=scatterr(A)).lines[-1].get_data()
    assert x[0] < 0 and x[-1] > 2 and np.allclose(y, 2 * x + 1)
