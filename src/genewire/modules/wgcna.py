"""WGCNA's modules: average linkage on the TOM, a tree cut, and refinement by eigengenes.

A dynamic tree cut reads the TOM, which is not saved. So a tree that may be recut is cut at every
depth at once.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from genewire.association.catalogue import Measure
from genewire.association.measuring import time_a_pair
from genewire.compute.engine import Engine
from genewire.compute.stored import Triangle
from genewire.compute.workspace import Arrays, Cost, digest, product_rate
from genewire.model.arrays import Floats, Ints
from genewire.model.messages import counted
from genewire.model.results.analysis import Tree
from genewire.modules.detection import Detection, Partition
from genewire.modules.eigengenes import refine
from genewire.modules.linkage import Dendrogram, average_linkage, group_means, lay_out
from genewire.modules.options import DEEP_SPLITS, CutOptions
from genewire.modules.tree_cut import dynamic_cuts, fixed_cut
from genewire.topology.graph import Graph
from genewire.topology.tom import count_passes, require_for_square, square_nbytes

_MAP_SIZE = 200

_PAIR_WORK, _TREE_WORK = 4500, 1300
"""For each pair: all but the cubic step; and the part of it that takes one thread."""

_CUBIC_WORK = 1.2
"""Times n³: the TOM, and the clustering coefficients of a usual share of unassigned genes."""

_CHANGES = {
    "tree": "the input or the network's options differ from the earlier result's",
    "cuts": "this dynamic tree cut differs from the earlier one in more than --deep-split",
}


def require_room(genes: int, engine: Engine) -> None:
    require_for_square(genes, engine, f"Finding modules among {counted(genes, 'gene')}")


def cost(measure: Measure, values: Floats, genes: int, engine: Engine) -> Cost:
    each, costly = time_a_pair(measure, values)
    nbytes = square_nbytes(genes, engine)
    cached = costly and engine.fits(nbytes + Triangle.nbytes(genes))
    pairs = len(values) ** 2 / 2 + (not cached) * (1 + count_passes(genes, engine)) * genes**2 / 2
    parallel = each * pairs + (_CUBIC_WORK * genes**3 + _PAIR_WORK * genes**2 / 2) / product_rate()
    seconds = parallel / engine.threads + _TREE_WORK * genes**2 / 2 / product_rate()
    return Cost(seconds, nbytes + cached * Triangle.nbytes(genes))


def partition(detection: Detection) -> Partition:
    graph, eigengenes, options, work, *_ = detection
    fingerprints = {"tree": graph.fingerprint(options.tom)}
    if options.cut.tree_cut == "dynamic":
        cut = options.cut.by_name().values()
        fingerprints["cuts"] = digest(each.value for each in cut if each.name != "deep_split")
    branches = _reused(detection, fingerprints) or _grown(detection, fingerprints)
    if eigengenes is None:
        return branches
    unmerged = labels = branches.labels
    if options.refines:
        # As in WGCNA, the significance of a move counts the samples that were set aside too.
        samples = [len(network.data.given.samples) for network in graph.coexpression]
        signed = graph.coexpression[0].rule.network_type != "unsigned"
        rules = options.cut.min_size(len(labels)), signed, options.refinement
        with work.journal.stage("refinement"):
            unmerged, labels = refine(labels, eigengenes, samples, *rules)
    return replace(branches, labels=labels, unmerged=unmerged)


def _reused(detection: Detection, fingerprints: Mapping[str, str]) -> Partition | None:
    graph, _, options, work, earlier, _ = detection
    if earlier is None or earlier.dendrogram is None:
        return None
    if changed := [
        key for key in fingerprints if earlier.fingerprints.get(key) != fingerprints[key]
    ]:
        message = f"The TOM is computed anew: {_CHANGES[changed[0]]}."
        work.journal.decide("recut", False, message, "--recut")
        return None
    work.journal.decide("recut", True, "Reused the earlier result's tree.", "--recut")
    tree, leaves = earlier.dendrogram, earlier.modules["leaf"][graph.genes].to_numpy(np.int64)
    if tree.cuts is not None:  # the genes may be given in another order now
        tree = replace(tree, cuts=tree.cuts.reindex(graph.given.rename("gene"), fill_value=0))
    labels = _branches(tree, leaves, graph, options.cut)
    return Partition(labels, tree=tree, leaves=leaves, fingerprints=earlier.fingerprints)


def _grown(detection: Detection, fingerprints: Mapping[str, str]) -> Partition:
    graph, _, options, work, _, for_recuts = detection
    n, depths = len(graph.genes), DEEP_SPLITS if for_recuts else [options.cut.deep_split]

    def grow() -> Arrays:
        with work.journal.stage("overlap"):
            parts = work.checkpoints.parts("overlap", lambda: fingerprints["tree"])
            tom, exponents = graph.tom(options.tom, work.engine, parts)
        with work.journal.stage("tree"):
            merges = average_linkage(tom, work.engine)
            means = group_means(tom, _runs(n)[lay_out(merges).places]).astype(np.float32)
            is_dynamic = options.cut.tree_cut == "dynamic"
            cuts = dynamic_cuts(merges, tom, options.cut, depths) if is_dynamic else []
        return {
            **merges._asdict(),
            "map": means,
            "cuts": np.array(cuts),
            "exponents": np.array(exponents),
        }

    grown = work.checkpoints.once("tree", lambda: repr((fingerprints, depths)), grow)
    merges = Dendrogram(grown["children"], grown["heights"])
    layout = lay_out(merges)
    left, right = np.concatenate([layout.places, np.arange(n, 2 * n)])[merges.children].T
    first = pd.Index(np.unique(_runs(n), return_index=True)[1], name="leaf")
    cuts = {
        f"deep_split_{d}": graph.for_given_genes(cut)
        for d, cut in zip(depths, grown["cuts"], strict=False)
    }
    tree = Tree(
        tree=pd.DataFrame(
            {"left": left, "right": right, "height": merges.heights, "size": layout.size[n:]}
        ),
        overlap_map=pd.DataFrame(grown["map"], first, [str(leaf) for leaf in first]),
        cuts=pd.DataFrame(cuts, graph.given.rename("gene")) if cuts else None,
    )
    return Partition(
        _branches(tree, layout.places, graph, options.cut),
        tree=tree,
        leaves=layout.places,
        fingerprints=fingerprints,
        exponents=grown["exponents"].tolist(),
    )


def _branches(tree: Tree, leaves: Ints, graph: Graph, options: CutOptions) -> Ints:
    """The labels of the cut, before any refinement."""
    if options.tree_cut == "dynamic":
        assert tree.cuts is not None
        return tree.cuts[f"deep_split_{options.deep_split}"][graph.genes].to_numpy(np.int64)
    merges = Dendrogram(tree.tree[["left", "right"]].to_numpy(), tree.tree["height"].to_numpy())
    return fixed_cut(merges, options)[leaves]


def _runs(leaves: int) -> Ints:
    """For each place in the tree, its row of the map of the TOM."""
    return np.arange(leaves) * min(_MAP_SIZE, leaves) // leaves
