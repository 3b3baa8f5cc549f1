"""From a measure to module labels: overlap, linkage, tree cut and refinement.

Labels are by gene: 1 for the largest module, 0 for none.
"""

import numpy as np

from genewire.association.catalogue import Measure
from genewire.compute.checkpoints import UNSAVED, Parts
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import TiledMatrix
from genewire.model.arrays import Floats, Ints
from genewire.model.labels import members_by_module, number_by_size
from genewire.model.wording import counted
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.linkage import average_linkage
from genewire.modules.options import CutOptions, ModuleOptions
from genewire.modules.refinement import merge_close_modules, prune, reassign
from genewire.modules.tree_cut import dynamic_cut, fixed_cut
from genewire.topology.adjacency import Adjacency
from genewire.topology.matrix_square import require_for_square, square_nbytes
from genewire.topology.options import OverlapOptions
from genewire.topology.tom import topological_overlap


def require_for_modules(genes: int, engine: Engine) -> None:
    require_for_square(genes, engine, f"Finding modules among {counted(genes, 'gene')}")


def measure_pairs(
    values: Floats, measure: Measure, engine: Engine, reserve: int = 0
) -> TiledMatrix:
    """The measure, cached if it is costly and leaves room for the overlap and `reserve` bytes."""
    engine.limit_tiles(measure.largest_tile(values.shape[1]))
    reserve += square_nbytes(len(values), engine)
    return engine.cache(measure.prepare(values), "Measuring pairs", reserve)


def measure_overlap(
    measure: TiledMatrix, options: OverlapOptions, engine: Engine, parts: Parts = UNSAVED
) -> Stored:
    """The similarity that genes are clustered by."""
    network = Adjacency(measure, options, keep_sign=options.overlap_type == "signed")
    if options.overlap_type == "none":
        return engine.store(network, "Adjacency")
    return topological_overlap(network, engine, options.overlap_denominator, parts)


def labels_from_overlap(overlap: Stored, options: CutOptions, engine: Engine) -> Ints:
    """The branches of the overlap's tree, before any refinement."""
    tree = average_linkage(overlap, engine)
    if options.tree_cut == "fixed":
        return fixed_cut(tree, options)
    return dynamic_cut(tree, overlap, options)


def refine(
    labels: Ints, eigengenes: Eigengenes, samples: int, options: ModuleOptions
) -> tuple[Ints, Ints]:
    """The labels after pruning and reassignment, and then after merging.

    `samples` sets the significance of a reassignment. As in WGCNA, it counts all of the input's
    samples, including any that were set aside.
    """
    if not (options.refines and labels.any()):
        return labels, labels
    as_cut = list(members_by_module(labels).values())
    kme = eigengenes.membership(np.arange(len(labels)), eigengenes.of(as_cut))
    if options.network_type == "unsigned":
        kme = np.abs(kme)
    min_size = options.min_size(len(labels))
    labels = prune(labels, kme, min_size, options)
    labels = reassign(labels, kme, samples, options.reassign_threshold, min_size)
    return labels, number_by_size(merge_close_modules(labels, eigengenes, options.merge_height))
