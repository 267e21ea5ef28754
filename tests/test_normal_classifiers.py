"""Classifiers on means and covariances, linear discriminants and naive Bayes, against independent computations."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from prpy import *

pytestmark = pytest.mark.filterwarnings("error")

ON_FEATURES = [ldc, bayesl, nmsc, nmc, fisherc, udc, qdc, quadrc, loglc, naivebc, klldc, pcldc, knnc, parzenc, parzendc]
ON_FEATURES += [mogc(rng=0), perlc(rng=0), vpc(rng=0), pe_knnc, pe_nmc, pe_parzenc]
WITHOUT_UNITS = [ldc, nmsc, fisherc, udc, qdc, quadrc, loglc, naivebc, parzendc, mogc(rng=0), perlc(rng=0)]


def each(mappings):
    return pytest.mark.parametrize("u", mappings, ids=lambda u: u.name)


def problem(rng, sizes=(40, 25, 60), features=4, prior=None):
    """Classes with their own means and covariances, and new objects."""
    blocks = [rng.normal(size=(n, features)) @ (np.eye(features) + rng.normal(0, 0.3, (features,) * 2)) for n in sizes]
    X = np.vstack([block + rng.normal(size=features) for block in blocks])
    return prdataset(X, np.repeat(np.arange(len(sizes)) + 1, sizes), prior=prior), rng.normal(0, 1.5, (50, features))


def members(A):
    return [A.data[A.labels == label] for label in A.lablist]


def joint_densities(A, Z, covariances):
    terms = zip(A.prior, members(A), covariances, strict=True)
    return np.column_stack([p * multivariate_normal(X.mean(axis=0), G).pdf(Z) for p, X, G in terms])


@pytest.mark.parametrize("sizes, prior", [((40, 25, 60), [0.5, 0.3, 0.2]), ((30, 50), None), ((9000, 9000), None)])
@pytest.mark.parametrize("r, s", [(0, 0), (0.2, 0.1)])
def test_normal_classifiers_give_prior_times_density(rng, sizes, prior, r, s):
    A, Z = problem(rng, sizes, prior=prior)
    own = np.array([np.cov(X.T) for X in members(A)])
    pooled = [np.tensordot(A.prior, own, 1)] * len(own)

    def shrunk(covariances):
        return [(1 - r - s) * G + r * np.diag(np.diag(G)) + s * np.diag(G).mean() * np.eye(4) for G in covariances]

    for u, covariances in [
        (qdc(r, s), shrunk(own)),
        (mogc(1, r, s), shrunk(own)),
        (ldc(r, s), shrunk(pooled)),
        (udc, map(np.diag, own)),
        (nmsc, map(np.diag, pooled)),
    ]:
        np.testing.assert_allclose(Z * (A * u), joint_densities(A, Z, covariances), rtol=1e-8)


def test_m_levels_the_smallest_variances(rng):
    A, _ = problem(rng)
    values = np.linalg.eigvalsh(ldc(A).covariance)
    np.testing.assert_allclose(np.linalg.eigvalsh(ldc(A, m=1).covariance), [*[values[:3].mean()] * 3, values[3]])


@each(ON_FEATURES)
def test_posteriors_sum_to_one_in_64_dimensions_where_densities_underflow(u):
    T, S = gendat(prdatasets("mfeat_kar")[:600], 240, rng=0)
    w = T * u
    for factor in (1, 1000):
        np.testing.assert_allclose((+((S * factor) * w * classc)).sum(axis=1), 1)
    assert S * w * testc < 0.15


@each(ON_FEATURES)
def test_the_priors_of_a_test_set_never_change_labels(rng, u):
    T, S = gendat(problem(rng)[0], 0.5, rng=0)
    w = T * u
    assert np.array_equal(S * w * labeld, setprior(S, [0.98, 0.01, 0.01]) * w * labeld)


@each([ldc, nmsc, udc, qdc, loglc, naivebc, parzenc(1), parzendc, mogc(rng=0), klldc, pcldc])
def test_training_priors_do(u):
    A = gendats(200, rng=0)
    first = [np.mean(A * (setprior(A, [p, 1 - p]) * u) * labeld == 1) for p in (0.1, 0.9)]
    assert first[1] > first[0] + 0.2


@each(WITHOUT_UNITS)
def test_units_and_origin_of_features_change_no_label(rng, u):
    A, Z = problem(rng)
    units = np.array([1e-6, 1, 1e6, 30])
    moved = prdataset((A.data + 1e4) * units, A.labels)
    assert np.array_equal(Z * (A * u * labeld), (Z + 1e4) * units * (moved * u * labeld))


@each([u for u in ON_FEATURES if u is not bayesl])
def test_a_constant_feature_changes_next_to_nothing(rng, u):
    A, Z = problem(rng, (80, 120))
    padded, new = prdataset(np.insert(A.data, 4, 0.0, axis=1), A.labels), np.insert(Z, 4, 0.0, axis=1)
    assert np.mean(Z * (A * u * labeld) == new * (padded * u * labeld)) >= (0.9 if "perlc" in u.name else 1)


@each([ldc, nmsc, udc, qdc, quadrc, fisherc, loglc, mogc])
def test_a_feature_that_is_constant_within_each_class_separates_them(rng, u):
    labels = np.repeat([1, 2], 40)
    T, S = gendat(prdataset(np.column_stack([rng.normal(size=(80, 3)), 0.1 * labels]), labels), 0.5, rng=0)
    assert S * (T * u) * testc == 0


@each([qdc, udc, quadrc])
def test_the_singular_class_of_ionosphere_is_not_lost(u):
    A = prdatasets("ionosphere")
    assert min(np.linalg.matrix_rank(np.cov(X.T)) for X in members(A)) < A.shape[1] - 1
    assert prcrossval(A, u, 10, rng=0) < A.prior.min() / 2


def test_nmc_takes_the_nearest_mean_whatever_the_priors(rng):
    for sizes, prior in [((40, 25, 60), [0.9, 0.05, 0.05]), ((10, 90), None)]:
        A, Z = problem(rng, sizes, prior=prior)
        nearest = np.argmin([np.linalg.norm(Z - X.mean(axis=0), axis=1) for X in members(A)], axis=0)
        assert np.array_equal(Z * (nmc(A) * labeld), nearest + 1)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_the_posteriors_of_nmc_do_not_depend_on_a_common_unit(unit):
    A = gendatb(rng=0)
    np.testing.assert_allclose(+((A * unit) * nmc(A * unit)), +(A * nmc(A)))


@pytest.mark.parametrize("sizes, features", [((30, 70), 4), ((4, 6), 25)])
def test_fisherc_is_the_shortest_least_squares_fit(rng, sizes, features):
    A, Z = problem(rng, sizes, features)
    mean, signs = A.data.mean(axis=0), np.where(A.labels == 1, 1, -1)
    expected = (Z - mean) @ np.linalg.pinv(A.data - mean, rcond=1e-10) @ signs + signs.mean()
    logs = (prdataset(Z) * fisherc(A)).logs
    ratios = (logs[:, 0] - logs[:, 1]) / expected
    np.testing.assert_allclose(ratios, abs(ratios[0]))


@pytest.mark.parametrize("sizes", [(60, 90), (3000, 5000)])
def test_loglc_reaches_the_maximum_likelihood(rng, sizes):
    A, Z = problem(rng, sizes)
    peer = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(A.data, A.labels)
    np.testing.assert_allclose(Z * loglc(A), peer.predict_proba(Z), atol=1e-4)


def test_loglc_learns_a_rare_feature_that_its_first_sample_lacks(rng):
    A, _ = problem(rng, (4000, 4000), 2)
    X = np.insert(A.data, 2, 0.0, axis=1)
    X[[1, 3, 7, 4001], 2] = 1
    peer = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(X, A.labels)
    np.testing.assert_allclose(X * loglc(prdataset(X, A.labels)), peer.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize("count, features, gap", [(20, 2, 1), (20, 60, 0), (200, 3, 1e-3), (6000, 2, 1e-2)])
def test_loglc_is_stable_on_separable_classes(rng, count, features, gap):
    X = rng.normal(size=(count, features))
    X[:, 0] += gap * np.sign(X[:, 0])
    A = prdataset(X, np.where(X[:, 0] > 0, 1, 2))
    w = loglc(A)
    assert A * w * testc == 0 and np.isfinite(w.weights).all()


@pytest.mark.parametrize("distance", [1e3, 1e5, 1e9, 1e15])
@pytest.mark.parametrize("count", [100, 6000])
def test_a_distant_object_on_the_right_side_does_not_stop_loglc_short(distance, count):
    A = gendats(count, 2, rng=0)
    with_outlier = prdataset(np.vstack([[[distance, 0]], +A]), [2, *A.labels])
    np.testing.assert_allclose(+A * loglc(with_outlier), +A * loglc(A), atol=1e-3)


def test_quadrc_compares_each_class_with_the_rest(rng):
    A, Z = problem(rng)
    w, ratios = quadrc(A), []
    for label in A.lablist:
        own, rest = A.data[A.labels == label], A.data[A.labels != label]
        logs = [multivariate_normal(X.mean(axis=0), np.cov(X.T)).logpdf(Z) for X in (own, rest)]
        ratios.append(logs[0] - logs[1])
    np.testing.assert_allclose(Z * w, softmax(-np.logaddexp(0, -np.transpose(ratios) * w.slopes), axis=1), atol=1e-10)


@pytest.mark.parametrize("u, projection", [(klldc, klm), (pcldc, pcam)])
@pytest.mark.parametrize("n", [2, 0.9])
def test_subspace_classifiers_equal_their_pipelines(rng, u, projection, n):
    A, Z = problem(rng, prior=[0.2, 0.2, 0.6])
    np.testing.assert_allclose(Z * u(A, n), Z * (A * (projection(n) * ldc)), rtol=1e-8)


def test_naivebc_multiplies_histograms(rng):
    A, Z = problem(rng)
    logs = np.tile(np.log(A.prior), (len(Z), 1))
    for feature, values in enumerate(A.data.T):
        edges = np.linspace(values.min(), values.max(), 6)
        for j, X in enumerate(members(A)):
            heights = (np.histogram(X[:, feature], edges)[0] + 1) / (len(X) + 5) / np.diff(edges)
            logs[:, j] += np.log(heights[np.digitize(Z[:, feature], edges[1:-1])])
    np.testing.assert_allclose(Z * naivebc(A, 5), np.exp(logs))


def test_naivebc_on_normal_densities_is_udc(rng):
    A, Z = problem(rng)
    np.testing.assert_allclose(Z * naivebc(A, gaussm), Z * udc(A))


@pytest.mark.parametrize("type", ["batch", "seq"])
def test_perlc_separates_what_is_separable(rng, type):
    X = rng.normal(size=(90, 3)) + 8 * np.eye(3)[np.arange(90) % 3]
    A = prdataset(X * [1, 100, 0.01], np.arange(90) % 3)
    assert A * perlc(A, type=type, rng=0) * testc == 0


def test_perlc_starts_from_a_given_classifier_and_never_ends_worse():
    A = gendatd(200, 3, rng=0)
    start = A * nmc(A)
    assert np.array_equal(A * perlc(A, 0, w_ini=nmc(A)) * labeld, start * labeld)
    errors = [float(A * perlc(A, n, w_ini=nmc) * testd) for n in (0, 3, 30, 300)]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0] - 0.1


@pytest.mark.parametrize("sizes", [(20, 30), (20, 15, 25)])
def test_vpc_counts_the_votes_of_all_its_perceptrons(rng, sizes):
    A, Z = problem(rng, sizes)
    order, votes = np.random.default_rng(5).permutation(len(A)), np.ones((len(Z), len(sizes)))
    X, new = np.insert(A.data, 4, 1, axis=1), np.insert(Z, 4, 1, axis=1)
    for j, label in enumerate(A.lablist):
        weights = np.zeros(5)
        for i in np.tile(order, 3):
            sign = 1 if A.labels[i] == label else -1
            weights += sign * X[i] * (sign * X[i] @ weights <= 0)
            votes[:, j] += new @ weights > 0
    np.testing.assert_allclose(Z * vpc(A, 3, rng=5), votes / votes.sum(axis=1, keepdims=True))


@each(ON_FEATURES)
def test_a_saved_classifier_gives_the_same_output(rng, u, tmp_path):
    A, Z = problem(rng, (12, 15, 14))
    w = A * u
    prsave(tmp_path / "w.prpy", w)
    np.testing.assert_allclose(Z * prload(tmp_path / "w.prpy"), Z * w, rtol=1e-12)


@pytest.mark.parametrize(
    "u, message",
    [
        (ldc(0.7, 0.7), "r \\+ s ≤ 1"),
        (naivebc(2.5), "whole number of bins"),
        (perlc(type="online"), "'batch' or 'seq'"),
        (perlc(w_ini=qdc), "linear classifier"),
        (vpc(0), "whole number from 1"),
        (pcldc(9), "cannot keep 9 components of 4"),
    ],
)
def test_bad_arguments_are_explained(rng, u, message):
    with pytest.raises(ValueError, match=message):
        problem(rng)[0] * u


def test_ldc_survives_features_that_hardly_vary_within_classes():
    nearly_crisp = stacked([ldc * classc, qdc * classc, parzenc * classc])
    assert float(prcrossval(iris(), nearly_crisp * ldc, 5, rng=0)) < 0.1


@pytest.mark.parametrize("seed", range(12))
def test_leave_one_out_by_updates_equals_retraining(seed):
    random = np.random.default_rng(seed)
    labels = np.repeat([1, 2, 3], random.integers(3, 15, 3))
    X = (random.normal(size=(len(labels), 4)) + labels[:, None]) * 10.0 ** random.integers(-3, 4, 4)
    if seed % 3 == 0:
        X[:, 0] = np.arange(len(X)) == 0  # singular without that object
    A = prdataset(X, labels, prior=random.random(3) if seed % 2 else None)
    assert (ldc.definition.held_out(A, 0, 0, None) is None) == (seed % 3 == 0)
    updated, retrained = prcrossval(A, [ldc, featsel(range(4)) * ldc]).outputs[0]
    assert np.allclose(updated, retrained, rtol=1e-6, atol=1e-12)
