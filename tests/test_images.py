"""Image mappings against SciPy, Pillow, their definitions, and values of PRTools."""

from math import factorial

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial import ConvexHull

from prpy import *

EVERY_KIND = [
    im_box(1, 1), im_center, im_resize([7, 9], "bicubic"), im_rotate, im_gauss, im_unif, im_threshold, im_invert,
    im_norm, im_gray, im_bdilation, im_fill_norm(8), im_mean, im_moments("zer"), im_moments("hu"), im_profile, im_stat,
    im_features, im_harris(3, 1), filtim("sqrt"),
]  # fmt: skip


def blob(seed, shape=(17, 21), margin=3):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1.5)
    return np.pad((noise - np.median(noise)).clip(0), margin)


def digit(position):
    return np.pad(data2im(mfeat_pix(), position) / 6, [(2, 4), (5, 1)])


@pytest.mark.parametrize("mapping", EVERY_KIND, ids=lambda w: w.name)
def test_mixed_sizes_give_what_each_image_gives_alone(mapping):
    images = [blob(0), blob(1, (9, 30)), blob(2), np.zeros((5, 6)), np.ones((1, 1)), blob(3, (9, 30))]
    A = prdataset(images, list("abcabc"), groups=[1, 1, 2, 2, 3, 3])
    B = A * mapping
    assert B.labels.tolist() == list("abcabc") and np.array_equal(B.ids, A.ids) and np.array_equal(B.groups, A.groups)
    for image, output in zip(images, B.objects, strict=True):
        assert np.isfinite(output).all()
        np.testing.assert_allclose(output, image * mapping, atol=1e-9)
    assert len(A[:0] * mapping) == 0


@pytest.mark.parametrize("mapping", [im_gauss, im_box(2), im_features(["Area", "Centroid"])], ids=lambda w: w.name)
def test_a_stack_of_many_blocks_keeps_its_order(mapping, rng):
    X = rng.random((700, 20, 20)) * (rng.random((700, 20, 20)) > 0.98)
    B = prdataset(X) * mapping
    for row in (0, 1, 327, 328, 329, 699):
        np.testing.assert_allclose(B.objects[row], X[row] * mapping, atol=1e-12)


@pytest.mark.parametrize("mapping", [im_gauss, im_resize([9, 8], "bilinear"), im_rotate(1), im_threshold, im_norm])
def test_bands_are_filtered_apart(mapping):
    bands = [blob(seed) for seed in range(3)]
    np.testing.assert_allclose(np.dstack(bands) * mapping, np.dstack([band * mapping for band in bands]), atol=1e-12)


def test_bands_share_a_box_and_have_their_own_measurements():
    image = np.zeros((8, 9, 3))
    image[1, 2, 0] = image[4, 6, 2] = 1
    assert (image * im_box).shape == (4, 5, 3)
    np.testing.assert_allclose((image * im_mean)[[0, 1, 4, 5]], [3 / 9, 2 / 8, 7 / 9, 5 / 8])
    assert (im2obj(image) * im_features("Area")).featlab[2] == "Area of band 2"
    np.testing.assert_allclose(image * im_gray([1, 0, 3]), image[..., 0] / 4 + image[..., 2] * 3 / 4)
    np.testing.assert_array_equal(image * bandsel(2), image[..., 2])


def test_values_of_prtools():
    x = digit(470)
    for ours, theirs in [
        (x * im_mean, [0.6030471, 0.4233297]),
        (x * im_moments, [207.1667, -272.25]),
        (im_moments(x, "scaled"), [0.1131666, -0.008606028, 0.1842411]),
        (
            im_moments(x, "hu"),
            [0.2974077, 0.005347843, 0.008601768, 0.0001715013, -3.435123e-08, 4.79282e-06, -2.054508e-07],
        ),
        (im_center(x, 1).shape, [21, 17]),
        (im_threshold(x).sum(), [131]),
        (x * im_rotate * im_mean, [0.6365677, 0.5860312]),
        (im_unif(x, 4, 2) * im_mean, [0.5792376, 0.4006024]),
        (
            im_features(x, ["Perimeter", "Orientation", "Eccentricity", "BoundingBox", "Extent"]),
            [5.5, 2.5, 15, 16, 0.6628911, 0.5, 83.37704, 75.193],
        ),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)


def test_box_margins_and_aspect():
    x = np.pad(np.ones((4, 2)), [(1, 5), (3, 2)])
    np.testing.assert_array_equal(im_box(x, [1, 2, 3, 4]), np.pad(np.ones((4, 2)), [(3, 4), (1, 2)]))
    np.testing.assert_array_equal(im_box(x, 0, 1), np.pad(np.ones((4, 2)), [(0, 0), (1, 1)]))
    np.testing.assert_array_equal(im_box(x.T, 0, 1), im_box(x, 0, 1).T)
    np.testing.assert_array_equal(im_box(x, 1, 0), np.pad(x, 1))
    assert im_box(x, 0, 2).shape == (4, 8)


@pytest.mark.parametrize("seed", range(5))
def test_centring_keeps_the_ink_and_puts_it_in_the_middle(seed):
    centred = blob(seed) ** 3 * im_center(2)
    assert centred.sum() == pytest.approx((blob(seed) ** 3).sum())
    assert np.abs(np.subtract(ndimage.center_of_mass(centred), (np.array(centred.shape) - 1) / 2)).max() <= 0.5


@pytest.mark.parametrize("size", [(37, 41), (150, 211), (31, 140)])
@pytest.mark.parametrize("method", ["nearest", "box", "bilinear", "bicubic", "lanczos3"])
def test_resizing_agrees_with_pillow_away_from_the_border(method, size, rng):
    x = np.pad(rng.random((40, 64)), 20)
    resampling = Image.Resampling[method.upper().rstrip("3")]
    expected = np.asarray(Image.fromarray(x.astype(np.float32)).resize(size[::-1], resampling))
    # Where a pixel centre falls on an edge, rounding decides for Pillow.
    ties = [(2 * np.arange(new) + 1) * old % (2 * new) == 0 for old, new in zip(x.shape, size, strict=True)]
    clear = np.ix_(*(~tie | (method not in ("nearest", "box")) for tie in ties))
    np.testing.assert_allclose(im_resize(x, size, method)[clear], expected[clear], atol=1e-5)
    np.testing.assert_allclose(im_resize(np.ones_like(x), size, method), 1)


def test_resizing_by_a_factor_a_side_or_by_cutting():
    x = np.arange(24.0).reshape(4, 6)
    assert im_resize(x, 0.5).shape == (2, 3) and im_resize(x, 5, "bilinear").shape == (5, 5)
    np.testing.assert_array_equal(im_resize(x, [2, 8], "preserve_centre"), np.pad(x[1:3], [(0, 0), (1, 1)]))
    np.testing.assert_array_equal(im_resize(x, [2, 2], "preserve_bottom"), x[2:, 4:])
    np.testing.assert_array_equal(+(prdataset([[1, 2], [3, 4, 5, 6]]) * im_resize(3)), [[1, 2, 0], [3, 4, 5]])


@pytest.mark.parametrize("shape", [(6, 5), (70, 130)])
def test_filters_agree_with_scipy(shape, rng):
    x = rng.random(shape)
    np.testing.assert_allclose(im_gauss(x, 2, 1), ndimage.gaussian_filter(x, (1, 2), mode="constant", truncate=3))
    np.testing.assert_allclose(im_unif(x, 5, 3), ndimage.uniform_filter(x, (3, 5), mode="constant"))
    assert im_gauss(x, 2, 1, "full").sum() == pytest.approx(x.sum())
    expected = ndimage.rotate(x, 25, reshape=False, order=1, mode="grid-constant")
    np.testing.assert_allclose(im_rotate(x, np.radians(25)), expected, atol=1e-10)


@pytest.mark.parametrize("edge", [0, 1])
@pytest.mark.parametrize("connectivity, steps", [(1, [1, 1, 1]), (2, [2, 2]), (-1, [1, 2, 1]), (-2, [2, 1])])
def test_morphology_agrees_with_scipy(connectivity, steps, edge):
    x = blob(0, (30, 40), 0)
    for ours, theirs in [(im_bdilation, ndimage.binary_dilation), (im_berosion, ndimage.binary_erosion)]:
        expected = x
        for step in steps:
            expected = theirs(expected, ndimage.generate_binary_structure(2, step), border_value=edge)
        np.testing.assert_array_equal(ours(x, len(steps), connectivity, edge), expected)


@pytest.mark.parametrize("angle", [0, 0.3, 1.2, np.pi / 2, 2.5])
def test_rotation_lays_the_long_axis_flat(angle):
    xx, xy, yy = np.pad(np.ones((3, 21)), [(14, 14), (5, 5)]) * im_rotate(angle) * im_rotate * im_moments("central")
    assert xx > 20 * yy and abs(xy) < 0.01 * xx


@pytest.mark.parametrize("seed", range(3))
def test_thresholds_meet_their_definitions(seed):
    x = np.random.default_rng(seed).gamma(2, size=(12, 15)).round(1)
    mask = x * im_threshold == 1
    np.testing.assert_array_equal(mask, x > (x[mask].mean() + x[~mask].mean()) / 2)
    best = min(np.unique(x)[:-1], key=lambda t: sum(part.var() * part.size for part in (x[x > t], x[x <= t])))
    np.testing.assert_array_equal(im_threshold(x, "otsu"), x > best)
    np.testing.assert_array_equal(im_threshold(x, "fixed", 2, True), x <= 2)
    np.testing.assert_array_equal(im_threshold(x, "fixed", np.inf), x > (x.min() + x.max()) / 2)
    np.testing.assert_array_equal(im_threshold(x, "double", [1, 2]), (x >= 1) & (x <= 2))
    assert im_threshold(blob(seed, (10, 10), 0), "volume", 0.2).sum() == 20
    regions = ndimage.label(x > 2.5, np.ones((3, 3)))[0]
    np.testing.assert_array_equal(im_threshold(x, "hysteresis", [2.5, 6]), np.isin(regions, regions[x > 6]))


def test_zernike_moments_meet_their_definition():
    x = blob(1)
    rows, columns = np.nonzero(x)
    centre = ndimage.center_of_mass(x)
    z = columns - centre[1] + 1j * (rows - centre[0])
    rho, expected = np.abs(z) / np.abs(z).max(), []
    for n, m in [(degree, m) for degree in range(2, 13) for m in range(degree, -1, -2)]:
        a, b = (n + m) // 2, (n - m) // 2
        radial = sum(
            (-1) ** s * factorial(n - s) / (factorial(s) * factorial(a - s) * factorial(b - s)) * rho ** (n - 2 * s)
            for s in range(b + 1)
        )
        expected.append((n + 1) / np.pi * abs(x[rows, columns] @ (radial * np.exp(-1j * m * np.angle(z)))))
    np.testing.assert_allclose(x * im_moments("zer"), np.divide(expected, np.abs(z).max() ** 2), rtol=1e-7)
    assert len(expected) == 47


@pytest.mark.parametrize("kind", ["hu", "zer"])
def test_invariants_ignore_place_and_quarter_turns(kind):
    moved = np.pad(np.rot90(blob(2)), [(9, 0), (0, 4)])
    np.testing.assert_allclose(im_moments(moved, kind), im_moments(blob(2), kind), rtol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_region_properties_agree_with_scipy(seed):
    x = blob(seed, margin=0) if seed % 2 else np.random.default_rng(seed).random((9, 12)) ** (1 + seed)
    mask = x > (x.min() + x.max()) / 2
    F = im2obj(x) * im_features
    found = dict(zip(F.featlab.tolist(), F.data[0], strict=True))
    points = np.argwhere(mask)
    hull = ConvexHull(np.vstack([points + step for step in [(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]])).equations
    holes = ndimage.label(np.pad(~mask, 1, constant_values=True))[1] - 1
    expected = {
        "Area": mask.sum(),
        "ConvexArea": (np.argwhere(x >= 0) @ hull[:, :2].T + hull[:, 2] < 1e-9).all(axis=1).sum(),
        "FilledArea": ndimage.binary_fill_holes(mask).sum(),
        "EulerNumber": ndimage.label(mask, np.ones((3, 3)))[1] - holes,
        "MajorAxisLength": 4 * np.sqrt(np.linalg.eigvalsh(np.cov(points.T, ddof=0))[1] + 1 / 12),
        "MeanIntensity": x[mask].mean(),
        "WeightedCentroid2": ndimage.center_of_mass(x * mask)[0] + 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_an_image_that_is_all_object_has_its_area_and_separate_parts_add_up():
    assert (np.ones((7, 2)) * im_features(["Area", "Orientation"])).tolist() == [14, 90]
    part = np.pad(np.ones((3, 4)), 1)
    assert np.hstack([part, part]) * im_features("Perimeter") == pytest.approx(2 * (10 * 0.98 - 4 * 0.091))


def test_gray_images_are_found_by_identity_after_a_split():
    G = prdataset([blob(seed, (10 + seed, 12)) for seed in range(6)], [1, 2] * 3)
    F = (G * im_threshold)[[4, 1]] * im_features(None, G, "MaxIntensity")
    np.testing.assert_array_equal(F.data[:, 0], [G.data[4].max(), G.data[1].max()])


def test_corners_of_a_rectangle_are_found_and_an_edge_has_none():
    x = np.pad(np.ones((12, 20)), 10)
    corners = x * im_harris(6, 1)
    assert sorted(corners[:4, :2].tolist()) == [[10, 10], [10, 21], [29, 10], [29, 21]] and not corners[4:].any()
    assert not (x[:, 15:25] * im_harris(6, 1)).any()


def test_small_filters():
    x = blob(0)
    assert (x * im_norm).mean() == pytest.approx(0) and (x * im_norm).std(ddof=1) == pytest.approx(1)
    assert not (np.full((3, 3), 0.1) * im_norm).any()
    np.testing.assert_array_equal(x * im_invert, x.max() - x)
    np.testing.assert_allclose(im_stat(x, ["col_std", "size"]), [*x.std(axis=0, ddof=1), *x.shape])
    np.testing.assert_allclose(im_profile(x, 27, 23), np.r_[x.sum(axis=0), x.sum(axis=1)] / x.sum(), atol=1e-15)
    np.testing.assert_array_equal(im_fill_norm(np.ones((4, 1)), 4, 0.25), [[0.25, 1, 0.25, 0.25]] * 4)


def test_users_functions():
    A = prdataset([np.dstack([blob(0), blob(1), blob(2)]), np.ones((5, 6, 3))], ["a", "b"])
    np.testing.assert_array_equal((+(A * filtim(np.max)))[0], A.data[0].max(axis=(0, 1)))
    assert (A * filtm(np.max)).shape == (2, 1) and (A * filtim(np.pad, [1])).data[1].shape == (7, 8, 3)
    assert (A * filtm(lambda x: x.ravel()[:6], [], [2, 3])).featsize == (2, 3)
    before = A.data[1].copy()
    for function in (filtim, filtm):
        A * function(lambda x: np.negative(x, out=x))
        np.testing.assert_array_equal(A.data[1], before)
    with pytest.raises(TypeError, match=r"complex(.|\n)*filtim was at object 0"):
        A * filtim(np.fft.fft2)


def test_images_go_to_datasets_and_back(rng):
    X = rng.integers(256, size=(7, 6, 5), dtype=np.uint8)
    for A in (im2obj(X), im2obj(list(X)), im2obj(X.transpose(1, 2, 0), [6, 5]), im2obj(X[2:], im2obj(X[:2]))):
        np.testing.assert_array_equal(data2im(A), X / 256)
    np.testing.assert_array_equal(data2im(prdataset(X), 3), X[3])
    assert im2obj(np.zeros((6, 5, 3))).featsize == (6, 5, 3)
    raw = prdataset(X, [1, 2, 1, 2, 1, 2, 1]) * im_box(1, 0)
    for A in (prdataset(raw), raw * datasetm, im2obj(raw)):
        assert A.featsize == (8, 7) and A.labels.tolist() == raw.labels.tolist()
    assert isobjim(raw) and isdatafile(raw) and not isobjim(prdataset(["a", "b"]))


def test_lists_and_pillow_images_are_data():
    assert im_resize([np.eye(3), np.eye(4)], [2, 2]).shape == (2, 4)
    assert im_stat(Image.new("L", (3, 2), 51), "max", "size").data.tolist() == [[0.2, 2, 3]]


def test_a_pipeline_from_raw_images_trains_validates_and_saves(tmp_path):
    A = mfeat_pix()[::10] * im_box
    u = im_box(0, 1) * im_resize([8, 8], "bilinear") * stacked([pcam(20), im_profile(4)]) * ldc
    assert float(prcrossval(A, u, 4, rng=0)) < 0.2
    prsave(tmp_path / "w.prpy", [A, A * u])
    B, w = prload(tmp_path / "w.prpy")
    np.testing.assert_array_equal(+(B * w), +(A * (A * u)))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda A: gendatb() * im_gauss, "setfeatsize"),
        (lambda A: prdataset(["a"]) * im_gauss, "object 0 has shape"),
        (lambda A: prdataset([np.eye(2), np.full((3, 3), np.nan)]) * im_box, "image 1 has NaN"),
        (lambda A: prdataset([np.eye(6), np.ones((6, 6, 3))]) * im_mean, "im_gray"),
        (lambda A: A * datasetm, "one size, but got 2x2, 3x3"),
        (lambda A: A * ldc, "im_resize"),
        (lambda A: A * im_resize(16), r"im_resize\(\[16, 16\]\)"),
        (lambda A: A * im_resize([4, 4], "smooth"), "bilinear"),
        (lambda A: A * im_resize([4, 4, 3]), "3 bands of 1"),
        (lambda A: A * im_resize([10**6, 10**6]), "GB"),
        (lambda A: A * im_box(-1), "whole numbers from 0"),
        (lambda A: A * im_threshold("triangle"), "choose from"),
        (lambda A: A * im_threshold("otsu", 3), "takes no par"),
        (lambda A: A * im_moments("central", [1, 2, 3]), "list of powers"),
        (lambda A: A * im_features("Size"), "no property 'Size'"),
        (lambda A: A * im_gauss(-1), "standard deviation"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((TypeError, ValueError, MemoryError), match=message):
        call(prdataset([np.eye(2), np.eye(3)], [1, 2]))
