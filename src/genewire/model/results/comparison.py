"""Modules compared across tables and across subsets of the samples."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Preservation(Result):
    """How well each module holds in another table.

    Attributes
    ----------
    preservation
        By module: color, size; shared and tested, the genes that both tables have and that were
        used; evidence (strong, moderate, none or untested); z_summary and median_rank, then their
        parts for density and connectivity; the seven statistics, and the Z score of each.
    """

    preservation: pd.DataFrame

    def summary(self) -> list[str]:
        shown = ["color", "size", "shared", "z_summary", "median_rank", "evidence"]
        counts = self.preservation["evidence"].value_counts()
        found = ", ".join(
            f"{counts[level]} {level}"
            for level in ("strong", "moderate", "none", "untested")
            if level in counts
        )
        return [*_lines(self.preservation[shown], 1), f"Evidence of preservation: {found}"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Consensus(Result):
    """The modules that several tables share.

    Attributes
    ----------
    consensus_modules
        By gene: module (0 is unassigned, 1 the largest), color, and kme_1, kme_2 and so on, its
        membership in each table.
    consensus_eigengenes
        One row for each sample of each table: table (its number), sample, ME1, ME2 and so on.
    consensus_tables
        By table: source, samples, power, and exponent, which calibrates its overlap.
    """

    consensus_modules: pd.DataFrame
    consensus_eigengenes: pd.DataFrame
    consensus_tables: pd.DataFrame

    def summary(self) -> list[str]:
        labels = self.consensus_modules["module"]
        return [
            f"{counted(labels.max(), 'consensus module')} of {len(self.consensus_tables)} tables; "
            f"{(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        ]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Stability(Result):
    """How well each module is found again in subsets of the samples.

    Attributes
    ----------
    stability
        By module: color, size; jaccard and jaccard_sd, of its best match over the subsets;
        recovered, the share of subsets where that is above ½; together, the mean share of its
        genes that the best match holds.
    gene_stability
        By gene: module, and stability, the share of subsets in which it is in that module's best
        match or, if it is unassigned, stays so.
    """

    stability: pd.DataFrame
    gene_stability: pd.DataFrame

    def summary(self) -> list[str]:
        found = (self.stability["recovered"] > 0.5).sum()
        total = counted(len(self.stability), "module")
        return [*_lines(self.stability, 2), f"Found again in most subsets: {found} of {total}"]


def _lines(table: pd.DataFrame, decimals: int) -> list[str]:
    text = table.reset_index().to_string(
        index=False, na_rep="NA", float_format=lambda value: f"{value:.{decimals}f}"
    )
    return text.splitlines()
