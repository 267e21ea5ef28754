"""What the general plots draw, read back from the axes."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.stats import norm

from prpy import *


def drawn(line):
    points = line.get_xydata()
    return points[np.isfinite(points).all(axis=1)]


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_scatterd_draws_each_class_in_its_own_style(dim):
    A = setlabels(iris(), None, [0, 1])
    ax = scatterd(A, "legend", dim)
    assert legend_of(ax) == ["unlabeled", "setosa", "versicolor", "virginica"]
    assert len({line.get_color() for line in ax.lines}) == len({line.get_marker() for line in ax.lines}) == 4
    points = ax.lines[2].get_data_3d() if dim == 3 else ax.lines[2].get_data()[:dim]
    np.testing.assert_array_equal(np.transpose(points), A.data[50:100, :dim])


def test_scatterd_obeys_its_options():
    ax = gendatb([2, 3]) * scatterd(["r.", "ko"], "both", [14, 9])
    assert [(x.get_color(), x.get_marker(), x.get_markersize()) for x in ax.lines] == [("r", ".", 9), ("k", "o", 9)]
    assert [text.get_text() for text in ax.texts] == list("11222")
    assert scatterd(iris(), "gridded")[3, 1].get_xlabel() == "sepal width"


@pytest.mark.parametrize("plot", [lambda A: scatterd(A, "legend"), lambda A: plotf(A)[1], show])
def test_users_text_stays_text(plot):
    ax = plot(
        prdataset([[0, 1], [1, 0], [2, 2]], [r"$\bad$", "_hidden", "_hidden"], featlab=["$a^$", "$^$"], name="$_$")
    )
    ax.figure.canvas.draw()
    assert [name.strip("\u200b") for name in legend_of(ax)] == [r"\$\bad\$", "_hidden"]


def test_the_legend_of_many_classes_fits_the_axes(rng):
    ax = scatterd(gauss([2] * 40, rng.normal(size=(40, 2))), "legend")
    assert ax.get_legend().get_window_extent().height < ax.get_window_extent().height
    assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == 40


def test_boundaries_of_many_classes_lie_where_two_are_equally_near():
    A = gendatm()
    limits = scatterd(A).axis()
    ax = plotc(A * nmc)
    distances = np.linalg.norm(drawn(ax.lines[-1])[:, None] - +meancov(A)[0], axis=2)
    nearest = np.sort(distances, axis=1)
    assert (nearest[:, 1] - nearest[:, 0]).max() < 0.05 and ax.axis() == limits
    assert set(distances.argsort(axis=1)[:, :2].ravel()) == set(range(8))


def test_each_boundary_gets_a_new_colour_unless_a_style_is_given():
    A = gendatb()
    ax = scatterd(A)
    plotc(A * [ldc, qdc])
    plotc(A * nmc)
    plotc(A * udc, 4, "--")
    plotc(A * ldc, "r", 3)
    assert len({to_hex(line.get_color()) for line in ax.lines}) == 7
    assert [(line.get_linestyle(), line.get_linewidth()) for line in ax.lines[-2:]] == [("--", 4), ("-", 3)]
    assert to_hex(ax.lines[-1].get_color()) == "#ff0000" and {"ldc", "qdc"} <= set(legend_of(ax))


def test_regions_take_the_colour_of_their_class():
    A = gendatm()
    ax = scatterd(A)
    plotc(seldat(A, [3, 6]) * ldc, "col")
    assert [to_hex(region.get_facecolor()[0]) for region in ax.collections] == [to_hex("C2"), to_hex("C5")]


def test_a_boundary_over_one_feature_is_upright():
    A = prdataset([[0], [2], [6], [8]], [1, 1, 2, 2])
    scatterd(A)
    np.testing.assert_allclose(drawn(plotc(A * ldc).lines[-1])[:, 0], 4, atol=1e-3)


def test_a_one_class_boundary_is_the_contour_of_its_threshold():
    A = gauss(200, [0, 0], [[3, 1], [1, 1]])
    scatterd(A)
    w = A * gauss_dd(0.2)
    points = drawn(plotc(w, "col").lines[-1])
    centre = A.data.mean(axis=0)
    assert set(prdataset(centre + 0.98 * (points - centre)) * w * labeld) == {"target"}
    assert set(prdataset(centre + 1.02 * (points - centre)) * w * labeld) == {"outlier"}


def test_plotm_draws_a_density_over_one_feature():
    A = prdataset([[-1], [1]])
    scatterd(A)
    line = plotm(A * parzenm(0.5), "r--").lines[-1]
    x, y = line.get_data()
    np.testing.assert_allclose(y, (norm.pdf(x, -1, 0.5) + norm.pdf(x, 1, 0.5)) / 2)
    assert (line.get_color(), line.get_linestyle()) == ("r", "--") and plt.ylim()[1] > y.max()


def test_plotm_draws_contours_at_the_levels():
    A = gendatd()
    scatterd(A)
    w = A * gaussm
    contours = plotm(w, "g:", [0.002, 0.005]).collections[0]
    for level, path in zip([0.002, 0.005], contours.get_paths(), strict=True):
        np.testing.assert_allclose(path.vertices * w, level, rtol=0.02)
    assert to_hex(contours.get_edgecolor()[0]) == to_hex("g")
    assert len(plotm(A * ldc * classc).collections) == 3


@pytest.mark.parametrize("kind", [3, 4, 5, 6])
def test_plotm_raises_a_surface_over_the_points(kind):
    A = gendatb()
    scatterd(A)
    ax = plotm(A * gaussm, kind)
    assert ax.name == "3d" and plt.gcf().axes == [ax] and len(ax.collections) == 2 - kind % 2
    np.testing.assert_array_equal(ax.lines[0].get_data_3d()[0], A.data[:50, 0])


def test_plotf_draws_the_density_of_each_class():
    axes = plotf(iris(), 3, [0.1, 0.2, 0.3])
    x, y = axes[3].lines[2].get_data()
    np.testing.assert_allclose(y, norm.pdf(x[:, None], iris().data[50:100, 3], 0.2).mean(axis=1))
    assert len(axes) == 4 and axes[3].get_subplotspec().get_geometry() == (2, 3, 3, 3)


def test_show_lays_images_out_row_by_row():
    images = np.eye(6).reshape(6, 2, 3)[:5] * 7 + 1
    sheet = show(prdataset(images), 3, 0.25).images[0].get_array()
    np.testing.assert_array_equal(sheet[4:6, 5:8], images[4] > 1)
    assert sheet.shape == (7, 13) and (sheet[4:6, 9:] == 0.25).all()
    mixed = prdataset([np.eye(3), np.ones((6, 4, 3)), np.ones((30, 20))])
    assert show(mixed, ax=plt.figure().gca()).images[0].get_array().shape[2] == 3


def test_showfigs_shows_and_delfigs_closes(monkeypatch):
    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(len(plt.get_fignums())))
    scatterd(gendatb())
    plotf(gendatb())
    showfigs()
    delfigs()
    assert shown == [2] and not plt.get_fignums()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda A: plotc(ldc), "untrained"),
        (lambda A: plotc(iris() * ldc), "shows 2 features, but ldc takes 4"),
        (lambda A: plotc(A * ldc, ax=plt.figure().gca()), "call scatterd"),
        (lambda A: plotm(A * gaussm, 7), "from 1 to 6"),
        (lambda A: plotm(A * gaussm, 2, 0.5), r"such as \[0.5\]"),
        (lambda A: plotm(A * gaussm, 3, 5), "no contours"),
        (lambda A: scatterd(A, 3), "1 to 2 of these features"),
        (lambda A: show(im2obj(np.ones((2, 5, 5, 2)))), "2 bands"),
        (lambda A: show(A * pcam), "not the mapping pcam"),
        (lambda A: showfigs(2), "cannot place windows"),
    ],
)
def test_errors_name_the_cause(call, message):
    scatterd(A := gendatb())
    with pytest.raises((TypeError, ValueError), match=message):
        call(A)
