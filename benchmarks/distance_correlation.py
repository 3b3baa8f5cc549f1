"""All-pairs distance correlation: ``genewire associate`` beside the dcor package."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import dcor
import numpy as np

from genewire.validation.planted import planted_modules
from measuring import describe_machine, run_genewire

SAMPLED_PAIRS = 50_000


def time_peer(first: np.ndarray, second: np.ndarray) -> tuple[float, str, np.ndarray]:
    """The seconds per pair of dcor's fastest compile mode, its name and its values."""
    trials = []
    for mode in (dcor.CompileMode.COMPILE_CPU, dcor.CompileMode.COMPILE_PARALLEL):
        dcor.rowwise(dcor.distance_correlation, first[:10], second[:10], compile_mode=mode)
        start = time.perf_counter()
        values = dcor.rowwise(dcor.distance_correlation, first, second, compile_mode=mode)
        trials.append(((time.perf_counter() - start) / len(first), mode.name, values))
    return min(trials, key=lambda trial: trial[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genes", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=100)
    genes, samples = vars(parser.parse_args()).values()

    sizes = [genes // 40] * 20
    table = planted_modules(sizes, genes - sum(sizes), samples, seed=1).expression.round(4)
    with TemporaryDirectory() as folder:
        source = Path(folder, "expression.tsv")
        table.to_csv(source, sep="\t")
        costs = {
            name: run_genewire("associate", source, "--measure", "dcor", "-o", Path(folder, name))
            for name in ("dcor.npy", "dcor.tsv")
        }
        first, second = np.random.default_rng(0).integers(genes, size=(2, SAMPLED_PAIRS))
        ours = np.load(Path(folder, "dcor.npy"))[first, second]

    per_pair, mode, theirs = time_peer(table.to_numpy()[first], table.to_numpy()[second])
    implied = per_pair * genes * (genes - 1) / 2
    print(describe_machine())
    print(f"{genes:,} genes × {samples:,} samples")
    print(f"dcor {dcor.__version__}, {mode}: {per_pair * 1e6:.1f} µs a pair, so {implied:,.0f} s")
    for name, cost in costs.items():
        print(f"genewire, to {name}: {cost}; {implied / cost.seconds:.0f}× faster")
    print(f"Largest difference over {SAMPLED_PAIRS:,} pairs: {np.abs(ours - theirs).max():.1e}")


if __name__ == "__main__":
    main()
