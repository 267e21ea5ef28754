"""What `plote` draws."""

import numpy as np
import pytest

from prpy import *


@pytest.fixture
def e():
    return cleval(gendatb(rng=0), [ldc, qdc], [3, 10, 20], 2, rng=0)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_curves_show_the_test_and_the_training_error(e):
    ax = e * plote
    assert legend(ax) == ["ldc", "qdc", "on the training set"]
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines[:4:2]], +e)
    np.testing.assert_array_equal(ax.lines[3].get_ydata(), e.curves[1].apparent)


def test_options_come_in_any_order(e):
    ax = plote(e, "nolegend", 3, ["r-", "g--"], "noapperror")
    assert ax.get_legend() is None
    assert [(line.get_color(), line.get_linewidth()) for line in ax.lines] == [("r", 3), ("g", 3)]


def test_options_can_come_before_the_result(e):
    assert (e * plote("nolegend")).get_legend() is None


def test_every_kind_of_curve_draws_in_a_list():
    import matplotlib.pyplot as plt

    A = gendatb(rng=0)
    w = ldc(A)
    for result in (prroc(A, w), reject(A, w), clevalf(A, ldc)):
        ax = plote([result, result], "noapperror", ax=plt.figure().gca())
        assert legend(ax) == ["ldc (0)", "ldc (1)"] and ax.get_xlabel() == result.xlabel
        np.testing.assert_array_equal(ax.lines[1].get_xydata().T, [result.xvalues, +result])


def test_bars_name_their_criterion():
    A = gendatb(rng=0)
    results = testc(A, A * [ldc, qdc], "precision")
    ax = plote(results)
    assert ax.get_xlabel() == "Precision" and [bar.get_width() for bar in ax.patches] == (+results).tolist()


def test_a_confusion_matrix_shows_its_counts_and_labels_as_text():
    ax = plote(confmat(["$a_$", "$a_$", "b"], ["$a_$", "b", "b"]))
    ax.figure.canvas.draw()
    assert [(text.get_position(), text.get_text()) for text in ax.texts] == [
        ((0, 0), "1"),
        ((1, 0), "1"),
        ((1, 1), "1"),
    ]
