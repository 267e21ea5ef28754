import pickle

import numpy as np
import pandas as pd
import pytest
from support import asymmetric, asymmetric_matrix

from prpy import *


def test_arrays_are_copied_in_and_read_only():
    X = np.arange(6, dtype=np.uint8).reshape(3, 2)
    A = prdataset(X, [1, 2, 1])
    X[0] = 9
    assert (+A).dtype == np.float64 and (+A)[0].tolist() == [0, 1]
    for array in (+A, A.labels, A.lablist, +pickle.loads(pickle.dumps(A)), +A[1:], +disdataset(np.eye(2))):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(AttributeError):
        A.name = "other"


def test_memory_maps_and_raw_objects_are_borrowed(tmp_path):
    np.save(tmp_path / "m.npy", asymmetric_matrix()[0].astype(np.float32))
    mapped = np.load(tmp_path / "m.npy", mmap_mode="r")
    D = disdataset(mapped, np.arange(30) % 2)
    assert np.shares_memory(D.source.forward, mapped)
    assert np.array_equal(D[[4, 2], [1, 7]].reverse, mapped[np.ix_([1, 7], [4, 2])].T)
    assert np.array_equal(D.ids, disdataset(np.array(mapped)).ids)
    shapes = [np.zeros((3, 2)), np.zeros((4, 2))]
    assert prdataset(shapes)[1].data[0] is shapes[1]


def test_labels_and_priors():
    A = prdataset(np.eye(5)[:, :2], ["b", "a", None, "b", "b"])
    assert A.lablist.tolist() == ["a", "b"] and A.labels.tolist() == ["b", "a", None, "b", "b"]
    assert A.prior.tolist() == [0.25, 0.75]
    assert prdataset(A, prior={"b": 1, "a": 3}).prior.tolist() == [0.75, 0.25]
    assert prdataset(A, prior=0)[:2].prior.tolist() == [0.5, 0.5]
    assert prdataset([1, 2, 3], np.array([[2.0], [np.nan], [1.0]])).labels.tolist() == [2, None, 1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: prdataset(np.eye(3), [1, 2]), "Expected 3 labels"),
        (lambda: prdataset(np.eye(2), [1, "a"]), "all numbers or all text"),
        (lambda: prdataset(np.eye(2), [1, 2], prior=[1, 2, 3]), "3 priors for 2 classes"),
        (lambda: prdataset("data.csv"), "prload"),
        (lambda: prdataset(np.eye(2) * 1j), "complex"),
        (lambda: prdataset(pd.DataFrame({"x": [1], "kind": ["a"]})), "'kind' of the frame is not numeric"),
        (lambda: disdataset(np.ones((2, 3))), "prototypes=P"),
        (lambda: disdataset(np.ones((2, 3)), prototypes=[1, 2]), "3 columns for 2 prototypes"),
        (lambda: disdataset(np.ones((2, 3)), prototypes=[1, 2, 3], reverse=np.ones((3, 2))), "transpose"),
        (lambda: disdataset(np.ones((2, 3)), prototypes=[1, 2, 3]) * eads, "reverse=R"),
        (lambda: gendatb()[200], "positions run from 0 to 99"),
        (lambda: gendatb() * gendatb(), "ambiguous"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises((ValueError, TypeError, IndexError), match=message):
        make()


def test_frames_keep_their_names_and_are_matched_by_them(rng):
    frame = pd.DataFrame(rng.normal(size=(20, 3)), columns=list("xyz")).assign(kind=["a", "b"] * 10)
    A = prdataset(frame, "kind")
    w = A * ldc
    assert A.featlab.tolist() == list("xyz") and np.array_equal(A[:, "z"], frame[["z"]])
    assert np.allclose(frame[["z", "x", "y"]] * w, +(A * w))
    assert A.to_frame().index.tolist() == frame.kind.tolist()


def test_arithmetic_keeps_the_labels():
    A = gendatb()
    for result, expected in [
        (2 - A, 2 - +A),
        (np.sqrt(abs(A)) / 3, np.sqrt(abs(+A)) / 3),
        (A - A[0], +A - (+A)[0]),
        (A * np.ones((2, 3)), +A @ np.ones((2, 3))),
        (A + A[::-1], 2 * +A),
    ]:
        assert np.allclose(result, expected) and np.array_equal(result.labels, A.labels)
    B = A
    B += 1
    assert np.array_equal(B, +A + 1)


@pytest.mark.parametrize("seed", range(10))
def test_slices_and_arithmetic_keep_both_directions(seed):
    rng = np.random.default_rng(seed)
    (M, labels), N = asymmetric_matrix(seed=seed), rng.random((30, 30))
    D, forward, backward = disdataset(M, labels), M, M.T
    D = np.sqrt(D) * 2 + disdataset(N, labels) - N / 2
    forward = np.sqrt(M) * 2 + N / 2
    backward = forward.T
    for _ in range(3):
        rows, columns = (rng.integers(size, size=rng.integers(2, 40)) for size in D.shape)
        D, forward, backward = D[rows, columns], forward[np.ix_(rows, columns)], backward[np.ix_(rows, columns)]
        if rng.random() < 0.5:
            D, forward, backward = D * eads, np.hstack([forward, backward]), np.hstack([backward, forward])
        if rng.random() < 0.3:
            D = pickle.loads(pickle.dumps(D))
        assert np.allclose(D, forward) and np.allclose(D.reverse, backward)
    assert np.allclose(D * symavg, (forward + backward) / 2)
    assert np.allclose(D * makesym("min"), np.minimum(forward, backward))


def test_a_long_loop_of_arithmetic():
    D = total = asymmetric(6)
    for _ in range(1200):
        total = total + D
    assert np.allclose(total.reverse, 1201 * (+D).T)


def test_a_pickled_slice_holds_only_its_own_blocks():
    D = asymmetric(300)
    assert len(pickle.dumps(D[:10, :5])) < 5000
    assert len(pickle.dumps(D)) < 1.1 * (+D).nbytes


def test_joining_dissimilarities():
    D = asymmetric()
    T, S = gendat(D, 0.5)
    whole = vertcat(T, S[:, ::-1])
    assert np.array_equal(whole.reverse, np.vstack([+T.reverse, +S.reverse]))
    assert np.array_equal(horzcat(D, D**2).reverse, np.hstack([(+D).T, (+D).T**2]))


def test_reprs_tell_sizes_classes_and_prototypes():
    assert repr(asymmetric()[:, :4] * eads) == (
        "30 objects by 4 prototypes in 8 columns (both directions), 3 classes (1: 10, 2: 10, 3: 10)"
    )
    assert "<b>" not in prdataset([1, 2], ["<b>", "x"], name="<b>")._repr_html_()


def test_a_matrix_that_cannot_fit_is_refused_with_its_size():
    with pytest.raises(MemoryError, match=r"8,000\.0 GB.*selection"):
        +distm(prdataset(np.zeros((10**6, 1))))


def test_dissimilarities_without_rows_take_labels():
    D = disdataset([[0, 1], [2, 0]], ["a", "b"])
    assert setlabels(D[:0], []).prototypes.labels.tolist() == ["a", "b"]
