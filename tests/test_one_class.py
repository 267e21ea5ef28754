"""What all one-class classifiers promise, and the scores of those without an optimiser."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from prpy import *

MODELS = {
    "gauss_dd": gauss_dd,
    "parzen_dd": parzen_dd,
    "knndd": knndd,
    "knndd delta": lambda fraction: knndd(fraction, 4, "delta"),
    "nndd": nndd,
    "kmeans_dd": kmeans_dd,
    "kcenter_dd": lambda fraction: kcenter_dd(fraction, 5, 1),
    "svdd": svdd,
    "narrow svdd": lambda fraction: svdd(fraction, 1),
    "lpdd": lambda fraction: lpdd(fraction, 20),
    "dknndd": lambda fraction: proxm * dknndd(fraction, 2, "gamma"),
}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def rejected(X, w):
    return np.mean(prdataset(X) * w * labeld == "outlier")


def expected(fraction, count):
    """Three standard errors of a quantile of so many targets."""
    return pytest.approx(fraction, abs=3 * np.sqrt(fraction * (1 - fraction) / count))


@each_model
def test_the_rejected_fraction_holds_on_new_targets(rng, model):
    """Few targets in many dimensions, where a threshold on the training scores rejects about twice as many."""
    repeats = 4 if model is MODELS["lpdd"] else 12
    trained = [prdataset(rng.normal(size=(60, 12))) * model(0.2) for _ in range(repeats)]
    assert np.mean([rejected(rng.normal(size=(1000, 12)), w) for w in trained]) == expected(0.2, 60 * repeats)


@pytest.mark.parametrize(
    "model",
    [gauss_dd(0.2), parzen_dd(0.2), knndd(0.2), nndd(0.2), kmeans_dd(0.2), svdd(0.2, 30), lpdd(0.2, 200)],
    ids=str,
)
def test_the_rejected_fraction_holds_in_a_dissimilarity_space(rng, model):
    """A target's zero to itself makes it look remote, so that hardly any new object would be rejected."""
    repeats = 4 if model.name.startswith("lpdd") else 20
    trained = [prdataset(rng.normal(size=(60, 30))) * (proxm * model) for _ in range(repeats)]
    # The fraction of one model varies by 0.07, and the folds have fewer columns, which costs up to 0.02.
    share = np.mean([rejected(rng.normal(size=(300, 30)), w) for w in trained])
    assert share == pytest.approx(0.2, abs=0.02 + 3 * 0.07 / np.sqrt(repeats))


@pytest.mark.parametrize("model", [kmeans_dd(0.1, 3), kcenter_dd(0.1, 3, 2), svdd(0.1, 2), proxm * dlpdd], ids=str)
def test_the_rejected_fraction_holds_for_many_targets(rng, model):
    w = prdataset(rng.normal(size=(1200, 4))) * model
    assert rejected(rng.normal(size=(10000, 4)), w) == expected(0.1, 1200)


@each_model
def test_group_mates_do_not_vouch_for_each_other(rng, model):
    X = np.repeat(rng.normal(size=(60, 8)), 2, axis=0) + rng.normal(size=(120, 8)) * 0.01
    w = prdataset(X, groups=np.arange(120) // 2) * model(0.1)
    assert rejected(rng.normal(size=(1000, 8)), w) < 0.3


@each_model
def test_zero_accepts_every_target_and_scores_fall_with_distance(rng, model, tmp_path):
    X = rng.normal(size=(30, 2))
    w = prdataset(X) * model(0)
    output = prdataset(np.outer([6, 9, 12], [1, 1])) * w
    assert rejected(X, w) == 0 and rejected(X + 1000, w) == 1
    assert output.featlab.tolist() == ["target", "outlier"]
    assert (np.diff(output.data[:, 0]) < 0).all() and (output.data[:, 1] == -w.threshold).all()
    prsave(tmp_path / "w.prpy", w)
    np.testing.assert_allclose(X * prload(tmp_path / "w.prpy"), X * w)


@each_model
def test_bad_training_sets_and_fractions_are_explained(rng, model):
    X = rng.normal(size=(10, 2))
    with pytest.raises(ValueError, match="cannot reject a fraction 1 "):
        prdataset(X) * model(1)
    with pytest.raises(ValueError, match="needs target"):
        gendatoc(None, X) * model(0.1)
    with pytest.raises(ValueError, match="needs 3 or more, but got 2 separate targets"):
        prdataset(X)[[0, 0, 1, 1]] * model(0.1)


@pytest.mark.parametrize("model", [gauss_dd, parzen_dd, knndd, nndd, kmeans_dd(rng=0), proxm * dknndd], ids=str)
def test_outliers_and_units_change_no_label(rng, model):
    X, Z = rng.normal(size=(40, 3)), rng.normal(size=(200, 3))
    labels = prdataset(Z) * (prdataset(X) * model) * labeld
    for unit in (1e-6, 1e6):
        w = gendatoc(X * unit, Z[:20] * unit) * model
        assert np.array_equal(prdataset(Z * unit) * w * labeld, labels)


def test_gauss_dd_is_the_mahalanobis_distance_with_a_leave_one_out_threshold(rng):
    def mahalanobis(Z, X, r):
        G = np.cov(X.T)
        G = (1 - r) * G + r * G.diagonal().mean() * np.eye(3)
        return cdist(Z, X.mean(axis=0)[None], "mahalanobis", VI=np.linalg.inv(G))[:, 0] ** 2

    X = rng.normal(size=(19, 3)) @ rng.normal(size=(3, 3))
    np.testing.assert_allclose(-(X * gauss_dd(X, 0.1, 0.2))[:, 0], mahalanobis(X, X, 0.2))
    held_out = np.sort([mahalanobis(X[[i]], np.delete(X, i, 0), 0)[0] for i in range(19)])
    assert gauss_dd(X, 0.1, 0).threshold == pytest.approx(held_out[-2])


def test_gauss_dd_notices_a_change_in_a_constant_feature(rng):
    X = np.c_[rng.normal(size=(30, 2)), np.full(30, 0.1)]
    assert rejected(X + [0, 0, 1], gauss_dd(X)) == 1
    with pytest.raises(ValueError, match="do not vary in every direction; give a larger r"):
        gauss_dd(X, 0.1, 0)


def test_parzen_dd_is_the_log_density(rng):
    X, Z, h = rng.normal(size=(20, 2)), rng.normal(size=(5, 2)) * 30, np.array([0.5, 2])
    logs = logsumexp(-cdist(Z / h, X / h, "sqeuclidean") / 2, axis=1) - np.log(20 * 2 * np.pi * h.prod())
    np.testing.assert_allclose((Z * parzen_dd(X, 0.1, h))[:, 0], logs)


def test_neighbour_scores(rng):
    X, Z = rng.normal(size=(25, 3)), rng.normal(size=(9, 3))
    squares = cdist(Z, X, "sqeuclidean")
    order, ranked = squares.argsort(axis=1), np.sort(squares, axis=1)
    spacing = np.sort(cdist(X, X, "sqeuclidean"), axis=1)[:, 1]
    for model, remoteness in [
        (knndd(0.1, 3), ranked[:, 2]),
        (knndd(0.1, 0), ranked[:, 4]),
        (knndd(0.1, 3, "gamma"), ranked[:, :3].mean(axis=1)),
        (knndd(0.1, 3, "delta"), ((Z - X[order[:, :3]].mean(axis=1)) ** 2).sum(axis=1)),
        (proxm("d", 2) * dknndd(0.1, 3), ranked[:, 2]),
        (nndd, ranked[:, 0] / spacing[order[:, 0]]),
    ]:
        np.testing.assert_allclose(-(Z * (X * model))[:, 0], remoteness)


def test_knndd_takes_the_most_likely_k():
    grid = np.indices((12, 12)).reshape(2, -1).T
    squares = np.sort(cdist(grid, grid, "sqeuclidean"), axis=1)[:, 1:]
    assert knndd(grid).k == np.log(np.arange(1, 144) / squares).sum(axis=0).argmax() + 1 > 1


def test_nndd_is_not_fooled_by_equal_targets(rng):
    X = rng.normal(size=(40, 2))
    w = nndd(np.r_[X, X[:20]])
    assert np.isfinite(X * w).all() and rejected(X + 50, w) == 1 and rejected(X + 1e-6, w) == 0


def test_dknndd_ignores_the_diagonal_and_takes_any_prototypes(rng):
    M = rng.uniform(1, 2, (30, 30))
    assert dknndd(disdataset(M)).threshold == dknndd(disdataset(M * (1 - np.eye(30)))).threshold
    D = disdataset(M, ["outlier"] * 5 + ["target"] * 25)[:, :12]
    np.testing.assert_allclose(-(D * dknndd(D)).data[:, 0], M[:, 5:12].min(axis=1))
    with pytest.raises(ValueError, match="7 neighbours here; .* to 6"):
        dknndd(D, 0.1, 7)


@each_model
def test_rounding_rejects_no_share_of_targets_that_take_few_values(rng, model):
    values = rng.normal(size=(3, 2)) + 5
    for _ in range(1 if model is MODELS["lpdd"] else 5):
        assert rejected(values, prdataset(values[rng.integers(3, size=60)]) * model(0.1)) == 0


@pytest.mark.parametrize("model", [gauss_dd, nndd, svdd], ids=lambda model: model.name)
def test_models_that_need_spread_say_that_the_targets_are_equal(model):
    with pytest.raises(ValueError, match="equal.*use knndd"):
        model(np.full((12, 2), 0.1))


def test_kmeans_dd_accepts_the_objects_that_its_means_equal(rng):
    for values in rng.normal(size=(20, 3, 2)) * 3:
        assert rejected(values, kmeans_dd(values[rng.integers(3, size=60)], 0.3)) == 0
