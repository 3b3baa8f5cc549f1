"""The results of an analysis: associations, networks, modules and whole studies."""

from collections.abc import Mapping
from dataclasses import field
from typing import Self

import numpy as np
import pandas as pd

from genewire.model.expression import Prepared
from genewire.model.messages import a_few, counted, duration
from genewire.model.results.base import NOT_STORED, Composite, Result, Tables, as_lines

SIGNIFICANT = 0.05
"""The false discovery rate below which summaries name a finding."""

_PREVIEW = 4


class Concepts(Result):
    """Network concepts (Dong and Horvath 2007), each within one module.

    The suffix ``_cf`` marks a conformity-based concept, and ``_cf_app`` an approximate one.

    Attributes
    ----------
    concepts
        By module, 0 being the unassigned genes: size, factorizability; density, centralization,
        heterogeneity and clustering in all three families; mean_conformity, converged; hub, the
        most connected gene, and hub_overlap, the others' mean TOM with it;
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
        On request, by pair of genes in a module: module, source, target, adjacency; overlap (the
        TOM) in all three families; overlap_expected (12), overlap_of_connectivity.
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


class Interpretation(Tables):
    """Samples, hubs, traits and enrichment. The unassigned genes are never tested.

    Attributes
    ----------
    samples
        By sample: analysed, outlier_score, outlier, PC1 to PC5 (or fewer), and then the traits.
    components
        By principal component: variance (its share), the trait that it follows most, and
        explained (the share of the component that this trait explains).
    hubs
        Each module's most central genes: module, rank, gene, kme and, where known, symbol.
    traits
        A row for each module and test: module, trait, kind, n, cor, f, df1, df2, p and fdr.
        Kind is numeric, binary (``sex=Male``), level (``time=Day4``, against the other levels),
        factor (all levels at once, so cor has no sign) or interaction.
    gene_significance
        By gene: its correlation with each numeric, binary and level trait, named as in `traits`.
    enrichment
        Best first: module, set, description, aspect, overlap, module_size, set_size, background,
        fold, p, fdr and genes.
    """

    samples: pd.DataFrame | None = None
    components: pd.DataFrame | None = None
    hubs: pd.DataFrame | None = None
    traits: pd.DataFrame | None = None
    gene_significance: pd.DataFrame | None = None
    enrichment: pd.DataFrame | None = None

    def summary(self) -> list[str]:
        lines = []
        for title, tests, column, verb in (
            ("Traits", self.traits, "trait", "associated"),
            ("Enrichment", self.enrichment, "set", "enriched"),
        ):
            if tests is not None:
                found = tests[tests["fdr"] < SIGNIFICANT].sort_values("p", kind="stable")
                modules = counted(found["module"].nunique(), "module")
                named = f" ({a_few(found[column].unique(), 3)})" if len(found) else ""
                lines.append(f"{title}: {modules} {verb} at FDR < {SIGNIFICANT}{named}")
        return lines


class PowerScan(Result):
    """How nearly scale-free each candidate soft threshold makes the co-expression network.

    Attributes
    ----------
    soft_threshold
        By power: r_squared, slope and truncated_r_squared of the scale-free fit; mean_k, median_k
        and max_k of the connectivities; density, centralization and heterogeneity.
    power
        The one that genewire would choose.
    prepared
        The expression matrix that was scanned, for the next step. It is not saved.
    """

    saved_as = "file"

    soft_threshold: pd.DataFrame
    power: int
    prepared: Prepared | None = field(default=None, metadata=NOT_STORED)

    def summary(self) -> list[str]:
        shown = self.soft_threshold[["r_squared", "slope", "mean_k"]]
        return [*as_lines(shown, 2), f"Soft threshold: power {self.power}"]


class Tree(Tables):
    """The dendrogram of the genes, and what a recut needs of the TOM that it was grown from.

    Attributes
    ----------
    tree
        SciPy's linkage matrix: left, right, height, size. Nodes 0 to n − 1 are the leaves, in
        drawing order, and row t makes node n + t.
    overlap_map
        The mean TOM between runs of leaves; square, and labelled by each run's first leaf.
    cuts
        By gene, its branch in the dynamic tree cut at each depth: deep_split_0 to deep_split_4.
    """

    tree: pd.DataFrame
    overlap_map: pd.DataFrame
    cuts: pd.DataFrame | None = None


class Modules(Composite):
    """Co-expression modules. What needs expression values is None for a given network.

    The tables of its three parts are its own as well, as in ``result.traits``.

    Attributes
    ----------
    modules
        By gene, in input order: module (0 is unassigned, 1 the largest), color, kme,
        connectivity, conformity; leaf, its place in the tree from the left (missing for a gene
        that was set aside); unmerged, its label before modules were merged; symbol, if the
        input has one.
    eigengenes
        Samples × modules, as ME0, ME1 and so on.
    kme
        Module membership: genes × modules, as kME0, kME1 and so on.
    hub_links
        The strongest links among each module's most connected genes: module, source, target,
        weight (the adjacency).
    soft_threshold
        The scale-free fit of each candidate power, as in `PowerScan`.
    power
        The power used; None under a hard threshold.
    fingerprints
        Digests of the prepared values, and of all that the dendrogram depends on, by which a
        later run knows what it may reuse.
    dendrogram
        The `Tree`, if the method grows one.
    topology
        The modules' network `Concepts`.
    interpretation
        Their hub genes, traits and enrichment, as an `Interpretation`.
    """

    modules: pd.DataFrame
    eigengenes: pd.DataFrame | None = None
    kme: pd.DataFrame | None = None
    hub_links: pd.DataFrame
    soft_threshold: pd.DataFrame | None = None
    power: float | None = None
    fingerprints: Mapping[str, str]
    dendrogram: Tree | None = None
    topology: Concepts
    interpretation: Interpretation = field(default_factory=Interpretation)

    @property
    def analysed(self) -> pd.Index:
        """The genes that were not set aside."""
        return self.modules["connectivity"].dropna().index

    def summary(self) -> list[str]:
        labels = self.modules["module"]
        sizes = labels[labels != 0].value_counts()
        span = f"{sizes.min():,} to " if sizes.nunique() > 1 else ""
        found = f"{len(sizes)}, of {span}{sizes.max():,} genes" if len(sizes) else "0"
        unassigned = f"{(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        heading = f"Modules: {found}; {unassigned}"
        return [heading, *self.topology.summary(), *self.interpretation.summary()]


class Association(Result):
    """A measure of association between all genes.

    Attributes
    ----------
    matrix
        Genes × genes, in input order; NaN for the genes that were set aside.
    """

    saved_as = "file"

    matrix: pd.DataFrame

    def summary(self) -> list[str]:
        return [f"Matrix: {len(self.matrix):,} × {counted(len(self.matrix), 'gene')}"]


class Network(Result):
    """A gene regulatory network.

    Attributes
    ----------
    edges
        Best first: source, target, weight, sign, directed and, from the default method, confidence.
    regulator_names
        The listed regulators that were analysed.
    """

    saved_as = "file"

    edges: pd.DataFrame
    regulator_names: tuple[str, ...] = ()

    def summary(self) -> list[str]:
        genes = pd.concat([self.edges["source"], self.edges["target"]]).nunique()
        return [
            f"Network: {counted(len(self.edges), 'edge')} among {counted(genes, 'gene')}, "
            f"{self.edges['directed'].sum():,} directed"
        ]


class Study(Composite):
    """The gene regulatory network and the modules of one expression matrix.

    The tables of its two parts are its own as well, as in ``study.edges`` and ``study.modules``.

    Attributes
    ----------
    network
        The `Network`.
    coexpression
        The `Modules`.
    regulators
        By regulator, largest summed edge weight first: targets, weight, repressed (how many of
        the targets), its own module, and target_modules. None if no gene is known to regulate.
    """

    network: Network
    coexpression: Modules
    regulators: pd.DataFrame | None = None

    def summary(self) -> list[str]:
        return [*self.network.summary(), *self.coexpression.summary()]


class Inspection(Result):
    """What a run would analyse, and its cost. ``record.decisions`` says how that came about.

    Attributes
    ----------
    genes
        Every gene that was read: whether it is `analysed`, then its annotation.
    samples
        Likewise for every sample, with its traits.
    preview
        The prepared values of the first few genes and samples.
    seconds, memory
        A rough estimate of a run's time on this machine, and of its peak memory in bytes.
    """

    genes: pd.DataFrame
    samples: pd.DataFrame
    preview: pd.DataFrame
    seconds: float
    memory: int

    @classmethod
    def of(cls, data: Prepared, seconds: float, memory: int) -> Self:
        analysed = data.analysed
        corner = analysed.take(*(np.arange(min(size, _PREVIEW)) for size in analysed.values.shape))
        return cls(
            genes=_marked(data.given.gene_annotation, analysed.genes, "gene"),
            samples=_marked(data.traits, analysed.samples, "sample"),
            preview=corner.to_frame(),
            seconds=seconds,
            memory=memory,
        )

    def summary(self) -> list[str]:
        genes, samples = (int(table["analysed"].sum()) for table in (self.genes, self.samples))
        return [
            f"A run would analyse {counted(genes, 'gene')} × {counted(samples, 'sample')}:",
            *self.preview.rename_axis(None).to_string(float_format="{:.4g}".format).splitlines(),
            f"Expect about {duration(self.seconds)} and {self.memory / 10**9:,.1f} GB of memory.",
        ]

    def __repr__(self) -> str:
        decided = map(str, self.record.decisions)
        return "\n  ".join([f"Inspection({', '.join(self.tables)})", *decided, *self.summary()])


def _marked(about: pd.DataFrame, analysed: pd.Index, noun: str) -> pd.DataFrame:
    table = about.rename(columns={name: f"{name} (given)" for name in ("analysed", noun)})
    table.insert(0, "analysed", table.index.isin(analysed))
    return table.rename_axis(noun)
