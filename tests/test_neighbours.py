"""The nearest neighbour and Parzen rules, on features, dissimilarities and pseudo-Euclidean spaces."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from support import CountingMeasure, asymmetric, asymmetric_matrix, words

from prpy import *
from prpy.classifiers import labelled_columns
from prpy.classifiers.neighbour_search import SquaredEuclidean

pytestmark = pytest.mark.filterwarnings("error")


def overlapping(rng, count=90, features=3, classes=3, **options):
    labels = rng.permutation(count) % classes + 1
    return prdataset(rng.normal(size=(count, features)) + labels[:, None] * 0.7, labels, **options)


def voted(M, labels, k):
    """Labels count from 1."""
    return np.array([np.bincount(labels[row.argsort(kind="stable")[:k]]).argmax() for row in M])


def without_diagonal(M):
    return M + np.diag(np.full(len(M), np.inf))


@pytest.mark.parametrize("count, features, k", [(50, 12, 4), (300, 12, 60), (1500, 2, 3), (1200, 20, 2)])
def test_the_search_equals_a_stable_sort_also_with_ties_and_groups(rng, count, features, k):
    X = rng.integers(0, 30, (count, features)).astype(float)
    units = rng.integers(0, count // 2, count)
    squares = np.where(units[:, None] == units, np.inf, cdist(X, X, "sqeuclidean"))
    positions, found = SquaredEuclidean(X, X, (units, units)).nearest(k)
    assert np.array_equal(positions, squares.argsort(axis=1, kind="stable")[:, :k])
    np.testing.assert_allclose(found, np.sort(squares, axis=1)[:, :k])


def test_knnc_takes_the_smallest_best_k(rng):
    A = overlapping(rng)
    M = without_diagonal(cdist(+A, +A))
    errors = [np.mean(voted(M, A.labels, k) != A.labels) for k in range(1, 90)]
    w = knnc(A)
    np.testing.assert_allclose(w.errors[:89], errors)
    assert w.k == np.argmin(errors) + 1 == knndc(distm(A)).k
    for k in (1, 2, 7):
        assert float(testk(A, k)) == pytest.approx(errors[k - 1]) == float(testkd(distm(A), k, "loo"))


@pytest.mark.parametrize("k", [1, 2, 5])
def test_features_and_their_distances_give_the_same_output(rng, k):
    T, S = gendat(overlapping(rng), 0.6, rng=0)
    output = S * knnc(T, k)
    assert np.array_equal(output * labeld, voted(cdist(+S, +T), T.labels, k))
    np.testing.assert_allclose(+(distm(S, T) * knndc(distm(T), k)), +output)
    assert testk(T, k, S) == testkd(distm(S, T), k) == output * testd


def test_a_very_distant_class_does_not_hide_the_nearest():
    D = disdataset([[2.0, 1.0, 1e30]], ["b"], prototypes=["a", "b", "c"])
    assert testkd(D).labels == ["b"] == testkd(D).output * classc * labeld


def test_knndc_takes_a_rectangular_matrix_with_prototypes_in_any_place(rng):
    M, labels = asymmetric_matrix(60)
    kept = rng.permutation(60)[:20]
    w = disdataset(M, labels)[:, kept] * knndc
    errors = [np.mean(voted(without_diagonal(M)[:, kept], labels[kept], k) != labels) for k in range(1, 20)]
    np.testing.assert_allclose(w.errors[:19], errors)
    assert np.array_equal(disdataset(M, labels) * w * labeld, voted(M[:, kept], labels[kept], w.k))


def test_prototypes_may_lack_labels_or_have_other_classes_than_the_rows():
    D = disdataset([[0, 1, 5, 9], [0, 9, 5, 1]], ["a", "b"], prototypes=[None, "a", "c", "a"])
    new = disdataset([[0, 5, 1, 5], [0, 1, 5, 5]], prototypes=[None, "a", "c", "a"])
    for u in (knndc(1), parzenddc(1), parzenddc):
        output = new * (D * u)
        assert list(output.featlab) == ["a", "b", "c"] and not (+output)[:, 1].any()
    assert list(new * knndc(D, 1) * labeld) == list(new * parzenddc(D, 1) * labeld) == ["c", "a"]


def test_a_diagonal_changes_no_leave_one_out_result(rng):
    M, labels = asymmetric_matrix(45)

    def results(D):
        tests = [nne(D), testkd(D, 1, "loo"), testkd(D, 4, "LOO"), testpd(D, 0.5, "loo")]
        return [*map(float, tests), *knndc(D).errors, parzenddc(D).h]

    assert results(disdataset(M, labels)) == results(disdataset(M + np.diag(rng.uniform(0, 9, 45)), labels))


def test_a_zero_between_different_objects_is_a_neighbour():
    assert nne(disdataset([[0, 0, 1, 1], [0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], [1, 2, 1, 2])) == 1


def test_copies_and_group_members_are_not_neighbours(rng):
    X, labels = rng.normal(size=(60, 8)), np.arange(60) % 2
    copies = prdataset(X, labels)[np.tile(np.arange(60), 2)]
    twins = prdataset(+copies + rng.normal(0, 0.01, (120, 8)), copies.labels, groups=np.tile(np.arange(60), 2))
    for A in (copies, twins):
        D = np.sqrt(distm(A))
        assert min(map(float, [testk(A), knnc(A).errors[0], nne(D), knndc(D).errors[0], testpd(D, 0.3, "loo")])) > 0.3
        assert min(parzenc(A).h, parzenddc(D).h, parzenml(A)) > 0.4


def test_own_columns_count_only_on_request():
    D = asymmetric()
    assert testkd(D, 1, "all") == 0 < testkd(D) == nne(D) and testpd(D, 1e-3, "all") < testpd(D, 1e-3)
    assert "Leave-one-out" in repr(testkd(D)) and "Leave-one-out" not in repr(testkd(D[:10, 10:]))
    assert knndc(D, par="all").error == 0


def test_knndc_with_a_given_k_measures_nothing_while_training():
    measure = CountingMeasure()
    A = prdataset(*words(20))
    w = A * (proxm(measure) * knndc(1))
    assert not measure.calls
    assert prdataset(*words(6, seed=1)) * w * testc < 0.4 and len(measure.calls) == 120


def test_a_matrix_read_in_blocks_gives_the_same(monkeypatch):
    def results(D):
        return [*knndc(D).errors, parzenddc(D).h, float(nne(D)), *np.ravel(testpd(D, 1, "loo").output)]

    whole = results(asymmetric(400))
    monkeypatch.setattr(labelled_columns, "_HELD_ENTRIES", 0)
    np.testing.assert_allclose(results(asymmetric(400)), whole)


def kernel_logs(squares, labels, prior, h):
    """Infinite entries do not count."""
    parts = [squares[:, labels == label] for label in np.unique(labels)]
    logs = [logsumexp(-part / (2 * h * h), axis=1) - np.log(np.isfinite(part).sum(axis=1)) for part in parts]
    return np.transpose(logs) + np.log(prior)


def test_parzenc_and_parzenddc_take_the_most_discriminating_width(rng):
    A = overlapping(rng, prior=[0.2, 0.3, 0.5])
    squares = without_diagonal(cdist(+A, +A, "sqeuclidean"))

    def merit(h):
        logs = kernel_logs(squares, A.labels, A.prior, h)
        return np.mean(logs[np.arange(90), A.nlab] - logsumexp(logs, axis=1))

    h = parzenc(A).h
    assert merit(h) > max(map(merit, np.geomspace(0.05, 10, 100))) - 1e-4
    assert parzenddc(np.sqrt(distm(A))).h == pytest.approx(h, rel=0.02)
    assert parzenc(A * 1e-9).h == pytest.approx(1e-9 * h, rel=1e-3)


def test_a_class_with_prior_zero_does_not_shrink_the_width(rng):
    A = overlapping(rng, prior=[0, 0.5, 0.5])
    assert parzenc(A).h == pytest.approx(parzenc(A[A.labels > 1]).h, rel=0.02)


def test_parzen_outputs_are_priors_times_kernel_means(rng):
    T, S = gendat(overlapping(rng, prior=[0.2, 0.3, 0.5]), 0.5, rng=0)
    expected = np.exp(kernel_logs(cdist(+S, +T, "sqeuclidean"), T.labels, T.prior, 0.8))
    np.testing.assert_allclose(+(np.sqrt(distm(S, T)) * parzenddc(np.sqrt(distm(T)), 0.8)), expected)
    np.testing.assert_allclose(+(S * parzenc(T, 0.8)), expected / (2 * np.pi * 0.64) ** 1.5)
    left_out = kernel_logs(without_diagonal(cdist(+T, +T, "sqeuclidean")), T.labels, T.prior, 0.8)
    np.testing.assert_allclose(testpd(np.sqrt(distm(T)), 0.8, "loo").output.logs, left_out)


def test_testpd_does_not_use_the_test_labels_to_decide():
    T, S = gendat(asymmetric(90), 0.5, rng=0)
    lopsided = S[(S.labels == 1) | (np.arange(len(S)) % 7 == 0)]
    assert np.array_equal(testpd(lopsided, 3).labels, lopsided * parzenddc(T, 3) * labeld)


@pytest.mark.parametrize("u", [knnc, knnc(1), knnc(5), parzenc(1), pe_knnc(3)], ids=lambda u: u.name)
def test_the_distance_matrix_is_never_held_whole(rng, u):
    A = overlapping(rng, 3000, 10)
    A[:50] * (A[:50] * u)  # loads the kernels
    tracemalloc.start()
    A * (A * u)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 2


def test_pseudo_euclidean_classifiers_work_on_the_embedded_dissimilarities(rng):
    A = overlapping(rng, 60)
    D = A * proxm(A, "c")
    X = D * pe_em(D)
    assert getsig(X)[1] > 5
    np.testing.assert_allclose(pe_knnc(X).errors, knndc(D).errors)
    np.testing.assert_allclose(+(X * pe_knnc(X, 5)), +(D * knndc(D, 5)))
    w = pe_parzenc(X)
    assert w.h == pytest.approx(parzenddc(D).h, rel=0.02)
    np.testing.assert_allclose(+(X * w * classc), +(D * parzenddc(D, w.h) * classc))
    squares = D.data**2
    to_means = [
        squares[:, own].mean(axis=1) - squares[own][:, own].mean() / 2 for own in np.eye(3, dtype=bool)[A.nlab].T
    ]
    assert np.array_equal(X * pe_nmc(X) * labeld, np.argmin(to_means, axis=0) + 1)


@pytest.mark.parametrize("classes", [2, 3])
def test_negative_squared_distances_count_as_nearer(rng, classes):
    T, S = gendat(setsig(overlapping(rng, classes=classes), [1, 2]), 0.5, rng=0)
    squares = +pe_distm(S, T)
    assert np.mean(squares < 0) > 0.5
    for k in (1, 3):
        assert np.array_equal(S * pe_knnc(T, k) * labeld, voted(squares, T.labels, k))
    expected = kernel_logs(squares, T.labels, T.prior, 2).argmax(axis=1) + 1
    assert np.array_equal(S * pe_parzenc(T, 2) * labeld, expected)
    means = setsig(prdataset([T.data[T.labels == label].mean(axis=0) for label in T.lablist]), [1, 2])
    assert np.array_equal(S * pe_nmc(T) * labeld, (+pe_distm(S, means)).argmin(axis=1) + 1)


@pytest.mark.parametrize("u, plain", [(pe_knnc, knnc), (pe_nmc, nmc), (pe_parzenc, parzenc)])
def test_without_negative_directions_they_are_the_plain_classifiers(rng, u, plain):
    A = overlapping(rng)
    np.testing.assert_allclose(+(A * u(A)), +(A * plain(A)))


@pytest.mark.parametrize("u", [knndc, parzenddc])
def test_a_saved_classifier_finds_its_prototypes(u, tmp_path):
    T, S = gendat(asymmetric(), 0.5, rng=0)
    prsave(tmp_path / "w.prpy", T * u)
    np.testing.assert_allclose(+(S[:, ::-1] * prload(tmp_path / "w.prpy")), +(S * (T * u)))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda D: knndc(D, 31), "31 neighbours here; .* to 30"),
        (lambda D: knndc(D, 1, "some"), "'loo'"),
        (lambda D: knndc(D, 1, "loo", "ORG"), "selection"),
        (lambda D: knndc(disdataset(+D, D.labels, prototypes=[None] * 30)), "labels for the prototypes"),
        (lambda D: parzenddc(D - 1), "not negative"),
        (lambda D: parzenddc(D, [1, 2]), "one for each of the 3 classes"),
        (lambda D: parzenc(D, 0), "positive"),
        (lambda D: testpd(D[:10, 10:]), "tune h on the test objects"),
        (lambda D: nne(disdataset(+D, D.labels, groups=[1] * 30)), "no prototype remains"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(asymmetric())
