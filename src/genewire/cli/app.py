"""The ``genewire`` command."""

import inspect
import io
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import genewire
from genewire.api import options
from genewire.cli.flags import flags_of
from genewire.model.errors import GenewireError
from genewire.model.options import Options

_USER_MISTAKE = 2


class Command(NamedTuple):
    """A command, and the public function that does its work."""

    name: str
    function: str
    options: type[Options]
    help: str
    example: str


COMMANDS = (
    Command(
        "run",
        "run",
        options.RunOptions,
        "Edges, modules and network concepts, into a folder.",
        "expression.csv --regulators tfs.txt -o out",
    ),
    Command(
        "associate",
        "associate",
        options.CommonOptions,
        "The gene × gene matrix of a measure, as .tsv or .npy.",
        "expression.csv --measure dcor -o dcor.npy",
    ),
    Command(
        "infer",
        "infer",
        options.InferOptions,
        "A network's edges, as a .tsv file.",
        "expression.csv --method symmetric-n -o edges.tsv",
    ),
    Command(
        "modules",
        "find_modules",
        options.FindModulesOptions,
        "Co-expression modules, eigengenes and concepts, into a folder.",
        "expression.csv --power 6 -o out",
    ),
    Command(
        "concepts",
        "network_concepts",
        options.ConceptOptions,
        "The network concepts of each module, into a folder.",
        "expression.csv --modules out/modules.tsv --power 6 -o concepts",
    ),
)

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


def _register(command: Command) -> None:
    def execute(
        expression: Annotated[
            Path | None, typer.Argument(help="A CSV or TSV table, gzipped or not.")
        ] = None,
        *,
        output: Annotated[Path, typer.Option("--output", "-o", help="Where to save the result.")],
        quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors.")] = False,
        **keywords: Any,
    ) -> None:
        from genewire.cli.terminal import Terminal

        if isinstance(sys.stdout, io.TextIOWrapper):  # a name must not crash an ASCII terminal
            sys.stdout.reconfigure(errors="replace")
        start = time.perf_counter()
        try:
            with nullcontext() if quiet else Terminal() as observer:
                function = getattr(genewire, command.function)
                result = function(expression, output=output, observer=observer, **keywords)
        except GenewireError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(_USER_MISTAKE) from None
        if not quiet:
            saved = f"Saved to {output} in {time.perf_counter() - start:.1f} s"
            typer.echo("\n".join([*result.summary(), saved]))

    expression, output, quiet, _ = inspect.signature(execute).parameters.values()
    parameters = [expression, output, *flags_of(command.options), quiet]
    execute.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    execute.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    example = f"Example: genewire {command.name} {command.example}"
    app.command(command.name, help=command.help, epilog=example, no_args_is_help=True)(execute)


for _command in COMMANDS:
    _register(_command)
