"""From arrays of pixels to datasets, and back."""

from __future__ import annotations

from typing import Any

import numpy as np

from prpy.core.arrays import Array, is_one_image, preview
from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.join import vertcat
from prpy.images.pixels import as_pixels, is_image
from prpy.images.stacks import by_shape, image_mapping, of_groups

__all__ = ["data2im", "datasetm", "im2obj", "isdatafile", "isobjim"]


def im2obj(im: Any, A: Any = None) -> Dataset:
    """A dataset with a row of pixels for each image. As in PRTools, bytes are divided by 256.

    `im` is an image, a list of images, an array with the images along its first axis, or a dataset of raw images.
    `A` is a dataset to add them to, or the shape of one image, which also admits MATLAB's stacks with the images last.

    >>> im2obj(np.zeros((10, 6, 5)))
    10 objects by 30 features (6x5), unlabeled
    >>> im2obj(np.zeros((6, 5, 3)), [6, 5])
    3 objects by 30 features (6x5), unlabeled
    """
    if isinstance(A, Dataset):
        before = _of_one_size(A, "im2obj") if len(A) else None
        shape = None if before is None else before.featsize
    else:
        before, shape = None, None if A is None else tuple(np.ravel(A).tolist()) or None
    if not isinstance(im, Dataset):
        images = im if isinstance(im, list | tuple) else [im] if hasattr(im, "getbands") else _unstacked(im, shape)
        pixels = [as_pixels(image, row, "im2obj") for row, image in enumerate(images)]
        pixels = [np.atleast_2d(image / 256 if image.dtype == np.uint8 else image) for image in pixels]
        im = prdataset(pixels)
    B = _of_one_size(im, "im2obj")
    if shape not in (None, B.featsize):
        raise ValueError(f"im2obj got images of shape {B.featsize} where {shape} is wanted; use im_resize first.")
    return B if before is None else vertcat(before, B)


def _unstacked(im: Any, shape: tuple[int, ...] | None) -> Array:
    array = np.asarray(im)
    if array.dtype == object or (shape and array.shape[1:] == shape):
        return array
    if array.shape == shape or array.ndim < 2 or (shape is None and is_one_image(array)):
        return array[None]
    if shape and array.shape[:-1] in (shape, (*shape, 1)):
        return np.moveaxis(array, -1, 0).reshape(-1, *shape)
    return array[None] if array.ndim == 2 else array


def _of_one_size(A: Dataset, user: str) -> Dataset:
    if not A.is_raw:
        return A
    groups = by_shape(A, user)
    if len(groups) > 1:
        sizes = preview(["x".join(map(str, images.shape[1:])) for _, images in groups], 4)
        raise ValueError(f"{user} needs images of one size, but got {sizes}; use prdataset(images) * im_resize first.")
    return of_groups(A, groups)


@image_mapping()
def datasetm(A: Dataset) -> Dataset:
    """Images of one size as features: `prdataset(images)` as a step, with an error if their sizes differ.

    >>> prdataset([np.eye(2), np.eye(3)]) * im_resize([4, 4]) * datasetm
    2 objects by 16 features (4x4), unlabeled
    """
    return _of_one_size(A, "datasetm")


@image_mapping(gives="result")
def data2im(A: Dataset, J: Any = None) -> Any:
    """The images of a dataset, or those at positions `J`: one image alone, else a stack, or a list for raw objects.

    >>> data2im(mfeat_pix(), 0).shape, data2im(mfeat_pix(), [0, 1, 2]).shape
    ((16, 15), (3, 16, 15))
    """
    A = A if J is None else A[J]
    if A.is_raw:
        images: Any = [np.array(as_pixels(item, row, "data2im"), np.float64) for row, item in enumerate(A.data)]
    else:
        images = np.array(A.objects if A.featsize else A.data[:, None])
    return images[0] if len(images) == 1 else images


def isobjim(A: Any) -> bool:
    """Whether this is a dataset whose objects are images.

    >>> isobjim(mfeat_pix()), isobjim(gendatb())
    (True, False)
    """
    if not isinstance(A, Dataset):
        return False
    if not A.is_raw:
        return A.featsize is not None
    return all(map(is_image, A.data))


def isdatafile(A: Any) -> bool:
    """Whether this is a dataset of raw objects, as `prdatafile` makes.

    >>> isdatafile(mfeat_pix() * im_box), isdatafile(mfeat_pix())
    (True, False)
    """
    return isinstance(A, Dataset) and A.is_raw
