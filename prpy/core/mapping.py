"""Mappings in their three states, and the operator `*`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar, overload

import numpy as np

from prpy.core.arrays import Array, Floats, Ints, is_one_image, preview, read_only, row_blocks
from prpy.core.construct import as_dataset, as_dissimilarities, as_features
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, State, definition_named
from prpy.core.describe import call_text, steps_table
from prpy.core.frozen import cached, changed, field_values
from prpy.core.inputs import Inputs, check_numbers, converted, training_set
from prpy.core.join import horzcat
from prpy.core.results import Each
from prpy.core.scores import Scores

if TYPE_CHECKING:
    from prpy.core.functions import FixedFunction, MappingLike, TrainableFunction

__all__ = ["Fixed", "Mapping", "Trained", "Untrained"]

Output = TypeVar("Output", covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Mapping:
    """What `Fixed`, `Untrained` and `Trained` share. A mapping never changes.

    >>> selection(10) * eads * bayesl
    selection(10)  untrained
    eads           fixed
    bayesl         untrained
    """

    definition: Definition
    params: dict[str, Any]
    given_name: str | None = None

    # Or arrays and frames would broadcast over a mapping.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    @cached
    def name(self) -> str:
        return self.given_name or call_text(self)

    @property
    def status(self) -> str:
        return type(self).__name__.lower()

    @property
    def steps(self) -> list[Mapping]:
        """The steps of a sequence; any other mapping is its own only step."""
        return list(self.params["steps"]) if self.definition.name == "sequence" else [self]

    @cached
    def open_parameters(self) -> list[str]:
        """Those that were given as NaN, to be optimised."""
        names = [name for name, value in self.params.items() if isinstance(value, float) and math.isnan(value)]
        for name in set(names) - set(self.definition.ranges):
            raise ValueError(f"{self.definition.name} cannot optimise {name}; give it a value instead of NaN.")
        return names

    def inner(self) -> Iterator[Mapping]:
        """The mappings that this one holds."""
        for value in self._held().values():
            yield from (x for x in (value if isinstance(value, list) else [value]) if isinstance(x, Mapping))

    def _held(self) -> dict[str, Any]:
        return self.params

    def with_params(self, **params: Any) -> Self:
        return changed(self, params=self.params | params)

    def map(self, A: Dataset) -> Any:
        """`A * self` for one dataset."""
        raise NotImplementedError

    def __rmul__(self, left: Any) -> Any:
        if isinstance(left, Dataset):
            return self.map(left)
        if _holds_operands(left):
            return self._after_list(left)
        if isinstance(left, np.ndarray) and self.steps[0].definition.takes == "images":
            return self._after_images(left)
        if isinstance(left, np.ndarray) and left.ndim == 1 and left.dtype.kind in "biuf" and self._takes_a_row(left):
            left = left[None]
        output = self.map(as_dataset(left))
        return np.array(output.data) if isinstance(output, Dataset) else output

    def _after_images(self, pixels: Array) -> Any:
        one = is_one_image(pixels)
        output = self.map(as_dataset(pixels[None] if one else pixels))
        return np.array(output.objects[0 if one else ...]) if isinstance(output, Dataset) else output

    def _takes_a_row(self, vector: Array) -> bool:
        inputs = getattr(self.steps[0], "inputs", None)
        return inputs is not None and inputs.count == len(vector)

    def _after_list(self, items: Any) -> Any:
        lists = self.steps[0].definition.lists
        if lists == "each" or any(isinstance(item, list) for item in items):
            return Each(item * self for item in items)
        if not all(isinstance(item, Dataset) for item in items):
            from prpy.core.composition import stacked

            return stacked(items) * self
        return self.map(horzcat(items) if lists == "join" else items)

    def __mul__(self, right: Any) -> Any:
        from prpy.core.composition import sequence

        if isinstance(right, list | tuple):
            return Each(self * item for item in right)
        if getattr(right, "is_no_step", False):
            return right.__rmul__(self)
        if isinstance(right, Dataset | np.ndarray):
            raise TypeError(f"Data goes on the left of a mapping: A * {self.name}.")
        return sequence(self, right)

    def __iter__(self) -> NoReturn:
        raise TypeError(
            f"{self.name} is one mapping and cannot be unpacked. MATLAB's extra outputs are its attributes, as in "
            f"w = knnc(A); w.k. This one has: {preview(list(self._held()), 20) or 'none'}."
        )

    def __getstate__(self) -> dict[str, Any]:
        return field_values(self)

    def __repr__(self) -> str:
        table = steps_table(self)
        width = max(map(len, table.index))
        lines = [f"{name:{width}}  {row[0]}" for name, row in zip(table.index, table.cells, strict=True)]
        return "\n".join(filter(None, [table.title, *lines]))

    def _repr_html_(self) -> str:
        return steps_table(self).html()


@dataclass(frozen=True, eq=False, repr=False)
class Fixed(Mapping, Generic[Output]):
    """A mapping that needs no training.

    >>> isinstance(makesym("min"), Fixed)
    True
    """

    def map(self, A: Any) -> Output:
        if not isinstance(A, list | tuple):
            A = converted(A, self.definition)
            check_numbers(A, self.definition)
        apply = self.definition.apply
        output: Output = _as_output(A, apply(self, A) if apply else self.definition.function(A, **self.params), self)
        return output

    @property
    def data(self) -> Any:
        """Its parameters; for a selection, the positions."""
        shown = self.definition.shows
        return np.array(self.params[shown]) if shown else dict(self.params)

    def __pos__(self) -> Any:
        return self.data

    if TYPE_CHECKING:

        @overload
        def __rmul__(self, left: Dataset) -> Output: ...
        @overload
        def __rmul__(self, left: Array | list[Any]) -> Any: ...
        def __rmul__(self, left: Any) -> Any: ...

        @overload
        def __mul__(self, right: Untrained | TrainableFunction) -> Untrained: ...
        @overload
        def __mul__(self, right: Trained) -> Trained: ...
        @overload
        def __mul__(self, right: Fixed[Any] | FixedFunction[Any]) -> Fixed[Any]: ...
        @overload
        def __mul__(self, right: list[Any]) -> Each: ...
        def __mul__(self, right: Any) -> Any: ...


@dataclass(frozen=True, eq=False, repr=False)
class Untrained(Mapping):
    """A mapping that a dataset trains.

    >>> isinstance(ldc(0.1), Untrained)
    True
    """

    def map(self, A: Dataset) -> Trained:
        definition = self.definition
        if self._needs_dissimilarities:
            A = as_dissimilarities(A, self.name)
        if self.open_parameters:
            tuned: Trained = definition_named("regoptc").function(A, self)
            return changed(tuned, given_name=self.name)
        A = training_set(A, definition)
        state = definition.function(A, **self.params)
        if isinstance(state, Trained):
            return changed(state, given_name=self.name)
        if definition.gives == "scores":
            state.setdefault("lablist", A.lablist)
        adapts = definition.takes in ("objects", "images") or (definition.columnwise and hasattr(A, "prototypes"))
        inputs = None if adapts and "columns" not in state else Inputs.of(A)
        return Trained(definition, self.params, self.name, state, inputs)

    @cached
    def _needs_dissimilarities(self) -> bool:
        return needs_dissimilarities(self)

    if TYPE_CHECKING:

        @overload
        def __rmul__(self, left: Dataset | Array) -> Trained: ...
        @overload
        def __rmul__(self, left: list[Any]) -> Any: ...
        def __rmul__(self, left: Any) -> Any: ...

        @overload
        def __mul__(self, right: MappingLike) -> Untrained: ...
        @overload
        def __mul__(self, right: list[Any]) -> Each: ...
        def __mul__(self, right: Any) -> Any: ...


@dataclass(frozen=True, eq=False, repr=False)
class Trained(Mapping):
    """A mapping with what it learned. The entries of its state, and its parameters, are its attributes.

    >>> w = gendatb(rng=0) * ldc
    >>> w.means.shape, w.lablist
    ((2, 2), array([1, 2]))
    """

    state: State = field(default_factory=dict)
    inputs: Inputs | None = None

    def __getattr__(self, name: str) -> Any:
        own = self.__dict__
        if "state" not in own:  # while it is unpickled
            raise AttributeError(name)
        entries = own["state"] if name in own["state"] else own["params"]
        if name in entries:
            value = entries[name]
            own[name] = value = read_only(value) if isinstance(value, np.ndarray) else value
            return value
        if name.startswith("_"):
            raise AttributeError(name)
        for step in reversed(self.steps) if self.definition.name == "sequence" else ():
            if isinstance(step, Trained) and hasattr(step, name):
                return getattr(step, name)
        raise AttributeError(f"The trained {self.name} has no {name!r}; it has {preview(list(self._held()), 20)}.")

    def __dir__(self) -> list[str]:
        trained = [step for step in self.steps if isinstance(step, Trained)]
        return sorted({*super().__dir__(), *(name for step in (self, *trained) for name in step._held())})

    def _held(self) -> dict[str, Any]:
        return self.params | self.state

    @property
    def data(self) -> Any:
        """What the mapping learned; for a selection, positions among the columns of its training set."""
        if self.definition.shows:
            return getattr(self, self.definition.shows)
        return {name: getattr(self, name) for name in self.state}

    def __pos__(self) -> Any:
        return self.data

    def __getitem__(self, key: Any) -> Trained:
        if not (isinstance(key, tuple) and len(key) == 2 and isinstance(key[0], slice) and key[0] == slice(None)):
            raise IndexError("A mapping is sliced by its outputs: w[:, :k] keeps the first k.")
        from prpy.core.composition import first_outputs

        return first_outputs(self, key[1])

    def restricted(self, outputs: Ints) -> Trained:
        """With only these outputs, for a mapping that can do without the others."""
        assert self.definition.restrict
        return changed(self, state=self.state | self.definition.restrict(self, outputs) | {"size": len(outputs)})

    def map(self, A: Dataset) -> Dataset:
        definition = self.definition
        assert definition.apply
        if self.inputs is not None:
            A = self.inputs.find(as_features(A), self.state.get("columns"), definition.name)
        A = converted(A, definition)
        if definition.gives not in ("scores", "margins"):
            check_numbers(A, definition)
            output: Dataset = _as_output(A, definition.apply(self, A), self)
            return output
        return Scores.of(
            A,
            self._in_blocks(definition.apply, A),
            self.state["lablist"],
            exponential=definition.gives == "scores",
            offset=definition.offset and partial(self._in_blocks, definition.offset, A),
            made_by=self.name,
        )

    def _in_blocks(self, function: Any, A: Dataset) -> Floats:
        """Rows are scored a block at a time, so that no more dissimilarities than that are held."""
        blocks = row_blocks(len(A), A.shape[1]) if hasattr(A, "prototypes") else [slice(None)]
        outputs = []
        for rows in blocks:
            block = A[rows] if len(blocks) > 1 else A
            try:
                check_numbers(block, self.definition)
            except ValueError as error:
                raise ValueError(f"{error} Objects count from {rows.start}." if rows.start else error) from None
            outputs.append(function(self, block))
        return np.concatenate(outputs) if len(outputs) > 1 else outputs[0]

    if TYPE_CHECKING:

        @overload
        def __rmul__(self, left: Dataset) -> Dataset: ...
        @overload
        def __rmul__(self, left: Array | list[Any]) -> Any: ...
        def __rmul__(self, left: Any) -> Any: ...

        @overload
        def __mul__(self, right: Untrained | TrainableFunction) -> Untrained: ...
        @overload
        def __mul__(self, right: Trained | Fixed[Any] | FixedFunction[Any]) -> Trained: ...
        @overload
        def __mul__(self, right: list[Any]) -> Each: ...
        def __mul__(self, right: Any) -> Any: ...


def _as_output(A: Any, output: Any, mapping: Mapping) -> Any:
    is_data = (
        isinstance(output, np.ndarray) and mapping.definition.gives == "data" and mapping.definition.name != "sequence"
    )
    return (
        A.with_data(output if output.dtype == object else np.asarray(output, dtype=np.float64)) if is_data else output
    )


def _holds_operands(items: Any) -> bool:
    """Whether this is a list of datasets or mappings, and not of numbers or raw objects."""
    if not isinstance(items, list | tuple) or not items:
        return False
    return isinstance(items[0], Dataset) or hasattr(items[0], "definition") or _holds_operands(items[0])


def needs_dissimilarities(mapping: Mapping) -> bool:
    """Whether a step takes dissimilarities before any step makes them, so that a square input must be those."""
    for step in mapping.steps:
        definition = step.definition
        kernel = step.params.get(definition.precomputed)
        if definition.takes == "dissimilarities" or (isinstance(kernel, Real) and kernel == 0):
            return True
        if definition.passes_rows and any(map(needs_dissimilarities, step.inner())):
            return True
        if makes_dissimilarities(step):
            return False
    return False


def makes_dissimilarities(mapping: Mapping) -> bool:
    return mapping.definition.gives == "dissimilarities" or any(map(makes_dissimilarities, mapping.inner()))
