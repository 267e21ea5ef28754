"""Diagnosis, repair and rescaling of dissimilarity matrices."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist
from support import CountingMeasure, asymmetric, asymmetric_matrix, words

from prpy import *


def non_metric(n, seed=0):
    M = np.random.default_rng(seed).uniform(0.05, 1, (n, n)) ** 2
    return (M + M.T) * (1 - np.eye(n))


@pytest.mark.parametrize("n", [3, 25, 190])
def test_broken_triangles_are_counted_and_repaired(n):
    M = non_metric(n, seed=n)
    excess = M[:, None, :] - M[:, :, None] - M[None]
    result = nmf(disdataset(M))
    assert result == pytest.approx((excess > 1e-6 * M[:, None, :]).sum() / (n * n * (n - 1)))
    assert result.constant == pytest.approx(excess.max())
    assert nmf(disdataset(M + result.constant * (1 - np.eye(n)))) == 0
    repaired = makemetric(disdataset(M))
    np.testing.assert_allclose(+repaired, floyd_warshall(M))
    assert nmf(repaired) == 0 and issym(repaired, 0)


def test_a_sample_estimates_the_non_metric_fraction():
    D = disdataset(non_metric(150))
    assert nmf(D, 60, rng=0) != nmf(D) and float(nmf(D, 60, rng=0)) == pytest.approx(float(nmf(D)), rel=0.15)


def test_rounding_breaks_no_triangle(rng):
    X = rng.random((40, 1))
    assert nmf(disdataset(cdist(X, X).astype(np.float32))) == 0


def test_negative_eigenfraction_of_a_matrix_its_embedding_and_its_objects(rng):
    D, J = disdataset(non_metric(20)), np.eye(20) - 1 / 20
    values = np.linalg.eigvalsh(-J @ (+D) ** 2 @ J / 2)[::-1]
    np.testing.assert_allclose(getspectrum(D), values, atol=1e-12)
    for result in (D * nef, nef(+D), nef(D * pe_em), D * pe_em(D) * nef):
        assert float(result) == pytest.approx(-values[values < 0].sum() / abs(values).sum())
        assert result.ratio == pytest.approx(-values[-1] / values[0])
    X = rng.normal(size=(30, 3)) + 100
    assert nef(disdataset(cdist(X, X))) == 0
    with pytest.raises(ValueError, match="columns .* are not its rows"):
        nef(prdataset(+D)[:5])


@pytest.mark.parametrize(
    "function", [nmf, nef, makemetric, dissimt("dis2sim"), dissimt("sim2dis")], ids=lambda f: f.name
)
def test_asymmetry_is_refused(function):
    with pytest.raises(ValueError, match="needs a symmetric matrix.*symavg"):
        asymmetric() * function


@pytest.mark.parametrize("dimension", [1, 3, 8])
def test_intrinsic_dimension_of_normal_data(dimension, rng):
    X = rng.normal(size=(900, dimension))
    D = disdataset(cdist(X, X) * 1e-100)
    assert intrdim(D) == intrdim(D[:, ::2]) == dimension


def test_disnorm_learns_its_scale_from_pairs_of_different_training_objects():
    M, labels = asymmetric_matrix()
    split = gendat(disdataset(M + 99 * np.eye(30), labels), 0.5)
    (T, S), train = split, split.indices[0]
    scale = M[np.ix_(train, train)].sum() / (15 * 14)
    np.testing.assert_allclose(+(S * disnorm(T)).reverse, +S.reverse / scale)
    assert +disnorm(T[::-1], "max") == M[np.ix_(train, train)].max()


def test_dissimt_keeps_both_directions_and_explains_its_domain():
    _, S = gendat(asymmetric(), 0.5)
    R = +S.reverse
    expected = {"SIGM": 2 / (1 + np.exp(-R / 3)) - 1, "gauss": np.exp(-(R**2) / 18), "reverse2": 1 / (9 + R**2)}
    for name, values in expected.items():
        np.testing.assert_allclose(+(S * dissimt(name, 3)).reverse, values)
    for options, message in {("s2d",): "not defined for", ("neg", 2): "no parameter", ("exp", 0): "above zero"}.items():
        with pytest.raises(ValueError, match=message):
            +(S * dissimt(*options))


def test_inner_products_and_distances_convert_into_each_other(rng):
    X = rng.normal(size=(9, 3))
    K, centred = disdataset(cdist(X, X)) * dissimt("dis2sim"), X - X.mean(axis=0)
    np.testing.assert_allclose(+K, centred @ centred.T)
    np.testing.assert_allclose(+(K * dissimt("sim2dis")), cdist(X, X))


def test_seldclass_selects_objects_and_prototypes():
    M, labels = asymmetric_matrix()
    chosen = np.r_[2:30:3, 0:30:3]
    B = seldclass(disdataset(M, labels), [3, 1])
    assert issquare(B) and np.array_equal(B, M[np.ix_(chosen, chosen)]) and B.lablist.tolist() == [1, 3]
    S = gendat(disdataset(M, labels), 0.6)[1] * seldclass(index=1)
    assert S.shape == (4, 6) and set(S.featlab) == set(S.labels) == {2} and S.reverse is not None


def match_scores(n=30):
    M, labels = asymmetric_matrix(n)
    return 500 - 40 * M + np.diag(np.full(n, np.nan)), labels


def test_scores_become_dissimilarities_with_the_same_skew_part():
    M, labels = match_scores()
    S = disdataset(M, labels)
    values, others = +(S * score2dis(S)), ~np.eye(30, dtype=bool)
    np.testing.assert_allclose((values - values.T)[others], (M.T - M)[others])
    assert not values.diagonal().any() and values[others].min() > 0


def test_a_failed_comparison_takes_the_other_direction_or_the_lowest_score():
    M, labels = match_scores()
    M[0, 1], M[2, 3], M[3, 2] = -1, np.nan, -np.inf
    S = disdataset(M, labels)
    D = S * score2dis(S, 500, failed=-1)
    assert (+D)[0, 1] == 500 - M[1, 0] and (+D)[2, 3] == (+D)[3, 2] == 500 - M[M > 0].min()
    assert np.array_equal(D[:4, 1:].reverse, (+D).T[:4, 1:])
    assert float(prcrossval(S, score2dis(failed=-1) * selection(6) * eads * bayesl, 5)) < 0.4


def test_new_scores_above_the_training_range_keep_their_order():
    T = disdataset(*match_scores())
    new = disdataset(np.linspace(300, 5000, 30)[None], prototypes=T)
    values = (+(new * score2dis(T)))[0]
    assert (np.diff(values) < 0).all() and values.min() > 0
    with pytest.raises(ValueError, match="5000, above best=500"):
        +(new * score2dis(T, 500))


def test_a_matcher_is_called_only_for_the_kept_prototypes_after_conversion():
    measure = CountingMeasure()
    w = prdataset(*words()) * (proxm(lambda x, y: -measure(x, y)) * score2dis * disnorm * selection(4) * bayesl)
    measure.calls.clear()
    assert (prdataset(["abcabc"]) * w * labeld).tolist() == [1] and len(measure.calls) == 4


def test_discheck_counts_what_is_wrong():
    M, labels = asymmetric_matrix()
    clean = discheck(disdataset(M, labels))
    wrong = np.mean(labels[(M + 99 * np.eye(30)).argmin(axis=1)] != labels)
    assert clean and not clean.symmetric and clean.nne == wrong and "eads" in repr(clean)
    assert clean.asymmetry == pytest.approx(asymmetry(M)) and clean.coefficient == asymmetry_coefficient(M)
    assert clean.nef == pytest.approx(float(nef(symavg(M)))) and clean.nmf == nmf(symavg(M))
    M[0, 1], M[5, 2], M[3, 4], M[6, 7], M[7, 6], M[9, 8], M[9, 9] = np.nan, np.inf, -2, 0, 0, 0, 1
    check = discheck(disdataset(M, labels))
    assert (check.missing, check.negative, check.zero_pairs, check.diagonal) == (2, 1, 2, 1)
    assert not check and not check.similarities and check.nef is None and check.nne is not None


@pytest.mark.parametrize("diagonal", [0, np.nan, 1000])
def test_discheck_tells_similarities_by_the_labels_whatever_the_diagonal(diagonal):
    M, labels = asymmetric_matrix(60)
    for values, expected in ((M, False), (np.exp(-M), True)):
        np.fill_diagonal(values, diagonal)
        assert discheck(disdataset(values, labels)).similarities is expected


def test_discheck_goes_by_the_diagonal_when_the_labels_say_nothing(rng):
    M, labels = asymmetric_matrix(60)
    for given in (None, rng.permutation(labels), np.arange(60)):
        assert discheck(disdataset(np.exp(-M), given)).similarities and not discheck(disdataset(M, given)).similarities


@pytest.mark.parametrize("M", [[[0.0]], np.zeros((3, 3)), np.full((3, 3), np.nan), -np.ones((2, 2))], ids=str)
def test_discheck_and_plotdis_take_degenerate_matrices(M):
    D = disdataset(M, [1, 2, 1][: len(M)])
    assert bool(discheck(D)) == (not np.any(M)) and len(plotdis(D)) == 2


def test_discheck_of_a_test_set_leaves_out_what_needs_a_square():
    _, S = gendat(asymmetric(), 0.5)
    check = discheck(S)
    assert check.nef is check.nmf is check.coefficient is None and check.asymmetry > 0
    assert check.nne == np.mean(S.featlab[(+S).argmin(axis=1)] != S.labels)


def test_plotdis_sorts_by_class_and_takes_labels_literally():
    M, labels = asymmetric_matrix()
    order = np.argsort(labels, kind="stable")
    matrix, skew = plotdis(disdataset(M, [f"$\\x{label}$" for label in labels]))
    np.testing.assert_allclose(matrix.images[0].get_array(), M[np.ix_(order, order)])
    np.testing.assert_allclose(skew.images[0].get_array(), ((M - M.T) / 2)[np.ix_(order, order)])
    plt.gcf().canvas.draw()
    assert len(plotdis(disdataset(M[:4], prototypes=labels))) == 1


def test_plotspectrum_draws_the_eigenvalues():
    w = disdataset(non_metric(12)) * pe_em
    positive, negative = (line.get_ydata() for line in plotspectrum(w).lines[:2])
    np.testing.assert_allclose(np.r_[positive, negative], np.sort(w.spectrum)[::-1])


@pytest.mark.parametrize("gap", [0, np.nan])
def test_an_empty_triangle_is_not_taken_for_asymmetry(gap):
    M = non_metric(8)
    half = np.where(np.tri(8), M, gap)
    check = discheck(disdataset(half))
    assert not check and "triangle is empty" in str(check) and "eads" not in str(check)
    assert np.array_equal(np.fmax(half, half.T), M) and discheck(disdataset(M))


def test_the_advice_for_infinite_entries_works():
    M = non_metric(8)
    M[1, 2] = np.inf
    assert "np.minimum" in str(discheck(disdataset(M))) and discheck(np.minimum(disdataset(M), 9))


@pytest.mark.parametrize("value", ["2", [1, 2]], ids=str)
@pytest.mark.parametrize(
    "argument",
    [
        "dissimt.par",
        "score2dis.best",
        "score2dis.failed",
        "issym.delta",
        "mds.q",
        "mds.etol",
        "mds.maxiter",
        "gauss_dd.r",
    ],
)
def test_a_parameter_that_is_no_number_is_named(argument, value):
    function, name = argument.split(".")
    with pytest.raises(ValueError, match=f"{function} .*number.* {name}, not"):
        disdataset(non_metric(8)) * globals()[function](**{name: value})
