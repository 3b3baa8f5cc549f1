"""Power scan and modules: ``genewire modules`` beside R WGCNA in one block."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from genewire.compute.resources import available_cores
from measuring import (
    DATA,
    compare_each,
    product_rate,
    run_genewire,
    run_python,
    run_r,
)

TABLES = [
    DATA / "liver/LiverFemale3600_134samples.csv.gz",
    "5000",
    DATA / "all/ALL_expression.tsv.gz",
    "20000",
]


def compare(source: Path, folder: Path) -> None:
    """R gets a clean copy of the table, and the power that genewire chose."""
    ours = run_genewire("modules", source, "--transform", "none", "-o", folder)
    in_python = run_python("find_modules", source, transform="none")
    decisions = json.loads((folder / "run.json").read_bytes())["decisions"]
    power = next(decision["value"] for decision in decisions if decision["topic"] == "power")
    expression = gw.read(source)
    expression.to_frame().to_csv(folder / "clean.tsv", sep="\t", na_rep="NA")
    script, labels = Path(__file__).with_suffix(".R"), folder / "labels.txt"
    theirs = run_r(script, folder / "clean.tsv", power, available_cores(), labels)

    found, expected = pd.read_csv(folder / "modules.tsv", sep="\t")["module"], np.loadtxt(labels)
    print(f"{source.name}: {len(found):,} genes × {len(expression.samples)} samples, power {power}")
    print(f"  R WGCNA:  {theirs}")
    for interface, cost in (("command", ours), ("Python", in_python)):
        share = len(found) ** 3 / cost.seconds / product_rate()
        print(
            f"  genewire, {interface}: {cost}; {theirs.seconds / cost.seconds:.1f}× faster, "
            f"1/{theirs.gigabytes / cost.gigabytes:.1f} of the memory, "
            f"{share:.0%} of the product rate"
        )
    print(
        f"  {np.count_nonzero(found != expected)} labels differ; "
        f"adjusted Rand index {adjusted_rand_score(found, expected):.4f}",
        flush=True,
    )


if __name__ == "__main__":
    compare_each(compare, TABLES, __doc__)
