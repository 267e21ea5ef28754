"""The get and set functions, selecting classes, missing values and categories."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from support import asymmetric

from prpy import *

NAN = np.nan


@pytest.fixture
def A():
    labels = ["pear", "fig", "pear", None, "lime", "fig"]
    return prdataset(np.arange(12).reshape(6, 2), labels, prior=[1, 1, 2], featlab=["x", "y"], name="Fruit")


def test_getters(A):
    assert getlab(A).tolist() == ["pear", "fig", "pear", None, "lime", "fig"]
    assert getnlab(A).tolist() == [2, 0, 2, -1, 1, 0] and getlablist(A).tolist() == ["fig", "lime", "pear"]
    assert getsize(A) == (6, 2, 3) and classsizes(A).tolist() == [2, 1, 2] and getprior(A).tolist() == [0.25, 0.25, 0.5]
    assert getfeatlab(A).tolist() == ["x", "y"] and getname(A, 3) == "Fru" and np.array_equal(getdata(A), +A)
    assert getlabels(A * nmc).tolist() == ["fig", "lime", "pear"]


def test_getdata_of_one_class(A):
    assert getdata(A, "fig").tolist() == [[2, 3], [10, 11]]


def test_getprior_warns_of_frequencies_on_request(A):
    with pytest.warns(PrpyWarning, match="class frequencies"):
        assert getprior(setprior(A, None), 1).tolist() == [0.4, 0.2, 0.4]


def test_setters_change_one_thing_in_a_new_dataset(A):
    def described(B):
        return {"data": B.data.tolist(), "labels": B.labels.tolist(), "prior": B.prior.tolist()} | {
            "featlab": B.featlab.tolist(), "name": B.name, "ids": B.ids.tolist(), "featsize": B.featsize,
        }  # fmt: skip

    before = described(A)
    for B, change in [
        (setdata(A, np.ones((6, 2))), {"data": [[1, 1]] * 6}),
        (setlabels(A, "fig", [3]), {"labels": ["pear", "fig", "pear", "fig", "lime", "fig"]}),
        (setnlab(A, [0, 1, 2, 0, 1, -1]), {"labels": ["fig", "lime", "pear", "fig", "lime", None]}),
        (setprior(A, [2, 1, 1], ["lime", "pear", "fig"]), {"prior": [0.25, 0.5, 0.25]}),
        (setprior(A, []), {"prior": [0.4, 0.2, 0.4]}),
        (setfeatlab(A, ["u", "v"]), {"featlab": ["u", "v"]}),
        (setname(A, "Basket"), {"name": "Basket"}),
        (setfeatsize(A, [2, 1]), {"featsize": (2, 1)}),
    ]:
        assert described(B) == before | change and described(A) == before


def test_priors_follow_renamed_and_merged_classes(A):
    B = setlablist(A, [9, 9, 1])
    assert B.labels.tolist() == [1, 9, 1, None, 9, 9] and B.prior.tolist() == [0.5, 0.5]
    assert setlablist(A, ["c", "b", "a"]).prior.tolist() == [0.5, 0.25, 0.25]


@pytest.mark.parametrize(
    "relabel",
    [
        lambda D: setlablist(D, ["c", "a", "b"]),
        lambda D: setlabels(D, D.labels[::-1]),
        lambda D: setnlab(D, [0], [1]),
        lambda D: remclass(D[:10, :10], 3),
    ],
)
def test_prototypes_that_are_rows_are_relabelled_with_them(relabel):
    D = relabel(asymmetric())
    assert D.prototypes.labels.tolist() == D.labels.tolist()
    np.testing.assert_array_equal(+D.reverse, D.data.T)


def test_selecting_classes(A):
    assert seldat(A).labels.tolist() == ["pear", "fig", "pear", "lime", "fig"]
    assert seldat(A, ["pear", "fig"], [1], [[1], [0, 1]]).data.tolist() == [[5], [3], [11]]
    assert seldat(A, ["pear", "fig"]).prior.tolist() == pytest.approx([1 / 3, 2 / 3])
    assert seldat(A, index=-1).data.tolist() == [[6, 7]] and len(seldat(A, "fig", keep=True).lablist) == 3
    assert seldat(A**2, A[[4, 1]]).data.tolist() == [[64, 81], [4, 9]]
    assert [B.labels.tolist() for B in selclass(A)] == [["fig"] * 2, ["lime"], ["pear"] * 2]
    assert remclass(A, 1).labels.tolist() == ["pear", "fig", "pear", None, None, "fig"]


def test_selecting_a_class_keeps_both_directions():
    D = asymmetric()
    np.testing.assert_array_equal(+seldat(D, 2).reverse, D.data.T[D.labels == 2])


@pytest.mark.parametrize("features", [1, 3])
def test_meancov(features, rng):
    X = rng.normal(size=(9, features))
    U, G = meancov(prdataset(X, [2] * 5 + [1] * 3 + [7]))
    np.testing.assert_allclose(+U, [X[5:8].mean(axis=0), X[:5].mean(axis=0), X[8]])
    np.testing.assert_allclose(G[:, :, 1], np.cov(X[:5].T))
    np.testing.assert_allclose(meancov(X, 1)[1][:, :, 0], np.cov(X.T, ddof=0))
    assert U.labels.tolist() == [1, 2, 7] and G.shape == (features, features, 3) and not G[:, :, 2].any()


@pytest.mark.parametrize("method, value", [("mean", 4), ("median", 2.5), ("majority", 1)])
def test_missing_values_are_filled_from_the_training_set_alone(method, value):
    T = prdataset([[1, 0], [1, 0], [4, 0], [10, 0], [NAN, 0]])
    assert (prdataset([[NAN, 1], [500, NAN]]) * (T * misval(method))).data.tolist() == [[value, 1], [500, 0]]


def test_missing_values_are_removed_or_set():
    A = prdataset([[1, NAN, 3], [4, 5, 6], [NAN, 8, 9]], [1, 2, 3])
    assert (A * misval).labels.tolist() == [2] and (A * misval("remove", [0])).labels.tolist() == [1, 2]
    assert (A * misval(-1)).data.sum() == 34 and (A * (A * misval("f-remove"))).data.tolist() == [[3], [6], [9]]


def test_categories_lie_one_apart():
    A = prdataset([("red", "y"), ("blue", "y"), ("green", "y"), ("red", "n")], [1, 1, 2, 2])
    w = A * cat2real
    np.testing.assert_allclose(pdist(+(A * w)) ** 2, [1, 1, 1, 1, 2, 2])
    unseen, missing = +(prdataset([("pink", "y"), (None, "y")]) * w)
    assert np.ptp(np.linalg.norm(+(A[:3] * w) - unseen, axis=1)) < 1e-12 and np.isnan(missing).sum() == 3


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda A: seldat(A, 1), "no class 1; the labels are fig, lime, pear"),
        (lambda A: seldat(A, index=3), "from 0 to 2"),
        (lambda A: setlabels(A, [1, 2]), "Expected 6 labels"),
        (lambda A: setlablist(A, [1]), "1 names for 3 classes"),
        (lambda A: setdata(A, np.ones((2, 2))), "2 objects for 6"),
        (lambda A: setfeatsize(A, [2, 2]), "must multiply"),
        (lambda A: getprior(ldc), "needs a dataset"),
        (lambda A: misval("c-mean"), "gives the answer away"),
        (lambda A: genlab([1, 2], ["a", "b", "c"]), "each of 3 labels"),
    ],
)
def test_errors_name_the_cause(call, message, A):
    with pytest.raises((TypeError, ValueError, IndexError), match=message):
        call(A)
