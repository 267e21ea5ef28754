import numpy as np
import pytest
from support import CountingMeasure, asymmetric, asymmetric_matrix, words

from prpy import *
from prpy.combiners import members

RULES = [(meanc, np.mean), (prodc, np.prod), (maxc, np.max), (minc, np.min), (medianc, np.median)]


@pytest.fixture(scope="module")
def sets():
    return gendat(prdatasets("iris")[:, :2], 0.5, rng=0)


@pytest.fixture(scope="module")
def trained(sets):
    return sets[0] * [ldc, qdc * classc, nmc, parzenc(0.3)]


@pytest.mark.parametrize(("rule", "statistic"), RULES, ids=lambda x: x.__name__)
def test_a_rule_is_its_statistic_in_every_call_form(rule, statistic, sets, trained):
    S = sets[1]
    expected = statistic([+(S * w) for w in trained], axis=0)
    forms = [S * trained * rule, S * (trained * rule), S * rule(trained), S * rule(stacked(trained)), rule(S * trained)]
    plain = prdataset(np.hstack([+(S * w) for w in trained]), featlab=np.tile(S.lablist, 4))
    for output in [*forms, plain * rule]:
        np.testing.assert_allclose(+output, expected, rtol=1e-9, atol=1e-300)
        assert np.array_equal(output.featlab, S.lablist)


def test_rules_decide_where_every_density_underflows(sets):
    far, w = sets[1] * 1000, ldc(sets[0])
    assert not (+(far * w)).any()
    for rule, _ in RULES:
        np.testing.assert_allclose(+(far * [w] * rule * classc), +(far * w * classc), atol=1e-6)
        assert np.array_equal(far * [w, w] * rule * labeld, far * w * labeld)


def test_columns_are_matched_by_label(sets, trained):
    S, (first, second) = sets[1], trained[:2]
    for rule in (meanc, votec):
        np.testing.assert_allclose(+(S * [first, second[:, ::-1]] * rule), +(S * [first, second] * rule))


def test_votes_are_counted_and_weighted(sets, trained):
    T, S = sets
    votes = np.array([(S * w * labeld)[:, None] == S.lablist for w in trained])
    np.testing.assert_allclose(+(S * trained * votec), (votes.sum(axis=0) + 1) / 7)
    np.testing.assert_allclose(+(S * wvotec(trained, [1, 2, 3, 4])), votes.T.dot([0.1, 0.2, 0.3, 0.4]).T)
    errors = np.array([float(T * w * testc) for w in trained])
    weights = np.log(2 * (1 - errors) / errors)
    for w in (wvotec(T, trained), T * (trained * wvotec), T * wvotec(stacked(trained))):
        np.testing.assert_allclose(+(S * w), votes.T.dot(weights / weights.sum()).T)


def test_a_useless_voter_gets_no_weight_and_a_faultless_one_a_finite_weight():
    A = gendatb(rng=0)
    w = wvotec(A, [knnc(A, 1), ldc(A), ldc(setlabels(A, 3 - A.labels))])
    assert w.weights[0] > w.weights[1] > w.weights[2] == 0


def test_a_trained_combiner_learns_from_the_outputs(sets):
    T, S = sets
    base = stacked([ldc * classc, qdc * classc])
    on_outputs = fisherc(prdataset(+(T * (T * base)), T.labels))
    for w in (T * (base * fisherc), traincc(T, base, fisherc)):
        np.testing.assert_allclose(+(S * w), +(S * (T * base)) * on_outputs, atol=1e-6)


ON_DISSIMILARITIES = [
    [knndc(1), selection(5) * eads * bayesl] * meanc,
    [knndc(1), knndc(3)] * wvotec,
    stacked([knndc(3), selection(5) * bayesl]) * classc * fisherc,
    baggingc(knndc(1), 5, votec),
    baggingc(symavg * svc(0), 3),
    adaboostc(selection(4) * eads * bayesl, 5),
    weakc(10, 2, knndc(1)),
    mclassc(knndc(3), "multi"),
    mclassc(selection(6) * eads * bayesl),
    rejectc(knndc(3)),
]


@pytest.mark.parametrize("u", ON_DISSIMILARITIES, ids=lambda u: u.name)
def test_a_combiner_does_not_hide_that_the_data_are_dissimilarities(u):
    M, labels = asymmetric_matrix(60)
    plain, declared = (float(prcrossval(make(M, labels), u, 3, rng=0)) for make in (prdataset, disdataset))
    assert plain == declared < 0.4
    # A held-out object that stayed a prototype would find its own label at distance zero.
    shuffled = prdataset(M, np.random.default_rng(0).permutation(labels))
    assert float(prcrossval(shuffled, u, 3, rng=0)) > 0.45


@pytest.mark.parametrize("u", ON_DISSIMILARITIES[3:], ids=lambda u: u.name)
def test_an_ensemble_finds_its_prototypes_in_a_saved_file_and_by_position(u, tmp_path):
    T, S = gendat(asymmetric(60), 0.7, rng=0)
    w = T * u
    prsave(tmp_path / "w.prpy", w)
    foreign = disdataset(+S, prototypes=T.labels, reverse=+S.reverse)
    for output in (S[:, ::-1] * prload(tmp_path / "w.prpy"), foreign * w):
        np.testing.assert_allclose(+output, +(S * w))


def test_an_ensemble_takes_one_object_as_a_vector(sets):
    w = baggingc(sets[0], nmc, 3, meanc)
    np.testing.assert_allclose((+sets[1])[0] * w, +(sets[1][0] * w))


def test_members_keep_selected_prototypes_and_measure_a_pair_once():
    D = asymmetric(60)
    w = D * (selection(3) * weakc(1, 4))
    assert [member.inputs.count for member in w.classifiers] == [3] * 4
    measure = CountingMeasure()
    prcrossval(prdataset(*words()), baggingc(proxm(measure) * knndc(1), 4), 4, rng=0)
    assert len(measure.calls) == len(set(measure.calls)) > 0


def test_bagging_combines_members_that_were_trained_on_bootstrap_samples(sets, monkeypatch):
    T, S = sets
    w = baggingc(T, knnc(1), 8, rng=0)
    samples = [member.objects for member in w.classifiers]
    assert all(np.array_equal(B.class_sizes, T.class_sizes) for B in samples)
    assert 0.55 < np.mean([len(set(B.ids)) for B in samples]) / len(T) < 0.72
    assert np.array_equal(S * w * labeld, S * w * maxc * labeld)
    monkeypatch.setattr(members, "row_blocks", lambda rows, *_: [slice(0, 10), slice(10, rows)])
    np.testing.assert_allclose(+(S * baggingc(T, knnc(1), 8, votec, rng=0)), +(S * w * votec))
    tuned = baggingc(T, knnc(1), 8, nmc, S, rng=0)
    np.testing.assert_allclose(+(S * tuned), +(S * w * nmc(S * w)))


@pytest.mark.parametrize("u", [baggingc(weakc, 4, rng=1), adaboostc(weakc, 4, rng=1), weakc(5, 2, lmnc(2, 2), rng=1)])
def test_a_seed_also_fixes_the_members(u, sets):
    T, S = sets
    assert np.array_equal(S * (T * u), S * (T * u))


def test_adaboost_weights_follow_samme(sets):
    T, S = sets
    w, weights = adaboostc(T, stumpc("infcrit"), 15, rng=0), np.ones(len(T))
    for member, alpha in zip(w.classifiers, w.weights, strict=True):
        wrong = T * member * labeld != T.labels
        error = weights[wrong].sum() / weights.sum()
        assert alpha == pytest.approx(max(0, np.log((1 - error) / error) + np.log(2)) / 2)
        weights[wrong] *= np.exp(2 * alpha)
    assert "Error of adaboostc(" in str(S * w * testc)
    np.testing.assert_allclose(+(S * w), +(S * wvotec(w.classifiers, w.weights)))
    np.testing.assert_allclose(+(S * adaboostc(T, stumpc("infcrit"), 15, meanc, rng=0)), +(S * w.classifiers * meanc))


def test_boosting_bends_a_linear_classifier_and_stops_at_a_faultless_one():
    T, S = gendatb([100, 100], rng=0), gendatb([500, 500], rng=1)
    assert float(S * adaboostc(T, weakc, 100, rng=0) * testc) < float(S * ldc(T) * testc) / 2
    assert len(adaboostc(gendats([20, 20], 2, 50, rng=0), rng=0).classifiers) == 1


def test_boosting_keeps_a_tiny_class_in_every_sample():
    A = vertcat(gendatb(rng=0), prdataset([[40, 40]], [3]))
    assert all(len(member.lablist) == 3 for member in adaboostc(A, nmc, 20, rng=0).classifiers)


def test_weakc_keeps_its_best_member(sets):
    T = sets[0]
    w = weakc(T, 2, 10, knnc(1), rng=0)
    assert all(member.objects.class_sizes.tolist() == [2, 2, 2] for member in w.classifiers)
    assert float(T * w * testc) == min(float(T * member * testc) for member in w.classifiers)
    assert len(weakc(T, 0.2, 1, knnc(1)).classifiers[0].objects) == 15
    assert (T * weakc(T, 3, 4, 1, True)).shape == (len(T), 12)


@pytest.mark.parametrize("mode", ["single", "multi"])
def test_mclassc_combines_two_class_posteriors(mode, sets):
    T, S = setprior(sets[0], [0.5, 0.3, 0.2]), sets[1]

    def posterior(i, others):
        kept = np.isin(T.nlab, [i, *others])
        pair = prdataset((+T)[kept], 1 + (T.nlab[kept] != i), prior=[T.prior[i], T.prior[others].sum()])
        return (+(S * qdc(pair) * classc))[:, 0]

    contests = [[[j for j in range(3) if j != i]] + [[j] for j in range(3) if j != i] for i in range(3)]
    used = 1 if mode == "single" else 3
    least = np.transpose([np.min([posterior(i, o) for o in contests[i][:used]], axis=0) for i in range(3)])
    np.testing.assert_allclose(+(S * mclassc(T, qdc, mode)), least / least.sum(axis=1, keepdims=True), atol=1e-9)


def test_rejectc_rejects_the_least_sure_objects(sets):
    T = sets[0]
    labels, sureness = T * rejectc(T, ldc(T), 0.2) * labeld, (+(T * ldc(T) * classc)).max(axis=1)
    assert np.array_equal(labels == "", sureness <= np.sort(sureness)[14])
    assert np.array_equal(labels[labels != ""], (T * ldc(T) * labeld)[labels != ""])
    assert "" not in sets[1] * rejectc(T, ldc, 0) * labeld


@pytest.mark.parametrize(
    ("u", "kind", "distance"), [(knnc(1), "a", 2), (parzenc(0.3), "outlier", 2), (ldc, "o", 2), (ldc, "ambiguity", 30)]
)
def test_the_rejected_fraction_holds_on_new_objects(u, kind, distance):
    T, S = (gendats([300, 300], 4, distance, rng=seed) for seed in (0, 1))
    assert np.isnan(S * rejectc(T, u, 0.2, kind) * labeld).mean() == pytest.approx(0.2, abs=0.06)


def test_outlier_rejection_rejects_far_objects():
    A = gendatb(rng=0)
    assert np.isnan((A + 1e4) * rejectc(A, qdc, 0.05, "outlier") * labeld).all()


def test_costm_gives_expected_costs(sets):
    T, S = sets
    C, posteriors = np.array([[0, 1, 4], [2, 0, 1], [9, 3, 0.0]]), +(S * ldc(T) * classc)
    backwards = costm(C[::-1, ::-1], T.lablist[::-1])
    for output in (S * ldc(T) * costm(C), S * (T * (ldc * classc * backwards))[:, ::-1], costm(S * ldc(T), C)):
        np.testing.assert_allclose(+output, -posteriors @ C, atol=1e-12)
    labels = S * ldc(T) * costm(np.column_stack([1 - np.eye(3), [0.3] * 3])) * labeld
    assert np.array_equal(labels == "", posteriors.max(axis=1) < 0.7)


@pytest.mark.parametrize(
    ("u", "message"),
    [
        (baggingc(nmc, 0), "whole number from 1 for n"),
        (baggingc(nmc, 2, votec, gendatb(rng=1)), "uses T only to train its combiner"),
        (adaboostc(verbose=1), "does not draw"),
        (weakc(0), "above 0"),
        (mclassc(ldc, "pairs"), "no mode 'pairs'"),
        (rejectc(ldc, 1), "fraction 1"),
        (rejectc(fisherc, 0.1, "outlier"), "needs densities"),
        (ldc * costm(np.eye(3)), "a row for each of the classes"),
        (wvotec([ldc, qdc], [1, 2, 3]), "a weight for each of 2 classifiers"),
    ],
)
def test_bad_arguments_are_explained(u, message):
    A = gendatb(rng=0)
    with pytest.raises(ValueError, match=message):
        A * (A * u)
