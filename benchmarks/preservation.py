"""Female liver modules in the male liver: ``genewire compare`` beside R's modulePreservation."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import genewire as gw
from genewire.compute.resources import available_cores
from measuring import DATA, describe_machine, run_genewire, run_r

FEMALE = DATA / "liver/LiverFemale3600_134samples.csv.gz"
MALE = DATA / "liver/LiverMale3600.csv.gz"
TUTORIAL = {
    "power": 6,
    "overlap_type": "unsigned",
    "min_module_size": 30,
    "reassign_threshold": 0,
    "merge_height": 0.25,
    "pam_respects_tree": False,
}
IN_R = {"z_summary": "Zsummary.pres", "median_rank": "medianRank.pres"}


def compare(permutations: int, folder: Path) -> None:
    """R gets clean copies of the tables, genewire's modules, and a process for each core."""
    modules, saved = folder / "modules", folder / "preservation.tsv"
    gw.find_modules(FEMALE, output=modules, **TUTORIAL)
    ours = run_genewire("compare", modules, MALE, "--permutations", permutations, "-o", saved)
    tables = [folder / "female.tsv", folder / "male.tsv"]
    for source, clean in zip((FEMALE, MALE), tables, strict=True):
        gw.read(source).to_frame().to_csv(clean, sep="\t", na_rep="NA")
    script, from_r = Path(__file__).with_suffix(".R"), folder / "r.tsv"
    arguments = *tables, modules / "modules.tsv", permutations, available_cores(), from_r
    theirs = run_r(script, *arguments, OPENBLAS_NUM_THREADS="1")

    found = pd.read_csv(saved, sep="\t", index_col=0)
    expected = pd.read_csv(from_r, sep="\t", index_col=0).loc[found.index].set_axis(found.index)
    print(f"{len(found)} modules, {permutations} permutations")
    print(f"  R WGCNA:  {theirs}")
    print(f"  genewire: {ours}; {theirs.seconds / ours.seconds:.1f}× faster")
    for name, in_r in IN_R.items():
        print(f"  {name} correlates with R's at {found[name].corr(expected[in_r]):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--permutations", type=int, default=200)
    permutations = parser.parse_args().permutations
    print(describe_machine(), flush=True)
    with TemporaryDirectory() as folder:
        compare(permutations, Path(folder))


if __name__ == "__main__":
    main()
