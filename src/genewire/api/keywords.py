"""Turns a function of an options object into one that takes those options as keywords."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import fields
from difflib import get_close_matches
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from genewire.model.options import Options, spec_of

Keywords = ParamSpec("Keywords")
Group_co = TypeVar("Group_co", bound=Options, covariant=True)
First = TypeVar("First")
First_contra = TypeVar("First_contra", contravariant=True)
Second = TypeVar("Second")
Second_contra = TypeVar("Second_contra", contravariant=True)
Returned = TypeVar("Returned")
Returned_co = TypeVar("Returned_co", covariant=True)


class OfOne(Protocol[First_contra, Keywords, Returned_co]):
    """A function of one input, which an option can stand in for, and of keyword options."""

    def __call__(
        self, source: First_contra = ..., /, *args: Keywords.args, **kwargs: Keywords.kwargs
    ) -> Returned_co: ...


class OfTwo(Protocol[First_contra, Second_contra, Keywords, Returned_co]):
    """A function of two inputs, of which the second may be optional, and of keyword options."""

    def __call__(
        self,
        first: First_contra,
        second: Second_contra = ...,
        /,
        *args: Keywords.args,
        **kwargs: Keywords.kwargs,
    ) -> Returned_co: ...


class Decorator(Protocol[Keywords, Group_co]):
    """What `takes` returns, for functions of no, one and two inputs."""

    @overload
    def __call__(
        self, function: Callable[[Group_co], Returned]
    ) -> Callable[Keywords, Returned]: ...
    @overload
    def __call__(
        self, function: Callable[[First, Group_co], Returned]
    ) -> OfOne[First, Keywords, Returned]: ...
    @overload
    def __call__(
        self, function: Callable[[First, Second, Group_co], Returned]
    ) -> OfTwo[First, Second, Keywords, Returned]: ...


def takes(group: Callable[Keywords, Group_co]) -> Decorator[Keywords, Group_co]:
    """Replace a function's last parameter by the fields of `group`, as keywords.

    Type checkers and ``help`` see them. If the last input is left out, it is passed as None.
    """
    declared = {field.name: field for field in fields(group)}  # type: ignore[arg-type]

    def decorate(function: Callable[..., Returned]) -> Callable[..., Returned]:
        own = inspect.signature(function)
        *inputs, _ = own.parameters.values()
        inputs[-1:] = [last.replace(default=None) for last in inputs[-1:]]
        names = [parameter.name for parameter in inputs]

        @wraps(function)
        def public(*args: Any, **kwargs: Any) -> Returned:
            if len(args) > len(inputs):
                raise TypeError(f"{function.__name__}() takes its options by keyword.")
            for name in kwargs.keys() - declared.keys() - set(names):
                hint = "".join(
                    f" Did you mean {n!r}?" for n in get_close_matches(name, declared, 1)
                )
                raise TypeError(f"{function.__name__}() has no option {name!r}.{hint}")
            named = {name: kwargs.pop(name) for name in names if name in kwargs}
            bound = inspect.Signature(inputs).bind(*args, **named)
            bound.apply_defaults()
            return function(*bound.args, cast(Any, group)(**kwargs))

        keywords = inspect.signature(group).parameters.values()
        public.__signature__ = own.replace(parameters=[*inputs, *keywords])  # type: ignore[attr-defined]
        public.__doc__ = "\n".join(
            [inspect.cleandoc(function.__doc__ or ""), "", "Parameters", "-" * 10]
            + [f"{name}\n{_described(field)}" for name, field in declared.items()]
        )
        return public

    return cast(Decorator[Keywords, Group_co], decorate)


def _described(field: Any) -> str:
    spec = spec_of(field)
    choices = f" One of {', '.join(map(repr, spec.choices))}." if spec.choices else ""
    return textwrap.indent(textwrap.fill(spec.help + choices, 76), "    ")
