"""Every command, declared once."""

from typing import Literal, NamedTuple

from genewire.api.edges.options import AssociateOptions, InferOptions
from genewire.api.modules.options import ConceptOptions, FindModulesOptions
from genewire.api.study.options import RunOptions
from genewire.model.options import Options


class Argument(NamedTuple):
    """A path that a command takes by position; with `many`, a list of them."""

    name: str
    help: str
    many: bool = False
    optional: bool = False


EXPRESSION = Argument("expression", "An expression table.", optional=True)


class Command(NamedTuple):
    """A command, and the public function that does its work and returns something to summarise."""

    name: str
    function: str
    options: type[Options]
    help: str
    example: str
    arguments: tuple[Argument, ...] = (EXPRESSION,)
    output: Literal["required", "optional", "none"] = "required"


COMMANDS = (
    Command(
        "run",
        "run",
        RunOptions,
        "Edges, modules and network concepts, into a folder.",
        "expression.csv --regulators tfs.txt -o out",
    ),
    Command(
        "associate",
        "associate",
        AssociateOptions,
        "The gene × gene matrix of a measure, as .tsv or .npy.",
        "expression.csv --measure dcor -o dcor.npy",
    ),
    Command(
        "infer",
        "infer",
        InferOptions,
        "A network's edges, as a .tsv file.",
        "expression.csv --method symmetric-n -o edges.tsv",
    ),
    Command(
        "modules",
        "find_modules",
        FindModulesOptions,
        "Co-expression modules, eigengenes and concepts, into a folder.",
        "expression.csv --power 6 -o out",
    ),
    Command(
        "concepts",
        "network_concepts",
        ConceptOptions,
        "The network concepts of each module, into a folder.",
        "expression.csv --modules out/modules.tsv --power 6 -o concepts",
    ),
)
