"""Every edge method on 5,000 genes × 200 samples; ARACNE and MRNET beside R parmigene."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import genewire as gw
from genewire.inference.catalogue import METHODS
from measuring import describe_machine, run_genewire, run_r, write_simulated


def beside_parmigene(source: Path, method: str, folder: Path) -> None:
    """Both start from Gaussian information of ranks. parmigene returns what ``--all`` does."""
    ours = run_genewire("infer", source, "--method", method, "--all", "-o", folder / "all.tsv")
    theirs = run_r(Path(__file__).with_suffix(".R"), source, method, folder / "scores.bin")
    cut = run_genewire("infer", source, "--method", method, "-o", folder / "edges.tsv")
    genes, edges = gw.read(source).genes, gw.load(folder / "all.tsv").edges
    found = np.zeros((len(genes), len(genes)))
    found[genes.get_indexer(edges["source"]), genes.get_indexer(edges["target"])] = edges["weight"]
    seconds, scores = np.split(np.fromfile(folder / "scores.bin"), [1])
    differing = np.abs(found + found.T - scores.reshape(found.shape)) > 1e-5
    print(method)
    print(f"  parmigene: {theirs}, of which {seconds[0]:.1f} s in the method")
    print(f"  genewire:  {cut}; {theirs.seconds / cut.seconds:.1f}× faster")
    print(
        f"  with --all, {len(edges):,} edges: {ours}; {theirs.seconds / ours.seconds:.1f}× faster"
    )
    print(f"  {np.triu(differing).sum():,} pairs differ by more than 1e-5", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genes", type=int, default=5_000)
    parser.add_argument("--samples", type=int, default=200)
    arguments = parser.parse_args()
    print(describe_machine())
    with TemporaryDirectory() as name:
        folder = Path(name)
        source, regulators = write_simulated(arguments.genes, arguments.samples, folder)
        settings = [("--method", name) for name, method in METHODS.items() if method.measure]
        settings += [("--method", "clr", "--measure", name) for name in ("mi-binned", "dcor")]
        for flags in settings:
            listed = ("--regulators", regulators) * METHODS[flags[1]].needs_regulators
            cost = run_genewire("infer", source, *flags, *listed, "-o", folder / "edges.tsv")
            print(f"{' '.join(flags[1::2])}: {cost}", flush=True)
        for method in ("aracne", "mrnet"):
            beside_parmigene(source, method, folder)


if __name__ == "__main__":
    main()
