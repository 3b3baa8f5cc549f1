"""Every command, declared once, with the flags and the help that its options give it."""

from inspect import Parameter
from pathlib import Path
from textwrap import wrap
from typing import Annotated, Any, ClassVar, NamedTuple

import typer
from typer.core import TyperCommand

from genewire.api import options as api
from genewire.exports.options import ExportOptions
from genewire.model.messages import flag
from genewire.model.options import Option, Options
from genewire.report.options import FigureOptions

_PLACEHOLDERS = {int: "N", float: "X", Path: "FILE", str: "TEXT"}
_SHOWS_ALL = "genewire.help_all"


class Argument(NamedTuple):
    """A path that a command takes by position; with `many`, a list of them."""

    name: str
    help: str
    many: bool = False
    optional: bool = False


EXPRESSION = Argument("expression", "The expression matrix.", optional=True)
MODULES = Argument("modules", "The folder that modules or run wrote.")
TEST = Argument("expression", "The expression matrix to test them in.")
MATRICES = Argument("expressions", "Two or more expression matrices.", many=True)
EDGES = Argument("edges", "An edge list, a matrix or a result folder.")
TRUTH = Argument("truth", "The true or published network.", optional=True)
RESULT = Argument("result", "The folder or file that an earlier -o named.")


class Command(NamedTuple):
    """A command, and the public function that does its work and returns something to summarise."""

    name: str
    function: str
    takes: type[Options]
    example: str
    arguments: tuple[Argument, ...] = (EXPRESSION,)
    needs_output: bool = True


COMMANDS = (
    Command("run", "run", api.RunOptions, "expression.csv --regulators tfs.txt -o out"),
    Command("inspect", "inspect", api.InspectOptions, "expression.csv", needs_output=False),
    Command(
        "associate", "associate", api.AssociateOptions, "expression.csv --measure dcor -o dcor.npy"
    ),
    Command("infer", "infer", api.InferOptions, "expression.csv --method symmetric-n -o edges.tsv"),
    Command("modules", "find_modules", api.FindModulesOptions, "expression.csv --power 6 -o out"),
    Command(
        "concepts",
        "network_concepts",
        api.NetworkConceptsOptions,
        "expression.csv --modules out/modules.tsv --power 6 -o concepts",
    ),
    Command(
        "compare",
        "compare",
        api.CompareOptions,
        "out other.csv",
        (MODULES, TEST),
        needs_output=False,
    ),
    Command(
        "consensus",
        "consensus",
        api.ConsensusOptions,
        "expression.csv other.csv -o both",
        (MATRICES,),
    ),
    Command("stability", "stability", api.StabilityOptions, "out", (MODULES,), needs_output=False),
    Command("simulate", "simulate", api.SimulateOptions, "--genes 100 -o simulated", arguments=()),
    Command(
        "evaluate",
        "evaluate",
        api.EvaluateOptions,
        "edges.tsv gold.tsv",
        (EDGES, TRUTH),
        needs_output=False,
    ),
    Command(
        "plot",
        "save_figure",
        FigureOptions,
        "out --figure dendrogram -o tree.pdf",
        (RESULT,),
        needs_output=False,
    ),
    Command("export", "export", ExportOptions, "out --to graphml", (RESULT,), needs_output=False),
)


class SectionedCommand(TyperCommand):
    """Its help describes the main options, and then goes through the groups of the others."""

    options: ClassVar[list[Option]]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        entries = {p.name: entry for p in self.get_params(ctx) if (entry := p.get_help_record(ctx))}
        arguments = [entries.pop(p.name) for p in self.params if p.param_type_name == "argument"]
        sections: dict[str, list[Option]] = {}
        for option in sorted(self.options, key=lambda option: option.spec.tier == "expert"):
            if option.spec.tier != "main":
                sections.setdefault(option.group.section, []).append(option)
        others = {option.name for members in sections.values() for option in members}
        main = [entry for name, entry in entries.items() if name not in others]
        for title, rows in (("Arguments", arguments), ("Main options", main)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
        if ctx.meta.get(_SHOWS_ALL):
            for title, members in sections.items():
                with formatter.section(title):
                    formatter.write_dl([entries[option.name] for option in members])
        elif sections:
            with formatter.section(
                "More options, which --help-all describes with those for experts"
            ):
                _name_usual_options(sections, formatter)


def _name_usual_options(sections: dict[str, list[Option]], formatter: Any) -> None:
    for title, members in sections.items():
        if names := [flag(option.name) for option in members if option.spec.tier == "usual"]:
            line = f"{title}: {', '.join(names)}"
            lines = wrap(
                line, formatter.width - 2, subsequent_indent="    ", break_on_hyphens=False
            )
            formatter.write("".join(f"  {text}\n" for text in lines))


def flag_options(command: Command) -> list[Option]:
    return [option for option in command.takes().by_name().values() if option.spec.is_parameter]


def parameters_of(command: Command) -> list[Parameter]:
    """The command's arguments and flags, for Typer."""
    default = {True: None, False: Parameter.empty}
    arguments = [
        _declare(name, list[Path] if many else Path, default[optional], typer.Argument(help=help))
        for name, help, many, optional in command.arguments
    ]
    output = typer.Option("--output", "-o", help="Where to save the result.")
    quiet = typer.Option("--quiet", "-q", help="Print only errors.")
    help_all = typer.Option(
        "--help-all", help="Describe every option.", callback=_show_all, is_eager=True
    )
    return [
        *arguments,
        _declare("output", Path, default[not command.needs_output], output),
        *map(_parameter, flag_options(command)),
        _declare("quiet", bool, False, quiet),
        _declare("help_all", bool, False, help_all),
    ]


def _show_all(ctx: typer.Context, asked: bool) -> None:
    if asked:
        ctx.meta[_SHOWS_ALL] = True
        typer.echo(ctx.get_help())
        raise typer.Exit


def _parameter(option: Option) -> Parameter:
    spec, kind, name = option.spec, option.types[0], flag(option.name)
    if kind is bool and option.value is not False:
        name += "/" + flag(f"no_{option.name}")
    placeholder = "|".join(spec.choices) or _PLACEHOLDERS.get(kind)
    described = typer.Option(
        name, help=option.help, metavar=placeholder, show_default=bool(option.value)
    )
    return _declare(option.name, kind, option.value, described)


def _declare(name: str, kind: Any, default: object, description: object) -> Parameter:
    annotation = Annotated[kind | None, description]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
