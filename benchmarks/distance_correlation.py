"""All-pairs distance correlation beside the dcor package and R energy, as a Markdown table.

The peers would take hours, so they are timed on sampled pairs, without their start-up and
compilation. energy uses one core, and is credited with all of them. The last column compares with
the quickest matrix product of the distance matrices, m² operations a pair at the machine's rate.
"""

import argparse
import math
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import dcor
import numpy as np
import pandas as pd

from genewire.compute.resources import available_cores
from measuring import (
    describe_machine,
    product_rate,
    run_genewire,
    run_process,
    run_r,
    write_simulated,
)

SHAPES = "10000x100", "5000x500", "1000x2000", "500x10000"
VALUES_FOR_DCOR = 2_000_000
VALUES_FOR_ENERGY = 100_000
IN_PYTHON = "import sys, numpy, genewire as gw; gw.associate(numpy.load(sys.argv[1]), "
IN_PYTHON += "measure='dcor', genes_in='rows', transform='none')"
COLUMNS = (
    "Genes × samples",
    "Command line",
    "Python",
    "dcor",
    "R energy",
    "Largest difference",
    "Share of the product rate",
)


class Trial(NamedTuple):
    """A peer's seconds a pair, and its values for the first sampled pairs."""

    seconds: float
    values: np.ndarray


def time_dcor(pairs: np.ndarray) -> Trial:
    """The quicker of its compile modes."""
    first, second = pairs.transpose(1, 0, 2).copy()
    trials = []
    for mode in (dcor.CompileMode.COMPILE_CPU, dcor.CompileMode.COMPILE_PARALLEL):
        dcor.rowwise(dcor.distance_correlation, first[:2], second[:2], compile_mode=mode)
        start = time.perf_counter()
        values = dcor.rowwise(dcor.distance_correlation, first, second, compile_mode=mode)
        trials.append(Trial((time.perf_counter() - start) / len(pairs), values))
    return min(trials, key=lambda trial: trial.seconds)


def time_energy(pairs: np.ndarray, folder: Path) -> Trial:
    given, found = folder / "pairs", folder / "energy"
    pairs.tofile(given)
    run_r(Path(__file__).with_suffix(".R"), given, pairs.shape[2], found)
    numbers = np.fromfile(found)
    return Trial(numbers[0] / available_cores(), numbers[1:])


def compare(genes: int, samples: int, folder: Path) -> list[str]:
    """One row of the table."""
    table, _ = write_simulated(genes, samples, folder)
    values = pd.read_csv(table, sep="\t", index_col=0).to_numpy()
    array, output = folder / "expression.npy", folder / "dcor.npy"
    np.save(array, values)
    options = "--measure", "dcor", "--genes-in", "rows", "--transform", "none"
    command = run_genewire("associate", table, *options, "-o", output)
    python = run_process(sys.executable, "-c", IN_PYTHON, array)

    sampled = np.random.default_rng(0).integers(genes, size=(VALUES_FOR_DCOR // samples, 2))
    ours = np.load(output, mmap_mode="r")[*sampled.T]
    for_energy = sampled[: max(2, VALUES_FOR_ENERGY // samples)]
    peers = time_dcor(values[sampled]), time_energy(values[for_energy], folder)
    difference = max(np.abs(ours[: len(peer.values)] - peer.values).max() for peer in peers)
    pairs = math.comb(genes, 2)
    implied = [peer.seconds * pairs for peer in peers]
    return [
        f"{genes:,} × {samples:,}",
        str(command),
        str(python),
        *(f"{seconds:,.0f} s ({seconds / command.seconds:,.0f}×)" for seconds in implied),
        f"{difference:.1e}",
        f"{pairs * samples**2 / command.seconds / product_rate():.0%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=SHAPES, metavar="GENESxSAMPLES")
    shapes = parser.parse_args().shapes
    print(f"{describe_machine()}; dcor {dcor.__version__}\n")
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for shape in shapes:
        genes, samples = map(int, shape.split("x"))
        with TemporaryDirectory() as folder:
            print("|", " | ".join(compare(genes, samples, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
