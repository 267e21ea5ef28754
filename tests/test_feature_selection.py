"""The criteria against their definitions, and the searches against brute force."""

from itertools import combinations

import numpy as np
import pytest
from support import asymmetric

from prpy import *
from prpy.features.criteria import criterion_for

DISTANCES = ["in-in", "maha-s", "maha-m", "eucl-s", "eucl-m"]
SEARCHES = [featseli, featself, featselb, featselp, featselo, featsellr(l=2, r=1), featsellr(l=1, r=2)]


def problem(seed, objects=60, features=7, classes=3):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(objects) % classes
    X = rng.normal(size=(objects, features)) + rng.normal(size=(classes, features))[labels]
    return prdataset(X @ rng.normal(size=(features, features)), labels)


def neighbour_accuracy(A, T=None):
    T = A if T is None else T
    squares = ((T.data[:, None] - A.data) ** 2).sum(axis=2)
    squares[T.rows.units[:, None] == A.rows.units] = np.inf
    nearest = np.isclose(squares, squares.min(axis=1, keepdims=True), rtol=1e-10, atol=0)
    return np.mean((nearest & (T.labels[:, None] == A.labels)).sum(axis=1) / nearest.sum(axis=1))


def test_the_criteria_have_the_values_of_prtools():
    X = [[0, 1], [1, 3], [2, 2.5], [5, 1], [6, 4], [7, 2], [9, 9], [1, 8], [2, 7], [4, 9]]
    A = prdataset(X, [1, 1, 1, 2, 2, 2, 2, 3, 3, 3], prior=[0.6, 0.3, 0.1])
    found = [feateval(A, name) for name in [*DISTANCES, "NN"]]
    assert found == pytest.approx([17.75844122, 103.04429402, 9.88075874, 107.73611111, 35.50694444, 0.9])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("crit", ["NN", *DISTANCES, nmc])
@pytest.mark.parametrize("tuned", [False, True])
def test_a_step_gives_what_each_subset_gives_on_its_own(crit, tuned, seed):
    A, T = gendat(problem(seed), 0.6, rng=0)
    criterion = criterion_for(A, getattr(crit, "default", crit), T if tuned else None, 0, None, "test")

    def alone(columns):
        return feateval(A[:, columns], crit, T[:, columns] if tuned else None)

    assert criterion.with_each([4, 1], [0, 6]) == pytest.approx([alone([4, 1, 0]), alone([4, 1, 6])])
    assert criterion.without_each([4, 1, 6], [6, 4]) == pytest.approx([alone([4, 1]), alone([1, 6])])


@pytest.mark.parametrize("seed", range(4))
def test_the_neighbour_criterion_with_ties_groups_and_unequal_scales(seed):
    rng, B = np.random.default_rng(seed), problem(seed, 150, 4)
    A = prdataset(B.data.round() / 10 * [1, 1e9, 1, 1], B.labels, groups=rng.integers(40, size=150))
    expected = [neighbour_accuracy(A[:, np.delete(np.arange(4), feature)]) for feature in range(4)]
    assert criterion_for(A, "NN", None, 0, None, "test").without_each([0, 1, 2, 3], [0, 1, 2, 3]) == pytest.approx(
        expected
    )
    assert feateval(A[:, [0, 2]]) == pytest.approx(neighbour_accuracy(A[:, [0, 2]]))
    T, S = gendat(A[:, [0, 2]], 0.5, rng=0)
    assert feateval(T, "NN", S) == pytest.approx(neighbour_accuracy(T, S))


@pytest.mark.parametrize("decimals", [1, 9])
def test_the_neighbour_search_skips_no_neighbour_among_many_objects(decimals):
    B = problem(0, 2400, 3)
    A, T = gendat(prdataset(B.data.round(decimals), B.labels), 2100, rng=0)
    for columns in ([1], [2, 0], [0, 1, 2]):
        assert feateval(A[:, columns], "NN", T[:, columns]) == pytest.approx(
            neighbour_accuracy(A[:, columns], T[:, columns])
        )


def test_a_discrete_feature_is_judged_whatever_the_order_of_the_objects(rng):
    labels = np.repeat([0, 1], 100)
    A = prdataset(np.column_stack([rng.integers(2, size=200), labels ^ (np.arange(200) % 10 == 0)]), labels)
    assert (+featseli(A)).tolist() == [1, 0]
    assert feateval(A[:, 1]) == pytest.approx(feateval(A[::-1, 1])) == pytest.approx((0.9 * 89 + 0.1 * 9) / 99)


def test_a_classifier_is_judged_on_the_training_set_the_tuning_set_or_the_folds():
    A, T = gendat(problem(0, features=3), 0.5, rng=0)
    assert feateval(A, qdc) == pytest.approx(1 - float(A * qdc(A) * testc))
    assert feateval(A, qdc, T) == pytest.approx(1 - float(T * qdc(A) * testc))
    assert feateval(A, qdc, len(A)) == pytest.approx(1 - float(prcrossval(A, qdc)))
    assert feateval(A, "NN", 5, rng=1) == pytest.approx(feateval(A, knnc(1), 5, rng=1))


def test_a_tuning_set_does_not_reward_noise(rng):
    labels = np.arange(400) % 2
    A, T = gendat(prdataset(rng.normal(size=(400, 2)) * [3, 1] + np.outer(labels, [0, 2]), labels), 0.5, rng=0)
    for crit in DISTANCES:
        assert +featseli(A, crit, 1, T) == [1]
        assert feateval(A, crit, A) == pytest.approx(feateval(A, crit))


@pytest.mark.parametrize("search", SEARCHES, ids=lambda u: u.name)
@pytest.mark.parametrize("crit", ["NN", "maha-s", "eucl-m", ldc], ids=str)
def test_selection_keeps_the_best_features(search, crit, rng):
    labels = np.arange(120) % 3
    X = rng.normal(size=(120, 6))
    X[:, [4, 1]] += 4 * np.eye(3)[labels, :2]
    A, u = prdataset(X, labels, featlab=list("abcdef")), getattr(search, "default", search)
    w = A * u.with_params(crit=getattr(crit, "default", crit), k=2)
    if search is not featseli or crit != "eucl-m":  # alone, each of the two leaves one pair of classes together
        assert sorted((A * w).featlab) == ["b", "e"]
    np.testing.assert_array_equal(+(A * w), X[:, +w])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("crit", ["NN", "maha-m"])
def test_forward_and_backward_steps_are_greedy(crit, seed):
    A, chosen, left = problem(seed), [], list(range(7))
    for _ in range(4):
        chosen.append(max(sorted(set(range(7)) - set(chosen)), key=lambda f: feateval(A[:, [*chosen, f]], crit)))
        left.remove(max(left, key=lambda f: feateval(A[:, [g for g in left if g != f]], crit)))
    w = featself(A, crit, 4)
    assert (+w).tolist() == w.history[:, 2].tolist() == chosen and (+featselb(A, crit, 3)).tolist() == left
    assert w.history[-1, :2] == pytest.approx([4, feateval(A * w, crit)])
    assert (+w[:, :2]).tolist() == chosen[:2]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("crit", "k"), [("maha-s", 4), ("maha-m", 5), ("in-in", 8), ("eucl-m", 4), ("NN", 2)])
def test_featselo_finds_the_optimum(crit, k, seed):
    A = problem(seed, features=9, classes=4)
    best = max(feateval(A[:, list(subset)], crit) for subset in combinations(range(9), k))
    assert feateval(A * featselo(A, crit, k), crit) == pytest.approx(best)


def test_branch_and_bound_improves_on_its_first_guess():
    problems = [problem(seed, features=10, classes=4) for seed in range(10)]
    best = [featsellr(A, "maha-m", 4, 4, 0) for A in problems]  # all sets of four at once
    assert [(+featselo(A, "maha-m", 4)).tolist() for A in problems] == [(+w).tolist() for w in best]
    assert any(sorted(+featselp(A, "maha-m", 4)) != (+w).tolist() for A, w in zip(problems, best, strict=True))


def test_floating_and_lr_searches_take_back_a_bad_first_choice(rng):
    labels, shared = np.arange(400) % 2, 5 * rng.normal(size=400)
    noise = rng.normal(size=(400, 4)) * [1, 0.1, 0.1, 1]
    A = prdataset(noise + np.column_stack([labels, shared + labels, shared, 0 * labels]), labels)
    assert featself(A, "maha-s", 2).columns[0] == 0
    for w in (featselp(A, "maha-s", 2), featsellr(A, "maha-s", 2, 2, 1), featselm(A, "maha-s", "lr", 2, l=3, r=1)):
        assert sorted(+w) == [1, 2]


@pytest.mark.parametrize(("plus", "minus"), [(1, 0), (0, 1), (3, 0), (0, 3), (3, 2), (2, 3), (9, 1), (1, 9)])
def test_featsellr_ends_at_the_size_asked_for(plus, minus):
    A = problem(0, features=5)
    assert [len(set(+featsellr(A, "maha-s", k, plus, minus))) for k in range(1, 6)] == [1, 2, 3, 4, 5]
    assert featsellr(A, "maha-s", 0, plus, minus).size == 5


def test_without_k_useless_features_go_and_the_rest_is_ranked():
    B = problem(1, features=3)
    A = prdataset(np.column_stack([B.data, B.data[:, 0], np.ones(len(B))]), B.labels)
    for search in (featself, featselb, featselp):
        w = search(A, "maha-s")
        assert w.size == 3 and feateval(A * w, "maha-s") == pytest.approx(feateval(B, "maha-s"))
    assert (+featselb(B, "maha-s"))[:0:-1].tolist() == featselb(B, "maha-s").history[1:, 2].tolist()


@pytest.mark.parametrize("crit", ["maha-s", "in-in"])
def test_units_do_not_matter_and_a_perfect_feature_comes_first(crit):
    A = problem(2)
    assert (+featself(A * np.diag(10.0 ** np.arange(-9, 12, 3)), crit, 4)).tolist() == (+featself(A, crit, 4)).tolist()
    assert +featself(prdataset(np.column_stack([A.data, A.labels / 10]), A.labels), crit, 1) == [7]


@pytest.mark.parametrize("selector", [featself("maha-s", 3), featseli("NN", 3)], ids=["maha-s", "NN"])
def test_selection_inside_a_pipeline_scores_chance_on_shuffled_labels(selector, rng):
    problems = [prdataset(rng.normal(size=(30, 200)), rng.permutation(30) % 2) for _ in range(12)]
    assert np.mean(+prcrossval(problems, selector * ldc, 5, rng=0)) == pytest.approx(0.5, abs=0.08)
    assert np.mean(+prcrossval([A * featself(A, "maha-s", 3) for A in problems], ldc, 5, rng=0)) < 0.25


def test_regression_and_function_criteria(rng):
    X = rng.normal(size=(80, 5))
    A = gendatr(X, 3 * X[:, 3] - X[:, 1] + 0.1 * rng.normal(size=80))
    for w in (featself(A, "mse", 2), featself(A, "mad", 2, 5), featself(A, ridger, 2, 5)):
        assert (+w).tolist() == [3, 1]
    assert (+featseli(A, lambda B: B.data.var())).tolist() == np.argsort(-X.var(axis=0)).tolist()


def test_a_seed_gives_the_same_selection_on_workers():
    from joblib import parallel_config

    with parallel_config("threading"):
        found = [featself(problem(0), qdc, 3, 4, rng=5, n_jobs=n_jobs).history for n_jobs in (None, 2)]
    np.testing.assert_array_equal(*found)


def test_selected_dissimilarities_keep_their_prototypes():
    T, S = gendat(asymmetric(60), 0.5, rng=0)
    w = featself(T, ldc, 3, 5, rng=0)
    np.testing.assert_array_equal(+(S * w).reverse, S.reverse.data[:, +w])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda A: featself(A, 2), "write k=2"),
        (lambda A: featself(A, "NN", 8), "8 out of 7"),
        (lambda A: featselo(A, "NN", 0), "whole number from 1"),
        (lambda A: featsellr(A, "NN", 2, 1, 1), "let l and r differ"),
        (lambda A: feateval(A, "maha-s", 5), "cannot cross-validate"),
        (lambda A: feateval(A, "maha-s", seldat(A, 1)), "tuning set with the classes"),
        (lambda A: feateval(A, "NN", A[:, :3]), "7 features"),
        (lambda A: featself(A, pcam(3) * ldc), "cannot judge 1 of the features"),
        (lambda A: featselm(A, "NN", "forward", l=2), "only in the method"),
        (lambda A: featselo(problem(0, features=60), "NN", 10), "use featselp"),
        (lambda A: prcrossval(A, featself(ldc, 2, A[:20]) * ldc, 5), "Set those objects apart"),
    ],
)
def test_wrong_requests_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(problem(0))
