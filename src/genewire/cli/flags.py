"""Command-line flags, derived from the options that the Python functions take."""

from dataclasses import Field, fields
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from genewire.model.options import Options, flag, spec_of, type_of

_PLACEHOLDERS = {int: "N", float: "X", Path: "FILE", str: "TEXT"}


def flags_of(group: type[Options]) -> list[Parameter]:
    """A Typer parameter for each option, the command's own before those that all commands share."""
    declared = [
        field for base in group.__mro__[:-1] for field in fields(base) if _is_own(field, base)
    ]
    return [_parameter(field) for field in declared if spec_of(field).on_command_line]


def _is_own(field: Field[Any], group: type) -> bool:
    return field.name in vars(group)


def _parameter(field: Field[Any]) -> Parameter:
    spec, kind, name = spec_of(field), type_of(field), flag(field.name)
    if kind is bool and field.default is not False:
        name += "/" + flag(f"no_{field.name}")
    placeholder = "|".join(spec.choices) or _PLACEHOLDERS.get(kind)
    option = typer.Option(
        name, help=spec.help, metavar=placeholder, show_default=bool(field.default)
    )
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return Parameter(
        field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=annotation
    )
