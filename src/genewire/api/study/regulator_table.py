"""Regulators ranked as hubs, with the modules that their targets fall in."""

import pandas as pd

_MODULES_LISTED = 5


def regulator_table(
    edges: pd.DataFrame, listed: tuple[str, ...], modules: pd.Series
) -> pd.DataFrame | None:
    """Without a list, the regulators are the sources of directed edges; None if there are none.

    An undirected edge counts for each of its genes.
    """
    regulators = pd.Index(listed or edges.query("directed")["source"].unique())
    if len(regulators) == 0:
        return None
    turned = edges.query("~directed").rename(columns={"source": "target", "target": "source"})
    links = pd.concat([part[part["source"].isin(regulators)] for part in (edges, turned)])
    links = links.assign(module=links["target"].map(modules), repressed=links["sign"] < 0)
    table = links.groupby("source").agg(
        targets=("target", "size"), weight=("weight", "sum"), repressed=("repressed", "sum")
    )
    table = table.reindex(regulators.sort_values().rename("regulator"), fill_value=0)
    table["module"] = modules.reindex(table.index)

    counts = links.query("module > 0").groupby(["source", "module"], as_index=False).size()
    counts = counts.sort_values("size", ascending=False, kind="stable")
    counts = counts.groupby("source").head(_MODULES_LISTED)
    texts = counts["module"].astype(str) + " (" + counts["size"].astype(str) + ")"
    table["target_modules"] = texts.groupby(counts["source"]).agg(", ".join)
    table["target_modules"] = table["target_modules"].fillna("none").astype(str)
    return table.sort_values("weight", ascending=False, kind="stable")
