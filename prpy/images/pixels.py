"""One image as an array: (height, width), or (height, width, bands)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import Array, Floats

if TYPE_CHECKING:
    from PIL.Image import Image


def is_image(item: Any) -> bool:
    return item.ndim in (2, 3) if isinstance(item, np.ndarray) else hasattr(item, "getbands")


def as_pixels(item: Any, row: int, user: str) -> Array:
    """A raw object as an array, or an error that says why it is no image."""
    if type(item) is not np.ndarray:
        item = from_pillow(item) if hasattr(item, "getbands") else np.asarray(item)
    if item.dtype.kind not in "biuf" or not 1 <= item.ndim <= 3 or not item.size:
        raise TypeError(
            f"{user} needs images, but object {row} has shape {item.shape} and type {item.dtype}; "
            "give arrays of height x width real numbers, or read image files with prdatafile."
        )
    return np.asarray(item)


def from_pillow(image: Image) -> Floats:
    """What a viewer shows, from 0 for black to 1 for white, with three bands only if it has colour."""
    from PIL import ExifTags, ImageOps

    sixteen_bits = image.mode.startswith("I;16") or (image.mode == "I" and image.format in ("PNG", "PPM"))
    image.load()
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if sixteen_bits or image.mode in ("I", "F"):
        return np.asarray(image, np.float64) / (65535 if sixteen_bits else 1)
    if image.has_transparency_data:
        return _without_alpha(np.asarray(image.convert("RGBA")))
    mode = "L" if image.mode in ("1", "L") else "RGB"
    return _fewest_bands(np.asarray(image if image.mode == mode else image.convert(mode))) / 255


def _without_alpha(rgba: Array) -> Floats:
    """On white paper; but a white drawing would vanish there, so that goes on black."""
    colour, alpha = rgba[..., :3] / 255, rgba[..., 3:] / 255
    visible = alpha[..., 0] > 0
    paper = 0 if visible.any() and (colour[visible] == 1).all() else 1
    return _fewest_bands(np.where(alpha == 1, colour, paper + (colour - paper) * alpha))


def _fewest_bands(pixels: Array) -> Array:
    is_gray = pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., band]) for band in (1, 2))
    return np.ascontiguousarray(pixels[..., 0]) if is_gray else pixels
