"""Mapping functions: the decorators that define them, and the call forms that they all share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar, Unpack, overload

import numpy as np

from prpy.core.arguments import is_empty
from prpy.core.arrays import Array, read_only
from prpy.core.construct import is_frame
from prpy.core.dataset import Dataset
from prpy.core.definition import Definition, State, Traits, register
from prpy.core.mapping import Fixed, Mapping, Trained, Untrained
from prpy.core.randomness import draw_seeds
from prpy.core.results import Each
from prpy.core.split import Split

__all__ = ["fixed", "trainable"]

Output = TypeVar("Output", covariant=True)


class MappingFunction:
    """`ldc(A, 0.1)`, `A * ldc(0.1)`, `A * ldc([], 0.1)`, `A * ldc(r=0.1)` and `A * ldc`, for any definition."""

    _makes: Callable[..., Mapping]
    __name__: str
    __array_ufunc__ = None
    __pandas_priority__ = 5000
    __test__ = False  # testc is no test

    def __init__(self, definition: Definition) -> None:
        self.definition = register(definition)
        update_wrapper(self, definition.function)
        # The function's own name now stands for this object; pickle finds the function behind it.
        definition.function.__qualname__ += ".__wrapped__"

    @property
    def __signature__(self) -> inspect.Signature:
        signature = self.definition.signature
        plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
        return inspect.Signature(plain)

    def __get__(self, instance: Any, owner: Any = None) -> Self:
        """Makes help() and doctest treat this as a function."""
        return self

    def __reduce__(self) -> Any:
        return self.__name__ if self.definition.is_builtin else (type(self), (self.definition,))

    def __repr__(self) -> str:
        return f"{self.__name__}{self.__signature__}"

    @property
    def name(self) -> str:
        return self.__name__

    @cached_property
    def default(self) -> Mapping:
        """What the bare name stands for."""
        return self._define((), {})

    def __call__(self, *args: Any, **options: Any) -> Any:
        if self.definition.older_form:
            args = self.definition.older_form(*args)
        if options and (data_name := next(iter(self.definition.signature.parameters))) in options:
            args = (options.pop(data_name), *args)
        if args and is_data(args[0]):
            return self._define(args[1:], options).__rmul__(args[0])
        return self._define(args[1:] if args and is_empty(args[0]) else args, options)

    def _define(self, args: tuple[Any, ...], options: dict[str, Any]) -> Mapping:
        defaults, positional = self.definition.defaults, self.definition.positional
        given = dict(zip(positional, args, strict=False))
        if len(args) > len(positional):
            raise TypeError(f"{self.name} got {len(args)} arguments after the data, too many for {self!r}.")
        for name in options:
            if name not in defaults or not is_empty(given.get(name)):
                fault = "twice" if name in defaults else "but has no such parameter"
                raise TypeError(f"{self.name} got {name}= {fault}; the call is {self!r}.")
        params = defaults | {name: _owned(value) for name, value in (given | options).items() if not is_empty(value)}
        for name, value in params.items():
            if value is inspect.Parameter.empty:
                raise TypeError(f"{self.name} needs a value for {name}; the call is {self!r}.")
        return self._makes(self.definition, params)

    def __mul__(self, right: Any) -> Any:
        return self.default * right

    def __rmul__(self, left: Any) -> Any:
        return self.default.__rmul__(left)


class TrainableFunction(MappingFunction):
    _makes = Untrained

    if TYPE_CHECKING:

        @overload
        def __call__(self, A: Dataset | Array, /, *args: Any, **options: Any) -> Trained: ...
        @overload
        def __call__(self, *args: Any, **options: Any) -> Untrained: ...
        def __call__(self, *args: Any, **options: Any) -> Any: ...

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


class FixedFunction(MappingFunction, Generic[Output]):
    _makes = Fixed

    if TYPE_CHECKING:

        @overload
        def __call__(self, A: Dataset, /, *args: Any, **options: Any) -> Output: ...
        @overload
        def __call__(self, A: Array | list[Any], /, *args: Any, **options: Any) -> Any: ...
        @overload
        def __call__(self, *args: Any, **options: Any) -> Fixed[Output]: ...
        def __call__(self, *args: Any, **options: Any) -> Any: ...

        @overload
        def __rmul__(self, left: Dataset) -> Output: ...
        @overload
        def __rmul__(self, left: Array | list[Any]) -> Any: ...
        def __rmul__(self, left: Any) -> Any: ...

        @overload
        def __mul__(self, right: Untrained | TrainableFunction) -> Untrained: ...
        @overload
        def __mul__(self, right: Any) -> Any: ...
        def __mul__(self, right: Any) -> Any: ...


MappingLike: TypeAlias = Mapping | MappingFunction


def trainable(
    apply: Callable[[Trained, Any], Any] | None, **traits: Unpack[Traits]
) -> Callable[[Callable[..., State | Trained]], TrainableFunction]:
    """Make a mapping of a train function that returns named arrays, and of `apply(w, A)` that uses them.

    `apply` returns an array with a row for each object, or a dataset. A classifier has `gives="scores"` and returns
    logarithms, with a column for each class. It is None if training gives another trained mapping.
    docs/extending.md lists the traits.

    >>> @trainable(lambda w, A: A.data - w.median)
    ... def median_shift(A):
    ...     return {"median": np.median(A.data, axis=0)}
    >>> A = prdataset([[1.0], [2.0], [9.0]])
    >>> +(A * (A * median_shift))
    array([[-1.],
           [ 0.],
           [ 7.]])
    """
    return lambda train: TrainableFunction(Definition(train.__name__, train, apply, **traits))


def fixed(**traits: Unpack[Traits]) -> Callable[[Callable[..., Output]], FixedFunction[Output]]:
    """Make a mapping of a function of a dataset, which needs no training.

    >>> @fixed()
    ... def clip(A, top=1.0):
    ...     return A.map(np.minimum, top)
    >>> +(prdataset([[1.0, 5.0]]) * clip(3))
    array([[1., 3.]])
    """
    return lambda function: FixedFunction(Definition(function.__name__, function, **traits))


def is_data(value: Any) -> bool:
    """Whether a first argument is the data: a dataset, a frame, a matrix or a list of datasets."""
    if isinstance(value, Split):
        value.refuse()
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(x, Dataset) or (isinstance(x, list) and is_data(x)) for x in value)
    return isinstance(value, Dataset) or (isinstance(value, np.ndarray) and value.ndim >= 2) or is_frame(value)


def as_mapping_object(value: Any, user: str = "*") -> Mapping:
    """A mapping, or the one that a bare name stands for."""
    if isinstance(value, Mapping | MappingFunction):
        return value if isinstance(value, Mapping) else value.default
    remedy = "wrap an estimator in as_mapping" if hasattr(value, "fit") else "wrap a function in mapm"
    raise TypeError(f"{user} needs a mapping such as ldc, but got {value!r}; {remedy}.")


def _owned(value: Any) -> Any:
    """A parameter that nothing can change afterwards."""
    if isinstance(value, MappingFunction):
        return value.default
    if isinstance(value, np.ndarray):
        return read_only(value.copy())
    if isinstance(value, list) or (isinstance(value, tuple) and any(hasattr(x, "definition") for x in value)):
        return [_owned(item) for item in value]
    # A generator would be used up here and copied on workers.
    return draw_seeds(value, 1)[0] if type(value).__name__ == "Generator" else value
