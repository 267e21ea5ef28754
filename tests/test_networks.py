import numpy as np
import pytest

from prpy import *
from prpy.classifiers import networks


def problem(objects, features, classes, seed=0):
    rng = np.random.default_rng(seed)
    return prdataset(rng.normal(size=(objects, features)), np.arange(objects) % classes)


def outputs(w, weights, A):
    """The network in plain NumPy, with these weights."""
    signals = (+A - w.shift) / w.scale
    for layer in w.layers:
        own, weights = weights[: layer.size].reshape(layer.shape), weights[layer.size :]
        signals = 1 / (1 + np.exp(-(signals @ own[:, :-1].T + own[:, -1])))
    return signals


def flat(w):
    return np.concatenate(w.layers, axis=None)


def linearised(w, A):
    """The Jacobian by central differences, and the residuals."""
    start, count = flat(w), len(w.layers[-1])
    changes = [outputs(w, start + d, A) - outputs(w, start - d, A) for d in 1e-6 * np.eye(len(start))]
    targets = np.where(A.nlab[:, None] == np.arange(count), 0.9, 0.1)
    return np.reshape(changes, (len(start), -1)).T / 2e-6, (targets - outputs(w, start, A)).ravel()


# The last two have more weights than outputs, and are solved by the other system.
SHAPES = [(60, 3, 2, 4), (60, 3, 3, [4, 3]), (12, 9, 2, 4), (9, 9, 3, [4, 3])]


@pytest.mark.parametrize(("objects", "features", "classes", "units"), SHAPES)
def test_a_step_of_lmnc_is_a_levenberg_marquardt_step(objects, features, classes, units):
    A = problem(objects, features, classes)
    before = lmnc(A, units, 1, rng=0)
    after = lmnc(A, units, 1, before)
    J, e = linearised(before, A)
    for damping in 10.0 ** np.arange(5):
        step = np.linalg.solve(J.T @ J + damping * np.eye(J.shape[1]), J.T @ e)
        moved = outputs(before, flat(before) + step, A) - outputs(before, flat(before), A)
        if ((e - moved.ravel()) ** 2).sum() < e @ e:
            break
    np.testing.assert_allclose(flat(after) - flat(before), step, atol=1e-7)
    assert np.abs(step).max() > 1e-2


@pytest.mark.parametrize(("objects", "features", "classes", "units"), SHAPES[:2])
def test_a_step_of_bpxnc_follows_the_gradient(objects, features, classes, units):
    A = problem(objects, features, classes)
    before = bpxnc(A, units, 1, rng=0)
    J, e = linearised(before, A)
    step = flat(bpxnc(A, units, 1, before)) - flat(before)
    np.testing.assert_allclose(step / np.linalg.norm(step), J.T @ e / np.linalg.norm(J.T @ e), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_outputs_are_those_of_a_sigmoid_network(classes):
    A = problem(40, 3, classes)
    w = lmnc(A, [4, 3], 20, rng=0)
    np.testing.assert_allclose((+(A * w))[:, : len(w.layers[-1])], outputs(w, flat(w), A), atol=1e-9)
    assert (np.diff(w.hist[:, 3]) < 0).all() and (A[:0] * w).shape == (0, classes)


@pytest.mark.parametrize(("network", "seeds"), [(lmnc(5), 30), (bpxnc(5), 10), (neurc, 3)], ids=["lm", "bp", "neurc"])
def test_no_random_start_loses_a_class(network, seeds):
    A = prdatasets("iris")
    for seed in range(seeds):
        randreset(seed)
        assert float(A * (A * network) * testc) < 0.04


def test_lmnc_generalises_on_iris():
    assert np.mean([float(prcrossval(prdatasets("iris"), lmnc(5), 10, rng=seed)) for seed in range(3)]) < 0.07


def test_the_network_with_the_least_tuning_error_is_kept():
    A, T = gendat(gendats([60, 60], 5, 1, rng=0), 0.5, rng=0)
    w = lmnc(A, 8, None, None, T, rng=0)
    assert float(T * w * testc) == pytest.approx(w.hist[:, 2].min()) and w.hist[-1, 2] > w.hist[:, 2].min()


@pytest.mark.parametrize("seed", range(4))
def test_bpxnc_does_not_go_on_for_gains_within_the_noise(seed):
    step, error = bpxnc(prdatasets("diabetes"), 5, rng=seed).hist[-1, :2]
    assert step < 10_000 and error < 0.25


def test_units_of_measurement_do_not_matter():
    A = gendatb(rng=0)
    B = A * np.diag([1e-6, 1e6]) + 3
    for network in (lmnc(3, 5, rng=0), rbnc):
        np.testing.assert_allclose(+(A * (A * network)), +(B * (B * network)), atol=1e-4)


def test_a_network_that_was_still_improving_says_so(monkeypatch):
    monkeypatch.setattr(networks, "_LMNC", networks.replace(networks._LMNC, most_steps=3))
    with pytest.warns(PrpyWarning, match="still improving after 3 steps"):
        lmnc(gendatb(rng=0), 5, rng=0)


def test_rbnc_adds_the_unit_that_lowers_the_squared_error_most():
    A = gendatm(48, rng=0)
    w = rbnc(A, 5)
    X, targets = (+A - w.shift) / w.scale, np.eye(len(A.lablist))[A.nlab]
    hidden, chosen = 0.5 ** (((X[:, None] - X) ** 2).sum(axis=2) / w.spread**2), []

    def fitted(units):
        design = np.column_stack([hidden[:, units], np.ones(len(A))])
        return design @ np.linalg.lstsq(design, targets)[0]

    for _ in range(5):
        chosen.append(np.argmin([((fitted([*chosen, i]) - targets) ** 2).sum() for i in range(len(A))]))
    np.testing.assert_allclose(w.centres, X[chosen])
    B = prdataset(hidden[:, chosen], A.labels, prior=A.prior)
    np.testing.assert_allclose(+(A * w), +(B * fisherc(B) * classc), atol=1e-6)


def test_rbnc_still_learns_in_many_dimensions():
    assert float(prcrossval(prdatasets("mfeat_kar")[::4], rbnc, 3, rng=0)) < 0.15


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (lmnc(0), "whole number from 1 for units"),
        (bpxnc(2, 1.5), "whole number from 1 for iter"),
        (lmnc(2, 5, ldc), "w_ini a network"),
        (lmnc(T=prdataset([[0, 0]], [7])), "labels of the training classes"),
        (rbnc(101), "101 units on 100 objects"),
    ],
)
def test_bad_arguments_are_explained(network, message):
    with pytest.raises(ValueError, match=message):
        gendatb(rng=0) * network
