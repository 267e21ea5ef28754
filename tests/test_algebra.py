import pickle

import numpy as np
import pytest
from support import asymmetric, asymmetric_matrix

from prpy import *


@pytest.mark.parametrize("seed", range(12))
def test_composition_is_associative(seed):
    rng = np.random.default_rng(seed)
    T, S = gendat(asymmetric(40, seed=seed), 0.6, rng=seed)
    pool = [selection(5), selection(5, "random", rng=seed), selection(5, "kmedoids"), eads, symavg, makesym("max")]
    u, v = (pool[i] for i in rng.choice(len(pool), 2))
    left, right = T * ((u * v) * bayesl), T * (u * (v * bayesl))
    stepwise = S
    for step in left.steps:
        stepwise = stepwise * step
    assert np.array_equal(S * left, S * right) and np.array_equal(S * left, stepwise)


@pytest.mark.parametrize(
    "pipeline", [selection(8) * eads * bayesl, eads * selection(8) * bayesl, symavg * bayesl], ids=lambda u: u.name
)
def test_shuffled_labels_score_chance(pipeline):
    errors = []
    for seed in range(8):
        M, labels = asymmetric_matrix(60, 2, seed)
        D = disdataset(M, np.random.default_rng(seed).permutation(labels))
        errors.append(float(prcrossval(D, pipeline, 5, rng=seed)))
    assert abs(np.mean(errors) - 0.5) < 0.08


@pytest.mark.parametrize("factor", [1e-6, 1e6])
@pytest.mark.parametrize("method", ["forward", "kcentres", "kmedoids"])
@pytest.mark.parametrize("whole_numbers", [False, True])
def test_the_unit_of_a_matrix_changes_no_label(factor, method, whole_numbers):
    M, labels = asymmetric_matrix(90)
    M = M.round() if whole_numbers else M
    outputs = []
    for D in (disdataset(M, labels), disdataset(M * factor, labels)):
        T, S = gendat(D, 0.7, rng=0)
        outputs.append(S * (T * (selection(30, method) * eads * bayesl)))
    assert np.array_equal(outputs[0] * labeld, outputs[1] * labeld)
    assert np.allclose(outputs[0] * classc, outputs[1] * classc) and np.isfinite(+outputs[0]).all()


def test_states():
    A = gendatb()
    assert isinstance(eads * symavg, Fixed) and isinstance(eads * ldc, Untrained)
    assert isinstance(A * ldc * classc, Trained) and isinstance(proxm(A) * ldc, Untrained)
    assert repr(asymmetric() * (selection(4) * eads * ldc(s=0.1))).splitlines() == [
        "selection(4)  trained on 30 columns, 4 outputs",
        "eads          fixed",
        "ldc(s=0.1)    trained on 8 columns, 3 classes",
    ]


def test_lists_give_one_result_each():
    T, S = gendat(gendatd(), 0.5)
    trained = T * [ldc, bayesl(0.4)]
    expected = [float(S * w * testc) for w in trained]
    assert (+(S * trained * testc)).tolist() == expected == [float(e) for e in testc(S, trained)]
    assert [len(output) for output in [T[:3], S[:4]] * trained[0]] == [3, 4]
    assert [u.name for u in proxm * [ldc, bayesl]] == ["proxm * ldc", "proxm * bayesl"]


def test_stacked_and_parallel():
    A = gendatd(k=3)
    u, v = A[:, :1], A[:, 1:]
    assert np.allclose(A * (A * stacked([ldc, bayesl])), np.hstack([+(A * ldc(A)), +(A * bayesl(A))]))
    expected = np.hstack([+(u * ldc(u)), +(v * ldc(v))])
    assert np.allclose([u, v] * ([u, v] * parallel([ldc, ldc])), expected)
    assert np.allclose(A * parallel([ldc(u), ldc(v)]), expected)
    assert np.allclose(A * (A * parallel([ldc, ldc], sizes=[1, 2])), expected)
    with pytest.raises(ValueError, match="sizes="):
        A * parallel([ldc, ldc])


def test_parallel_on_two_measures_in_validation():
    (M, labels), (N, _) = asymmetric_matrix(), asymmetric_matrix(seed=1)
    both = horzcat(disdataset(M, labels), disdataset(N, labels))
    assert float(prcrossval(both, parallel([selection(3), selection(3) * eads]) * bayesl, 3)) < 0.4


def test_arrays_give_arrays_and_outputs_can_be_cut():
    D = asymmetric()
    w = D * selection(6)
    assert np.array_equal(+w[:, :3], (+w)[:3]) and np.array_equal(+D * w[:, :3], (+D)[:, (+w)[:3]])
    v = D * (selection(6) * bayesl)
    assert np.array_equal(D * v[:, 1:], (+(D * v))[:, 1:])
    assert ((+D)[0] * v).shape == (1, 3)


def test_a_mapping_does_not_change_with_its_arguments():
    weights, A = np.ones(2), gendatb()
    u = proxm("d", 1, weights)
    weights[0] = 0
    assert np.allclose(A * (A * u), A * proxm(A))
    v = selection(3, "random", rng=np.random.default_rng(0))
    assert np.array_equal(+(distm(A) * v), +(distm(A) * v))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("A * (A * proxm * ldc) * testc", r"S \* \(T \* \(u \* v\)\) \* testc"),
        ("testc(A, proxm * ldc)", "brackets"),
        ("list(A * ldc)", "attributes"),
        ("gendat(A, 0.5) * ldc", r"\[0\]"),
        ("ldc(gendat(A, 0.5))", r"\[0\]"),
        ("ldc(A, q=1)", "no such parameter"),
        ("mapm()", "needs a value for"),
        ("ldc(A) * A", "left of a mapping"),
        ("A * testc", "classifier's output"),
        ("prdataset(A, A.labels.astype(str)) * ldc(A) * testc", "all numbers, or all text"),
        ("A * selection(2)", "disdataset"),
        ("prdataset(['a', 'bb'], [1, 2]) * ldc", "proxm"),
        ("prcrossval(A, ldc(A))", "untrained"),
    ],
)
def test_misuse_shows_the_remedy(expression, message):
    with pytest.raises((TypeError, ValueError), match=message):
        eval(expression, globals() | {"A": gendatb()})


@trainable(lambda w, A: A.data - w.lowest)
def shift_to_zero(A):
    return {"lowest": A.data.min(axis=0)}


def _scaled(w, A):
    return A.data / w.top


@trainable(_scaled)
def scale_to_one(A):
    return {"top": A.data.max(axis=0)}


def test_a_users_mapping_composes_and_pickles():
    A = gendatb()
    assert np.array_equal((+(A * (A * (shift_to_zero * scale_to_one)))).max(axis=0), [1, 1])
    assert np.array_equal(A * pickle.loads(pickle.dumps(A * scale_to_one)), A * scale_to_one(A))


def test_a_warning_points_at_the_users_line():
    with pytest.warns(PrpyWarning) as caught:
        cleval(gendatb(rng=0), ldc, [5, 500], rng=0)
    assert caught[0].filename == __file__
