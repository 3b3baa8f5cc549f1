"""The ``genewire`` command."""

import inspect
import io
import sys
import time
from contextlib import nullcontext
from typing import Annotated, Any

import typer

import genewire
from genewire.cli.commands import COMMANDS, Command
from genewire.cli.flags import parameters_of
from genewire.model.errors import GenewireError

_USER_MISTAKE = 2


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"genewire {genewire.__version__}")
        raise typer.Exit


@app.callback(epilog="Try it: genewire run --example -o out")
def _main(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Gene networks from an expression table: edges, modules and their topology."""


def _execute(command: Command, quiet: bool, keywords: dict[str, Any]) -> None:
    from genewire.cli.terminal import Terminal, say

    if isinstance(sys.stdout, io.TextIOWrapper):  # a name must not crash an ASCII terminal
        sys.stdout.reconfigure(errors="replace")
    start = time.perf_counter()
    try:
        with nullcontext() if quiet else Terminal() as observer:
            result = getattr(genewire, command.function)(observer=observer, **keywords)
    except GenewireError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(_USER_MISTAKE) from None
    if not quiet:
        say("\n".join(result.summary()))
        if output := keywords.get("output"):
            say(f"Saved to {output} in {time.perf_counter() - start:.1f} s")


def register(command: Command) -> None:
    def execute(quiet: bool, **keywords: Any) -> None:
        _execute(command, quiet, keywords)

    parameters = parameters_of(command)
    execute.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    execute.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    example = f"Example: genewire {command.name} {command.example}"
    app.command(command.name, help=command.help, epilog=example, no_args_is_help=True)(execute)


for _command in COMMANDS:
    register(_command)
