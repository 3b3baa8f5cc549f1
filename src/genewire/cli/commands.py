"""Every command, declared once."""

from typing import Literal, NamedTuple

from genewire.api.comparison.options import CompareOptions, ConsensusOptions, StabilityOptions
from genewire.api.edges.options import AssociateOptions, InferOptions
from genewire.api.exporting.options import ExportOptions
from genewire.api.figures.options import FigureOptions
from genewire.api.inspection.options import InspectOptions
from genewire.api.modules.options import ConceptOptions, FindModulesOptions
from genewire.api.study.options import RunOptions
from genewire.api.validation.options import EvaluateOptions, SimulateOptions
from genewire.model.options import Options


class Argument(NamedTuple):
    """A path that a command takes by position; with `many`, a list of them."""

    name: str
    help: str
    many: bool = False
    optional: bool = False


EXPRESSION = Argument("expression", "An expression table.", optional=True)
MODULES = Argument("modules", "The folder that modules or run wrote.")
RESULT = Argument("result", "The folder or file that an earlier -o named.")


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
        "The whole analysis and its report, into a folder.",
        "expression.csv --regulators tfs.txt -o out",
    ),
    Command(
        "inspect",
        "inspect",
        InspectOptions,
        "What a run would read and decide, and its time and memory.",
        "expression.csv --regulators tfs.txt",
        output="optional",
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
        "The modules of a table or a --network, into a folder.",
        "expression.csv --power 6 -o out",
    ),
    Command(
        "concepts",
        "network_concepts",
        ConceptOptions,
        "The network concepts of each module, into a folder.",
        "expression.csv --modules out/modules.tsv --power 6 -o concepts",
    ),
    Command(
        "compare",
        "compare",
        CompareOptions,
        "Whether modules are preserved in another table.",
        "out other.csv -o preservation.tsv",
        (MODULES, Argument("expression", "The table to test them in.")),
        output="optional",
    ),
    Command(
        "consensus",
        "consensus",
        ConsensusOptions,
        "The modules that several tables share, into a folder.",
        "expression.csv other.csv -o both",
        (Argument("expressions", "Two or more expression tables.", many=True),),
    ),
    Command(
        "stability",
        "stability",
        StabilityOptions,
        "Whether modules are found again in subsets of the samples.",
        "out -o stability",
        (MODULES,),
        output="optional",
    ),
    Command(
        "simulate",
        "simulate",
        SimulateOptions,
        "Expression data with known edges, into a folder.",
        "--genes 100 --samples 50 -o simulated",
        arguments=(),
    ),
    Command(
        "evaluate",
        "evaluate",
        EvaluateOptions,
        "A network's scores against the true one, each beside chance.",
        "edges.tsv gold.tsv",
        (
            Argument("edges", "An edge list, a matrix or a result folder."),
            Argument("truth", "The true or published network.", optional=True),
        ),
        output="optional",
    ),
    Command(
        "plot",
        "save_figure",
        FigureOptions,
        "A figure or the report of a saved result.",
        "out --figure dendrogram -o tree.pdf",
        (RESULT,),
        output="optional",
    ),
    Command(
        "export",
        "export",
        ExportOptions,
        "A saved result, as the files that another tool reads.",
        "out --to graphml",
        (RESULT,),
        output="optional",
    ),
)
