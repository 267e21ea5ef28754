"""The dataset: labelled objects, as rows of features or as raw objects."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from prpy.core.arrays import Array, Floats, Ints, as_positions, counted, gather, preview, read_only
from prpy.core.frozen import cached, changed, field_values, made
from prpy.core.identity import Objects
from prpy.core.labels import label_positions, recode
from prpy.core.pairing import pair_rows
from prpy.core.results import Each
from prpy.core.tables import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(NDArrayOperatorsMixin):
    """Objects with their labels. Make one with `prdataset`; it never changes.

    >>> A = prdataset([[1, 2], [3, 4], [5, 6]], ["a", "b", "a"])
    >>> A[1:, 0]
    2 objects by 1 feature, 2 classes (a: 1, b: 1)
    """

    values: Array
    """A matrix, or a vector of raw objects."""
    rows: Objects
    name: str | None = None
    given_prior: Floats | None = None
    column_labels: Array | None = None
    featsize: tuple[int, ...] | None = None
    """The shape of one object, when the features are its pixels in row-major order."""
    column_parts: Ints | None = None
    column_ids: Ints | None = None
    """For a matrix that was square when made: the objects that its columns are, should it be dissimilarities."""

    __hash__ = object.__hash__
    __pandas_priority__ = 4500

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows.ids), 1 if self.is_raw else self.values.shape[1]

    def __len__(self) -> int:
        return len(self.rows.ids)

    @property
    def is_raw(self) -> bool:
        return self.values.dtype.kind == "O"

    @cached
    def data(self) -> Array:
        """The numbers, or the raw objects; read-only."""
        return read_only(self.values if self.is_raw else np.asarray(self.values, dtype=np.float64))

    @property
    def objects(self) -> Array:
        """One item an object, as a measure gets it: a raw object, an image or a row."""
        return self.data if self.featsize is None else self.data.reshape(len(self), *self.featsize)

    @property
    def labels(self) -> Array:
        return read_only(self.rows.labels)

    @cached
    def lablist(self) -> Array:
        return read_only(self.rows.lablist)

    @cached
    def nlab(self) -> Ints:
        """Each object's position in `lablist`, or -1."""
        return read_only(self.rows.nlab)

    @property
    def ids(self) -> Ints:
        return read_only(self.rows.ids)

    @property
    def groups(self) -> Array | None:
        return None if self.rows.groups is None else read_only(self.rows.groups)

    @property
    def targets(self) -> Floats | None:
        return None if self.rows.targets is None else read_only(self.rows.targets)

    @property
    def featlab(self) -> Array | None:
        return None if self.column_labels is None else read_only(self.column_labels)

    @property
    def parts(self) -> Ints:
        """For each column, which of the datasets joined by `horzcat` it comes from."""
        return np.zeros(self.shape[1], np.int64) if self.column_parts is None else read_only(self.column_parts)

    @cached
    def class_sizes(self) -> Ints:
        return read_only(np.bincount(self.rows.nlab + 1, minlength=len(self.rows.lablist) + 1)[1:])

    @cached
    def prior(self) -> Floats:
        """The priors as set, else the class frequencies."""
        if self.given_prior is not None:
            return read_only(self.given_prior)
        return read_only(self.class_sizes / max(1, int(self.class_sizes.sum())))

    def __getitem__(self, key: Any) -> Self:
        rows, columns = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
        return self.take(_chosen(rows, len(self), "object"), _chosen(self._by_name(columns), self.shape[1], "column"))

    def _by_name(self, columns: Any) -> Any:
        if columns is None or isinstance(columns, slice) or np.asarray(columns).dtype.kind != "U":
            return columns
        names, known = np.atleast_1d(columns), np.arange(0) if self.featlab is None else self.featlab
        found = label_positions(names, known)
        if (found < 0).any():
            raise IndexError(f"No column is named {preview(names[found < 0])}; the names are [{preview(known)}].")
        return found

    def __iter__(self) -> Iterator[Self]:
        return (self[i] for i in range(len(self)))

    def take(self, rows: Ints | None = None, columns: Ints | None = None) -> Self:
        """`A[rows, columns]` for positions that need no checking; None takes all."""
        taken = self._taken(rows, columns)
        if vars(self).get("_is_finite"):
            vars(taken)["_is_finite"] = True
        return taken

    def _taken(self, rows: Ints | None, columns: Ints | None) -> Self:
        if columns is None or self.is_raw:
            return self if rows is None else changed(self, values=self.values[rows], rows=self.rows.take(rows))
        return changed(
            self,
            values=gather(self.values, np.arange(len(self)) if rows is None else rows, columns),
            rows=self.rows if rows is None else self.rows.take(rows),
            column_labels=None if self.column_labels is None else self.column_labels[columns],
            column_parts=None if self.column_parts is None else self.column_parts[columns],
            column_ids=None if self.column_ids is None else self.column_ids[columns],
            featsize=None,
        )

    def as_one_part(self) -> Self:
        """One of the datasets that `horzcat` joined, as it was before."""
        return changed(self, column_parts=None)

    def labelled(self) -> Self:
        """Without the unlabeled objects and the empty classes, as a classifier wants it."""
        sizes = self.class_sizes.tolist()
        kept = self if sum(sizes) == len(self) else self.take(np.flatnonzero(self.rows.nlab >= 0))
        if all(sizes):
            return kept
        present = self.class_sizes > 0
        lablist = self.rows.lablist[present]
        rows = changed(kept.rows, nlab=recode(kept.rows.nlab, self.rows.lablist, lablist), lablist=lablist)
        prior = None if self.given_prior is None else self.given_prior[present]
        if prior is not None:
            prior = prior / prior.sum() if prior.any() else None
        return changed(kept, rows=rows, given_prior=prior)

    def with_labels(self, labels: Any) -> Self:
        """The same objects under other labels. Priors stay if the classes do."""
        rows = self.rows.with_labels(labels)
        same_classes = np.array_equal(rows.lablist, self.rows.lablist)
        return changed(self, rows=rows, given_prior=self.given_prior if same_classes else None)

    def with_data(
        self, values: Array, featlab: Array | None = None, featsize: tuple[int, ...] | None = None
    ) -> Dataset:
        """The same objects described by new features, which are not copied."""
        return made(
            Dataset,
            values=values[:, None] if values.ndim == 1 and values.dtype != object else values,
            rows=self.rows,
            name=self.name,
            given_prior=self.given_prior,
            column_labels=featlab,
            featsize=featsize,
        )

    def with_values(self, values: Array) -> Dataset:
        """New numbers in the same columns. Dissimilarities keep their prototypes; only `map` keeps their reverse."""
        return changed(self, values=values)

    def map(self, function: Callable[..., Array], *operands: Any) -> Dataset:
        """`function(values, *operands)`, which must work entry by entry. Operands are numbers, arrays or datasets."""
        arrays = [self._paired(x).data if isinstance(x, Dataset) else x for x in operands]
        values = np.asarray(function(self.numbers("Arithmetic", finite=False), *arrays), dtype=np.float64)
        if values.shape == self.shape:
            return self.with_values(values)
        if values.ndim != 2 or len(values) != len(self):
            raise ValueError(
                f"Arithmetic on {counted(len(self), 'object')} gave shape {values.shape}; use +A for that."
            )
        return self.with_data(values)

    def _paired(self, other: Dataset) -> Dataset:
        return other if len(other) == 1 != len(self) else other.take(pair_rows(self.rows, other.rows))

    def numbers(self, user: str = "This step", finite: bool = True) -> Floats:
        """The matrix, or an error that names what `user` cannot compute with."""
        if self.is_raw:
            raise TypeError(
                f"{user} needs numbers, but these are raw objects; put proxm(measure) before it, or give images one "
                "size with im_resize."
            )
        if finite and not self._is_finite:
            row, column = np.argwhere(~np.isfinite(self.data))[0]
            value = self.data[row, column]
            raise ValueError(
                f"{user} needs finite numbers, but object {row} has {value} in column {column}; replace or remove such "
                f"values first, for instance with {'misval' if np.isnan(value) else 'np.minimum or np.maximum'}."
            )
        return self.data

    @cached
    def _is_finite(self) -> bool:
        return bool(np.isfinite(self.data).all())

    def __pos__(self) -> Array:
        return self.data

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.data, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Dataset) for target in options.get("out", ())):
            return ufunc(*inputs)  # A += 1 makes a new dataset
        arrays = (x.data if isinstance(x, Dataset) else x for x in inputs)
        if ufunc is np.matmul and inputs[0] is self:
            return self.with_data(np.asarray(np.matmul(*arrays), dtype=np.float64))
        if method != "__call__" or options or ufunc.signature or ufunc.nout > 1 or _is_predicate(ufunc):
            return getattr(ufunc, method)(*arrays, **options)
        datasets = [i for i, x in enumerate(inputs) if isinstance(x, Dataset)]
        lead = max(datasets, key=lambda i: _precedence(inputs[i]))
        return inputs[lead].map(partial(_with_first_at, lead, ufunc), *inputs[:lead], *inputs[lead + 1 :])

    @overload
    def __mul__(self, other: float | Array) -> Dataset: ...
    @overload
    def __mul__(self, other: list[Any]) -> Each: ...
    def __mul__(self, other: Any) -> Any:
        if hasattr(other, "definition"):
            return other.__rmul__(self)
        if isinstance(other, Dataset):
            raise TypeError("A * B is ambiguous: use A @ B for the matrix product, np.multiply(A, B) entry by entry.")
        if isinstance(other, list | tuple) and any(hasattr(item, "definition") for item in other):
            return Each(self * item for item in other)
        if isinstance(other, np.ndarray | list | numbers.Real):
            factor = np.asarray(other)
            return self @ factor if factor.ndim else self.map(np.multiply, factor)
        return NotImplemented

    def __imul__(self, other: Any) -> Any:  # type: ignore[misc]
        return self * other

    def __getstate__(self) -> dict[str, Any]:
        return field_values(self)

    def __repr__(self) -> str:
        text = f"{self._size_text()}, {self._class_text()}"
        return f"{self.name}: {text}" if self.name else text

    def _size_text(self) -> str:
        if self.is_raw:
            return counted(len(self), "raw object")
        pixels = f" ({'x'.join(map(str, self.featsize))})" if self.featsize else ""
        return f"{counted(len(self), 'object')} by {counted(self.shape[1], 'feature')}{pixels}"

    def _class_text(self) -> str:
        if not len(self.lablist):
            return "unlabeled" if self.rows.targets is None else "with targets"
        sizes = [f"{label}: {size}" for label, size in zip(self.lablist, self.class_sizes, strict=True)]
        unlabeled = len(self) - int(self.class_sizes.sum())
        return f"{counted(len(sizes), 'class')} ({preview(sizes, 10)})" + f", {unlabeled} unlabeled" * (unlabeled > 0)

    def _repr_html_(self) -> str:
        cells = list(zip(self.class_sizes.tolist(), self.prior.tolist(), strict=True))
        title = f"{self.name}: {self._size_text()}" if self.name else self._size_text()
        return Table(title, ["objects", "prior"], self.lablist.tolist(), cells, corner="class").html()

    def to_frame(self) -> pd.DataFrame:
        """A pandas frame of the data, with the labels as its index."""
        import pandas as pd

        index = pd.Index(self.labels, name="label") if len(self.lablist) else None
        return pd.DataFrame(self.data, index=index, columns=self.featlab, copy=True)


def _precedence(A: Dataset) -> tuple[int, ...]:
    """The result of arithmetic describes its objects as the operand that knows most of them does."""
    return len(A), hasattr(A, "prototypes"), A.groups is not None, len(A.lablist) > 0


def _chosen(key: Any, size: int, axis: str) -> Ints | None:
    everything = key is None or key is Ellipsis or (isinstance(key, slice) and key == slice(None))
    return None if everything else as_positions(key, size, axis)


def _is_predicate(ufunc: np.ufunc) -> bool:
    return all(signature[-1] in "?O" for signature in ufunc.types)


def _with_first_at(position: int, ufunc: np.ufunc, first: Array, *others: Any) -> Any:
    return ufunc(*others[:position], first, *others[position:])
