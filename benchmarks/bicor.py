"""Biweight midcorrelation of the liver table, gaps and all, beside R WGCNA's."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import genewire as gw
from genewire.compute.resources import available_cores
from measuring import DATA, describe_machine, run_genewire, run_r

LIVER = DATA / "liver/LiverFemale3600_134samples.csv.gz"


def main() -> None:
    print(describe_machine())
    with TemporaryDirectory() as name:
        clean, ours, theirs = (Path(name, file) for file in ("in.tsv", "ours.npy", "theirs.bin"))
        flags = "--measure", "bicor", "--max-p-outliers", 0.05
        cost = run_genewire("associate", LIVER, *flags, "-o", ours)
        gw.read(LIVER).to_frame().to_csv(clean, sep="\t", na_rep="NA")
        peer = run_r(Path(__file__).with_suffix(".R"), clean, available_cores(), theirs)
        seconds, expected = np.split(np.fromfile(theirs), [1])
        difference = np.abs(np.load(ours).ravel() - expected).max()
    print(f"R WGCNA:  {peer}, of which {seconds[0]:.1f} s in bicor")
    print(f"genewire: {cost}; {peer.seconds / cost.seconds:.1f}× faster")
    print(f"Largest difference: {difference:.1e}")


if __name__ == "__main__":
    main()
