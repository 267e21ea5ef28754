"""Scaling, projections and transforms, against direct computations."""

import numpy as np
import pytest
import scipy.linalg
from support import asymmetric

import prpy
from prpy import *


@pytest.fixture
def A(rng):
    """Three unequal classes, with the most variance in the last feature."""
    labels = np.repeat([1, 2, 3], [20, 30, 50])
    return prdataset(rng.normal(size=(100, 5)) * [0.1, 1, 2, 3, 9] + 2 * np.eye(5)[labels - 1] + 50, labels)


def class_covariances(A, ddof=1):
    return np.array([np.cov(A.data[A.labels == label].T, ddof=ddof) for label in A.lablist])


def class_means(A):
    return np.array([A.data[A.labels == label].mean(axis=0) for label in A.lablist])


def assert_same_axes(found, expected):
    cosines = (found * expected).sum(axis=0) / np.linalg.norm(found, axis=0) / np.linalg.norm(expected, axis=0)
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-9)


def test_the_older_names_are_the_same_objects():
    assert prpy.pca is pcam and prpy.crossval is prcrossval and prpy.roc is prroc


@pytest.mark.parametrize("shape", [(100, 5), (200, 40), (12, 60)])
def test_pca_keeps_the_largest_components(shape, rng):
    X = rng.normal(size=shape) * np.linspace(1, 9, shape[1]) + 1e4
    _, roots, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = pcam(prdataset(X), 3)
    assert_same_axes(w.rot, axes[:3].T)
    np.testing.assert_allclose((X * w).var(axis=0), roots[:3] ** 2 / len(X))
    np.testing.assert_allclose((X * w).mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(w.frac, np.cumsum(roots**2)[:3] / (roots**2).sum())


def test_pca_takes_a_share_the_smallest_components_or_a_slice(A):
    whole = pcam(A)
    for share in (0.5, 0.9, 0.99):
        size = pcam(A, share).size
        assert whole.frac[size - 1] > share and (whole.frac[: size - 1] <= share).all()
    assert_same_axes(pcam(A, -2).rot, whole.rot[:, [4, 3]])
    np.testing.assert_allclose(+(A * whole[:, :2]), +(A * pcam(A, 2)))


def test_pca_weighs_the_classes_by_their_priors(A):
    prior = np.array([0.8, 0.1, 0.1])
    G = np.cov(A.data.T, aweights=(prior / A.class_sizes)[A.nlab])
    assert_same_axes(pcam(setprior(A, prior), 3).rot, np.linalg.eigh(G)[1][:, :-4:-1])


def test_klm_diagonalises_and_klms_whitens_the_class_covariances(A):
    within = np.tensordot(A.prior, class_covariances(A, ddof=0), 1)
    assert_same_axes(klm(A, 2).rot, np.linalg.eigh(within)[1][:, :-3:-1])
    np.testing.assert_allclose(np.tensordot(A.prior, class_covariances(A * klms(A)), 1).diagonal(), 1)


def test_fisherm_solves_the_generalised_eigenproblem(A):
    within = np.tensordot(A.prior, class_covariances(A), 1)
    between = np.cov(class_means(A).T, aweights=A.prior, ddof=0)
    assert_same_axes(fisherm(A, 2.0).rot, scipy.linalg.eigh(between, within)[1][:, :-3:-1])


@pytest.mark.parametrize(
    ("mapping", "message"),
    [(pcam(6), "6 components of 5"), (pcam(0), "frac"), (fisherm(3), "have 2"), (scalem("var"), "choose from")],
)
def test_impossible_requests_are_explained(A, mapping, message):
    with pytest.raises(ValueError, match=message):
        A * mapping


def test_scalem_applies_what_it_learned_on_the_training_set(A):
    A, X, new = setprior(A, [0.5, 0.3, 0.2]), A.data, A.data[:7] * 1.05
    centre = A.prior @ class_means(A)
    deviation = np.sqrt(np.tensordot(A.prior, class_covariances(A), 1).diagonal())
    expected = {
        "mean": new - X.mean(axis=0),
        "variance": (new - X.mean(axis=0)) / X.std(axis=0, ddof=1),
        "domain": (new - X.min(axis=0)) / np.ptp(X, axis=0),
        "c-mean": new - centre,
        "c-variance": (new - centre) / deviation,
        "2-sigma": np.clip((new - centre) / (4 * deviation) + 0.5, 0, 1),
    }
    for kind, values in expected.items():
        np.testing.assert_allclose(new * scalem(A, kind), values, atol=1e-9)


@pytest.mark.parametrize("kind", ["variance", "c-variance", "domain"])
def test_a_constant_feature_is_only_shifted(kind):
    A = prdataset([[0.1, i] for i in range(7)], [1, 1, 1, 2, 2, 2, 2])
    assert (+(A * scalem(A, kind)))[:, 0].tolist() == [0] * 7


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
@pytest.mark.parametrize("p", [1, 2, 3])
def test_normm_gives_unit_length_at_any_scale(p, scale, rng):
    X = rng.normal(size=(6, 4))
    np.testing.assert_allclose(X * scale * normm(p), X / np.linalg.norm(X, p, axis=1, keepdims=True))


def test_invsigm_gives_the_log_odds_of_posteriors_that_round_to_one():
    A = gendatd(rng=0)
    w, far = ldc(A), A * 100
    odds = far.data @ (w.weights[:, 0] - w.weights[:, 1]) + w.bias[0] - w.bias[1]
    assert np.abs(odds).max() > 100
    np.testing.assert_allclose((+(far * w * classc * invsigm))[:, 0], odds)


def test_transforms_keep_both_directions():
    D = asymmetric()
    for mapping, function in [(sigm(2), lambda X: 1 / (1 + np.exp(-X / 2))), (mapm(lambda X: X + 1), lambda X: X + 1)]:
        np.testing.assert_allclose(+(D * mapping).reverse, function(D.data.T))


def test_featsel_takes_positions_names_and_the_older_form(A):
    named = setfeatlab(A, list("abcde"))
    for mapping in (featsel([3, 0]), featsel(5, [3, 0]), featsel(["d", "a"]), featsel([], [3, 0])):
        np.testing.assert_array_equal(+(named * mapping), A.data[:, [3, 0]])
    assert (named * featsel([3, 0], True)).featlab.tolist() == ["b", "c", "e"]
    with pytest.raises(ValueError, match="needs 4 features"):
        A * featsel(4, [3, 0])
