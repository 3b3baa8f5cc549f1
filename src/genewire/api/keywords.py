"""Turns a function of an options object into one that takes those options as keywords."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import fields
from difflib import get_close_matches
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar

from genewire.io.expression import Source
from genewire.model.options import Options, spec_of

Keywords = ParamSpec("Keywords")
Group = TypeVar("Group", bound=Options)
Returned = TypeVar("Returned")
Returned_co = TypeVar("Returned_co", covariant=True)


class PublicFunction(Protocol[Keywords, Returned_co]):
    """A function of an expression table and keyword options."""

    def __call__(
        self, expression: "Source | None" = None, *args: Keywords.args, **kwargs: Keywords.kwargs
    ) -> Returned_co: ...


def takes(
    group: Callable[Keywords, Group],
) -> Callable[[Callable[[Any, Group], Returned]], PublicFunction[Keywords, Returned]]:
    """Give a function the fields of `group` as keywords: for type checkers, and in ``help``."""
    declared = {field.name: field for field in fields(group)}  # type: ignore[arg-type]

    def decorate(function: Callable[[Any, Group], Returned]) -> PublicFunction[Keywords, Returned]:
        @wraps(function)
        def public(
            expression: "Source | None" = None, *args: Keywords.args, **kwargs: Keywords.kwargs
        ) -> Returned:
            if args:
                raise TypeError(f"{function.__name__}() takes its options by keyword.")
            for name in kwargs.keys() - declared.keys():
                hint = "".join(
                    f" Did you mean {n!r}?" for n in get_close_matches(name, declared, 1)
                )
                raise TypeError(f"{function.__name__}() has no option {name!r}.{hint}")
            return function(expression, group(*args, **kwargs))

        own = inspect.signature(function)
        keywords = inspect.signature(group).parameters.values()
        signature = own.replace(parameters=[own.parameters["expression"], *keywords])
        public.__signature__ = signature  # type: ignore[attr-defined]
        public.__doc__ = "\n".join(
            [inspect.cleandoc(function.__doc__ or ""), "", "Parameters", "-" * 10, "expression"]
            + ["    A path, DataFrame, array, AnnData or the result of `read`."]
            + [f"{name}\n{_described(field)}" for name, field in declared.items()]
        )
        return public

    return decorate


def _described(field: Any) -> str:
    spec = spec_of(field)
    choices = f" One of {', '.join(map(repr, spec.choices))}." if spec.choices else ""
    return textwrap.indent(textwrap.fill(spec.help + choices, 76), "    ")
