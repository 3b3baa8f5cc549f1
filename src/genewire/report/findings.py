"""What a result says in plain words, as a whole and of each module."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from genewire.model.messages import a_few, counted
from genewire.model.results.analysis import SIGNIFICANT
from genewire.model.results.base import Result
from genewire.report.graphs import edge_counts
from genewire.report.listings import number, probability
from genewire.report.names import module_styles, set_name, symbols

_MOST_HUBS, _MOST_TESTS = 10, 4

type Row = dict[Any, Any]


class Finding(NamedTuple):
    """A headline, what backs it, and the section that shows more."""

    headline: str
    detail: str
    section: str


def subject(result: Result) -> str:
    """What was analysed. Folders are left out, since a report gets passed around."""
    if result.record.parameters.get("example"):
        return "Simulated example"
    given = result.record.inputs.get("expression") or result.record.inputs.get("network")
    return PurePath(str(given["path"])).name if given else "Gene networks"


def counts(result: Result) -> dict[str, int]:
    """The sizes of what was analysed and found."""
    tables, found = result.tables, {}
    if "concepts" in result.tables:
        found["genes analysed"] = int(result.tables["concepts"]["size"].sum())
    if "eigengenes" in tables:
        found["samples"] = len(tables["eigengenes"].dropna(how="all"))
    if "concepts" in result.tables:
        found["modules"] = int((result.tables["concepts"].index != 0).sum())
    if "edges" in result.tables:
        found["edges"] = len(result.tables["edges"])
    return found


def of(result: Result) -> Iterator[Finding]:
    if "concepts" in result.tables:
        yield _of_modules(result)
        yield from _of_tests(result)
        yield from _of_shape(result)
    if "edges" in result.tables:
        yield _of_network(result)


def _of_modules(result: Result) -> Finding:
    modules = result.tables["concepts"].drop(0, errors="ignore")
    if modules.empty:
        return Finding("No modules were found.", "Every gene is unassigned.", "methods")
    sizes, genes = modules["size"], result.tables["concepts"]["size"].sum()
    span = f"{sizes.min():,} to " if sizes.min() < sizes.max() else ""
    return Finding(
        f"{sizes.sum():,} of {genes:,} genes ({sizes.sum() / genes:.0%}) fall into "
        f"{counted(len(sizes), 'module')}.",
        f"A module is a group of closely linked genes, here {span}{sizes.max():,} of them. "
        f"The largest is module {module_styles(result)[sizes.idxmax()].name}.",
        "modules",
    )


def _of_shape(result: Result) -> Iterator[Finding]:
    values, sizes = result.tables["concepts"]["factorizability"], result.tables["concepts"]["size"]
    is_module = values.index != 0
    comparable = ~is_module & (sizes >= sizes[is_module].min())  # a few genes always factorize
    inside, rest = values[is_module].mean(), values[comparable].mean()
    if pd.notna(inside):
        yield Finding(
            f"The modules are {inside:.0%} factorizable, on average.",
            "That much of their links is explained by how central each gene is; near 100%, a "
            "module has a single core."
            + (f" The unassigned genes reach {rest:.0%}." if pd.notna(rest) else ""),
            "concepts",
        )


def significant(tests: pd.DataFrame) -> pd.DataFrame:
    """The tests that pass the false discovery rate, best first."""
    return tests[tests["fdr"] < SIGNIFICANT].sort_values("p", kind="stable")


def _of_tests(result: Result) -> Iterator[Finding]:
    styles = module_styles(result)
    for table, claim, tell, section in (
        ("traits", "associated with a trait", _association, "traits"),
        ("enrichment", "enriched for a gene set", _enrichment, "enrichment"),
    ):
        if table not in result.tables or len(styles) == 1:
            continue
        best = significant(result.tables[table]).drop_duplicates("module")
        told = [
            f"Module {styles[test['module']].name} {tell(result, test)}."
            for test in best.head(3).to_dict("records")
        ]
        some = f"{counted(len(best), 'module')} {'is' if len(best) == 1 else 'are'}"
        yield Finding(
            f"{some if told else 'No module is'} {claim}.",
            "\n".join(told) or f"No test passes a false discovery rate of {SIGNIFICANT}.",
            section,
        )


def _association(result: Result, test: Mapping[Any, Any]) -> str:
    trait, rising = test["trait"], test["cor"] > 0
    if test["df1"] > 1 or test["kind"] == "interaction":
        return f"differs with {trait} (FDR {probability(test['fdr'])})"
    claim = f"is {'higher' if rising else 'lower'} with {trait}"
    if test["kind"] == "numeric":
        claim = f"{'rises' if rising else 'falls'} with {trait}"
    told = f"{claim} (r {number(test['cor'])}, FDR {probability(test['fdr'])})"
    genes = result.tables["modules"]
    against = (genes["kme"][genes["module"] == test["module"]] < 0).mean()
    return told + (f", though {against:.0%} of its genes go the other way" if against > 0.1 else "")


def _enrichment(result: Result, test: Mapping[Any, Any]) -> str:
    genes = counted(test["overlap"], "gene")
    return f"is rich in {set_name(test)} ({genes}, FDR {probability(test['fdr'])})"


def _of_network(result: Result) -> Finding:
    edges = result.tables["edges"]
    if edges.empty:
        return Finding("No edges were found.", "No pair of genes passed the cut.", "methods")
    degree, called, directed = edge_counts(edges), symbols(result), int(edges["directed"].sum())
    best = degree.nlargest(4)  # a tie for the lead, as among equal neighbourhoods, names no gene
    leading, who = best[best > best.min()], "Best linked"
    if "regulators" in result.tables:
        leading, who = result.tables["regulators"]["targets"].head(3), "Leading regulators"
    named = [f"{called.get(str(g), g)} ({counted(n, 'edge')})" for g, n in leading.items() if n]
    return Finding(
        f"The network has {counted(len(edges), 'edge')} among {counted(len(degree), 'gene')}, "
        f"{number(directed) if directed else 'none'} of them directed.",
        (f"{who}: {a_few(named)}.\n" if named else "")
        + "An edge is a hypothesis drawn from expression, not proof of regulation.",
        "network",
    )


class Card(NamedTuple):
    """A module's row of concepts, and the rows of its hubs and its best significant tests."""

    label: Any
    concepts: Row
    hubs: list[Row]
    traits: list[Row]
    gene_sets: list[Row]


def module_cards(result: Result) -> list[Card]:
    tables = result.tables
    hubs = _first_rows(tables.get("hubs"), _MOST_HUBS)
    traits, sets = (
        _first_rows(significant(tables[name]) if name in tables else None, _MOST_TESTS)
        for name in ("traits", "enrichment")
    )
    return [
        Card(label, row, hubs[label] or [{"gene": row["hub"]}], traits[label], sets[label])
        for label, row in result.tables["concepts"].to_dict("index").items()
        if label != 0
    ]


def _first_rows(table: pd.DataFrame | None, most: int) -> dict[Any, list[Row]]:
    by_module = defaultdict(list)
    if table is not None:
        for row in table.groupby("module", sort=False).head(most).to_dict("records"):
            by_module[row["module"]].append(row)
    return by_module
