"""The labelled tables of network concepts, and how well the four observations on them hold.

The observations are those of Dong and Horvath (2007).
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genewire.compute.workspace import Workspace
from genewire.model.arrays import Floats, Ints
from genewire.model.labels import members_by_label
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.model.results.analysis import Concepts
from genewire.topology.concepts import BYTES_PER_PAIR, NetworkConcepts, describe, describe_pairs
from genewire.topology.graph import Graph, WeightedGraph
from genewire.topology.options import ConceptOptions
from genewire.topology.tom import require_for_square

_Described = dict[int | str, tuple[Ints, NetworkConcepts]]
"""By module: its genes and its concepts."""

_OF_MODULES = ("density", "centralization", "heterogeneity", "clustering")

_RELATIONSHIPS = (
    *((2, "module", name, f"{name}_cf_app") for name in _OF_MODULES),
    (2, "gene", "connectivity", "connectivity_cf_app"),
    (2, "gene", "clustering", "clustering_cf_app"),
    (2, "pair", "overlap", "overlap_cf_app"),
    (3, "module", "clustering", "clustering_expected"),
    (3, "module", "hub_overlap", "hub_overlap_expected"),
    (3, "pair", "overlap", "overlap_expected"),
    (4, "gene", "conformity", "conformity_expected"),
    (4, "module", "clustering", "clustering_of_connectivity"),
    (4, "pair", "overlap", "overlap_of_connectivity"),
)
"""The observation, the table that it is read from, and the two columns that should agree."""

_COLUMNS = ("observation", "level", "observed", "expected", "points")
_FIT_COLUMNS = ("mean_observed", "mean_expected", "r_squared", "r_squared_given_size")


def concept_tables(
    labels: Ints,
    graph: WeightedGraph,
    options: ConceptOptions,
    work: Workspace,
    names: Sequence[int | str] = (),
) -> Concepts:
    """Describe each module, and the unassigned genes. `names` has what to call each label."""
    work = work.with_tiles_up_to(graph.largest_tile)
    called, engine = pd.Index(names or range(labels.max() + 1), name="module"), work.engine
    members = members_by_label(labels)
    largest = max(map(len, members.values()))
    require_for_square(largest, engine, f"Describing {counted(largest, 'gene')}")
    with work.journal.stage("concepts"):
        described = {
            called[label]: (genes, describe(graph.described(genes), engine))
            for label, genes in engine.track(members.items(), len(members), "Network concepts")
        }
    by_module = pd.DataFrame([d.of_network for _, d in described.values()], called[list(members)])
    by_module["hub"] = graph.genes[[genes[d.hub] for genes, d in described.values()]]
    _warn_of_stars(by_module, work.journal)

    by_gene = _by_gene(described, graph)
    by_gene.insert(0, "module", called[graph.for_given_genes(labels)])
    by_pair = _by_pair(described, graph, options, work)
    return Concepts(
        concepts=by_module,
        gene_concepts=by_gene,
        observations=observations(by_module, by_gene.loc[graph.genes], by_pair),
        size_correlations=size_correlations(by_module),
        pair_concepts=by_pair,
    )


def _by_gene(described: _Described, graph: Graph) -> pd.DataFrame:
    members, concepts = zip(*described.values(), strict=True)
    columns = {
        name: np.concatenate([each.of_genes[name] for each in concepts])
        for name in concepts[0].of_genes
    }
    table = pd.DataFrame(columns, graph.genes[np.concatenate(members)])
    return table.reindex(graph.given.rename("gene"))


def _by_pair(
    described: _Described, graph: WeightedGraph, options: ConceptOptions, work: Workspace
) -> pd.DataFrame | None:
    asked = options.pair_concepts
    if asked is None:
        return None
    wanted = asked if isinstance(asked, list) else str(asked).split(",")
    wanted = [str(name).strip() for name in wanted]
    chosen = [m for m in described if str(m) in wanted or (wanted == ["all"] and m != 0)]
    if absent := [name for name in wanted if name not in ["all", *map(str, chosen)]]:
        message = f"There is no module {a_few(absent)}, so its pairs are not described."
        work.journal.warn("pair_concepts", absent, message, "--pair-concepts")
    pairs = sum(len(described[module][0]) ** 2 // 2 for module in chosen)
    try:
        work.engine.require(pairs * BYTES_PER_PAIR, f"Describing {counted(pairs, 'pair')}")
    except GenewireError as error:  # the modules, which may have taken hours, are not given up
        work.journal.warn(
            "pair_concepts", None, f"No pairs are described. {error.message}", "--pair-concepts"
        )
        return None
    tables = []
    for module in chosen:
        genes, concepts = described[module]
        source, target = (graph.genes[genes[end]] for end in np.triu_indices(len(genes), 1))
        columns = describe_pairs(graph.described(genes), concepts, work.engine)
        tables.append(
            pd.DataFrame({"module": module, "source": source, "target": target} | columns)
        )
    return pd.concat(tables, ignore_index=True) if tables else None


def _warn_of_stars(by_module: pd.DataFrame, journal: Journal) -> None:
    if unsettled := by_module.index[~by_module["converged"]].tolist():
        message = (
            f"Conformity did not converge in module {a_few(unsettled)}: one gene dominates, as in "
            "a star. Do not rely on conformity or the _cf concepts there."
        )
        journal.warn("conformity_not_converged", unsettled, message)


def observations(
    by_module: pd.DataFrame, by_gene: pd.DataFrame, by_pair: pd.DataFrame | None
) -> pd.DataFrame:
    """Observation 1 sets modules against the unassigned genes. The others concern modules only."""
    is_module, factorizability = by_module.index != 0, by_module["factorizability"]
    groups = {"module": factorizability[is_module], "unassigned": factorizability[~is_module]}
    rows: list[tuple[object, ...]] = [
        (1, level, "factorizability", None, group.count(), group.mean(), *[np.nan] * 3)
        for level, group in groups.items()
    ]
    tables = {"module": by_module.reset_index(), "gene": by_gene, "pair": by_pair}
    sizes = {
        level: table["module"].map(by_module["size"][is_module]).to_numpy(float)
        for level, table in tables.items()
        if table is not None
    }
    for number, level, observed, expected in _RELATIONSHIPS:
        if (table := tables[level]) is not None:
            points = np.stack([table[observed], table[expected], sizes[level]])
            rows.append((number, level, observed, expected, *_fit(_complete(points))))
    return pd.DataFrame(rows, columns=[*_COLUMNS, *_FIT_COLUMNS])


def size_correlations(by_module: pd.DataFrame) -> pd.DataFrame:
    """The paper's figures count the unassigned genes as one more module."""
    names = ["factorizability", *_OF_MODULES, "mean_conformity"]
    groups = {"with_unassigned": by_module, "modules_only": by_module[by_module.index != 0]}
    columns = {
        title: [_correlation(*_complete(np.stack([part[name], part["size"]]))) for name in names]
        for title, part in groups.items()
    }
    return pd.DataFrame(columns, pd.Index(names, name="concept"))


def _complete(points: Floats) -> Floats:
    return points[:, np.isfinite(points).all(axis=0)]


def _fit(points: Floats) -> tuple[int, float, float, float, float]:
    observed, expected, size = points
    if len(size) == 0:
        return 0, np.nan, np.nan, np.nan, np.nan
    partial = _correlation(_given(size, observed), _given(size, expected), fitted=1)
    r_squared = _correlation(observed, expected) ** 2
    return len(size), observed.mean(), expected.mean(), r_squared, partial**2


def _given(size: Floats, values: Floats) -> Floats:
    """What a straight line in size leaves of the values, about their mean."""
    centred = size - size.mean()
    remainder: Floats = values - centred * (centred @ values) / (centred @ centred or 1)
    return remainder


def _correlation(first: Floats, second: Floats, fitted: int = 0) -> float:
    """NaN where a line fits any points, or where one side varies by rounding alone."""
    if len(first) < 3 + fitted or any(np.ptp(v) <= 1e-6 * np.abs(v).max() for v in (first, second)):
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])
