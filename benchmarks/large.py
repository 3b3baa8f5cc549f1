"""Whole genomes, the memory limit and start-up: work that no peer does in comparable time."""

import argparse
import json
import signal
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import genewire as gw
from measuring import (
    DATA,
    GENEWIRE,
    Cost,
    describe_machine,
    product_rate,
    run_genewire,
    run_process,
    run_python,
    write_simulated,
)


def report(
    work: str, command: Cost, record: Path | None = None, python: Cost | None = None
) -> None:
    decisions = json.loads(record.read_bytes())["decisions"] if record else []
    said = [d["value"] for d in decisions if d["topic"] == "expected"]
    expected = "".join(str(Cost(value["seconds"], value["bytes"] / 1e9)) for value in said)
    print(f"| {work} | {command} | {python or ''} | {expected} |", flush=True)


def edges(work: str, table: Path, folder: Path, **options: object) -> None:
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    command = run_genewire("infer", table, *flags, "-o", folder / "edges.tsv")
    report(work, command, folder / "edges.tsv.run.json", run_python("infer", table, **options))


def start_up(folder: Path) -> None:
    example = "run", "--example", "-o", folder / "example"
    first = run_process(*GENEWIRE, *example, NUMBA_CACHE_DIR=str(folder / "no kernels yet"))
    report("`run --example`, the first time", first)
    report("`run --example`", run_genewire(*example))
    report("`run --help`", run_genewire("run", "--help"))


def paper_methods(folder: Path) -> None:
    table, regulators = write_simulated(60_000, 200, folder)
    edges("Symmetric-N, 60,000 × 200", table, folder, method="symmetric-n")
    edges("Asymmetric-N, the same", table, folder, method="asymmetric-n", regulators=regulators)
    edges("DCNTC, 20,000 × 100", write_simulated(20_000, 100, folder)[0], folder, method="dcntc")


def default_method(folder: Path) -> None:
    table, regulators = write_simulated(20_000, 500, folder)
    regulators.write_text("\n".join(gw.read(table).genes[-1_500:]))
    edges("Default network, 20,000 × 500, 1,500 regulators", table, folder, regulators=regulators)
    edges("The same with no list", table, folder)


def single_cells(folder: Path, cells: int = 20_000, genes: int = 10_000) -> None:
    import anndata
    from scipy import sparse

    random = np.random.default_rng(0)
    loadings = random.normal(size=(30, genes)) * (random.random((30, genes)) < 0.05)
    levels = random.normal(-2.5, 1, genes)
    means = (
        np.exp(random.normal(size=(500, 30)) @ loadings / 2 + levels) for _ in range(cells // 500)
    )
    counts = sparse.vstack([sparse.csr_matrix(random.poisson(part), dtype="f4") for part in means])
    data = anndata.AnnData(counts)
    data.var_names = [f"gene{number}" for number in range(genes)]
    data.write_h5ad(table := folder / "cells.h5ad")
    (regulators := folder / "regulators.txt").write_text("\n".join(data.var_names[:1_000]))
    work = f"Default network, {genes:,} × {cells:,} sparse cells, 1,000 regulators"
    edges(work, table, folder, regulators=regulators)


def rna_seq(folder: Path) -> None:
    counts, samples = (
        DATA / f"rnaseq/GSE96870_{name}" for name in ("counts.csv.gz", "samples.csv")
    )
    cost = run_genewire("run", counts, "--samples", samples, "-o", folder / "out")
    report("`run`, RNA-seq counts with traits, 41,786 × 45", cost, folder / "out/run.json")


def memory_limit(folder: Path) -> None:
    table, _ = write_simulated(16_000, 200, folder)
    for name, flags in {"free": (), "limited": ("--memory", "700MB")}.items():
        cost = run_genewire("run", table, *flags, "-o", folder / name)
        report(f"`{' '.join(['run', *flags])}`, 16,000 × 200", cost, folder / name / "run.json")
    free, limited = gw.load(folder / "free"), gw.load(folder / "limited")
    same = {name: table.equals(limited.tables[name]) for name, table in free.tables.items()}
    print(f"Tables that differ under the limit: {[name for name in same if not same[name]]}")


def ctrl_c(folder: Path) -> None:
    """The longest wait after Ctrl-C, at moments that fall in different stages."""
    table, _ = write_simulated(12_000, 1_000, folder)
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job does not
    waits = []
    for flags in (["modules"], ["infer"], ["associate", "--measure", "dcor"]):
        for moment in (1.5, 4, 7):
            command = *GENEWIRE, *flags, table, "--quiet", "-o", folder / f"{len(waits)}.tsv"
            with subprocess.Popen(command, preexec_fn=heed_ctrl_c) as process:
                time.sleep(moment)
                start = time.perf_counter()
                process.send_signal(signal.SIGINT)
            waits.append(time.perf_counter() - start)
    print(f"| Ctrl-C, the longest of {len(waits)} waits | {max(waits):.1f} s | | |", flush=True)


def genome(folder: Path, genes: int = 60_000) -> None:
    table, _ = write_simulated(genes, 200, folder)
    cost = run_genewire("modules", table, "--memory", "10GB", "-o", folder / "out")
    report(f"`modules --memory 10GB`, {genes:,} × 200", cost, folder / "out/run.json")
    print(f"That is {genes**3 / cost.seconds / product_rate():.0%} of the product rate.")
    print(gw.load(folder / "out"))


PARTS = {
    part.__name__: part
    for part in (
        start_up,
        paper_methods,
        default_method,
        single_cells,
        rna_seq,
        memory_limit,
        ctrl_c,
        genome,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [name for name in PARTS if name != "genome"]
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=usual)
    names = parser.parse_args().parts
    print(f"{describe_machine()}\n\n| Work | Command line | Python | Expected |\n{'|---' * 4}|")
    for name in names:
        with TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
