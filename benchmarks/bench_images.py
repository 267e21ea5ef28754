"""Image mappings beside SciPy on a whole stack, and beside loops of SciPy or Pillow calls."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import ConvexHull

from benchmarks.harness import Case, close
from prpy import *


def blobs(rng, count, height, width):
    """Smooth random shapes on an empty background with a border."""
    noise = ndimage.gaussian_filter(rng.normal(size=(count, height - 8, width - 8)), height / 12, axes=(1, 2))
    noise -= np.median(noise, axis=(1, 2), keepdims=True)
    return np.pad((noise / noise.max(axis=(1, 2), keepdims=True)).clip(0), [(0, 0), (4, 4), (4, 4)])


def pillow_resized(images, side, method):
    return np.array([Image.fromarray(image.astype(np.float32)).resize((side, side), method) for image in images])


def pillow_rotated(images, degrees):
    return np.array([Image.fromarray(x.astype(np.float32)).rotate(degrees, Image.Resampling.BILINEAR) for x in images])


def cropped(images):
    return [image[ndimage.find_objects((image != 0).view(np.uint8))[0]] for image in images]


def shapes(images):
    rows = []
    for image in images:
        mask = image > (image.min() + image.max()) / 2
        filled = ndimage.binary_fill_holes(mask).sum()
        hull = ConvexHull(np.argwhere(mask & ~ndimage.binary_erosion(mask)), qhull_options="QJ").volume
        rows.append([mask.sum(), *np.add(ndimage.center_of_mass(mask)[::-1], 1), hull, filled])
    return np.array(rows)


def same_inside(ours, theirs):
    """The libraries treat the border differently, and Pillow computes in single precision."""
    return close(1e-5)(ours[:, 3:-3, 3:-3], theirs[:, 3:-3, 3:-3])


def stack_cases(X):
    A, size = prdataset(X), "{:,} of {} x {}".format(*X.shape)
    side = X.shape[1] * 4 // 7
    for name in ("nearest", "bilinear", "bicubic"):
        yield Case(
            f"im_resize, {name}, {size}",
            lambda name=name: (A * im_resize([side, side], name)).objects,
            {"Pillow loop": lambda name=name: pillow_resized(X, side, Image.Resampling[name.upper()])},
            same_inside,
        )
    yield Case(
        f"im_gauss, {size}",
        lambda: (A * im_gauss(2)).objects,
        {"SciPy": lambda: ndimage.gaussian_filter(X, 2, mode="constant", radius=6, axes=(1, 2))},
        close(),
    )
    yield Case(
        f"im_unif, {size}",
        lambda: (A * im_unif(5)).objects,
        {"SciPy": lambda: ndimage.uniform_filter(X, 5, mode="constant", axes=(1, 2))},
        close(),
    )
    yield Case(
        f"im_rotate, {size}",
        lambda: (A * im_rotate(np.radians(20))).objects,
        {
            "Pillow loop": lambda: pillow_rotated(X, 20),
            "SciPy": lambda: ndimage.rotate(X, 20, (1, 2), reshape=False, order=1, mode="grid-constant"),
        },
        same_inside,
    )
    yield Case(
        f"im_bdilation, {size}",
        lambda: (A * im_bdilation(2, 2)).objects,
        {"SciPy": lambda: ndimage.binary_dilation(X, np.ones((1, 3, 3)), 2)},
        np.array_equal,
    )
    yield Case(
        f"im_box, {size}",
        lambda: +(A * im_box),
        {"SciPy loop": lambda: cropped(X)},
        lambda ours, theirs: all(map(np.array_equal, ours, theirs)),
    )
    yield Case(
        f"im_mean, {size}",
        lambda: +(A * im_mean),
        {"SciPy loop": lambda: np.add([ndimage.center_of_mass(x)[::-1] for x in X], 1) / X.shape[:0:-1]},
        close(),
    )
    yield Case(
        f"im_features, 4 properties, {size}",
        lambda: +(A * im_features(["Area", "Centroid", "ConvexArea", "FilledArea"])),
        {"SciPy loop": lambda: shapes(X)},
        # The peer's hull is an area and not a count of pixels.
        lambda ours, theirs: close()(np.delete(ours, 3, 1), np.delete(theirs, 3, 1)),
    )


def folder_case(rng, count, side, suffix, bands):
    with tempfile.TemporaryDirectory() as folder:
        for i, image in enumerate(blobs(rng, count * bands, side, side).reshape(count, bands, side, side)):
            Path(folder, str(i % 3)).mkdir(exist_ok=True)
            pixels = (255 * image).astype(np.uint8).transpose(1, 2, 0).squeeze()
            Image.fromarray(pixels).save(Path(folder, str(i % 3), f"{i}.{suffix}"))
        yield Case(
            f"prdatafile, {count:,} {suffix} files of {side} x {side} x {bands}",
            lambda: +prdatafile(folder),
            {"Pillow loop": lambda: [np.asarray(Image.open(path)) / 255 for path in sorted(Path(folder).glob("*/*"))]},
            lambda ours, theirs: all(map(np.array_equal, ours, theirs)),
            target=0.9,
        )


def cases(rng):
    for shape in [(20, 28, 28), (5000, 28, 28), (12, 700, 900)]:
        yield from stack_cases(blobs(rng, *shape))
    mixed = [blobs(rng, 1, *rng.integers(30, 120, 2))[0] for _ in range(1000)]
    A = prdataset(mixed)
    yield Case(
        "im_box * im_resize, 1,000 of mixed sizes",
        lambda: (A * im_box * im_resize([16, 16], "bilinear")).objects,
        {"SciPy and Pillow loop": lambda: pillow_resized(cropped(mixed), 16, Image.Resampling.BILINEAR)},
        same_inside,
    )
    yield from folder_case(rng, 1000, 28, "png", 1)
    yield from folder_case(rng, 30, 400, "jpg", 3)
