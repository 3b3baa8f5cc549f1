"""Options, each declared once: its keyword, its flag, their help and their checks follow.

A *group* is an `Options` class, and a section of the help. Its fields are options, each with its
help as its docstring. A field may also hold another group, which is how a stage or a command
composes those that it takes.
"""

import ast
import inspect
import math
import sys
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from itertools import chain, pairwise
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    Protocol,
    Self,
    dataclass_transform,
    get_args,
    get_origin,
    runtime_checkable,
)

from genewire.model.messages import GenewireError, Observer, UnknownOptionError, declare, flag

type Tier = Literal["main", "usual", "expert"]
"""``--help`` describes the main options, names the usual ones and leaves out the rest."""

_SHARED = ("output", "resources", "messages")
_ACCEPTED: dict[object, Any] = {int: Integral, float: Real, Path: PathLike, Any: object}


@runtime_checkable
class ByGene(Protocol):
    """A dict or a Series from gene to value."""

    def items(self) -> Iterable[tuple[Hashable, object]]: ...


@runtime_checkable
class Frame(Protocol):
    """A DataFrame, named without importing pandas."""

    def to_numpy(self) -> object: ...


_CALLED: dict[object, str] = {
    bool: "True or False",
    str: "text",
    int: "a whole number",
    float: "a number",
    Path: "a path",
    Frame: "a DataFrame",
    ByGene: "a dict by gene",
    Mapping: "a dict",
    Observer: "an Observer",
    **dict.fromkeys((Sequence, Collection, Iterable), "a list"),
}


@dataclass(frozen=True)
class Spec:
    """Which values an option takes. One that is no parameter says where results or messages go."""

    choices: Collection[str] = ()
    least: float = -math.inf
    most: float = math.inf
    tier: Tier = "usual"
    is_parameter: bool = True


def option[Value](default: Value, **spec: Any) -> Value:
    """A field with the `Spec` that the keywords give."""
    return field(default=default, metadata={"spec": Spec(**spec)})


class Option(NamedTuple):
    """One option of a group, with the value that it has there."""

    name: str
    value: Any
    annotation: Any
    spec: Spec
    group: type[Options]

    @property
    def types(self) -> list[Any]:
        """The members of its union. The first is what the command line parses."""
        is_union = isinstance(self.annotation, UnionType)
        members = get_args(self.annotation) if is_union else (self.annotation,)
        return [get_origin(member) or member for member in members]

    @property
    def help(self) -> str:
        return _docstrings(self.group.__module__)[self.group.__name__, self.name]

    @property
    def kinds(self) -> str:
        """Its types, in words."""
        return " or ".join(_CALLED[kind] for kind in self.types if kind in _CALLED)

    def checked(self, value: Any) -> Any:
        """`value`, if the option takes it; an Index, an array or a set of names as a list."""
        types = self.types
        if value is None and type(None) in types:
            return None
        if types[0] is bool:
            if type(value).__name__ != "bool":  # NumPy's has the same name
                raise GenewireError(f"`{self.name}` must be {self.kinds}, not {value!r:.40}.")
            return bool(value)
        if Sequence in types and isinstance(value, Collection) and not isinstance(value, str):
            value = list(value)
        if expected := self._unmet_expectation(value):
            raise GenewireError(f"{flag(self.name)} must be {expected}, not {value!r:.40}.")
        return value

    def _unmet_expectation(self, value: Any) -> str | None:
        types, choices, low, high = self.types, self.spec.choices, self.spec.least, self.spec.most
        accepted = tuple(_ACCEPTED.get(kind, kind) for kind in types)
        fits = isinstance(value, accepted) and not isinstance(value, bool)
        if choices and not (fits and value in choices):
            return "one of " + ", ".join(map(repr, choices))
        if types[0] in (int, float) and not (fits and low <= value <= high):
            bounds = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            return f"{_CALLED[types[0]]} {bounds}"
        return None if fits else self.kinds


class Idle(NamedTuple):
    """Options that nothing would read in this call. The `reason` follows the name of one."""

    names: Collection[str]
    reason: str


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True)
class Options:
    """A group of options: `section` is its title, and it does not offer those that it `lacks`."""

    section: ClassVar[str] = "Options"
    lacks: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        for each in cls().by_name().values():
            declare(each.name, each.spec.choices, each.types[0] is bool)

    @classmethod
    def of(cls, keywords: Mapping[str, object], idle: Iterable[Idle] = ()) -> Self:
        """The options of a user's call, all checked. `idle` adds those that its inputs rule out."""
        defaults = cls().by_name()
        for name in keywords.keys() - defaults.keys():
            near = get_close_matches(name, defaults, 1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise UnknownOptionError(f"This function has no option {name!r}.{hint}")
        values = {name: defaults[name].checked(value) for name, value in keywords.items()}
        options = cls().updated(values)
        given = [name for name, value in values.items() if _differs(value, defaults[name].value)]
        for names, reason in chain(idle, options.idle()):
            for name in (name for name in given if name in names):
                spelt = flag(f"no_{name}" if values[name] is False else name)
                raise GenewireError(f"{spelt} {reason}.")
        options.check()
        return options

    @classmethod
    def names(cls) -> list[str]:
        return list(cls().by_name())

    def by_name(self) -> dict[str, Option]:
        """The options of this group and of all that it holds. What all commands share is last."""
        found: dict[str, Option] = {}
        for declared in sorted(fields(self), key=lambda each: each.name in _SHARED):
            name, value = declared.name, getattr(self, declared.name)
            if isinstance(value, Options):
                found |= value.by_name()
            else:
                group = next(base for base in type(self).__mro__ if name in vars(base))
                spec = declared.metadata.get("spec", Spec())
                found[name] = Option(name, value, declared.type, spec, group)
        return {name: each for name, each in found.items() if name not in self.lacks}

    def values(self) -> list[object]:
        return [each.value for each in self.by_name().values()]

    def updated(self, values: Mapping[str, object]) -> Self:
        """With those of these values that it has options for, unchecked, as from a record."""
        changed: dict[str, Any] = {}
        for name, current in vars(self).items():
            is_group = isinstance(current, Options)
            changed[name] = current.updated(values) if is_group else values.get(name, current)
        return replace(self, **changed)

    def check(self) -> None:
        """Refuse options that contradict each other."""
        for group in self._groups():
            group.check()

    def idle(self) -> Iterator[Idle]:
        """The options that the values of the others leave without effect."""
        for group in self._groups():
            yield from group.idle()

    def _groups(self) -> list[Options]:
        return [value for value in vars(self).values() if isinstance(value, Options)]


def _differs(value: object, default: object) -> bool:
    return value is not None if default is None else value != default


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    """By class and field, the text below it. Python keeps it in the source alone."""
    classes = ast.parse(inspect.getsource(sys.modules[module])).body
    return {
        (group.name, ast.unparse(above.target)): " ".join(ast.literal_eval(below.value).split())
        for group in classes
        if isinstance(group, ast.ClassDef)
        for above, below in pairwise(group.body)
        if isinstance(above, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
