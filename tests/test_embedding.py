"""Classical scaling, pseudo-Euclidean embedding and nonlinear scaling."""

import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from support import asymmetric

from prpy import *


def euclidean(X, Y=None):
    return disdataset(cdist(X, X)) if Y is None else cdist(X, Y)


def indefinite(n=30, seed=0):
    return asymmetric(n, seed=seed) * symavg


@pytest.mark.parametrize("count", [8, 90, 300])
def test_classical_scaling_of_euclidean_distances_is_pca_also_for_new_objects(count, rng):
    X, new = rng.normal(size=(count, 4)) * [4, 3, 2, 1], rng.normal(size=(5, 4))
    _, singular, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = euclidean(X) * mds_cs(2)
    np.testing.assert_allclose(abs(euclidean(new, X) * w), abs((new - X.mean(axis=0)) @ axes[:2].T))
    np.testing.assert_allclose([*w.spectrum, w.scatter], [*singular[:2] ** 2, singular @ singular])
    np.testing.assert_allclose(+(euclidean(X) * w), +w, atol=1e-10)


@pytest.mark.parametrize("mapping", [mds_cs, mds, mds(q=-1)], ids=str)
@pytest.mark.parametrize("M", [np.zeros((4, 4)), [[0.0]], [[0, 2.0], [2, 0]], 1 - np.eye(3)])
def test_tiny_and_degenerate_matrices_embed_exactly(M, mapping):
    D = disdataset(M)
    X = +(D * (D * mapping))
    assert X.shape == (len(D), 2)
    np.testing.assert_allclose(cdist(X, X), M, atol=1e-6)


@pytest.mark.parametrize("shape, n", [((16, 16), 2), ((7, 7, 7), 3), ((400, 1), 3)])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_the_leading_directions_of_a_large_matrix_miss_no_repeated_eigenvalue(shape, n, metric):
    grid = np.argwhere(np.ones(shape))
    D = disdataset(cdist(grid, grid, metric))
    np.testing.assert_allclose((D * mds_cs(n)).spectrum, getspectrum(D)[:n])


def test_equal_eigenvalues_get_directions_of_their_own():
    angles = np.arange(100) * np.pi / 50
    D = euclidean(np.column_stack([np.cos(angles), np.sin(angles)]))
    np.testing.assert_allclose(squareform(pdist(+(D * mds_cs))), +D, atol=1e-9)


@pytest.mark.parametrize("seed, origin", [(0, None), (1, 0), (2, 7)])
def test_an_indefinite_matrix_embeds_without_nan_and_without_loss(seed, origin):
    D = indefinite(seed=seed)
    X = D * pe_em(D, p=origin)
    assert min(getsig(X)) > 0
    np.testing.assert_allclose(+pe_distm(X), (+D) ** 2, atol=1e-9)
    np.testing.assert_allclose((+X).mean(axis=0) if origin is None else (+X)[origin], 0, atol=1e-9)


def test_new_objects_keep_their_pseudo_euclidean_distances(rng):
    X = setsig(prdataset(np.column_stack([5 * np.arange(20), rng.normal(size=(20, 3)) * [1, 0.3, 0.2]])), [2, 2])
    T, S = gendat(np.sqrt(pe_distm(X)), 0.6, rng=0)
    w = T * pe_em
    assert getsig(w) == (2, 2)
    np.testing.assert_allclose(+pe_distm(S * w, T * w), (+S) ** 2)


def test_the_directions_to_keep():
    D = indefinite(120)
    everything = D * pe_em
    values, (p, q) = everything.eigenvalues, getsig(everything)
    for alf, signature in {"p": (p, 0), "n": (0, q), "3p2n": (3, 2), "2N3p": (3, 2), (999, 1): (p, 1)}.items():
        assert getsig(D * pe_em(alf)) == signature
    sizes = np.sort(abs(values))[::-1]
    assert sum(getsig(D * pe_em(0.7))) == np.argmax(sizes.cumsum() >= 0.7 * sizes.sum()) + 1
    np.testing.assert_allclose(np.sort(abs((D * pe_em(9)).spectrum))[::-1], sizes[:9])
    np.testing.assert_allclose(+(D * pe_em("3p2n")), (+everything)[:, [0, 1, 2, p, p + 1]], atol=1e-9)
    for alf in ("cut", 0, -2, 2.5, [1, 2, 3]):
        with pytest.raises(ValueError, match="cannot keep"):
            D * pe_em(alf)


def test_the_signature_survives_slicing_and_pickling():
    D = indefinite()
    w = D * pe_em([3, 2])
    X = D * w
    assert getsig(X[:5, [4, 0, 3]]) == getsig(D * w[:, [4, 0, 3]]) == getsig(w[:, 2:]) == (1, 2)
    assert getsig(pickle.loads(pickle.dumps(X))) == getsig(D * pickle.loads(pickle.dumps(w))) == (3, 2)
    assert getsig(w * euspace("neg")) == (2, 0)
    np.testing.assert_allclose(+pe_distm(X[:, ::-1], X), +distm(X * euspace("pos")) - +distm(X * euspace("neg")))
    with pytest.raises(ValueError, match=r"signatures \(3, 2\) and \(1, 4\)"):
        pe_distm(X, setsig(X, [1, 4]))


@pytest.mark.parametrize("mapping", [mds_cs, pe_em, mds], ids=str)
def test_asymmetry_is_refused_and_rounding_is_not(mapping, rng):
    with pytest.raises(ValueError, match="needs a symmetric matrix.*symavg"):
        asymmetric() * mapping
    M = +indefinite()
    assert (disdataset(M * rng.uniform(1, 1 + 1e-7, M.shape)) * mapping).configuration.shape[0] == 30
    with pytest.raises(ValueError, match="not negative"):
        disdataset(M - 1) * mapping


def stress(points, M, q):
    d = squareform(M, checks=False)
    return (d**q * (d - pdist(points)) ** 2).sum() / (d ** (q + 2)).sum()


@pytest.mark.parametrize("q", [-2, -1, 0, 1])
def test_nonlinear_scaling_ends_in_a_minimum_below_classical_scaling(q, rng):
    D = indefinite()
    w = D * mds(2, q=q)
    assert w.stress == pytest.approx(stress(+w, +D, q)) and w.stress < stress(+(D * mds_cs), +D, q)
    assert all(stress(+w + rng.normal(0, 0.01, (30, 2)), +D, q) > w.stress for _ in range(20))
    np.testing.assert_allclose(+(D * w), +w)
    assert mds(D, +w, q=q).stress == pytest.approx(w.stress, rel=1e-4)


@pytest.mark.parametrize("q", [-1, 0])
def test_nonlinear_scaling_places_new_objects_at_their_distances(q, rng):
    X, new = rng.normal(size=(25, 2)) * 1e6, rng.normal(size=(9, 2)) * 1e6
    w = euclidean(X) * mds(q=q)
    np.testing.assert_allclose(cdist(euclidean(new, X) * w, +w), cdist(new, X), atol=10)


def test_nonlinear_scaling_warns_when_it_stops_short():
    with pytest.warns(PrpyWarning, match="raise maxiter"):
        indefinite() * mds(maxiter=2, init="random", rng=0)
