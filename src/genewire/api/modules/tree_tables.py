"""A network's tree and its cuts: grown, or taken from an earlier result."""

from dataclasses import fields
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.api.job import Job
from genewire.api.modules.graph import Graph, digest
from genewire.api.modules.options import DetectionOptions
from genewire.compute.triangle import Triangle
from genewire.io.loading import load
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.results.modules import Modules
from genewire.modules.layout import group_means, lay_out
from genewire.modules.linkage import Dendrogram, average_linkage
from genewire.modules.options import DEEP_SPLITS, CutOptions
from genewire.modules.tree_cut import dynamic_cuts, fixed_cut

_MAP_SIZE = 200


class Tree(NamedTuple):
    """Fields of `Modules`, with `cuts` and the `leaves` by analysed gene."""

    leaves: Ints
    tree: pd.DataFrame
    overlap_map: pd.DataFrame
    cuts: pd.DataFrame | None
    fingerprints: dict[str, str]

    def labels(self, options: CutOptions) -> Ints:
        if options.tree_cut == "dynamic":
            assert self.cuts is not None
            return self.cuts[f"deep_split_{options.deep_split}"].to_numpy(np.int64)
        merges = Dendrogram(self.tree[["left", "right"]].to_numpy(), self.tree["height"].to_numpy())
        return fixed_cut(merges, options)[self.leaves]


def load_earlier(recut: object) -> Modules | None:
    earlier = load(recut) if isinstance(recut, str | PathLike) else recut
    if earlier is None or isinstance(earlier, Modules):
        return earlier
    raise GenewireError(
        f"--recut needs a result of modules or run, not a {type(earlier).__name__}."
    )


def tree_of(
    graph: Graph, earlier: Modules | None, options: DetectionOptions, job: Job[Any]
) -> Tree:
    """A dynamic cut reads the overlap, which is not saved. So every `deep_split` is cut at once."""
    fingerprints = {"tree": graph.fingerprint()}
    if options.tree_cut == "dynamic":
        names = (field.name for field in fields(CutOptions) if field.name != "deep_split")
        fingerprints["cuts"] = digest(getattr(options, name) for name in names)
    if earlier is None:
        return _grow(graph, fingerprints, options, job)
    changed = [key for key, value in fingerprints.items() if earlier.fingerprints.get(key) != value]
    if not changed:
        job.journal.decide("recut", True, "Reused the earlier result's tree.", "--recut")
        leaves = earlier.modules["leaf"][graph.genes].to_numpy(np.int64)
        cuts = None if earlier.cuts is None else earlier.cuts.loc[graph.genes]
        return Tree(leaves, earlier.tree, earlier.overlap_map, cuts, earlier.fingerprints)
    cause = {
        "tree": "the input or the network's options differ from the earlier result's",
        "cuts": "this dynamic cut differs from the earlier one in more than --deep-split",
    }
    message = f"The overlap is computed anew: {cause[changed[0]]}."
    job.journal.decide("recut", False, message, "--recut")
    return _grow(graph, fingerprints, options, job)


def _grow(graph: Graph, fingerprints: dict[str, str], options: CutOptions, job: Job[Any]) -> Tree:
    with job.journal.stage("overlap"):
        overlap = graph.overlap(job.engine)
    with job.journal.stage("tree"):
        merges, n = average_linkage(overlap), overlap.size
        layout = lay_out(merges)
        left, right = np.concatenate([layout.places, np.arange(n, 2 * n)])[merges.children].T
        tree = {"left": left, "right": right, "height": merges.heights, "size": layout.size[n:]}
        cuts = None
        if options.tree_cut == "dynamic":
            labels = np.transpose(dynamic_cuts(merges, overlap, options, DEEP_SPLITS))
            cuts = pd.DataFrame(labels, graph.genes, [f"deep_split_{d}" for d in DEEP_SPLITS])
        overlap_map = _overlap_map(overlap, layout.places)
    return Tree(layout.places, pd.DataFrame(tree), overlap_map, cuts, fingerprints)


def _overlap_map(overlap: Triangle, places: Ints) -> pd.DataFrame:
    runs = np.arange(overlap.size) * min(_MAP_SIZE, overlap.size) // overlap.size
    first = pd.Index(np.unique(runs, return_index=True)[1], name="leaf")
    means = group_means(overlap, runs[places]).astype(np.float32)
    return pd.DataFrame(means, first, [str(leaf) for leaf in first])
