"""From a measure to module labels: overlap, linkage, tree cut and refinement."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Ints
from genewire.model.record import Journal
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.labels import members_by_label, number_by_size
from genewire.modules.linkage import average_linkage, linkage_nbytes
from genewire.modules.options import ModuleOptions
from genewire.modules.refinement import merge_close_modules, prune, reassign
from genewire.modules.tree_cut import cut_tree
from genewire.topology.adjacency import Adjacency
from genewire.topology.overlap import topological_overlap
from genewire.topology.paths import panel_nbytes

_USUAL_MIN_SIZE = 20


def detection_nbytes(size: int, engine: Engine) -> int:
    return Triangle.nbytes(size) + max(panel_nbytes(size, engine), linkage_nbytes(size))


def detect_modules(
    measure: TiledMatrix,
    eigengenes: Eigengenes,
    samples: int,
    options: ModuleOptions,
    engine: Engine,
    journal: Journal,
) -> Ints:
    """A label for each gene: 1 for the largest module, 0 for none.

    `samples` sets the significance of a reassignment. As in WGCNA, it counts all of the input's
    samples, including any that were set aside.
    """
    min_size = options.min_module_size or min(_USUAL_MIN_SIZE, measure.size / 2)
    with journal.stage("overlap"):
        network = Adjacency(measure, options, keep_sign=options.overlap_type == "signed")
        overlap = topological_overlap(network, engine)
    with journal.stage("tree"):
        labels = cut_tree(
            average_linkage(overlap),
            overlap,
            min_size=min_size,
            deep_split=options.deep_split,
            pam_respects_tree=options.pam_respects_tree,
        )
    with journal.stage("refinement"):
        return _refine(labels, eigengenes, samples, min_size, options) if labels.any() else labels


def _refine(
    labels: Ints, eigengenes: Eigengenes, samples: int, min_size: float, options: ModuleOptions
) -> Ints:
    as_cut = [genes for label, genes in members_by_label(labels).items() if label]
    kme = eigengenes.membership(np.arange(len(labels)), eigengenes.of(as_cut))
    if options.network_type == "unsigned":
        kme = np.abs(kme)
    labels = prune(labels, kme, min_size)
    labels = reassign(labels, kme, samples, options.reassign_threshold, min_size)
    return number_by_size(merge_close_modules(labels, eigengenes, options.merge_height))
