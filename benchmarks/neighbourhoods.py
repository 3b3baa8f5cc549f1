"""The measurements behind the default neighbourhood sizes of Symmetric-N and Asymmetric-N."""

from dataclasses import replace

import numpy as np
import pandas as pd

import genewire as gw
from accuracy_sets import Case, held_out_sets, score_pairs, tuning_sets

SETS = (
    "DREAM4 multifactorial",
    "DREAM3 null mutants",
    "B. subtilis",
    "mDC, STRING",
    "Yeast cell cycle, YEASTRACT",
)
SYMMETRIC = (1, 2, 3, 5, 10, 20)
ASYMMETRIC = [(usual, wide) for usual in (2, 3, 5, 10) for wide in (10, 20, 50, 100, "0.9 n")]


def mcc(case: Case, **options: object) -> float:
    """Without direction, over the pairs that the gold standard speaks of."""
    edges = gw.infer(case.expression, genes_in="rows", transform="none", **options).edges
    found, is_true = case.matrix(edges), case.matrix(case.truth) > 0
    scored = np.triu(case.scored(is_true) | case.scored(is_true).T)
    return score_pairs((found + found.T)[scored], (is_true | is_true.T)[scored])["mcc"]


def asymmetric(case: Case, usual: int, wide: int | str) -> dict[str, object]:
    wide = wide if isinstance(wide, int) else int(0.9 * len(case.expression))
    sizes = {"neighbours": usual, "regulator_neighbours": wide}
    return {"method": "asymmetric-n", "regulators": case.regulators, **sizes}


def joined_in_noise(case: Case, usual: int, wide: int | str) -> float:
    """The share of the pairs of regulators that get an edge when the values are noise."""
    noise = case.expression * 0 + np.random.default_rng(0).normal(size=case.expression.shape)
    edges = gw.infer(noise, genes_in="rows", **asymmetric(case, usual, wide)).edges
    among = edges[["source", "target"]].isin(case.regulators).all(axis=1).sum()
    return 2 * among / (len(case.regulators) * (len(case.regulators) - 1))


def with_regulators(case: Case) -> Case:
    """Where a set has no list, its true regulators stand in."""
    return replace(case, regulators=case.regulators or list(case.truth["source"].unique()))


def main() -> None:
    cases = {name: cases for name, cases in (*tuning_sets(), *held_out_sets()) if name in SETS}
    symmetric = pd.DataFrame(index=pd.Index(SYMMETRIC, name="N"))
    both = pd.DataFrame(index=pd.MultiIndex.from_tuples(ASYMMETRIC, names=["Np", "Nc"]))
    for name, group in cases.items():
        symmetric[name] = [
            np.mean([mcc(case, method="symmetric-n", neighbours=n) for case in group])
            for n in SYMMETRIC
        ]
        listed = list(map(with_regulators, group))
        both[name] = [
            np.mean([mcc(case, **asymmetric(case, *sizes)) for case in listed])
            for sizes in ASYMMETRIC
        ]
    for table in (symmetric, both):
        table["mean"] = table.mean(axis=1)
    both["noise"] = [joined_in_noise(cases["B. subtilis"][0], *sizes) for sizes in ASYMMETRIC]
    print("MCC of Symmetric-N", symmetric.round(3).to_string(), sep="\n")
    print("\nMCC of Asymmetric-N", both.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
