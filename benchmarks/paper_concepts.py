"""Dong and Horvath (2007): our figures beside the printed ones.

python benchmarks/paper_concepts.py

The yeast expression table is the paper's. Its two interaction networks are no longer to be had, so
later ones of the same species stand in, with the paper's smallest module size of 10.
"""

from typing import NamedTuple

import genewire as gw
from measuring import DATA

CONCEPTS = ("factorizability", "density", "centralization", "heterogeneity", "clustering")

CUT_HEIGHT = 0.97
"""The paper does not state it. Of 0.93 to 0.99 in steps of 0.005, this alone gives its modules."""


class Figures(NamedTuple):
    """What the paper's text reports of one network."""

    genes: int
    in_modules: int
    modules: int
    smallest: int
    largest: int
    factorizability: float
    unassigned_factorizability: float
    size_correlations: tuple[float, ...]

    @classmethod
    def of(cls, result: gw.Concepts) -> Figures:
        table = result.concepts
        sizes = table["size"].drop(0)
        return cls(
            *map(int, (table["size"].sum(), sizes.sum(), len(sizes), sizes.min(), sizes.max())),
            round(table["factorizability"].drop(0).mean(), 2),
            round(table["factorizability"][0], 2),
            tuple(result.size_correlations["with_unassigned"][list(CONCEPTS)].round(2)),
        )

    def cells(self) -> list[str]:
        return [
            f"{self.in_modules:,} of {self.genes:,}",
            f"{self.modules} ({self.smallest} to {self.largest})",
            f"{self.factorizability:.2f} / {self.unassigned_factorizability:.2f}",
            ", ".join(f"{r:.2f}" for r in self.size_correlations).replace("-", "−"),
        ]


WEIGHTED, UNWEIGHTED = "Yeast co-expression, weighted", "Yeast co-expression, unweighted"
YEAST, FLY = "Yeast interactions", "Fly interactions"
PRINTED = {
    WEIGHTED: Figures(2001, 1081, 8, 53, 308, 0.73, 0.18, (-0.93, -0.52, -0.82, 0.27, -0.55)),
    UNWEIGHTED: Figures(2001, 1081, 8, 53, 308, 0.62, 0.11, (-0.86, -0.77, -0.56, 0.87, -0.85)),
    YEAST: Figures(2292, 2050, 44, 10, 219, 0.85, 0.20, (-0.55, -0.52, 0.05, 0.50, -0.44)),
    FLY: Figures(1371, 862, 28, 10, 96, 0.82, 0.17, (-0.84, -0.46, -0.17, 0.26, -0.36)),
}
STAND_INS = {YEAST: "yeast_collins2007.tsv", FLY: "fly_interactome.tsv.gz"}


def coexpression() -> dict[str, gw.Concepts]:
    """As in the paper, the unweighted network is described in the weighted one's modules."""
    table = gw.read(DATA / "yeast/YEASTCellCycle4000.csv.gz")
    weighted = gw.find_modules(
        table,
        power=7,
        most_connected=2001,
        overlap_type="unsigned",
        tree_cut="fixed",
        cut_height=CUT_HEIGHT,
        min_module_size=50,
    )
    kept = weighted.modules.dropna(subset="leaf")["module"]
    unweighted = gw.network_concepts(table.to_frame().loc[kept.index], modules=kept, threshold=0.65)
    return {WEIGHTED: weighted, UNWEIGHTED: unweighted}


def interactions(name: str) -> gw.Concepts:
    return gw.network_concepts(network=DATA / "ppi" / STAND_INS[name], min_module_size=10)


def main() -> None:
    results = coexpression() | {name: interactions(name) for name in STAND_INS}
    _print_header(
        "Network",
        "Figures",
        "Genes in modules",
        "Modules (sizes)",
        "Factorizability: modules / rest",
        f"Correlation with size: {', '.join(CONCEPTS)}",
    )
    for name, result in results.items():
        _print_row(name, "printed", *PRINTED[name].cells())
        _print_row(
            "", "ours, stand-in" if name in STAND_INS else "ours", *Figures.of(result).cells()
        )

    print("\nR² across modules (and given their size); printed: at least 0.6, but for the last.\n")
    _print_header("Observation", "Relationship", *results)
    tables = [
        r.observations.query("observation in (2, 3) and level == 'module'")
        for r in results.values()
    ]
    for rows in zip(*(table.itertuples() for table in tables), strict=True):
        fits = (f"{row.r_squared:.2f} ({row.r_squared_given_size:.2f})" for row in rows)
        _print_row(rows[0].observation, f"`{rows[0].observed}` and `{rows[0].expected}`", *fits)


def _print_header(*titles: str) -> None:
    _print_row(*titles)
    print("|---" * len(titles) + "|")


def _print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
