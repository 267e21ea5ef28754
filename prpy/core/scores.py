"""A classifier's output. It is kept as logarithms, so that labels and posteriors survive densities that underflow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, counted, read_only
from prpy.core.dataset import Dataset
from prpy.core.frozen import cached, changed, made

_LARGEST_LOG = 700.0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scores(Dataset):
    """A column for each class. `values` ranks the classes, and its softmax is their posterior."""

    exponential: bool = True
    """Whether users see exp(values + offset), a density or a posterior, or the values themselves."""
    offset: Floats | Callable[[], Floats] | None = None
    """A term that all classes of an object share. Labels do not need it, so it is computed on request."""
    made_by: str = ""

    @staticmethod
    def of(A: Dataset, logs: Floats, classes: Array, **options: Any) -> Scores:
        """The scores of the objects of A."""
        shared = {"rows": A.rows, "name": A.name, "given_prior": A.given_prior}
        return made(Scores, values=logs, column_labels=classes, **shared, **options)

    @cached
    def _offset(self) -> Floats | None:
        return self.offset() if callable(self.offset) else self.offset

    @property
    def logs(self) -> Floats:
        """The logarithms in full."""
        return self.values if self._offset is None else self.values + self._offset[:, None]

    @cached
    def data(self) -> Array:
        return read_only(np.exp(np.minimum(self.logs, _LARGEST_LOG)) if self.exponential else self.values)

    def take(self, rows: Ints | None = None, columns: Ints | None = None) -> Self:
        taken = super().take(rows, columns)
        return taken if rows is None or self._offset is None else changed(taken, offset=self._offset[rows])

    def with_values(self, values: Array) -> Dataset:
        return changed(self.with_data(values, self.column_labels), column_parts=self.column_parts)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"offset": self._offset}

    def _size_text(self) -> str:
        return (
            f"{counted(len(self), 'object')} by {counted(self.shape[1], 'output')} of {self.made_by or 'a classifier'}"
        )


def named(output: Dataset, name: str) -> Dataset:
    """A classifier's output under the name of the pipeline or ensemble that gives it."""
    return changed(output, made_by=name) if isinstance(output, Scores) else output


def class_ranks(A: Dataset, user: str) -> tuple[Floats, Array]:
    """Numbers that are highest for the assigned class, and the class of each column."""
    if hasattr(A, "prototypes") or A.featlab is None:
        raise TypeError(
            f"{user} needs a classifier's output, with a column for each class, but got {A!r}. "
            f"Apply a trained classifier first, as in S * (T * ldc) * {user}. A plain array loses its classes at "
            f"each step, so write X * (w * {user})."
        )
    return (A.values if isinstance(A, Scores) else A.numbers(user)), A.featlab


def log_scores(A: Dataset, user: str, relative: bool = False) -> Floats:
    """The logarithms of a classifier's output; with `relative`, up to a constant for each object."""
    if isinstance(A, Scores):
        return A.values if relative else A.logs
    values = A.numbers(user)
    if (values < 0).any():
        raise ValueError(f"{user} needs densities or confidences, but got negative numbers; put sigm before it.")
    with np.errstate(divide="ignore"):
        return np.log(values)
