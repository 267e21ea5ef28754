"""Known traps of other libraries, and what is promised of a user's measure.

That an indefinite matrix embeds without NaN is in test_embedding.py.
"""

import os
import sys
from functools import partial

import numpy as np
import pytest
import tqdm
from support import CountingMeasure, asymmetric, asymmetric_matrix, words

from prpy import *


def test_an_asymmetric_callable_is_measured_both_ways():
    (items, labels), f = words(12), CountingMeasure()
    A, expected = prdataset(items, labels), np.array([[f(x, y) for y in items] for x in items])
    assert not np.array_equal(expected, expected.T) and np.array_equal(A * proxm(A, f), expected)
    assert np.array_equal(A[:4] * proxm(A[4:], f) * eads, np.hstack([expected[:4, 4:], expected.T[:4, 4:]]))


trainings = []


@trainable(lambda w, A: A, takes="objects")
def training_spy(A):
    trainings.append(A)
    return {}


def assert_only_training_objects_are_prototypes(sizes):
    assert {len(T) for T in trainings} == sizes
    assert all(set(T.prototypes.ids) == set(T.ids) for T in trainings)


def test_nested_validation_drops_held_out_prototypes_at_both_levels():
    trainings.clear()
    prcrossval(asymmetric(45), selection([4, 12], "random", classifier=training_spy * bayesl) * bayesl, 5)
    assert trainings and all(set(T.prototypes.ids) <= set(T.ids) and len(T) < 36 for T in trainings)


@pytest.mark.parametrize(
    "pipeline",
    [
        lambda: training_spy * mapm(np.sqrt) * knndc(1),
        lambda: training_spy * dissimt("pow", 0.5) * selection(4) * eads * bayesl,
        lambda: training_spy * stacked([bayesl, knndc(1)]) * meanc,
        lambda: stacked([training_spy * bayesl, dissimt("sigm") * knndc(3)]) * meanc,
    ],
)
def test_a_transform_or_a_combiner_does_not_hide_that_the_data_are_dissimilarities(pipeline):
    for make in (prdataset, disdataset):
        trainings.clear()
        prcrossval(make(*asymmetric_matrix()), pipeline(), 5)
        assert_only_training_objects_are_prototypes({24})


def test_knndc_takes_a_rectangular_matrix():
    M, labels = asymmetric_matrix()
    D = disdataset(M, labels)
    assigned = D[20:, 3:10] * knndc(D[:20, 3:10], 1) * labeld
    assert np.array_equal(assigned, labels[3:10][M[20:, 3:10].argmin(axis=1)])


@pytest.mark.parametrize("diagonal", [0.7, 1e3])
def test_a_diagonal_does_not_change_leave_one_out(diagonal):
    M, labels = asymmetric_matrix(45)
    clean, spoilt = disdataset(M, labels), disdataset(M + diagonal * np.eye(45), labels)
    for figure in (nne, lambda D: knndc(D).k, lambda D: prcrossval(D, knndc(3)), lambda D: discheck(D).nne):
        assert float(figure(clean)) == float(figure(spoilt))


def logged(path, x, y):
    with open(path, "a") as log:
        log.write(f"{os.getpid()} {x} {y}\n")
    return len(set(x) - set(y))


@pytest.mark.parametrize("for_measure, for_folds", [(2, None), (None, 2)])
def test_with_workers_a_validation_still_measures_each_pair_once(for_measure, for_folds, tmp_path):
    u = proxm(partial(logged, tmp_path / "log"), n_jobs=for_measure)
    prcrossval(prdataset(*words(16)), [u * eads * bayesl, kernelc(u, bayesl)], 4, 2, n_jobs=for_folds)
    calls = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    assert len(calls) == len({(x, y) for _, x, y in calls}) == 16 * 16
    assert str(os.getpid()) not in {process for process, _, _ in calls}


def test_a_symmetric_callable_is_measured_one_way():
    f, A = CountingMeasure(), prdataset(*words(20))
    prcrossval(A, svc(proxm(f, symmetric=True)), 4)
    assert len(f.calls) == len({frozenset(pair) for pair in f.calls}) == 20 * 21 / 2


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_a_failure_names_both_objects(n_jobs):
    A = prdataset(["ant", "bee", "cat", "dog", "eel", "fox"], [1, 2] * 3)
    u = proxm(lambda x, y: 1 / ((x, y) != ("eel", "bee")), n_jobs=n_jobs)
    for run in (lambda: +(A * (A * u)), lambda: prcrossval(A, u * bayesl, 3)):
        with pytest.raises(ValueError, match=r"from \w+ 4 \('eel'\) to \w+ 1 \('bee'\): ZeroDivisionError"):
            run()


def test_measuring_shows_a_progress_bar_on_a_terminal(monkeypatch, capsys):
    bar = tqdm.tqdm
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(tqdm, "tqdm", lambda **options: bar(**options | {"delay": 0, "mininterval": 0}))
    A = prdataset(*words(10))
    assert (+(A * proxm(A, CountingMeasure()))).shape == (10, 10)
    assert "Measuring: 100%" in capsys.readouterr().err
