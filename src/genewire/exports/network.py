"""The part of a result that other tools take: its edges, and what is known of its genes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.results.base import Result
from genewire.model.wording import a_few

_ENDS = ["source", "target"]


@dataclass(frozen=True, eq=False)
class ExportedNetwork:
    """`edges` are a network's, best first. `genes` is the table of modules, or is empty."""

    edges: pd.DataFrame
    genes: pd.DataFrame
    regulators: tuple[str, ...]

    @classmethod
    def of(cls, result: Result, journal: Journal) -> Self:
        tables = result.tables
        if "edges" in tables:
            edges = tables["edges"]
        elif "hub_links" in tables:
            edges = tables["hub_links"][[*_ENDS, "weight"]].assign(directed=False)
            edges = edges.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
            message = "This result has no inferred network: its edges are the links among hubs."
            journal.decide("edges", "hub_links", message)
        elif "consensus_modules" in tables:
            edges = pd.DataFrame(columns=[*_ENDS, "weight", "directed"])
            edges = edges.astype({"weight": float, "directed": bool})
        else:
            raise GenewireError(
                f"The result of {result.record.command} has neither edges nor modules. Export "
                "that of run, infer, modules or consensus."
            )
        no_genes = pd.DataFrame(index=pd.Index([], dtype=object, name="gene"))
        genes = tables.get("modules", tables.get("consensus_modules", no_genes))
        regulators = getattr(result, "regulator_names", ())
        return cls(edges, genes.drop(columns=["leaf", "unmerged"], errors="ignore"), regulators)

    def best(self, count: int | None) -> Self:
        return replace(self, edges=self.edges[:count])

    def within(self, module: str) -> Self:
        """One module, given by its number or its colour."""
        labels = self.modules().astype(str)
        chosen = (labels == module.casefold()).any(axis=1)
        if not chosen.any():
            known = labels.drop_duplicates().sort_values("module")
            raise GenewireError(
                f"There is no module {module!r}. Give a number or a colour, such as "
                f"{a_few(known.to_numpy().ravel(), 6)}."
            )
        genes = self.genes[chosen]
        inside = self.edges["source"].isin(genes.index) & self.edges["target"].isin(genes.index)
        return replace(self, edges=self.edges[inside], genes=genes)

    def modules(self) -> pd.DataFrame:
        if "module" not in self.genes:
            raise GenewireError("This result has no modules. Export that of run or modules.")
        return self.genes[["module", "color"]]

    @cached_property
    def linked(self) -> "pd.Index[str]":
        """The genes that have an edge, sorted."""
        genes = {*self.edges["source"].unique(), *self.edges["target"].unique()}
        return pd.Index(sorted(map(str, genes)), name="gene")

    @cached_property
    def all_genes(self) -> "pd.Index[str]":
        """In input order where the result keeps it."""
        return self.genes.index.append(self.linked).unique()

    @cached_property
    def is_directed(self) -> bool:
        """Whether any edge is, or a pair has a weight of its own in each direction."""
        return bool(self.edges["directed"].any()) or len(self.arcs) < 2 * len(self.edges)

    @cached_property
    def arcs(self) -> pd.DataFrame:
        """The edges, each undirected one followed by its reverse unless that is listed itself."""
        edges = self.edges.reset_index(drop=True)
        mirrored = edges[~edges["directed"]].rename(
            columns={"source": "target", "target": "source"}
        )
        both = pd.concat([edges, mirrored]).drop_duplicates(_ENDS) if len(mirrored) else edges
        return both.sort_index(kind="stable", ignore_index=True)

    def regulations(self) -> pd.DataFrame:
        """The arcs; given a regulator list, only those from a regulator."""
        arcs = self.arcs
        return arcs[arcs["source"].isin(self.regulators)] if self.regulators else arcs


def signed_weights(edges: pd.DataFrame) -> "pd.Series[float]":
    weights = edges["weight"]
    return weights.mask(edges["sign"] < 0, -weights) if "sign" in edges else weights
