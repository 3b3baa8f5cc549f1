"""The single steps beside R WGCNA's, on a matrix that is in memory on both sides."""

import timeit
from functools import partial
from pathlib import Path

import numpy as np

import genewire as gw
from genewire.compute.resources import available_cores
from measuring import DATA, compare_each, run_r

MATRICES = [DATA / "liver/LiverFemale3600_134samples.csv.gz", DATA / "all/ALL_expression.tsv.gz"]
POWER = 6
STEPS = {
    "pick_soft_threshold": lambda data: gw.pick_soft_threshold(data).soft_threshold["mean_k"],
    "adjacency": lambda data: gw.adjacency(data, power=POWER)[:100].copy(),
    "tom": lambda data: gw.tom(data, power=POWER)[:100].copy(),
}


def compare(source: Path, folder: Path) -> None:
    frame = gw.prepare(source, transform="none").to_frame()
    frame.to_csv(folder / "clean.tsv", sep="\t", na_rep="NA")
    run_r(Path(__file__).with_suffix(".R"), folder / "clean.tsv", POWER, available_cores(), folder)
    print(f"{source.name}: {len(frame):,} genes × {frame.shape[1]} samples")
    for name, step in STEPS.items():
        theirs, expected = np.split(np.fromfile(folder / name), [1])
        errors = np.abs(step(frame).to_numpy().ravel() - expected) / np.maximum(expected, 1)
        ours = np.median(timeit.repeat(partial(step, frame), number=1, repeat=3))
        print(
            f"  {name}: R {theirs[0]:.1f} s, genewire {ours:.2f} s; "
            f"{theirs[0] / ours:.1f}× faster, within {errors.max():.0e}",
            flush=True,
        )


if __name__ == "__main__":
    compare_each(compare, MATRICES, __doc__)
