"""A network's tree and its cuts: grown, or taken from an earlier result."""

from dataclasses import fields
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.api.job import Job
from genewire.api.modules.graph import Graph
from genewire.api.modules.options import DetectionOptions
from genewire.compute.checkpoints import Arrays, digest
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.results.modules import Modules
from genewire.modules.linkage import Dendrogram, average_linkage, group_means, lay_out
from genewire.modules.options import DEEP_SPLITS, CutOptions
from genewire.modules.tree_cut import dynamic_cuts, fixed_cut
from genewire.store.loading import load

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
    def grow() -> Arrays:
        with job.journal.stage("overlap"):
            parts = job.checkpoints.parts("overlap", lambda: fingerprints["tree"])
            overlap = graph.overlap(job.engine, parts)
        with job.journal.stage("tree"):
            return _all_that_needs(overlap, options, job.engine)

    grown = job.checkpoints.once("tree", lambda: repr(fingerprints), grow)
    merges, n = Dendrogram(grown["children"], grown["heights"]), len(graph.genes)
    layout = lay_out(merges)
    left, right = np.concatenate([layout.places, np.arange(n, 2 * n)])[merges.children].T
    tree = {"left": left, "right": right, "height": merges.heights, "size": layout.size[n:]}
    cuts = None
    if "cuts" in grown:
        cuts = pd.DataFrame(grown["cuts"], graph.genes, [f"deep_split_{d}" for d in DEEP_SPLITS])
    first = pd.Index(np.unique(_runs(n), return_index=True)[1], name="leaf")
    overlap_map = pd.DataFrame(grown["map"], first, [str(leaf) for leaf in first])
    return Tree(layout.places, pd.DataFrame(tree), overlap_map, cuts, fingerprints)


def _all_that_needs(overlap: Stored, options: CutOptions, engine: Engine) -> Arrays:
    merges = average_linkage(overlap, engine)
    means = group_means(overlap, _runs(overlap.size)[lay_out(merges).places])
    grown = {**merges._asdict(), "map": means.astype(np.float32)}
    if options.tree_cut == "dynamic":
        grown["cuts"] = np.transpose(dynamic_cuts(merges, overlap, options, DEEP_SPLITS))
    return grown


def _runs(leaves: int) -> Ints:
    """For each place in the tree, its row of the overlap map."""
    return np.arange(leaves) * min(_MAP_SIZE, leaves) // leaves
