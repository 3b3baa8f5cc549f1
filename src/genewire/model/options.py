"""Options declared once: Python keywords, command-line flags, help and checks derive from them."""

import math
from collections.abc import Collection, Hashable, Iterable
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Protocol, TypeVar, get_args

from genewire.model.errors import GenewireError

T = TypeVar("T")


class ByGene(Protocol):
    """A dict or a Series from gene to value."""

    def items(self) -> Iterable[tuple[Hashable, object]]: ...


class Frame(Protocol):
    """A DataFrame, named without importing pandas."""

    @property
    def columns(self) -> Iterable[Hashable]: ...


@dataclass(frozen=True)
class Spec:
    """What an option means and which values it takes."""

    help: str
    choices: Collection[str] = ()
    within: tuple[float, float] = (-math.inf, math.inf)
    on_command_line: bool = True


def option(default: T, help: str, **spec: Any) -> T:
    """Declare a field of an `Options` class. `spec` takes the other fields of `Spec`."""
    return field(default=default, metadata={"spec": Spec(help, **spec)})


def spec_of(declared: Field[Any]) -> Spec:
    spec: Spec = declared.metadata["spec"]
    return spec


def type_of(declared: Field[Any]) -> Any:
    """The type that the command line parses: the first member of the field's union."""
    return next(iter(get_args(declared.type)), declared.type)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of options, checked on construction. Groups combine by inheritance."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is declared.default:
                continue
            if expected := _unmet_expectation(declared, value):
                raise GenewireError(f"{flag(declared.name)} must be {expected}, not {value!r}.")


def _unmet_expectation(declared: Field[Any], value: Any) -> str | None:
    spec, kind = spec_of(declared), type_of(declared)
    if spec.choices and value not in spec.choices:
        return "one of " + ", ".join(map(repr, spec.choices))
    if kind in (int, float):
        low, high = spec.within
        right_type = isinstance(value, Integral if kind is int else Real)
        if not (right_type and low <= value <= high):
            bounds = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            return f"a {'whole ' if kind is int else ''}number {bounds}"
    return None
