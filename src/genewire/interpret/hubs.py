"""Each module's most central genes."""

import pandas as pd


def hub_table(modules: pd.DataFrame, symbols: "pd.Series[str] | None", count: int) -> pd.DataFrame:
    """By the size of kME or, in a given network, by connectivity; ties go by identifier."""
    by = "kme" if "kme" in modules and modules["kme"].notna().any() else "connectivity"
    members = modules.loc[modules["module"] != 0, ["module", by]].sort_index()
    members = members.sort_values(by, key=abs, ascending=False, kind="stable")
    hubs = members.groupby("module").head(count).sort_values("module", kind="stable")
    hubs = hubs.rename_axis("gene").reset_index()
    hubs["rank"] = hubs.groupby("module").cumcount() + 1
    hubs = hubs[["module", "rank", "gene", by]]
    return hubs if symbols is None else hubs.assign(symbol=hubs["gene"].map(symbols))
