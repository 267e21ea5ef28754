"""Trees against a slow recursive tree that tries every cut."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency, entropy

from prpy import *


def problem(seed, objects=90, classes=3):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=objects)
    return prdataset(rng.normal(size=(objects, 3)) + 1.5 * np.eye(3)[labels], labels)


def midpoints(x):
    values = np.unique(x)
    return (values[1:] + values[:-1]) / 2


def information(x, y):
    for cut in midpoints(x):
        yield -sum(side.sum() * entropy(np.bincount(y[side])) for side in (x <= cut, x > cut)), cut


def gini(x, y):
    for cut in midpoints(x):
        yield sum((np.bincount(y[side]) ** 2).sum() / side.sum() for side in (x <= cut, x > cut)), cut


def misclassification(x, y):
    for cut in midpoints(x):
        yield sum(np.bincount(y[side]).max() for side in (x <= cut, x > cut)), cut


def purity(x, y):
    cuts = midpoints(x)
    for c in np.unique(y):
        for cut in [*cuts[cuts < x[y == c].min()][-1:], *cuts[cuts > x[y == c].max()][:1]]:
            yield (x <= cut).sum() * (x > cut).sum(), cut


def fisher(x, y):
    for a, b in combinations([x[y == c] for c in np.unique(y)], 2):
        spread = sum(own.var(ddof=1) for own in (a, b) if len(own) > 1)
        yield (a.mean() - b.mean()) ** 2 / spread if spread else 1e300, (a.mean() + b.mean()) / 2


def best_cut(X, y, criterion):
    options = [(round(merit, 7), j, cut) for j, x in enumerate(X.T) for merit, cut in criterion(x, y)]
    return max(options, key=lambda option: option[0])[1:]


def grown(X, y, criterion, least_chi_square=0):
    """Class counts, and for an inner node its feature, its cut and its two subtrees."""
    counts = np.bincount(y, minlength=3)
    if np.count_nonzero(counts) == 1:
        return (counts,)
    j, cut = best_cut(X, y, criterion)
    sides = X[:, j] <= cut, X[:, j] > cut
    table = np.array([np.bincount(y[side], minlength=3) for side in sides])[:, counts > 0]
    if least_chi_square and chi2_contingency(table, correction=False).statistic <= least_chi_square + 1e-9:
        return (counts,)
    return counts, j, cut, *(grown(X[side], y[side], criterion, least_chi_square) for side in sides)


def leaves(tree):
    return [tree[0]] if len(tree) == 1 else leaves(tree[3]) + leaves(tree[4])


def posteriors(tree, x):
    return (tree[0] + 1) / (tree[0].sum() + 3) if len(tree) == 1 else posteriors(tree[3 + (x[tree[1]] > tree[2])], x)


def assert_same_tree(w, tree):
    S = problem(99, 300)
    assert w.leaves == len(leaves(tree))
    np.testing.assert_allclose(+(S * w), [posteriors(tree, x) for x in +S])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("name", "criterion"), [("infcrit", information), ("maxcrit", purity), ("fishcrit", fisher)])
@pytest.mark.parametrize("prune", [0, 6])
def test_criteria_and_early_pruning(name, criterion, prune, seed):
    A = problem(seed, 50)
    assert_same_tree(treec(A, name, prune), grown(+A, A.nlab, criterion, prune))


def pessimistic(tree):
    counts, expected = tree[0], sum(leaf.sum() - leaf.max() + 0.5 for leaf in leaves(tree))
    deviation = np.sqrt(expected * (counts.sum() - expected) / counts.sum())
    if len(tree) == 1 or counts.sum() - counts.max() + 0.5 < expected + deviation:
        return (counts,)
    return *tree[:3], pessimistic(tree[3]), pessimistic(tree[4])


@pytest.mark.parametrize("seed", range(3))
def test_pessimistic_pruning(seed):
    A = problem(seed)
    assert_same_tree(treec(A, "maxcrit", -1), pessimistic(grown(+A, A.nlab, purity)))
    assert 1 < treec(A, "maxcrit", -1).leaves < treec(A).leaves


def by_errors(tree, X, y):
    """The pruned tree and its errors."""
    own = np.count_nonzero(y != tree[0].argmax())
    if len(tree) == 1:
        return tree, own
    low = X[:, tree[1]] <= tree[2]
    (left, first), (right, second) = by_errors(tree[3], X[low], y[low]), by_errors(tree[4], X[~low], y[~low])
    return ((tree[0],), own) if own <= first + second else ((*tree[:3], left, right), first + second)


@pytest.mark.parametrize("seed", range(3))
def test_pruning_by_a_tuning_set(seed):
    A, T = problem(seed), problem(seed + 10)
    assert_same_tree(treec(A, "maxcrit", -2, T), by_errors(grown(+A, A.nlab, purity), +T, T.nlab)[0])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("u", "criterion"),
    [(stumpc("infcrit"), information), (dtc("gini"), gini), (dtc("miscls"), misclassification)],
    ids=["stumpc", "gini", "miscls"],
)
def test_the_first_cut_among_tied_values(u, criterion, seed):
    A = problem(seed, 300).map(np.round, 1)
    w = A * u
    assert (w.columns[w.feature[0]], w.threshold[0]) == pytest.approx(best_cut(+A, A.nlab, criterion))


def test_dtc_takes_the_best_gain_ratio():
    A, options = problem(0), []
    for j, x in enumerate((+A).T):
        merit, cut = max(information(x, A.nlab))
        gain = len(A) * entropy(A.class_sizes) + merit - np.log(len(A) - 1)
        options.append((gain / entropy([(x <= cut).sum(), (x > cut).sum()]), j, cut))
    w = dtc(A)
    assert (w.columns[w.feature[0]], w.threshold[0]) == pytest.approx(max(options)[1:])


def test_dtc_follows_priors_and_prunes():
    A, T = problem(0, 300), problem(1, 300)
    shares = [np.mean(T * dtc(setprior(A, prior), prune="prunep") * labeld == 0) for prior in ([8, 1, 1], [1, 8, 8])]
    assert shares[0] > shares[1] + 0.2
    full = dtc(A, "gini").leaves
    assert all(dtc(A, "gini", *rest).leaves < full for rest in [(0.999,), (0, "prunep"), (0, "prunet", T)])


def test_neighbouring_floats_are_separated():
    A = prdataset([[1.0], [np.nextafter(1, 2)], [1e308], [1.7e308]], [1, 2, 1, 2])
    assert np.array_equal(A * treec(A, "infcrit") * labeld, A.labels)


def test_a_forest_beats_its_tree_and_repeats_with_its_seed():
    T, S = gendat(prdatasets("ionosphere"), 0.5, rng=0)
    output = S * randomforestc(T, 50, rng=1)
    assert float(output * testc) < float(S * randomforestc(T, 1, rng=1) * testc) - 0.03
    assert np.array_equal(output, S * randomforestc(T, 50, rng=1))
    np.testing.assert_allclose(+output * 50, np.round(+output * 50), atol=1e-9)


@pytest.mark.parametrize(
    ("u", "message"),
    [
        (treec("gini"), "no criterion 'gini'"),
        (treec(prune=-3), "no prune=-3"),
        (treec(prune=-2), "needs a set T"),
        (dtc(T=problem(0)), "only use of T"),
        (randomforestc(0), "whole number from 1 for L"),
    ],
)
def test_bad_arguments_are_explained(u, message):
    with pytest.raises(ValueError, match=message):
        problem(0) * u
