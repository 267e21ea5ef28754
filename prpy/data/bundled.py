"""The data that come with prpy. datasets/README.md has their credits and terms."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, overload

import numpy as np

from prpy.core.construct import prdataset
from prpy.core.dataset import Dataset
from prpy.core.results import Result
from prpy.core.tables import Table
from prpy.dissimilarity.proximity import proxm
from prpy.io.loading import prload

__all__ = [
    "auto_mpg", "biomed", "breast", "diabetes", "ionosphere", "iris", "liver",
    "mfeat_kar", "mfeat_mor", "mfeat_pix", "mfeat_zer", "prdatasets", "sonar",
]  # fmt: skip

# name: (title, content)
_SETS = {
    "auto_mpg": ("Auto-mpg", "398 cars by 6 features, below or from 25 miles a gallon"),
    "biomed": ("Biomed", "194 blood samples by 5 features, carriers of a disorder or not; read from PRPY_DATA"),
    "breast": ("Breast", "683 biopsies by 9 features, benign or malignant"),
    "diabetes": ("Diabetes", "768 women by 8 features, with or without diabetes"),
    "ionosphere": ("Ionosphere", "351 radar returns by 34 features, good or bad"),
    "iris": ("Iris", "150 flowers by 4 features, of 3 species"),
    "liver": ("Liver", "345 men by 6 features, in the 2 classes of the last column of BUPA's table"),
    "mfeat_kar": ("Mfeat-kar", "2,000 digits by 64 Karhunen-Loève coefficients"),
    "mfeat_mor": ("Mfeat-mor", "2,000 digits by 6 morphological features"),
    "mfeat_pix": ("Mfeat-pix", "2,000 digits as images of 16 x 15 pixels"),
    "mfeat_zer": ("Mfeat-zer", "2,000 digits by 47 Zernike moments"),
    "osuleaf": ("OSULeaf", "442 leaf outlines as series of 427 values, of 6 species"),
    "sonar": ("Sonar", "208 sonar returns by 60 features, from mines or rocks"),
    "digits_kl": ("Digits, Kullback-Leibler", "mfeat_pix under the Kullback-Leibler divergence"),
    "digits_distortion": ("Digits, image distortion", "mfeat_pix under the image distortion distance"),
    "digits_hausdorff": ("Digits, modified Hausdorff", "mfeat_pix under the directed modified Hausdorff distance"),
    "osuleaf_dtw": ("Leaves, asymmetric warping", "osuleaf under asymmetric dynamic time warping, within a tenth"),
}
_MEASURED: dict[str, tuple[str, dict[str, Any]]] = {
    "digits_kl": ("mfeat_pix", {"type": "kl"}),
    "digits_distortion": ("mfeat_pix", {"type": "image_distortion"}),
    "digits_hausdorff": ("mfeat_pix", {"type": "directed_modified_hausdorff", "threshold": 3}),
    "osuleaf_dtw": ("osuleaf", {"type": "asymmetric_dtw", "band": 0.1}),
}


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue(Result):
    """Prints as a table, and iterates over the names."""

    def __pos__(self) -> list[str]:
        return list(_SETS)

    def __iter__(self) -> Any:
        return iter(_SETS)

    def __len__(self) -> int:
        return len(_SETS)

    def table(self) -> Table:
        return Table("", ["content"], list(_SETS), [[content] for _, content in _SETS.values()], corner="name")


@overload
def prdatasets(name: None = None) -> Catalogue: ...
@overload
def prdatasets(name: str) -> Dataset: ...
def prdatasets(name: str | None = None) -> Dataset | Catalogue:
    """Load a bundled dataset, or list them all. Dissimilarities are measured when they are first needed.

    >>> prdatasets("iris")
    Iris: 150 objects by 4 features, 3 classes (setosa: 50, versicolor: 50, virginica: 50)
    >>> "digits_kl" in prdatasets()
    True
    """
    if name is None:
        return Catalogue()
    if name not in _SETS:
        raise ValueError(
            f"There is no bundled set {name!r}; choose from {', '.join(_SETS)}, or read a file with prload."
        )
    if name in _MEASURED:
        objects, measure = _MEASURED[name]
        A = prdatasets(objects)
        A = A * proxm(A, **measure)
    elif name == "biomed":
        A = _read_biomed()
    else:
        with np.load(bundled_file(f"{name}.npz")) as arrays:
            A = prdataset(arrays["data"], arrays["labels"], featlab=arrays.get("featlab"))
    return replace(A, name=_SETS[name][0])


def bundled_file(name: str) -> Path:
    """A wheel has the folder inside the package; a checkout has it beside it."""
    package = Path(__file__).parent.parent
    return (package if (package / "datasets").is_dir() else package.parent) / "datasets" / name


def _read_biomed() -> Dataset:
    path = Path(os.environ.get("PRPY_DATA", "")) / "biomed.mat"
    if "PRPY_DATA" not in os.environ or not path.is_file():
        raise FileNotFoundError(
            "Biomed may not be bundled. Get biomed.mat from the dataset collection of PRTools (37steps.com/prtools), "
            "and set the environment variable PRPY_DATA to its folder."
        )
    return prdataset(prload(path))


def _loader(name: str) -> Callable[..., Dataset]:
    def load(rows: Any = None, columns: Any = None) -> Dataset:
        return prdatasets(name)[tuple(index if np.size(index) else None for index in (rows, columns))]

    example = "'biomed' in prdatasets()" if name == "biomed" else f"len({name}([0, 1, 2])) == 3"
    load.__name__ = load.__qualname__ = name
    load.__doc__ = f"{_SETS[name][1]}.\n\n`rows` and `columns` select a part.\n\n>>> {example}\nTrue"
    return load


auto_mpg, biomed, breast, diabetes = map(_loader, ["auto_mpg", "biomed", "breast", "diabetes"])
ionosphere, iris, liver, sonar = map(_loader, ["ionosphere", "iris", "liver", "sonar"])
mfeat_kar, mfeat_mor, mfeat_pix, mfeat_zer = map(_loader, ["mfeat_kar", "mfeat_mor", "mfeat_pix", "mfeat_zer"])
