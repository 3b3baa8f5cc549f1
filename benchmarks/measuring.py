"""Timing whole processes, and describing the machine."""

import argparse
import logging
import os
import platform
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_info

from genewire import GenewireWarning
from genewire.compute.resources import available_cores
from genewire.store.tables import write_table
from genewire.validation.simulation import planted_modules

DATA = Path(os.environ.get("GENEWIRE_DATA", Path(__file__).parents[2] / "shared" / "data"))
GENEWIRE = sys.executable, "-m", "genewire"

_LONG_SECONDS = 20

# The scripts make hundreds of calls, whose decisions would bury the figures.
logging.getLogger("genewire").setLevel("WARNING")
warnings.simplefilter("ignore", GenewireWarning)


class Cost(NamedTuple):
    """Wall time and peak resident memory."""

    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def run_process(*command: object, **environment: str) -> Cost:
    """Run a command to its end under GNU time. A direct child would inherit our own peak."""
    with NamedTemporaryFile("r") as report:
        timed = "time", "--format", "%e %M", "--output", report.name, *map(str, command)
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, env=os.environ | environment)
        seconds, kibibytes = map(float, report.read().split())
    return Cost(seconds, kibibytes * 1024 / 1e9)


def run_genewire(*arguments: object) -> Cost:
    return _typical(*GENEWIRE, *arguments, "--quiet")


def run_python(function: str, source: Path, **options: object) -> Cost:
    """A process that makes one call, and saves nothing."""
    keywords = {name: str(v) if isinstance(v, Path) else v for name, v in options.items()}
    code = f"import genewire; genewire.{function}({str(source)!r}, quiet=True, **{keywords})"
    return _typical(sys.executable, "-c", code)


def _typical(*command: object) -> Cost:
    """The median of three runs, which leaves out one that compiles; or one long run."""
    first = run_process(*command)
    if first.seconds > _LONG_SECONDS:
        return first
    return sorted([first, run_process(*command), run_process(*command)])[1]


def run_r(script: Path, *arguments: object, **environment: str) -> Cost:
    """Run an R script on the same OpenBLAS kernels as NumPy."""
    kernels = _blas()["architecture"]
    return run_process("Rscript", script, *arguments, OPENBLAS_CORETYPE=kernels, **environment)


def write_simulated(genes: int, samples: int, folder: Path) -> tuple[Path, Path]:
    """A table with 20 planted modules over four fifths of its genes, and a list of regulators."""
    sizes = np.geomspace(20, 1, 20)
    sizes = (0.8 * genes * sizes / sizes.sum()).astype(int)
    simulation = planted_modules(sizes.tolist(), genes - sizes.sum(), samples, seed=1)
    table, regulators = folder / "expression.tsv", folder / "regulators.txt"
    write_table(simulation.expression.round(4), table)
    regulators.write_text("\n".join(simulation.regulators))
    return table, regulators


def compare_each(
    compare: Callable[[Path, Path], None], usual: Sequence[Path | str], description: str
) -> None:
    """Call `compare` with each matrix of the command line, or each usual one, and a new folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "matrices", nargs="*", default=usual, help="paths, or numbers of genes to simulate"
    )
    print(describe_machine())
    for source in parser.parse_args().matrices:
        with TemporaryDirectory() as folder:
            if str(source).isdecimal():
                source, _ = write_simulated(int(source), 200, Path(folder))
            compare(Path(source), Path(folder))


def _blas() -> dict[str, str]:
    return next(pool for pool in threadpool_info() if "numpy" in pool["filepath"])


@cache
def product_rate() -> float:
    """The machine's best float32 matrix-product rate, in operations a second."""
    matrix = np.ones((3000, 3000), np.float32)
    other, seconds = matrix.copy(), []
    for _ in range(4):
        start = time.perf_counter()
        matrix @ other
        seconds.append(time.perf_counter() - start)
    return 2 * len(matrix) ** 3 / min(seconds)


def describe_machine() -> str:
    blas = _blas()
    return (
        f"{platform.machine()}, {available_cores()} cores, {blas['internal_api']} "
        f"{blas['version']} ({blas.get('architecture')} kernels), "
        f"{product_rate() / 1e9:.0f} GFLOP/s in float32"
    )
