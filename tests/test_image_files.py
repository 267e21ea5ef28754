"""Folders of images, as people have them."""

import numpy as np
import pytest
from PIL import Image

from prpy import *

INK = np.pad(np.zeros((3, 2), np.uint8), [(1, 2), (4, 1)], constant_values=255)


def save(folder, name, image=None, **options):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(image, bytes):
        path.write_bytes(image)
    else:
        (image or Image.fromarray(INK)).save(path, **options)
    return path


def test_every_way_to_save_a_drawing_gives_the_same_pixels(tmp_path):
    plain = Image.fromarray(INK)
    for mode in ("1", "L", "LA", "P", "RGB", "RGBA"):
        save(tmp_path, f"a/{mode}.png", plain.convert(mode))
    for suffix in ("BMP", "gif", "pgm", "tif"):
        save(tmp_path, f"a/plain.{suffix}")
    for suffix in ("png", "tif", "pgm"):
        save(tmp_path, f"a/deep.{suffix}", Image.fromarray(INK.astype(np.uint16) * 257))
    save(tmp_path, "a/print.tif", plain.convert("CMYK"))
    save(tmp_path, "a/no suffix", format="PNG")
    save(tmp_path, "a/misnamed.jpg", format="PNG")
    save(tmp_path, "a/cut out.png", Image.fromarray(np.dstack([0 * INK] * 3 + [255 - INK])))
    save(tmp_path, "a/keyed.png", Image.fromarray(INK // 255), transparency=1)
    upright = Image.Exif()
    upright[0x0112] = 6
    for suffix in ("png", "tif"):
        save(tmp_path, f"a/phone.{suffix}", Image.fromarray(np.rot90(INK)), exif=upright)
    A = prdatafile(tmp_path)
    assert len(A) == 20
    np.testing.assert_array_equal(prdataset(A).objects, [INK / 255] * 20)


def test_a_white_drawing_on_nothing_does_not_vanish(tmp_path):
    save(tmp_path, "a/1.png", Image.fromarray(np.dstack([0 * INK + 255] * 3 + [255 - INK])))
    np.testing.assert_array_equal(data2im(prdatafile(tmp_path)), 1 - INK / 255)


def test_labels_order_and_clutter(tmp_path):
    folder = tmp_path / ".cache" / "my [set]"
    for width, name in enumerate(["b/2.png", "b/more/1.png", "cafe\u0301/1.png", "loose.png"], 1):
        save(folder, name, Image.new("L", (width, 5)))
    for name in (".DS_Store", "b/._2.png", "b/Thumbs.db", "b/desktop.ini", "__MACOSX/b/._2.png"):
        save(folder, name, b"clutter")
    save(folder, "b/.ipynb_checkpoints/2-checkpoint.png")
    A = prdatafile(str(folder))
    assert A.labels.tolist() == ["b", "b", "caf\u00e9", None] and A.name == "my [set]"
    assert [image.shape[1] for image in A.data] == [1, 2, 3, 4]


def test_other_files_and_empty_classes_are_named(tmp_path):
    save(tmp_path, "a/1.png")
    save(tmp_path, "b/notes.txt", b"P.S. no images yet")
    with pytest.warns(PrpyWarning) as caught:
        assert len(prdatafile(tmp_path)) == 1
    assert "notes.txt" in str(caught[0].message) and "no class of b" in str(caught[1].message)


def test_colour_and_gray_mix(tmp_path):
    save(tmp_path, "a/1.png")
    save(tmp_path, "b/1.png", Image.new("RGB", (4, 9), (255, 0, 51)))
    A = prdatafile(tmp_path) * im_resize([5, 5])
    assert A.featsize == (5, 5, 3) and A.objects[1, 0, 0].tolist() == [1, 0, 0.2]
    np.testing.assert_allclose(prdatafile(tmp_path, bands=1).data[1], np.full((9, 4), 0.4))
    assert prdatafile(tmp_path / "a", bands=3).data[0].shape == (6, 7, 3)
    np.testing.assert_array_equal(+prdataset(prdatafile(tmp_path, then=im_resize([5, 5]))), +A)


@pytest.mark.parametrize("fault", ["empty.png", "cut.png", "web page.jpg", "frames.tif", "link.png"])
def test_an_unreadable_image_is_never_dropped(fault, tmp_path, rng):
    whole = save(tmp_path, "a/1.png", Image.fromarray(rng.integers(256, size=(40, 40), dtype=np.uint8))).read_bytes()
    if fault == "frames.tif":
        save(tmp_path, f"a/{fault}", save_all=True, append_images=[Image.fromarray(INK)])
    elif fault == "link.png":
        (tmp_path / "a" / fault).symlink_to(tmp_path / "moved.png")
    else:
        save(tmp_path, f"a/{fault}", {"empty.png": b"", "cut.png": whole[:800]}.get(fault, b"<html>"))
    with pytest.raises(ValueError, match=f"cannot read .*{fault}: .+ Save it again"):
        prdatafile(tmp_path)


def test_a_reader_of_ones_own(tmp_path):
    for name, text in [("en/1.txt", b"one"), ("nl/1.txt", b"een"), ("nl/list.csv", b"")]:
        save(tmp_path, name, text)
    A = prdatafile(tmp_path, "raw", lambda path, n: path.read_text() * n if path.suffix == ".txt" else None, 2)
    assert A.data.tolist() == ["oneone", "eeneen"] and A.labels.tolist() == ["en", "nl"]
    with pytest.raises(ValueError, match="no images among its 3 files"):
        prdatafile(tmp_path)
    with pytest.raises(NotADirectoryError, match="is no folder"):
        prdatafile(tmp_path / "en" / "1.txt")
    with pytest.raises(ValueError, match="not 'half-baked'"):
        prdatafile(tmp_path, "half-baked")


def test_a_folder_that_cannot_fit_is_refused_after_a_few_files(tmp_path):
    for i in range(40):
        save(tmp_path, f"a/{i}.dat", b"")
    read = []
    with pytest.raises(MemoryError, match="Reading 40 files .* then=im_resize"):
        prdatafile(tmp_path, lambda path: read.append(path) or np.broadcast_to(0.0, (10**6, 10**6)))
    assert len(read) <= 8
