"""Density estimates, mixtures, and clustering by relabelling."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from prpy import *

pytestmark = pytest.mark.filterwarnings("error")


def clusters(rng, count=3, size=60, features=2, distance=12):
    truth = np.repeat(np.arange(count), size)
    corners = np.array([[(j >> bit) & 1 for bit in range(features)] for j in range(count)])
    return rng.normal(size=(len(truth), features)) + distance * corners[truth], truth


@pytest.mark.parametrize(
    "u",
    [gaussm, gaussm(3), gaussm(2, 0.1, 0.1, labtype="crisp"), parzenm, parzenm([1, 2])]
    + [ldc, nmsc, udc, qdc, mogc, parzenc, parzenc([1, 2]), parzendc],
    ids=lambda u: u.name,
)
def test_a_density_integrates_to_one(u):
    A = setprior(gendatb([30, 50], rng=0), [0.7, 0.3])
    axis = np.arange(-30, 30, 0.3)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    masses = (grid * (A * u)).sum(axis=0) * 0.3**2
    np.testing.assert_allclose(masses, A.prior if len(masses) == 2 else 1, atol=1e-3)


def test_gaussm_weights_the_classes_by_their_priors_unless_it_gets_an_array():
    A = setprior(gendath(rng=0), [0.2, 0.8])
    np.testing.assert_allclose((+A * gaussm(A, 1, 0.3))[:, 0], (+A * qdc(A, 0.3)).sum(axis=1))
    np.testing.assert_allclose(
        (+A * gaussm(+A))[:, 0], multivariate_normal(A.data.mean(axis=0), np.cov(A.data.T)).pdf(+A)
    )


def test_logarithms_remain_where_a_density_underflows():
    output = prdataset([[100.0]]) * gaussm(prdataset([[-1], [0], [1]]))
    assert +output == 0 and output.logs[0, 0] == pytest.approx(norm.logpdf(100))


def test_an_overlapping_mixture_is_as_likely_as_that_of_scikit_learn(rng):
    X = np.vstack([rng.normal(size=(1400, 2)) * [1, 3], rng.normal(size=(600, 2)) * [3, 0.5] + [2, 0]])
    w = gaussm(X, 2, rng=0)
    best = GaussianMixture(2, tol=1e-6, n_init=3, random_state=0).fit(X).score(X)
    assert np.log(X * w).mean() > best - 2e-3
    np.testing.assert_allclose(np.sort(w.prior), [0.3, 0.7], atol=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_separated_components_are_found_with_their_own_spread(seed):
    X, _ = clusters(np.random.default_rng(seed), 6, 100, 3, distance=1000)
    w = gaussm(X, 6, rng=seed)
    np.testing.assert_allclose(w.prior, 1 / 6)
    np.testing.assert_allclose(w.covariances, [np.eye(3)] * 6, atol=0.5)


def test_no_component_collapses_on_an_outlier_or_a_discrete_feature(rng):
    with_outlier = np.vstack([rng.normal(size=(50, 2)), [[40, 40]]])
    discrete = np.column_stack([rng.normal(size=60), np.arange(60) % 2])
    for X in (with_outlier, discrete):
        assert min(np.linalg.eigvalsh(gaussm(X, 2, rng=seed).covariances).min() for seed in range(8)) > 1e-3


def test_too_few_different_objects_give_fewer_components_and_a_warning():
    with pytest.warns(PrpyWarning, match="keeps 2 of 3 components"):
        assert len(gaussm(np.array([[0.0], [1.0]] * 5), 3).prior) == 2


def test_mogc_takes_a_count_for_each_class_and_beats_qdc_on_curved_classes():
    T, S = gendatb(300, rng=0), gendatb(1000, rng=1)
    w = mogc(T, [3, 4], rng=0)
    assert np.bincount(w.nlab).tolist() == [3, 4] and w.prior.sum() == pytest.approx(1)
    assert S * w * testc < float(S * qdc(T) * testc) / 3
    assert np.bincount(mogc(gendatb([3, 20], rng=0)).nlab).tolist() == [1, 2]


@pytest.mark.parametrize("count, features, unit", [(200, 1, 1), (80, 3, 1e-8), (60, 40, 1e8)])
def test_parzenml_finds_the_maximum(rng, count, features, unit):
    X = rng.normal(size=(count, features))
    squares = cdist(X, X, "sqeuclidean") + np.diag(np.full(count, np.inf))
    found = minimize_scalar(
        lambda h: features * np.log(h) - logsumexp(-squares / (2 * h * h), axis=1).mean(), bounds=(0.05, 5)
    )
    assert parzenml(X * unit) == pytest.approx(found.x * unit, rel=0.02)


def test_repeated_values_do_not_shrink_the_width_to_zero(rng):
    X = rng.normal(size=(40, 2))
    assert parzenml(np.vstack([X, X])) == pytest.approx(parzenml(X), rel=0.02)


def test_estimated_widths_are_those_of_the_standardised_features():
    A = gendath(rng=0)
    for j, label in enumerate(A.lablist):
        X = A.data[A.labels == label]
        for w, scale in [(parzendc(A), A.data.std(axis=0)), (parzenm(A), X.std(axis=0))]:
            np.testing.assert_allclose(w.h[j], parzenml(X / scale) * scale, rtol=1e-3)


def test_a_vector_of_widths_is_by_feature_for_parzenm_and_by_class_for_parzenc():
    A, Z = prdataset([[0, 0], [0, 0]], [1, 2]), np.array([[1.0, 3.0]])
    assert (Z * parzenm(A, [1, 2]))[0, 0] == pytest.approx(norm.pdf(1) * norm.pdf(3, scale=2))
    np.testing.assert_allclose((Z * parzenc(A, [1, 2]))[0], [norm.pdf(Z, scale=h).prod() / 2 for h in (1, 2)])


def test_knnm_counts_objects_in_a_ball(rng):
    X, Z = rng.normal(size=(100, 2)) * [1, 50], rng.normal(size=(20, 2))
    scale = X.std(axis=0, ddof=1)
    radii = np.sort(cdist(Z / scale, X / scale), axis=1)[:, 9]
    np.testing.assert_allclose((Z * knnm(X))[:, 0], 10 / (100 * np.pi * radii**2 * scale.prod()))
    assert np.isfinite(X * knnm(X, 1)).all()


@pytest.mark.parametrize("u", [gaussm(2), parzenm, knnm], ids=lambda u: u.name)
def test_a_saved_density_gives_the_same_output(u, tmp_path):
    A = gendatb(rng=0)
    w = A * u
    prsave(tmp_path / "w.prpy", w)
    np.testing.assert_allclose(+A * prload(tmp_path / "w.prpy"), +A * w)


@pytest.mark.parametrize("u, labtype", [(nmc, "crisp"), (pcam * qdc, "crisp"), (qdc, "soft"), (udc, "soft")])
def test_emclust_finds_clusters_and_its_mapping_repeats_them(rng, u, labtype):
    X, truth = clusters(rng)
    found = emclust(X, u, 3, labtype, rng=0)
    assert adjusted_rand_score(+found, truth) == 1
    assert np.array_equal(X * (found.mapping * labeld), +found)


def test_emclust_ends_where_the_classifier_agrees_with_its_own_labels(rng):
    A = prdataset(rng.uniform(size=(300, 2)), [1, 2, 3] + [None] * 297, prior=[0.8, 0.1, 0.1])
    for u in (nmc, ldc):
        found = emclust(A, u)
        assert np.array_equal(+A * (prdataset(+A, +found) * u * labeld), +found) and set(found) == {1, 2, 3}


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda A: mogc(A, [1, 2, 3]), "one a class"),
        (lambda A: gaussm(A, 60), "60 components to 50 objects"),
        (lambda A: gaussm(A, 1, 2), "r \\+ s ≤ 1"),
        (lambda A: gaussm(A, labtype="hard"), "'crisp'"),
        (lambda A: knnm(A, 51), "51 neighbours here; .* to 50"),
        (lambda A: parzenml(A * 0), "objects that differ"),
        (lambda A: emclust(A, nmc, 2, "soft"), "qdc and udc only"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(gendatb([50, 50], rng=0))
