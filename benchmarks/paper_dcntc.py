"""Tables 1 to 4 of the DCNTC paper (2021): true/false edges, ours beside the printed ones.

The paper's rows do not all come from the same input. Those of minet's methods match without the
wild type; the others match with it, and with the SOS perturbations taken for the genes.
"""

from typing import Any, NamedTuple

import pandas as pd

import genewire as gw
from measuring import DATA

NETWORKS = ("10", "50", "100", "SOS")


class Row(NamedTuple):
    """A method. An option that is a tuple has a value for each network."""

    title: str
    printed: str
    options: dict[str, Any]
    as_minet: bool = False
    cut_as_printed: bool = False


ROWS = (
    Row("CLR", "6/10 19/165 39/713 12/5", {"method": "clr"}, True, cut_as_printed=True),
    Row("ARACNE", "6/6 13/125 20/417 7/3", {"method": "aracne"}, True),
    Row("MRNET", "6/12 21/215 49/984 17/6", {"method": "mrnet"}, True, cut_as_printed=True),
    Row(
        "REL-DC",
        "10/4 34/49 121/386 6/3",
        {"method": "relevance", "measure": "dcor"},
        cut_as_printed=True,
    ),
    Row(
        "MRNET-DC",
        "10/13 70/465 145/2011 12/9",
        {"method": "mrnet", "measure": "dcor", "all": True},
    ),
    Row("LDCNET", "8/1 23/26 45/54 6/1", {"method": "ldcnet"}),
    Row(
        "LDCNET, α and θ fitted",
        "8/1 23/26 45/54 6/1",
        {"method": "ldcnet", "alpha": 0.8, "threshold": (0.03, 0, 0, 0)},
    ),
    Row("DCNTC", "9/0 29/20 55/42 6/2", {"method": "dcntc"}),
    Row(
        "DCNTC, α and θ fitted",
        "9/0 29/20 55/42 6/2",
        {"method": "dcntc", "alpha": 0.8, "threshold": (0.35, 0.26, 0.25, 0.35)},
    ),
)


def score(row: Row, position: int) -> pd.Series:
    network = NETWORKS[position]
    if network == "SOS":
        table = gw.read(DATA / "sos/SOS.txt", genes_in="rows" if row.as_minet else "columns")
        truth = DATA / "sos/SOS_golden.txt"
    else:
        table = gw.read(DATA / f"dream3/InSilicoSize{network}-Yeast1-null-mutants.tsv").to_frame()
        table = table.drop(columns="wt") if row.as_minet else table
        truth = DATA / f"dream3/DREAM3GoldStandard_InSilicoSize{network}_Yeast1.txt"
    options = {
        name: value[position] if isinstance(value, tuple) else value
        for name, value in row.options.items()
    }
    if row.cut_as_printed:
        options["top"] = sum(map(int, row.printed.split()[position].split("/")))
    found = gw.infer(table, transform="none", **options)
    return gw.evaluate(found, truth, directed=False).metrics["value"]


def main() -> None:
    print("| Method | " + " | ".join(NETWORKS) + " | MCC |\n|" + "---|" * (len(NETWORKS) + 2))
    for row in ROWS:
        scores = [score(row, position) for position in range(len(NETWORKS))]
        counts = [f"{found['tp']:.0f}/{found['fp']:.0f}" for found in scores]
        cells = [
            f"**{ours}**" if ours == printed else f"{ours} ({printed})"
            for ours, printed in zip(counts, row.printed.split(), strict=True)
        ]
        title = row.title + ", as many edges as printed" * row.cut_as_printed
        print(f"| {title} | {' | '.join(cells)} | {', '.join(f'{s.mcc:.3f}' for s in scores)} |")


if __name__ == "__main__":
    main()
