"""What the modules mean."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import a_few, counted

SIGNIFICANT = 0.05
"""The false discovery rate below which summaries name a finding."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Interpretation(Result):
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
