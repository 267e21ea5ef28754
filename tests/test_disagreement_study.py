import pickle
from functools import cache

import numpy as np
import pytest

from prpy import *
from prpy.studies.space import STANDARD_SEED

PANEL = [nmc, qdc, knnc(1), parzenc]
PROBLEMS = ["Spirals", "Liver", "Banana-20", "Banana-100", "NCorr5-100", "Highleyman-20"]


@cache
def small_space():
    return problem_space(PROBLEMS, PANEL, rng=0)


@pytest.fixture
def no_biomed(monkeypatch):
    monkeypatch.delenv("PRPY_DATA", raising=False)


def test_disagreement_is_the_share_of_different_labels():
    T, S = gendatb(rng=0), gendatb([80, 40], rng=1)
    result = disagreement(T, PANEL, S)
    labels = [S * (T * u) * labeld for u in PANEL]
    assert np.allclose(+result, [[np.mean(a != b) for a in labels] for b in labels])
    assert np.allclose(result.errors, [float(S * (T * u) * testc) for u in PANEL])
    assert result.names == ["nmc", "qdc", "knnc(1)", "parzenc"]


def test_test_set_needs_no_labels_and_the_panel_may_be_trained():
    T, S = gendatb(rng=0), gendatb(rng=1)
    result = disagreement(T, T * PANEL, +S)
    assert np.array_equal(+result, +disagreement(T, PANEL, S)) and np.isnan(result.errors).all()


def test_cross_validation_gives_all_classifiers_the_same_folds():
    result = disagreement(liver(), {"first": qdc, "second": qdc, "other": nmc}, rng=0)
    assert (+result)[0, 1] == 0 < (+result)[0, 2] and result.names == ["first", "second", "other"]
    assert disagreement(liver(), [qdc, qdc], rng=0).names == ["qdc", "qdc (2)"]


def test_dissimilarities_with_shuffled_labels_score_chance():
    random = np.random.default_rng(0)
    D = disdataset(+distm(random.normal(size=(200, 3))), random.permutation(200) % 2)
    assert (abs(disagreement(D, [knndc(1), selection(5) * bayesl], rng=0).errors - 0.5) < 0.12).all()


def test_distances_sum_the_whole_matrices():
    space = small_space()
    assert space.distances[0, 1] == pytest.approx(np.abs(+space["Spirals"] - +space["Liver"]).sum())
    assert np.array_equal(space.distances, space.distances.T) and not space.distances.diagonal().any()


def test_roles_follow_the_dense_program():
    from scipy.optimize import linprog

    def plane(D):
        n = len(D)
        bounds = [(0, None)] * n + [(None, None)]
        x = linprog([0] * n + [1], np.c_[D, -np.ones(n)], np.zeros(n), [[1] * n + [0]], [1], bounds).x
        return x[:-1], x[-1]

    space = standard_space()
    D, names = space.distances, np.array(space.names)
    assert space.representation == names[plane(D)[0] > 1e-9].tolist()
    left_out = [(np.delete(D[i], i), *plane(np.delete(np.delete(D, i, 0), i, 1))) for i in range(len(D))]
    assert space.boundary == names[[d @ w > w0 + 1e-7 for d, w, w0 in left_out]].tolist()
    assert all(space.margin(result) >= 0 for result in space.disagreements)


def test_a_problem_does_not_depend_on_the_others_or_on_workers():
    grown = problem_space(PROBLEMS[:2], PANEL, rng=0).add(PROBLEMS[2:], rng=0, n_jobs=2)
    assert np.array_equal(grown.distances, small_space().distances)
    assert np.array_equal(small_space().without("Spirals", ["Liver"]).distances, grown.distances[2:, 2:])
    assert np.array_equal(pickle.loads(pickle.dumps(grown)).distances, grown.distances)


def test_each_kind_of_problem_is_judged_on_new_objects():
    problems = {
        "dataset": iris(),
        "pair": gendat(iris(), 0.5, rng=0),
        "generator": lambda rng: gendatb(20, rng=rng),
        "loader": iris,
        "sampler": lambda: gendat(iris(), 0.5)[0],
    }
    space = problem_space(problems, [nmc, knnc(1)], rng=0)
    methods = [space[name].method for name in problems]
    assert methods[1:3] == ["tested on 75 objects", "tested on 2000 objects"]
    assert methods[0] == methods[3] == methods[4] == "by 10-fold cross-validation"


def test_bad_problems_are_named():
    with pytest.raises(TypeError, match="A problem is a labelled dataset") as raised:
        problem_space({"good": iris(), "bad": prdataset(+iris())}, PANEL)
    assert "'bad'" in raised.value.__notes__[0]
    with pytest.raises(ValueError, match="has Liver already"):
        small_space().add(liver())
    with pytest.raises(KeyError, match="no problem 'liver'"):
        small_space().without("liver")


def test_bundle_matches_the_classifiers(no_biomed):
    """If this fails, a classifier has changed: run `make standard-space`."""
    with pytest.warns(PrpyWarning, match="17 of the paper's 18"):
        fresh = problem_space(rng=STANDARD_SEED)
    assert len(standard_space().names) == 18 and fresh.names == standard_space().without("Biomed").names
    gaps = np.array([np.abs(+fresh[name] - +standard_space()[name]) for name in fresh.names])
    network = np.array(fresh["Liver"].names) == "LM-NeurC"  # rounding sends it to another optimum on other machines
    assert gaps[:, ~network][:, :, ~network].max() < 0.006 and gaps[:, network].mean() < 0.02


def test_errors_on_real_sets_are_near_those_of_prtools():
    members = [0, 2, 3, 4, 6, 7, 8, 9, 10, 11]  # not Fisher, which PRTools biases, nor the two that were not recorded
    recorded = {
        "Sonar": [0.35, 0.33, 0.21, 0.25, 0.19, 0.20, 0.30, 0.21, 0.14, 0.25],
        "Biomed": [0.17, 0.09, 0.11, 0.11, 0.15, 0.12, 0.10, 0.11, 0.14, 0.16],
        "Diabetes": [0.37, 0.25, 0.26, 0.24, 0.32, 0.25, 0.23, 0.23, 0.24, 0.27],
        "Auto-mpg": [0.16, 0.15, 0.12, 0.15, 0.16, 0.16, 0.11, 0.12, 0.10, 0.11],
        "Liver": [0.44, 0.43, 0.39, 0.36, 0.37, 0.32, 0.31, 0.31, 0.29, 0.35],
    }
    gaps = np.abs([standard_space()[name].errors[members] - errors for name, errors in recorded.items()])
    assert gaps.max() < 0.07 and gaps.mean() < 0.02


def test_projection_keeps_a_flat_configuration():
    from dataclasses import replace

    points = np.random.default_rng(0).normal(size=(4, 2))
    flat = replace(small_space()["Liver"], matrix=np.sqrt(+distm(points)))
    assert np.allclose(np.sqrt(+distm(+cps(flat))), +flat) and cps(flat).explained == pytest.approx(1)


@pytest.mark.parametrize("result", [lambda: pps(), lambda: cps(standard_space()["Digit38-kar"])])
def test_names_do_not_overlap(result):
    from matplotlib.text import Text

    ax = plote(result())
    ax.figure.canvas.draw()
    boxes = [Text.get_window_extent(text) for text in ax.texts]
    assert len(boxes) == len(result().names)
    assert not any(a.overlaps(b) for i, a in enumerate(boxes) for b in boxes[:i])


def test_characterize_finds_a_problems_kin():
    result = characterize(gendatb(rng=5), small_space(), rng=0, test=gendatb([500, 500], rng=6))
    assert result.nearest[0] == "Banana-100" and result.accepted == (result.margin >= 0)
    assert result.best_on_nearest["Banana-100"][0] in ("knnc(1)", "parzenc") and not result.cautions
    assert not characterize(spirals(), small_space().without("Spirals", "Liver"), rng=0).accepted
    assert "Banana: " in plote(result).get_title()


def test_characterize_says_what_sways_it():
    assert "3 classes" in repr(characterize(iris(), small_space(), rng=0))
    assert "wildly different scales" in repr(characterize(gendatb(rng=0) @ np.diag([1, 1e4]), small_space(), rng=0))


def test_acceptance_curve_varies_one_thing():
    options = {"space": small_space(), "repeats": 3, "rng": 0}
    sampled = acceptance_curve(liver(), fractions=[1, 0.5], **options)
    assert (sampled.margins[:, 0] == small_space().margin(small_space()["Liver"])).all()
    assert len(set(sampled.margins[:, 1])) == 3 and np.array_equal(+sampled, (sampled.margins >= 0).mean(axis=0))
    asked = set()
    acceptance_curve(lambda n, k: asked.add((n, k)) or gendatd(n, k), dimensions=[2, 4], size=400, **options)
    acceptance_curve(lambda n: asked.add(n) or gendatb(n), sizes=[300], **options)
    assert asked == {(400, 2), (400, 4), 300}
    with pytest.raises(ValueError, match="varies one thing"):
        acceptance_curve(liver(), sizes=[20], fractions=[0.5], **options)


def test_acceptance_curve_never_passes_a_size_as_another_argument():
    options = {"space": small_space(), "repeats": 1, "rng": 0}
    resized = acceptance_curve("Banana-20", sizes=[30], **options)
    assert resized.margins == acceptance_curve(gendatb, sizes=[30], **options).margins
    with pytest.raises(TypeError, match="gendatb does not take a size and a dimension"):
        acceptance_curve(gendatb, dimensions=[3], **options)


def test_membership_rates_count_the_spaces():
    rates = membership_rates(PROBLEMS[:4], PANEL[:3], 3, rng=0)
    assert rates.boundary["Liver"] == np.mean(["Liver" in space.boundary for space in rates.spaces])
    assert not np.array_equal(rates.spaces[0].distances, rates.spaces[1].distances)
    assert len(plote(rates).patches) == 8


def test_a_copy_of_a_member_adds_nothing():
    copy = classifier_novelty(qdc, PROBLEMS, PANEL, rng=0)
    assert copy.novelty == 0 and not copy.most_accurate and not copy.tells_apart
    new = classifier_novelty(knnc(1), PROBLEMS, [nmc, ldc, fisherc], rng=0)
    assert "Spirals" in new.most_accurate and any("Spirals" in pair for pair in new.tells_apart)
    assert "above that of 3 of the 3 members" in repr(new) and len(plote(new).patches) == 4
