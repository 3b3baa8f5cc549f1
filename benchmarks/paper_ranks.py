"""Chen et al. (2008): the sweeps of Figures 1 to 3, each beside pure noise, and Table 1.

python benchmarks/paper_ranks.py FOLDER    # the plots go there

The paper gives neither its networks nor its 102 genes. The sweeps are means over networks simulated
in its manner, and Table 1 is computed on a stand-in pool of yeast cell-cycle genes.
"""

import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import genewire as gw
from genewire.reading.gene_sets import read_gene_sets
from measuring import DATA

NETWORKS, GENE_DRAWS = 10, 100
SAMPLES = (25, 50, 100, 250, 500, 1000)
AS_GIVEN = {"measure": "pearson", "transform": "none", "genes_in": "rows", "threads": 1}
SCORES = {"tpr": "recall", "ppv": "precision", "f": "F"}
SHAPE = {"mixed_degree_gamma": "gamma", "mixed_degree_r_squared": "R²"}


class Setting(NamedTuple):
    """A simulation and a method: Symmetric-N if the core has no neighbourhood size of its own."""

    neighbours: int
    core_neighbours: int | None = None
    samples: int = 25
    genes: int = 100
    core: int = 10


class Sweep(NamedTuple):
    """One setting, with one of its fields taking each of `values`."""

    title: str
    setting: Setting
    field: str
    label: str
    values: tuple[int, ...]


SYMMETRIC, ASYMMETRIC, SMALL = Setting(5), Setting(2, 91), Setting(1, 17, genes=20, core=4)
FIGURES = {
    1: [
        Sweep("Symmetric-N, 25 samples", SYMMETRIC, "neighbours", "N", (1, 2, 3, 5, 7, 9, 10)),
        Sweep("Symmetric-N, N = 5", SYMMETRIC, "samples", "Samples", SAMPLES),
    ],
    2: [
        Sweep("25 samples, Np = 2", ASYMMETRIC, "core_neighbours", "Nc", (10, 30, 50, 70, 91)),
        Sweep("25 samples, Nc = 91", ASYMMETRIC, "neighbours", "Np", (1, 2, 3, 5, 10)),
        Sweep("Nc = 91, Np = 2", ASYMMETRIC, "samples", "Samples", SAMPLES),
    ],
    3: [Sweep("20 genes, Nc = 17, Np = 1", SMALL, "samples", "Samples", SAMPLES)],
}

TABLE_1 = [
    # segments, lag, Nc, Np; then as printed: edges, % with a common GO process, gamma, R²
    (False, 0, 101, 4, 142, 38.03, -0.69, 0.45),
    (False, 1, 101, 16, 185, 30.81, -0.96, 0.79),
    (True, 0, 91, 1, 60, 45.83, -1.27, 0.65),
    (True, 1, 91, 11, 155, 27.74, -0.89, 0.70),
]


@cache
def simulated(genes: int, core: int, samples: int, seed: int):
    return gw.simulate(genes=genes, core=core, samples=samples, seed=seed)


@cache
def mean_metrics(setting: Setting, noise: bool) -> pd.Series:
    """With `noise`, the regulators and the truth stay, and the expression is drawn at random."""
    metrics = []
    for seed in range(NETWORKS):
        data = simulated(setting.genes, setting.core, setting.samples, seed)
        table, options = data.expression, {"method": "symmetric-n"}
        if noise:
            values = np.random.default_rng([seed, setting.samples]).normal(size=table.shape)
            table = pd.DataFrame(values, table.index, table.columns)
        if setting.core_neighbours:
            options = asymmetric(data.regulators, setting.core_neighbours)
        network = gw.infer(table, neighbours=setting.neighbours, **options, **AS_GIVEN)
        metrics.append(gw.evaluate(network, data, directed=False).metrics["value"])
    return pd.DataFrame(metrics).mean()


def asymmetric(regulators, neighbours: int) -> dict:
    return {"method": "asymmetric-n", "regulators": regulators, "regulator_neighbours": neighbours}


def draw_sweep(sweep: Sweep, upper: Axes, lower: Axes) -> None:
    settings = [sweep.setting._replace(**{sweep.field: value}) for value in sweep.values]
    for noise, style, note in ((False, "o-", ""), (True, ":", ", pure noise")):
        means = pd.DataFrame([mean_metrics(setting, noise) for setting in settings])
        for ax, names, first in ((upper, SCORES, 0), (lower, SHAPE, len(SCORES))):
            for color, (metric, name) in enumerate(names.items(), first):
                ax.plot(sweep.values, means[metric], style, color=f"C{color}", label=name + note)
    upper.set(title=sweep.title, ylim=(0, None))
    lower.set(xlabel=sweep.label, xscale="log" if sweep.field == "samples" else "linear")
    lower.set_xticks(sweep.values, map(str, sweep.values))
    lower.minorticks_off()


def draw_figure(number: int, folder: Path) -> Path:
    sweeps = FIGURES[number]
    figure = Figure((2.2 + 3.6 * len(sweeps), 6), layout="constrained")
    axes = figure.subplots(2, len(sweeps), sharex="col", squeeze=False)
    for sweep, (upper, lower) in zip(sweeps, axes.T, strict=True):
        draw_sweep(sweep, upper, lower)
    for ax in axes[:, -1]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.suptitle(f"After Figure {number}: means over {NETWORKS} simulated networks")
    figure.savefig(path := folder / f"asymmetric-n-figure-{number}.png", dpi=130)
    return path


def print_scores() -> None:
    print(f"\nAsymmetric-N: mean F over {NETWORKS} simulated networks")
    print("| Method | Genes | Samples | F | F on pure noise | Printed |\n" + "|---" * 6 + "|")
    for name, setting, printed in (
        ("Symmetric-N, N = 5", SYMMETRIC, ""),
        ("Asymmetric-N, Nc = 91, Np = 2", ASYMMETRIC, ""),
        ("Asymmetric-N, Nc = 17, Np = 1", SMALL, "0.23"),
    ):
        for samples, paper in ((25, printed), (1000, "")):
            f, noise = (mean_metrics(setting._replace(samples=samples), n)["f"] for n in (0, 1))
            print(f"| {name} | {setting.genes} | {samples} | {f:.3f} | {noise:.3f} | {paper} |")


def stand_ins(folder: Path) -> tuple[list[str], list[pd.DataFrame]]:
    """The nine factors, and tables of them with 93 targets each, over the alpha-factor series."""
    pool = pd.read_csv(folder / "derived_standin_pool.tsv", sep="\t", index_col="orf")
    table = pd.read_csv(folder / "spellman-combined.txt.gz", sep="\t", index_col=0)
    table = table.loc[pool.index].filter(regex=r"^alpha\d+$")
    table = table.interpolate(axis=1, limit_direction="both")
    is_target = pool["role"] == "target"
    factors, random = list(pool.index[~is_target]), np.random.default_rng(0)
    draws = (random.choice(pool.index[is_target], 93, replace=False) for _ in range(GENE_DRAWS))
    return factors, [table.loc[[*factors, *targets]] for targets in draws]


def print_table_1(folder: Path) -> None:
    factors, tables = stand_ins(folder)
    pool, slim = set(pd.concat(tables).index), read_gene_sets(folder / "go_slim_mapping.tab.gz")
    processes = {one.name: one.genes & pool for one in slim.sets if one.aspect == "P"}
    print(f"\nTable 1 on a STAND-IN, not the paper's genes: mean (range) of {GENE_DRAWS} draws")
    print(
        "| Similarity | Nc, Np | Edges | Printed | Common GO process | By chance | Printed "
        "| gamma, R² | Printed |\n" + "|---" * 9 + "|"
    )
    for segments, lag, nc, np_, edges, share, gamma, r_squared in TABLE_1:
        options = {"segments": segments, "lag": lag, "neighbours": np_} | asymmetric(factors, nc)
        metrics = [
            gw.evaluate(
                gw.infer(table, **options, **AS_GIVEN),
                gene_sets=processes,
                genes=table.index,
                directed=False,
            ).metrics
            for table in tables
        ]
        counts = [int(one.loc["edges", "value"]) for one in metrics]
        mean = sum(metrics) / len(metrics)
        common, chance = mean.loc["common_set_share"]
        ours = ", ".join(f"{mean.loc[name, 'value']:.2f}" for name in SHAPE)
        print(
            f"| {'S-S' if segments else 'P-P'}, {'one' if lag else 'no'} lag | {nc}, {np_} "
            f"| {np.mean(counts):.0f} ({min(counts)}-{max(counts)}) | {edges} | {common:.0%} "
            f"| {chance:.0%} | {share:.0f}% | {ours} | {gamma:.2f}, {r_squared:.2f} |"
        )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in FIGURES:
        print(f"Wrote {draw_figure(number, folder)}")
    print_scores()
    print_table_1(DATA / "spellman")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
