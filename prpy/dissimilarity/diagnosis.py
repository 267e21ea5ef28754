"""What a newcomer must know about a matrix, in one table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.arrays import Floats, Mask
from prpy.core.construct import as_dissimilarities, disdataset
from prpy.core.disdataset import DisDataset
from prpy.core.functions import fixed
from prpy.core.results import Result
from prpy.core.sources import Stored
from prpy.core.tables import Table
from prpy.dissimilarity.geometry import nef
from prpy.dissimilarity.similarities import score2dis
from prpy.dissimilarity.spaces import asymmetry_coefficient
from prpy.dissimilarity.symmetry import ROUNDING, own_entries, relative_skew
from prpy.dissimilarity.triangles import nmf

__all__ = ["discheck"]

_MOST_FOR_GEOMETRY = 1000
_NOTABLY_NEGATIVE = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class MatrixCheck(Result):
    """A figure that cannot be had for this matrix is None. `+result` has the figures in order, with NaN for those."""

    title: str
    similarities: bool
    missing: int
    infinite: bool
    triangle: bool
    """Whether one triangle holds nothing but zeros or gaps."""
    negative: int
    zero_pairs: int
    diagonal: int
    """The objects that are not at zero from themselves."""
    symmetric: bool | None
    asymmetry: float | None
    coefficient: float | None
    nmf: float | None
    nef: float | None
    nne: float | None
    sampled: bool

    def _figures(self) -> dict[str, float | None]:
        return {
            "looks like similarities": self.similarities,
            "missing or infinite entries": self.missing,
            "negative entries": self.negative,
            "pairs of different objects at zero": self.zero_pairs,
            "diagonal entries other than zero": self.diagonal,
            "asymmetry": self.asymmetry,
            "asymmetry coefficient": self.coefficient,
            "non-metric share of the triangles": self.nmf,
            "non-Euclidean share of the spectrum": self.nef,
            "nearest neighbour error": self.nne,
        }

    def __pos__(self) -> Floats:
        return np.array(list(self._figures().values()), float)

    def __bool__(self) -> bool:
        """Whether these are proper dissimilarities: all there, none negative, and zero on the diagonal."""
        return not (self.similarities or self.missing or self.triangle or self.negative or self.diagonal)

    def table(self) -> Table:
        figures = self._figures()
        return Table(self.title, ["value"], list(figures), [[_text(x)] for x in figures.values()], self._advice())

    def _advice(self) -> list[str]:
        plain = not self.similarities
        if self.triangle:
            return ["One triangle is empty. Mirror the other, as with np.fmax(M, M.T), and check again."]
        advice = {
            "Higher seems to mean more alike: convert with D * score2dis(D). The last five figures are after that.": (
                self.similarities
            ),
            "Fill the missing entries, as with misval('mean'); for failed matches of a similarity, use score2dis.": (
                plain and self.missing
            ),
            "misval leaves infinite entries; cap those, as with np.minimum(D, limit).": plain and self.infinite,
            "Embeddings and parzenddc refuse negative entries; add a constant.": plain and self.negative,
            "Objects at zero may be copies; give those one group, so that no split parts them.": (
                plain and self.zero_pairs
            ),
            "Leave-one-out skips the diagonal, but a dissimilarity space or an embedding uses it.": (
                plain and self.diagonal
            ),
            "Asymmetric: eads keeps both directions, and asymmetry_study tells if that pays. Embed after symavg.": (
                self.symmetric is False
            ),
            "Not Euclidean: pe_em keeps what mds_cs drops, and a dissimilarity space does not mind.": (
                (self.nef or 0) > _NOTABLY_NEGATIVE
            ),
            f"The shares of the triangles and the spectrum are those of {_MOST_FOR_GEOMETRY} random objects.": (
                self.sampled
            ),
        }
        return [text for text, applies in advice.items() if applies]


def _text(value: float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)


@fixed(takes="dissimilarities", gives="result", missing=True, exempt={"unlabeled": "the error is NaN without labels"})
def discheck(D: DisDataset) -> MatrixCheck:
    """Diagnose a matrix, with advice. The result is true for proper dissimilarities, and its figures are attributes.

    `.nmf` and `.nef` are those of the mean of both directions, with a zero diagonal. `.nne` is the leave-one-out share
    of wrong nearest neighbours, which are never in an object's own group.

    >>> check = discheck(disdataset([[0, 1, 5], [1, 0, 1], [4, 2, 0]], ["a", "a", "b"]))
    >>> bool(check), check.symmetric, round(check.nmf, 3), round(check.nne, 3)
    (True, False, 0.111, 0.333)
    """
    if not all(D.shape):
        raise ValueError(f"discheck got an empty matrix, of shape {D.shape}; check how it was selected.")
    values, own = D.data, own_entries(D)
    known = np.isfinite(values) & ~own
    rounding = ROUNDING * _typical_size(values, known)
    zeros = known & (values == 0)
    similarities = _looks_like_similarities(D, own, known)
    E = as_dissimilarities(D * score2dis(D), "discheck") if similarities else D
    geometry = _geometry(E, rounding)
    return MatrixCheck(
        title=repr(D),
        similarities=similarities,
        missing=int((~known & ~own).sum()),
        infinite=bool(np.isinf(values).any()),
        triangle=D.is_square and len(D) > 3 and _is_triangle(known & ~zeros),
        negative=int((known & (values < -rounding)).sum()),
        zero_pairs=int(np.triu(zeros | zeros.T).sum() if D.is_square else zeros.sum()),
        diagonal=int((own & ~(np.abs(values) <= rounding)).any(axis=1).sum()),
        **_directions(E),
        nmf=geometry and geometry[0],
        nef=geometry and geometry[1],
        nne=_share(_neighbour_is_wrong(E, E.data)),
        sampled=geometry is not None and len(D) > _MOST_FOR_GEOMETRY,
    )


def _is_triangle(filled: Mask) -> bool:
    return bool(np.triu(filled).any() != np.tril(filled).any())


def _typical_size(values: Floats, known: Mask) -> float:
    rows = slice(None, None, 1 + len(values) // 64)
    return float(np.median(np.abs(values[rows][known[rows]]))) if known[rows].any() else 0.0


def _share(mask: Mask) -> float | None:
    return float(mask.mean()) if len(mask) else None


def _comparable(D: DisDataset) -> Mask:
    """The entries that tell of the classes: finite, and between labelled objects of different groups."""
    rows, columns = D.units
    return np.asarray(
        np.isfinite(D.data) & (rows[:, None] != columns) & (D.nlab[:, None] >= 0) & (D.prototypes.nlab >= 0)
    )


def _neighbour_is_wrong(D: DisDataset, values: Floats) -> Mask:
    """For each object that has a neighbour. Where every class is one object, none can be right, and none is judged."""
    comparable = _comparable(D)
    if not (comparable & (D.nlab[:, None] == D.prototype_nlab)).any():
        return np.zeros(0, bool)
    nearest = np.where(comparable, values, np.inf).argmin(axis=1)
    return np.asarray(D.prototype_nlab[nearest] != D.nlab)[comparable.any(axis=1)]


def _looks_like_similarities(D: DisDataset, own: Mask, known: Mask) -> bool:
    """The labels decide if the highest or the lowest entries find the classes clearly better; else the diagonal."""
    by_lowest, by_highest = _neighbour_is_wrong(D, D.data), _neighbour_is_wrong(D, -D.data)
    lead, disputed = int(by_lowest.sum()) - int(by_highest.sum()), (by_lowest != by_highest).sum()
    clear = 3 * np.sqrt(disputed)
    if lead < -clear:
        return False
    # Where classes do not differ, the highest entries may all point to one outlier of the largest class.
    if lead > clear and by_highest.mean() < 0.8 * (1 - D.class_sizes.max() / D.class_sizes.sum()):
        return True
    diagonal = D.data[own & np.isfinite(D.data)]
    return bool(len(diagonal) and known.any() and np.median(diagonal) > D.data.mean(where=known))


def _directions(D: DisDataset) -> dict[str, Any]:
    reverse = D.reverse
    if reverse is None:
        return {"symmetric": None, "asymmetry": None, "coefficient": None}
    both = np.isfinite(D.data) & np.isfinite(reverse.data)
    forward, backward = np.where(both, D.data, 0), np.where(both, reverse.data, 0)
    rounding = ROUNDING * np.maximum(np.abs(forward), _typical_size(forward, both))
    has_coefficient = D.is_square and len(D) > 1 and (both & (forward >= 0) | own_entries(D)).all()
    return {
        "symmetric": bool((np.abs(forward - backward) <= rounding).all()),
        "asymmetry": float(relative_skew(forward, backward).sum() / max(1, (both | own_entries(D)).sum())),
        "coefficient": asymmetry_coefficient(DisDataset.on(Stored(forward, square=True), D, D.prototypes))
        if has_coefficient
        else None,
    }


def _geometry(D: DisDataset, rounding: float) -> tuple[float, float] | None:
    if not D.is_square:
        return None
    sample = np.sort(np.random.default_rng(0).permutation(len(D))[:_MOST_FOR_GEOMETRY])
    part = D.take(sample, sample)
    values = np.where(own_entries(part), 0, part.data)
    values = np.where(np.isfinite(values), values, values.T)
    if not np.isfinite(values).all() or values.min() < -rounding:
        return None
    averaged = disdataset(np.maximum(values + values.T, 0) / 2)
    return nmf(averaged).fraction, nef(averaged).fraction
