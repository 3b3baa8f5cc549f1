"""Power scan and modules: ``genewire modules`` beside R WGCNA in one block."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from genewire.compute.resources import available_cores
from measuring import DATA, describe_machine, run_genewire, run_r

TABLES = [DATA / "all/ALL_expression.tsv.gz", DATA / "liver/LiverFemale3600_134samples.csv.gz"]


def compare(source: Path, folder: Path) -> None:
    """R gets a clean copy of the table, and the power that genewire chose."""
    ours = run_genewire("modules", source, "--transform", "none", "-o", folder)
    decisions = json.loads((folder / "run.json").read_bytes())["decisions"]
    power = next(decision["value"] for decision in decisions if decision["topic"] == "power")
    expression = gw.read(source)
    expression.to_frame().to_csv(folder / "clean.tsv", sep="\t", na_rep="NA")
    script, labels = Path(__file__).with_suffix(".R"), folder / "labels.txt"
    theirs = run_r(script, folder / "clean.tsv", power, available_cores(), labels)

    found, expected = pd.read_csv(folder / "modules.tsv", sep="\t")["module"], np.loadtxt(labels)
    print(f"{source.name}: {len(found):,} genes × {len(expression.samples)} samples, power {power}")
    print(f"  R WGCNA:  {theirs}")
    print(f"  genewire: {ours}; {theirs.seconds / ours.seconds:.1f}× faster")
    print(
        f"  {np.count_nonzero(found != expected)} labels differ; "
        f"adjusted Rand index {adjusted_rand_score(found, expected):.4f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, default=TABLES)
    print(describe_machine())
    for source in parser.parse_args().tables:
        with TemporaryDirectory() as folder:
            compare(source, Path(folder))


if __name__ == "__main__":
    main()
