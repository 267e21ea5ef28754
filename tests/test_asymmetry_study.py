import numpy as np
import pytest
import scipy.io
from support import asymmetric, asymmetric_matrix, users_file

from prpy import *


def advice(result):
    return " ".join(repr(result).split())


def test_the_study_is_the_pipelines_on_paired_splits():
    D = asymmetric(60)
    result = asymmetry_study(D, sizes=(3, 5), repeats=2, rng=4, symmetrise=("min", "max"))
    random = np.random.default_rng(4)
    for repeat in range(2):
        T, S = gendat(D, 0.5, random)
        pipelines = {
            "ds": selection(5),
            "ds2": selection(10),
            "symavg": selection(5) * symavg,
            "symmin": selection(5) * makesym("min"),
            "symmax": selection(5) * makesym("max"),
            "eads": selection(5) * eads,
        }
        for space, u in pipelines.items():
            assert result.errors[space, "forward"][repeat, 1] == S * (T * (u * bayesl)) * testc
        assert result.nearest_neighbour[repeat] == pytest.approx(np.mean(T.labels[(+S).argmin(axis=1)] != S.labels))
    gaps = [result.errors["ds", s].mean(axis=0) - result.errors["eads", s].mean(axis=0) for s in ("forward", "random")]
    assert result.improvement == pytest.approx(np.sum(gaps))
    assert len(result.to_frame()) == 6 * 2 * 2 * 2


def test_it_advises_eads_when_the_classes_show_only_in_the_reverse(rng):
    labels = np.arange(80) % 2
    M = 5 + rng.random((80, 80)) + rng.normal(size=(80, 1)) * 0.5 + labels * 0.8
    assert "prototypes, take eads" in advice(asymmetry_study(disdataset(M, labels), (3, 5), repeats=8))


def test_it_advises_the_plain_space_for_a_symmetric_matrix():
    result = asymmetry_study(distm(gendatb()), (3, 5), repeats=5)
    assert (
        result.coefficient < 1e-12 and "prototypes, take ds." in advice(result) and "within the noise" in advice(result)
    )


def test_it_says_when_prototypes_are_fewer_than_classes_or_more_than_objects():
    result = asymmetry_study(prdataset(*asymmetric_matrix(36, 6)), repeats=2)
    assert result.sizes == (5, 10, 15) and np.isnan(result.errors["ds2", "random"][:, 1:]).all()
    assert "With 5 there are fewer prototypes than the 6 classes" in advice(
        result
    ) and "20, 25 were left out" in advice(result)


def test_figures():
    results = [asymmetry_study(asymmetric(40, seed=seed, name=f"$set_{seed}"), (3, 5), repeats=2) for seed in range(3)]
    for figure, space in [(1, "ds"), (2, "symavg")]:
        ax = plote(results[0], figure=figure)
        assert np.allclose(ax.lines[0].get_ydata(), results[0].errors[space, "forward"].mean(axis=0))
        ax.clear()
    correlation = np.corrcoef([(r.coefficient, r.improvement) for r in results], rowvar=False)[0, 1]
    assert plote(results).get_title() == f"Correlation {correlation:.2f}"


@pytest.mark.parametrize(("name", "coefficient"), [("digits_kl", 0.029), ("digits_hausdorff", 0.35)])
def test_on_the_digits_eads_beats_the_plain_space_at_five_prototypes(name, coefficient):
    result = asymmetry_study(prdatasets(name), [5], train=0.2, rng=0)
    ds, extended, doubled = (result.errors[space, "forward"].mean() for space in ("ds", "eads", "ds2"))
    assert result.coefficient == pytest.approx(coefficient, rel=0.03) and doubled < extended < ds - 0.02


def test_half_of_coil_york():
    variables = scipy.io.loadmat(users_file("CoilYork.mat"))
    result = asymmetry_study(disdataset(variables["train_K"], variables["train_y"]), repeats=3)
    assert round(result.coefficient, 4) == 0.0095 and (+result).max() < 0.5
