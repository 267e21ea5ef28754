"""dlpc against the dense programs, and the ready-made sequences against their steps."""

import numpy as np
import pytest
from scipy.optimize import linprog
from support import CountingMeasure, asymmetric, words

from prpy import *
from prpy.dissimilarity.hinge_program import sparse_plane


def overlapping(n=70, prototypes=150, seed=0):
    """Objects against other objects, and the signs of their classes."""
    A = gendats([n * 2 // 3, n - n * 2 // 3], rng=seed)
    return A * proxm(gendats(prototypes, rng=seed + 9)), 3.0 - 2 * A.labels


def dense(M, y, weight_cost, slack_costs, bias, mu=None):
    """The optimum of the primal program over w₊, w₋, b, ξ and ρ."""
    (n, k), signed = M.shape, y[:, None] * M
    rows = -np.column_stack([signed, -signed, y * bias, np.eye(n), -np.ones(n)])
    costs = np.r_[np.full(2 * k, weight_cost), 0, slack_costs, -(mu or 0)]
    bounds = [(0, None)] * (2 * k) + [(None, None)] + [(0, None)] * n + [(0, None) if mu else (1, 1)]
    norm = {"A_eq": [np.arange(len(costs)) < 2 * k], "b_eq": [1]} if mu else {}
    return linprog(costs, rows, np.zeros(n), bounds=bounds, **norm).fun


@pytest.mark.parametrize("seed, bias", [(0, True), (1, False), (2, True)])
def test_generated_columns_reach_the_dense_optimum(seed, bias):
    D, y = overlapping(seed=seed)
    w, b = sparse_plane(+D, y, np.full(70, 3.0), bias)
    assert abs(w).sum() + 3 * np.maximum(0, 1 - y * (+D @ w + b)).sum() == pytest.approx(
        dense(+D, y, 1, [3] * 70, bias)
    )
    w, b = sparse_plane(+D, y, np.ones(70), bias, 40)
    margins = y * (+D @ w + b)
    best = min(np.maximum(0, rho - margins).sum() - 40 * rho for rho in margins)
    assert best == pytest.approx(dense(+D, y, 0, [1] * 70, bias, 40)) and abs(w).sum() == pytest.approx(1)


def least_loss(w, D, y, weight_cost, slack_costs):
    """The objective of the trained plane at its best scale, since posteriors rescale it."""
    margins, norm = y * ((+D)[:, +w] @ w.weights[:, 0] + w.bias[0]), abs(w.weights[:, 0]).sum()
    return min((weight_cost * norm + slack_costs @ np.maximum(0, m - margins)) / m for m in margins[margins > 0])


def test_each_type_minimises_its_own_loss():
    D, y = overlapping(prototypes=8)
    balanced = np.where(y > 0, 1 / (y > 0).sum(), 1 / (y < 0).sum())
    assert least_loss(D * dlpc, D, y, 0, balanced) == pytest.approx(dense(+D, y, 0, balanced, True))
    twos = np.full(70, 2.0)
    assert least_loss(dlpc(D, 1, "C-SPARSE", 2), D, y, 1, twos) == pytest.approx(dense(+D, y, 1, twos, True))
    assert not dlpc(D, 0).bias.any()
    assert float(D * dlpc(D, 1, "mu-sparse", 0.6) * testc) <= 0.6
    with pytest.raises(ValueError, match="these overlap; use 'standard'"):
        dlpc(D, 1, "simple")


@pytest.mark.parametrize(
    "u", [dlpc, dlpc(type="simple"), dlpc(type="mu-sparse"), disnorm * dlpc(type="c-sparse")], ids=str
)
def test_labels_do_not_depend_on_the_unit(u):
    T, S = gendat(asymmetric(60), 0.5)
    labels = [(S * scale) * ((T * scale) * u) * labeld for scale in (1, 1e-6, 1e6)]
    assert np.array_equal(labels[0], labels[1]) and np.array_equal(labels[0], labels[2])
    assert np.mean(labels[0] != S.labels) < 0.4


def test_the_default_share_grows_until_there_is_a_margin():
    D, _ = overlapping(prototypes=8)
    with pytest.raises(ValueError, match="no prototype worth any weight. Raise param"):
        dlpc(D, 1, "mu-sparse", 0.01)
    assert float(D * dlpc(D, 1, "mu-sparse") * testc) < 1 / 3


def test_a_new_object_is_measured_against_the_support_only():
    measure = CountingMeasure()
    w = prdataset(*words()) * (proxm(measure) * dlpc(type="c-sparse"))
    measure.calls.clear()
    assert (prdataset(["ijklij"]) * w * labeld).tolist() == [2] and len(measure.calls) == len(w.support) < 20


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["c-sparse"], "type='c-sparse'"),
        ([1, "sparse"], "no type"),
        ([1, "standard", 2], "no parameter"),
        ([1, "c-sparse", -1], "above zero"),
        ([1, "mu-sparse", 0.9], "up to 0.667"),
    ],
)
def test_wrong_arguments_of_dlpc_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        asymmetric() * dlpc(*arguments)


def test_kernelc_is_its_kernel_and_its_classifier():
    (T, S), R = gendat(gendatb([150, 150]), 0.5), gendatb(6)
    for kernel in (proxm("r", 4), proxm(R, "p", 2)):
        assert np.allclose(S * kernelc(T, kernel, bayesl), S * (T * (kernel * bayesl)))
    assert [len(kernelc(A).steps[0].prototypes) for A in (T, R)] == [100, 5]


def test_fdsc_is_a_classifier_on_normalised_distances():
    (T, S), R = gendat(gendatb(), 0.5), gendatb(6)
    v = scalem(T, "variance")
    by_hand = T * (v * proxm(R * v, "m", 3) * disnorm * knnc(3))
    assert np.allclose(S * fdsc(T, R, scalem("variance"), "m", 3, knnc(3)), S * by_hand)
    assert np.allclose(S * (T * fdsc(bayesl)) * classc, S * (T * (proxm * bayesl)) * classc)
    R, rest = gendat(T, 0.2, rng=3)
    assert np.allclose(S * fdsc(T, 0.2, classf=bayesl, rng=3) * classc, S * (rest * (proxm(R) * bayesl)) * classc)


def test_validation_refuses_a_representation_set_that_it_holds_out():
    A = gendatb()
    for u in (kernelc(proxm(A[::5])), fdsc([], A[::5])):
        with pytest.raises(ValueError, match="holds out"):
            prcrossval(A, u, 5)


def test_fdsc_takes_a_representation_set_out_of_dissimilarities_as_of_features():
    T, S = gendat(asymmetric(), 0.5, rng=0)
    as_features = prdataset(+S) * fdsc(prdataset(+T, T.labels), 5, rng=0)
    assert np.allclose(S * fdsc(T, 5, rng=0), as_features)
