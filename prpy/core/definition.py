"""What a kind of mapping is: its functions and its traits, registered under its public name."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from prpy.core.arrays import Floats, Ints

State: TypeAlias = dict[str, Any]
Takes: TypeAlias = Literal["features", "dissimilarities", "objects", "images", "scores", "targets"]
Gives: TypeAlias = Literal["data", "dissimilarities", "scores", "margins", "labels", "result"]


class Traits(TypedDict, total=False):
    """The options of `trainable` and `fixed`; `Definition` explains them."""

    takes: Takes
    gives: Gives
    supervised: bool
    lazy: bool
    missing: bool
    columnwise: bool
    passes_rows: bool
    concurrent: bool
    wraps_classifiers: bool
    precomputed: str
    lists: Literal["each", "join", "whole"]
    shows: str
    offset: Callable[..., Floats]
    held_out: Callable[..., Floats | None]
    restrict: Callable[[Any, Ints], State]
    older_form: Callable[..., tuple[Any, ...]]
    ranges: dict[str, tuple[float, float]]
    exempt: dict[str, str]
    sample: str


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    function: Callable[..., Any]
    """`function(A, **params)`: the state that training learns, or the output of a fixed mapping."""
    apply: Callable[..., Any] | None = None
    """`apply(w, A)`: the output of a trained mapping. If the state has "columns", A holds just those."""

    takes: Takes = "features"
    """Features, targets and dissimilarities are checked to be finite; a square matrix is made dissimilarities."""
    gives: Gives = "data"
    """'scores' are logarithms of class densities or posteriors; 'margins' are shown as they are."""
    supervised: bool = False
    """Trains on the labelled objects of the classes that have any. Implied by gives='scores'."""
    lazy: bool = False
    """May not need all dissimilarities, so none are read for it in advance. It reads with `numbers`, which checks."""
    missing: bool = False
    """Accepts NaN and infinity."""
    columnwise: bool = False
    """Treats each prototype alike and apart from the others, so any prototypes will do and unused ones can go."""
    passes_rows: bool = False
    """Hands rows of its input, unchanged, to the mappings among its parameters."""
    concurrent: bool = False
    """Trains in one compiled loop that shares nothing, so that an ensemble may train its members in threads."""
    wraps_classifiers: bool = False
    """Its output is that of the classifiers that it holds."""
    precomputed: str = ""
    """The parameter that is 0 when the input is a matrix of proximities, and no objects."""
    lists: Literal["each", "join", "whole"] = "each"
    """A list before it gives one result each, is joined by columns, or is passed as it is."""
    shows: str | None = None
    """The entry of the state that `+w` gives."""
    offset: Callable[..., Floats] | None = None
    """`offset(w, A)`: a term of the scores that all classes share, left out of `apply` as labels do not need it."""
    held_out: Callable[..., Floats | None] | None = None
    """`held_out(A, **params)`: the leave-one-out scores on labelled features, or None if that takes retraining."""
    restrict: Callable[[Any, Ints], State] | None = None
    """`restrict(w, outputs)`: the entries of the state that change when only these outputs are kept.
    The state must have their number as "size"."""
    older_form: Callable[..., tuple[Any, ...]] | None = None
    """Rewrites positional arguments that PRTools also accepts into those of the signature."""
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Parameters that are optimised when given as NaN, with their bounds: integers for an integer parameter."""
    exempt: dict[str, str] = field(default_factory=dict)
    """Rules of the contract test that cannot apply, each with the reason."""
    sample: str = ""
    """Positional arguments for the contract test, as they would be typed, where some are required."""

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The parameters after the data."""
        return {name: parameter.default for name, parameter in list(self.signature.parameters.items())[1:]}

    @cached_property
    def positional(self) -> list[str]:
        return [name for name, p in self.signature.parameters.items() if p.kind is not p.KEYWORD_ONLY][1:]

    @property
    def is_builtin(self) -> bool:
        return str(self.function.__module__).startswith("prpy.")

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (definition_named, (self.name,)) if self.is_builtin else super().__reduce_ex__(protocol)


registry: dict[str, Definition] = {}


def register(definition: Definition) -> Definition:
    known = registry.get(definition.name)
    if known is not None and known.is_builtin and known.function.__module__ != definition.function.__module__:
        raise ValueError(f"prpy has a mapping named {definition.name}; give yours another name, as files store it.")
    registry[definition.name] = definition
    return definition


def definition_named(name: str) -> Definition:
    if name not in registry:
        raise ValueError(f"No mapping is named {name!r}; import the module that defines it first.")
    return registry[name]
