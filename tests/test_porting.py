"""Call forms that scripts for PRTools use, with only their syntax changed."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from prpy import *

FRUIT = ["apple", "kiwi", "pear"]


@pytest.fixture
def A():
    A = gendatgauss([20, 30, 25], [[0, 0, 0], [2, 1, 0], [0, 3, 1]], rng=0)
    return setprior(setlablist(A, ["pear", "apple", "kiwi"]), [0.6, 0.3, 0.1])


@pytest.mark.parametrize("step", [classc, sigm, invsigm, meanc])
def test_a_step_written_around_a_mapping_follows_it(A, step):
    expected = +(A * (A * qdc) * classc * step)
    assert np.allclose(+(A * step(A * qdc * classc)), expected)
    assert np.allclose(+(A * (A * step(qdc * classc))), expected)


def test_labeld_rejects_below_a_threshold(A):
    w = A * ldc * classc
    expected = np.where((+(A * w)).max(axis=1) < 0.8, "", A * w * labeld)
    assert 0 < (expected == "").sum() < len(A)
    for labels in labeld(A * w, 0.8), labeld(A, w, 0.8), A * w * labeld(0.8), A * (w * labeld([], 0.8)):
        assert labels.tolist() == expected.tolist()
    B = gendatb(rng=0)
    assert np.isnan(B * ldc(B) * classc * labeld(1.1)).all()
    with pytest.raises(ValueError, match="one number"):
        labeld(A * w, "high")


@pytest.mark.parametrize(
    "make",
    [
        lambda A: A * (pcam(2) * ldc),
        lambda A: ldc(A)[:, [2, 0]],
        lambda A: A * stacked([ldc, qdc]),
        lambda A: A * ([ldc, qdc] * meanc),
        lambda A: A * (stacked([ldc, qdc]) * wvotec),
        lambda A: A * (parallel([ldc, qdc], [1, 2]) * votec),
        lambda A: rejectc(A, ldc(A)),
        lambda A: ldc(A) * costm(1 - np.eye(3, 4)),
    ],
)
def test_the_labels_of_a_classifier_are_those_of_its_outputs(A, make):
    w = make(A)
    assert getlabels(w).tolist() == (A * w).featlab.tolist()


def test_setlabels_renames_the_classes_of_a_classifier(A, tmp_path):
    w = A * ([ldc, qdc] * meanc)
    prsave(tmp_path / "w.prpy", setlabels(w, [30, 20, 10]))
    renamed = prload(tmp_path / "w.prpy")
    assert (A * renamed * labeld).tolist() == [30 - 10 * FRUIT.index(label) for label in A * w * labeld]
    assert np.array_equal(+(A * renamed), +(A * w))
    assert getlabels(setlabels(w, "lime", 1)).tolist() == ["apple", "lime", "pear"]
    with pytest.raises(ValueError, match="2 labels for 3 outputs"):
        setlabels(w, ["a", "b"])
    with pytest.raises(TypeError, match="no classes"):
        setlabels(pcam(A), [1, 2, 3])


def test_setters_after_a_star(A):
    assert (A * setname("Fruit")).name == (A * setname([], "Fruit")).name == "Fruit"
    assert (A * setfeatsize([1, 3])).featsize == setfeatsize(+A, [1, 3]).featsize == (1, 3)


def test_setfeatlab_of_some_columns(A):
    assert setfeatlab(setfeatlab(A, ["x", "y", "z"]), "depth", 2).featlab.tolist() == ["x", "y", "depth"]


def test_seldat_takes_nothing_from_the_classes_after_its_lists(A):
    assert seldat(A, [], [], [[], [0, 1]]).ids.tolist() == A.ids[A.labels == "kiwi"][:2].tolist()


@pytest.mark.parametrize("ones", [np.ones(3), np.ones((1, 3)), np.ones((3, 1))])
def test_an_array_of_ones_draws_one_object_a_class(A, ones):
    assert gendat(A, ones, rng=0)[0].class_sizes.tolist() == [1, 1, 1]


def test_an_empty_list_is_the_default_in_plain_functions(A):
    assert np.array_equal(+gendatd([], [], 3, rng=0), +gendatd(d1=3, rng=0))
    assert np.array_equal(+gendatb(10, [], rng=0), +gendatb(10, rng=0))
    assert genlab([1, 2], []).tolist() == [1, 2, 2] and getdata(A, []).shape == A.shape
    assert setprior(A, [1, 1, 2], []).prior.tolist() == [0.25, 0.25, 0.5]


def test_a_whole_float_is_a_count(A):
    assert gendats(10.0, np.ceil(2.5)).shape == (10, 3)
    assert repr(prcrossval(A, nmc, 3.0, 2.0, rng=0)) == repr(prcrossval(A, nmc, 3, 2, rng=0))
    with pytest.raises(ValueError, match="whole number"):
        prcrossval(A, nmc, 2.5)


def test_klms_centres_on_the_prior_weighted_mean(A):
    assert np.allclose(A.prior @ +meancov(A * klms(A, 2))[0], 0)


@pytest.mark.parametrize(("alias", "method"), [("triangle", "bilinear"), ("cubic", "bicubic")])
def test_im_resize_knows_the_kernels_by_both_names(alias, method):
    images = im2obj(np.random.default_rng(0).random((2, 6, 6)))
    assert np.array_equal(+im_resize(images, [4, 9], alias), +im_resize(images, [4, 9], method))


def test_a_long_name_stays_within_the_axes(A):
    A = A[:, :2]
    ax = scatterd(A, "legend", ax=plt.subplots()[1])
    plotc([ldc(A) * classc * costm([[0, 1.25, 1.5], [9.5, 0, 1.75], [1.25, 1.5, 0]], FRUIT)], ["r- "], ax=ax)
    ax.figure.canvas.draw()
    assert ax.get_legend().get_window_extent().width < ax.get_window_extent().width


def test_results_are_indexed_but_never_unpacked(A):
    C, e = confmat(A, ldc(A)), prcrossval(A, [ldc, nmc], 3, 2, rng=0)
    assert C.shape == (3, 3) and C[0, 1] == ((A.labels == "apple") & (A * ldc(A) * labeld == "kiwi")).sum()
    assert e[1] == e.errors[0, 1].mean()
    for result, attribute in (C, "errors"), (e, "std"), (testc(A, ldc(A)), "counts"):
        with pytest.raises(TypeError, match=attribute):
            _, _ = result
    assert np.array([testc(A, ldc(A))] * 2).tolist() == [+testc(A, ldc(A))] * 2


def test_parzenc_takes_a_row_of_widths_for_the_classes(A):
    A = A[:, :2]
    assert np.array_equal(+(A * parzenc(A, np.array([[1, 2, 3]]))), +(A * parzenc(A, [1, 2, 3])))


def test_setname_after_a_mapping_is_no_step(A):
    w = A * (pcam * ldc * setname("Mine"))
    assert w.name == "Mine" and len(w.steps) == 2


def test_one_label_is_for_all_objects_and_an_empty_list_for_none(A):
    assert prdataset(+A, "fig").labels.tolist() == ["fig"] * len(A) and prdataset(+A, 1).class_sizes == [len(A)]
    assert not len(prdataset(+A, []).lablist)


def test_curves_have_the_fields_of_prtools(A):
    e = cleval(A, [nmc], [3, 5], 2, rng=0)
    (curve,) = e.curves
    assert np.array_equal(np.vstack([e.error, e.std, e.apperror]), [curve.y, curve.std, curve.apparent])


def test_refusals_name_their_cause(A):
    with pytest.raises(TypeError, match=r"X \* \(w \* labeld\)"):
        +A * ldc(A) * labeld
    with pytest.raises(ValueError, match="proxm needs a number for p"):
        svc(A, "r", np.nan)
