"""Refining modules by their eigengenes in several tables at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.model.arrays import Floats, Ints, Singles
from genewire.model.labels import members_by_module, number_by_size
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.options import ModuleOptions
from genewire.modules.refinement import merge_close_modules, prune, reassign


@dataclass(frozen=True)
class ConsensusEigengenes:
    """Eigengenes in tables of the same genes. A `quantile` of 0 lets the weakest table decide."""

    tables: Sequence[Eigengenes]
    quantile: float

    def similarity(self, groups: list[Ints]) -> Singles:
        by_table = [table.similarity(groups) for table in self.tables]
        agreed: Singles = np.quantile(by_table, self.quantile, axis=0).astype(np.float32)
        return agreed

    def membership(self, groups: list[Ints]) -> Floats:
        """Tables × genes × groups."""
        genes = np.arange(len(self.tables[0].values))
        return np.array([table.membership(genes, table.of(groups)) for table in self.tables])


def refine_consensus(labels: Ints, eigengenes: ConsensusEigengenes, options: ModuleOptions) -> Ints:
    """Prune, reassign and merge as in one table, by what the tables agree on."""
    if not (options.refines and labels.any()):
        return labels
    kme = eigengenes.membership(list(members_by_module(labels).values()))
    if options.network_type == "unsigned":
        kme = np.abs(kme)
    min_size = options.min_size(len(labels))
    labels = prune(labels, np.quantile(kme, eigengenes.quantile, axis=0), min_size, options)
    wishes = np.array(
        [
            reassign(labels, own, table.values.shape[1], options.reassign_threshold, min_size=0)
            for own, table in zip(kme, eigengenes.tables, strict=True)
        ]
    )
    moved = np.where((wishes == wishes[0]).all(axis=0), wishes[0], labels)
    labels = np.where(np.bincount(labels, moved == labels)[moved] >= min_size, moved, 0)
    return number_by_size(merge_close_modules(labels, eigengenes, options.merge_height))
