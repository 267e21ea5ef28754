"""Clusterings, against independent computations."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, dendrogram, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from support import asymmetric

from prpy import *


def same_partition(first, second):
    return np.array_equal(np.equal.outer(first, first), np.equal.outer(second, second))


@pytest.fixture
def blobs(rng):
    labels = np.arange(90) % 3
    return prdataset(rng.normal(size=(90, 3)) + 12 * np.eye(3)[labels], labels)


@pytest.mark.parametrize("init", ["kcentres", "rand"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_prkmeans_ends_where_means_and_members_agree(rng, init, offset):
    X = rng.normal(size=(200, 3))
    found = prkmeans(X + offset, 6, 100, init, rng=1)
    means = np.array([X[found.labels == label].mean(axis=0) for label in range(1, 7)])
    np.testing.assert_allclose(found.means - offset, means, atol=1e-5)
    assert np.array_equal(+found, cdist(X, means).argmin(axis=1) + 1)
    assert np.array_equal(+found, +prkmeans(X + offset, 6, 100, init, rng=1))


def test_separate_clusters_are_found_and_serve_as_labels(blobs):
    D = blobs * proxm(blobs)
    for found in (prkmeans(blobs, 3), kcentres(D, 3, 0), kcentres(D, 3, 5), modeseek(D, 25), hclust(D, "a", 3)):
        assert same_partition(+found, blobs.labels)
        assert np.array_equal(prdataset(+blobs, found).labels, found.dataset.labels)


def test_prkmeans_says_when_it_falls_short(rng):
    with pytest.warns(PrpyWarning, match="2 clusters instead of 3"):
        assert set(prkmeans(np.array([[0], [0], [1], [1]]), 3)) == {1, 2}
    with pytest.warns(PrpyWarning, match="all its 1 iterations"):
        prkmeans(rng.normal(size=(200, 2)), 8, 1)
    with pytest.raises(ValueError, match="cannot take 5 clusters"):
        prkmeans(np.zeros((4, 1)), 5)


def test_kcentres_reaches_the_optimum_of_a_small_asymmetric_problem():
    D = asymmetric(12)
    found = kcentres(D, 3, 100, rng=0)
    assert found.radii.max() == min(D.data[:, list(c)].min(axis=1).max() for c in combinations(range(12), 3))
    assert np.array_equal(+found - 1, D.data[:, found.centres].argmin(axis=1))


def test_kcentres_and_selection_choose_alike():
    D = asymmetric(60)
    assert kcentres(D, 5, 0).centres.tolist() == sorted(+(D * selection(5, "kcentres")))


def test_modeseek_climbs_along_the_rows():
    M = +asymmetric(60)
    neighbours = M.argsort(axis=1)[:, :6]
    radius, mode = np.sort(M, axis=1)[:, 5], np.arange(60)
    for _ in range(60):
        mode = np.array([min(neighbours[i], key=radius.__getitem__) for i in mode])
    found = modeseek(disdataset(M + 5 * np.eye(60)), 6)
    assert np.array_equal(found.centres[+found - 1], mode)


def test_modeseek_gives_equal_objects_one_mode():
    assert set(modeseek(distm(prdataset(np.zeros((8, 1)))), 3)) == {1}


@pytest.mark.parametrize("kind", ["single", "complete", "average"])
def test_hclust_agrees_with_scikit_learn(rng, kind):
    X = rng.normal(size=(50, 2))
    theirs = AgglomerativeClustering(6, linkage=kind).fit_predict(X)
    assert same_partition(+hclust(cdist(X, X), kind, 6), theirs)


def test_hclust_gives_exactly_k_clusters_when_levels_tie():
    tree = hclust(1 - np.eye(7))
    assert [len(set(tree.cut(k))) for k in range(1, 8)] == list(range(1, 8))


@pytest.mark.parametrize("kind", ["single", "complete"])
def test_every_cut_of_a_chain_is_numbered_in_order_of_appearance(rng, kind):
    points = rng.permutation(1.5 ** np.arange(33))
    tree = hclust(np.sqrt(distm(prdataset(points))), kind)
    for k in range(1, 34):
        assert np.array_equal(+tree.cut(k), cut_tree(+tree, k)[:, 0] + 1)


def test_hclust_refuses_an_asymmetric_matrix():
    with pytest.raises(ValueError, match="symavg"):
        hclust(asymmetric())


def test_plotdg_draws_scipys_tree_and_long_chains(rng):
    X = rng.normal(size=(12, 2))
    ax = plotdg(hclust(cdist(X, X), "complete"))
    assert [label.get_text() for label in ax.get_xticklabels()] == dendrogram(linkage(X, "complete"), no_plot=True)[
        "ivl"
    ]
    chain = np.arange(1500.0)[:, None] ** 2
    assert np.nanmax(plotdg(hclust(cdist(chain, chain))).lines[-1].get_ydata()) == 1499**2 - 1498**2


def test_prkmeans_finds_many_separate_clusters_from_its_default_start(rng):
    labels = np.arange(300) % 6
    for _ in range(10):
        X = rng.normal(size=(300, 3)) + 20 * rng.permutation(np.indices((3, 3, 3)).reshape(3, -1).T)[labels]
        assert same_partition(+prkmeans(X, 6, rng=rng), labels)


@pytest.mark.parametrize("shape", [(600, 2), (300, 40)])
def test_prkmeans_takes_the_steps_of_scikit_learn(rng, shape):
    X, first = rng.normal(size=shape), np.arange(shape[0]) % 7
    means = np.array([X[first == label].mean(axis=0) for label in range(7)])
    assert np.array_equal(+prkmeans(X, 7, 300, first) - 1, KMeans(7, init=means, n_init=1, tol=0).fit_predict(X))


def test_prkmeans_refills_an_empty_cluster():
    assert len(set(prkmeans(np.array([[0], [1], [10], [11]]), init=[1, 2, 3, 1]))) == 3
