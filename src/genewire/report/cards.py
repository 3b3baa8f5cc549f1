"""What the report says about each module."""

from collections import defaultdict
from typing import Any, NamedTuple

import pandas as pd

from genewire.model.results.modules import Concepts
from genewire.report.findings import significant

_MOST_HUBS, _MOST_TESTS = 10, 4

Row = dict[Any, Any]


class Card(NamedTuple):
    """A module's row of concepts, and the rows of its hubs and its best significant tests."""

    label: Any
    concepts: Row
    hubs: list[Row]
    traits: list[Row]
    gene_sets: list[Row]


def module_cards(result: Concepts) -> list[Card]:
    tables = result.tables
    hubs = _first_rows(tables.get("hubs"), _MOST_HUBS)
    traits, sets = (
        _first_rows(significant(tables[name]) if name in tables else None, _MOST_TESTS)
        for name in ("traits", "enrichment")
    )
    return [
        Card(label, row, hubs[label] or [{"gene": row["hub"]}], traits[label], sets[label])
        for label, row in result.concepts.to_dict("index").items()
        if label != 0
    ]


def _first_rows(table: pd.DataFrame | None, most: int) -> dict[Any, list[Row]]:
    by_module = defaultdict(list)
    if table is not None:
        for row in table.groupby("module", sort=False).head(most).to_dict("records"):
            by_module[row["module"]].append(row)
    return by_module
