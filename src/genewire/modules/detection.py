"""The one way from a network to its modules, whatever the method and whoever asks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from genewire.compute.engine import Engine
from genewire.compute.workspace import Cost, Workspace
from genewire.model.arrays import Floats, Ints
from genewire.model.messages import GenewireError
from genewire.model.results.analysis import Modules, Tree
from genewire.modules.chance import judge_against_chance
from genewire.modules.eigengenes import Eigengenes, JointEigengenes
from genewire.modules.options import ModuleOptions
from genewire.store.saving import loaded
from genewire.topology.graph import Graph
from genewire.topology.options import CoexpressionOptions


class Detection(NamedTuple):
    """All that a module method is given.

    Attributes
    ----------
    eigengenes
        Those of the expression matrices behind the graph; None for a given network.
    earlier
        A result on the same input, of which the method may reuse what still holds.
    for_recuts
        Whether to prepare, at some cost, all that a later recut could reuse.
    """

    graph: Graph
    eigengenes: JointEigengenes | None
    options: ModuleOptions
    work: Workspace
    earlier: Modules | None
    for_recuts: bool


@dataclass(frozen=True, eq=False)
class Partition:
    """The modules of a network. Arrays are by analysed gene.

    Attributes
    ----------
    labels
        1 for the largest module, and 0 for none.
    unmerged
        The labels before similar modules were merged.
    tree, leaves
        The dendrogram, if the method grows one, and each gene's place in it from the left.
    fingerprints
        Digests of all that the reusable parts depend on.
    exponents
        By which each expression matrix of a consensus was calibrated.
    eigengenes
        They have computed those of the modules already.
    """

    labels: Ints
    unmerged: Ints | None = None
    tree: Tree | None = None
    leaves: Ints | None = None
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    exponents: Sequence[float] = ()
    eigengenes: JointEigengenes | None = None


def detect(
    graph: Graph,
    options: ModuleOptions,
    work: Workspace,
    earlier: Modules | None = None,
    *,
    for_recuts: bool = False,
    against_chance: bool = True,
) -> Partition:
    """Find the modules by the chosen method, and judge them against chance."""
    work, networks = work.with_tiles_up_to(graph.largest_tile), graph.coexpression
    by_matrix = [Eigengenes(each.analysed.values, each.measure, work.engine) for each in networks]
    eigengenes = JointEigengenes(by_matrix, graph.agreement) if networks else None
    detection = Detection(graph, eigengenes, options, work, earlier, for_recuts)
    found = options.chosen_method.implementation.partition(detection)
    for network in networks:
        network.pairs.release()
    labels = found.labels
    if networks and against_chance:
        asked = options.refinement.drop_chance
        dissolve = networks[0].chose_power if asked is None else asked
        with work.journal.stage("refinement"):
            labels = judge_against_chance(labels, by_matrix, dissolve, work.journal)
    return replace(found, labels=labels, eigengenes=eigengenes)


def module_cost(
    values: Floats, network: CoexpressionOptions, options: ModuleOptions, engine: Engine
) -> Cost:
    genes = network.adjacency.count_kept(len(values))
    return options.chosen_method.implementation.cost(
        network.association.chosen(), values, genes, engine
    )


def plan_detection(genes: int, options: ModuleOptions, engine: Engine) -> Modules | None:
    """Stop for what can be known to fail, and return the result to recut, if there is one."""
    options.chosen_method.implementation.require_room(genes, engine)
    if options.recut is None:
        return None
    earlier = loaded(options.recut)
    if (modules := earlier.part(Modules)) is None:
        raise GenewireError(
            f"--recut needs a result of modules or run, not a {type(earlier).__name__}."
        )
    return modules
