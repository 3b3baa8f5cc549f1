"""Command-line flags, derived from the options that the Python functions take."""

from dataclasses import Field, fields
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from genewire.cli.commands import Command
from genewire.model.options import Options, flag, spec_of, type_of

_PLACEHOLDERS = {int: "N", float: "X", Path: "FILE", str: "TEXT"}


def parameters_of(command: Command) -> list[Parameter]:
    """The command's arguments and flags, for Typer."""
    default = {True: None, False: Parameter.empty}
    parameters = [
        _declare(name, list[Path] if many else Path, default[optional], typer.Argument(help=help))
        for name, help, many, optional in command.arguments
    ]
    if command.output != "none":
        output = typer.Option("--output", "-o", help="Where to save the result.")
        parameters.append(_declare("output", Path, default[command.output == "optional"], output))
    quiet = typer.Option("--quiet", "-q", help="Print only errors.")
    return [*parameters, *_flags_of(command.options), _declare("quiet", bool, False, quiet)]


def _flags_of(group: type[Options]) -> list[Parameter]:
    """A Typer parameter for each option, the command's own before those that all commands share."""
    names = [name for base in group.__mro__ for name in vars(base)]
    declared = sorted(fields(group), key=lambda field: names.index(field.name))
    return [_parameter(field) for field in declared if spec_of(field).on_command_line]


def _parameter(field: Field[Any]) -> Parameter:
    spec, kind, name = spec_of(field), type_of(field), flag(field.name)
    if kind is bool and field.default is not False:
        name += "/" + flag(f"no_{field.name}")
    placeholder = "|".join(spec.choices) or _PLACEHOLDERS.get(kind)
    option = typer.Option(
        name, help=spec.help, metavar=placeholder, show_default=bool(field.default)
    )
    return _declare(field.name, kind, field.default, option)


def _declare(name: str, kind: Any, default: object, description: object) -> Parameter:
    annotation = Annotated[kind | None, description]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
