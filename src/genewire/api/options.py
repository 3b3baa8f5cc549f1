"""The groups of options that each public function takes. This imports nothing heavy.

The docstring of a command's class is that command's help.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genewire.association.options import MeasureOptions, TimeOptions
from genewire.compute.options import ComputeOptions, MessageOptions
from genewire.inference.options import EdgeOptions, InferenceOptions
from genewire.interpret.options import InterpretOptions, PreservationOptions
from genewire.model.messages import GenewireError
from genewire.model.options import ByGene, Idle, Options, option
from genewire.modules.options import (
    AgreementOptions,
    ModuleOptions,
    ReferenceOptions,
    RefineOptions,
    ResampleOptions,
)
from genewire.preparation.options import DataOptions
from genewire.reading.options import ReadOptions
from genewire.topology.options import (
    CoexpressionOptions,
    ConceptOptions,
    GivenNetworkOptions,
    TomOptions,
)
from genewire.validation.options import ScoringOptions, SimulationOptions

_OF_EXPRESSION_VALUES = {"traits", "formula", "subject"}.union(
    DataOptions.names(), MeasureOptions.names(), RefineOptions.names()
)


class JobOptions(Options):
    """What every function takes that computes. Its subclasses only compose groups."""

    section = "Output"

    output: Path | str | None = option(None, tier="main", is_parameter=False)
    """Where to save the result. Default: nowhere."""
    resources: ComputeOptions = ComputeOptions()
    messages: MessageOptions = MessageOptions()


class ReadingOptions(Options):
    """The options of `read`."""

    reading: ReadOptions = ReadOptions()
    messages: MessageOptions = MessageOptions()


class PreparingOptions(JobOptions):
    """The options of `prepare`."""

    lacks = ("output",)

    data: DataOptions = DataOptions()


class ScanningOptions(JobOptions):
    """The options of `pick_soft_threshold`."""

    lacks = ("power", "threshold", "most_connected")

    data: DataOptions = DataOptions()
    coexpression: CoexpressionOptions = CoexpressionOptions()


class AdjacencyFrameOptions(JobOptions):
    """The options of `adjacency`."""

    lacks = ("output",)

    data: DataOptions = DataOptions()
    coexpression: CoexpressionOptions = CoexpressionOptions()


class TomFrameOptions(AdjacencyFrameOptions):
    """The options of `tom`."""

    tom: TomOptions = TomOptions()


class AssociateOptions(JobOptions):
    """The gene × gene matrix of a measure, as .tsv or .npy."""

    data: DataOptions = DataOptions()
    association: MeasureOptions = MeasureOptions()
    time_series: TimeOptions = TimeOptions()

    def idle(self) -> Iterator[Idle]:
        yield from super().idle()
        yield from self.time_series.unread_columns()


class InferOptions(JobOptions):
    """A gene regulatory network, as a .tsv file of edges."""

    section = EdgeOptions.section

    data: DataOptions = DataOptions()
    inference: InferenceOptions = InferenceOptions()
    threshold: float | None = option(None, least=0, tier="expert")
    """Short for --edge-threshold, since there are no modules to find."""

    @property
    def settled(self) -> InferenceOptions:
        short = {} if self.threshold is None else {"edge_threshold": self.threshold}
        return self.inference.updated(short)

    def check(self) -> None:
        super().check()
        if self.inference.edges.edge_threshold not in (None, self.settled.edges.edge_threshold):
            raise GenewireError("--threshold and --edge-threshold are one option. Give one.")

    def idle(self) -> Iterator[Idle]:
        for names, reason in super().idle():
            yield Idle([*names, "threshold"] if "edge_threshold" in names else names, reason)
        if (method := self.inference.edges.chosen_method).measure is None:
            remedy = "Leave it out, or give a --method that takes one, such as dcntc or clr"
            yield Idle(["measure"], f"has no meaning for {method.name}. {remedy}")


class AnalysisOptions(Options):
    """How a co-expression network is built, and its modules found and described."""

    coexpression: CoexpressionOptions = CoexpressionOptions()
    detection: ModuleOptions = ModuleOptions()
    concepts: ConceptOptions = ConceptOptions()


class RunOptions(JobOptions):
    """A gene regulatory network, co-expression modules and a report."""

    example: bool = option(False, tier="main")
    """Analyse simulated example data, in place of a file."""
    data: DataOptions = DataOptions()
    inference: InferenceOptions = InferenceOptions()
    analysis: AnalysisOptions = AnalysisOptions()
    interpretation: InterpretOptions = InterpretOptions()


class InspectOptions(RunOptions):
    """What a run would read and decide, and its time and memory."""

    lacks = ("example",)


class GraphJobOptions(JobOptions):
    """What the functions take that start from an expression matrix or from a given network."""

    data: DataOptions = DataOptions()
    analysis: AnalysisOptions = AnalysisOptions()
    given: GivenNetworkOptions = GivenNetworkOptions()

    def idle(self) -> Iterator[Idle]:
        if self.given.network is not None:
            yield Idle(_OF_EXPRESSION_VALUES, "needs an expression matrix, not a network")
        for idle in super().idle():
            # The concepts of a given network may describe its TOM, whatever is clustered.
            if self.given.network is None or "overlap_denominator" not in idle.names:
                yield idle


class FindModulesOptions(GraphJobOptions):
    """Co-expression modules, or those of a --network, into a folder."""

    interpretation: InterpretOptions = InterpretOptions()


class NetworkConceptsOptions(GraphJobOptions):
    """The network concepts of each module, into a folder."""

    section = ConceptOptions.section

    modules: Path | str | ByGene | Any = option(None, tier="main")
    """Modules to describe: a table with the columns gene and module. Default: find them."""
    whole: bool = option(False, tier="main")
    """Describe the whole network, as module 1."""

    @property
    def finds_modules(self) -> bool:
        return self.modules is None and not self.whole

    def check(self) -> None:
        super().check()
        if self.whole and self.modules is not None:
            raise GenewireError("--whole and --modules exclude each other. Give one of them.")

    def idle(self) -> Iterator[Idle]:
        if not self.finds_modules:
            read = set() if self.given.network is None else {"overlap_denominator"}
            yield Idle(
                set(ModuleOptions.names()) - read, "has no effect where the modules are given"
            )
        yield from super().idle()


class CompareOptions(JobOptions):
    """Whether modules are preserved in another expression matrix.

    The options for reading and preparing apply to that matrix.
    """

    preservation: PreservationOptions = PreservationOptions()
    origin: ReferenceOptions = ReferenceOptions()
    data: DataOptions = DataOptions()


class ConsensusOptions(JobOptions):
    """The modules that several matrices share, into a folder.

    The defaults are those of WGCNA's blockwiseConsensusModules.
    """

    lacks = ("most_connected", "recut")

    agreement: AgreementOptions = AgreementOptions()
    data: DataOptions = DataOptions()
    coexpression: CoexpressionOptions = CoexpressionOptions()
    detection: ModuleOptions = ModuleOptions(
        tom=TomOptions(overlap_type="unsigned"),
        # R documents a threshold of 1e-4 here, but moves no gene at any.
        refinement=RefineOptions(min_kme_to_stay=0.2, reassign_threshold=0.0),
    )


class StabilityOptions(JobOptions):
    """Whether modules are found again in subsets of the samples."""

    resampling: ResampleOptions = ResampleOptions()
    origin: ReferenceOptions = ReferenceOptions()


class EvaluateOptions(JobOptions):
    """A network's scores against the true one, each beside chance."""

    scoring: ScoringOptions = ScoringOptions()


class SimulateOptions(JobOptions):
    """Expression data with known edges, into a folder."""

    simulation: SimulationOptions = SimulationOptions()
