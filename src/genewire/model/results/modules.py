"""Modules and their network concepts."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.results.interpretation import Interpretation
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Concepts(Result):
    """Network concepts (Dong and Horvath 2007), each within one module.

    The suffix ``_cf`` marks a conformity-based concept, and ``_cf_app`` an approximate one.

    Attributes
    ----------
    concepts
        By module, 0 being the unassigned genes: size, factorizability; density, centralization,
        heterogeneity and clustering in all three families; mean_conformity, converged; hub, the
        most connected gene, and hub_overlap, the others' mean overlap with it;
        clustering_expected (11), hub_overlap_expected (14), clustering_of_connectivity.
    gene_concepts
        By gene: module, conformity; connectivity and clustering in all three families;
        hub_overlap, missing for the hub; conformity_expected (16), conformity_closed_form (20).
    observations
        One row for each relationship of Observations 1 to 4: observation, level, observed,
        expected, points, mean_observed, mean_expected, r_squared, r_squared_given_size.
    size_correlations
        By concept, its correlation with module size: with_unassigned and modules_only.
    pair_concepts
        On request, by pair of genes in a module: module, source, target, adjacency; overlap in
        all three families; overlap_expected (12), overlap_of_connectivity.
    """

    concepts: pd.DataFrame
    gene_concepts: pd.DataFrame
    observations: pd.DataFrame
    size_correlations: pd.DataFrame
    pair_concepts: pd.DataFrame | None = None

    def summary(self) -> list[str]:
        values = self.concepts["factorizability"].dropna()
        parts = {
            "in modules (mean)": values[values.index != 0],
            "among unassigned genes": values[values.index == 0],
        }
        found = [f"{part.mean():.2f} {where}" for where, part in parts.items() if len(part)]
        return [f"Factorizability: {', '.join(found) or 'undefined'}"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Modules(Concepts, Interpretation):
    """Modules, with their concepts. What needs expression values is None for a given network.

    Attributes
    ----------
    modules
        By gene, in input order: module (0 is unassigned, 1 the largest), color, kme,
        connectivity, conformity; leaf, its place in the tree from the left (missing for a gene
        that was set aside); unmerged, its label before modules were merged; symbol, if the
        input has one.
    tree
        The dendrogram as SciPy's linkage matrix: left, right, height, size. Nodes 0 to n − 1 are
        the leaves, in drawing order, and row t makes node n + t.
    overlap_map
        Mean topological overlap between runs of leaves; square, and labelled by each run's first
        leaf.
    hub_links
        The strongest links among each module's most connected genes: module, source, target,
        weight (the adjacency).
    cuts
        By gene, its branch in a dynamic cut at each depth: deep_split_0 to deep_split_4.
    fingerprints
        Digests of the prepared values, and of all that `tree` and `cuts` depend on, by which a
        later run knows what it may reuse.
    eigengenes
        Samples × modules, as ME0, ME1 and so on.
    kme
        Genes × modules, as kME0, kME1 and so on.
    soft_threshold
        The scale-free fit of each candidate power.
    power
        The power used; None under a hard threshold.
    """

    modules: pd.DataFrame
    tree: pd.DataFrame
    overlap_map: pd.DataFrame
    hub_links: pd.DataFrame
    cuts: pd.DataFrame | None = None
    fingerprints: dict[str, str]
    eigengenes: pd.DataFrame | None = None
    kme: pd.DataFrame | None = None
    soft_threshold: pd.DataFrame | None = None
    power: float | None = None

    def summary(self) -> list[str]:
        labels = self.modules["module"]
        sizes = labels[labels != 0].value_counts()
        span = f"{sizes.min():,} to " if sizes.nunique() > 1 else ""
        found = f"{len(sizes)}, of {span}{sizes.max():,} genes" if len(sizes) else "0"
        unassigned = f"{(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        return [
            f"Modules: {found}; {unassigned}",
            *Concepts.summary(self),
            *Interpretation.summary(self),
        ]
