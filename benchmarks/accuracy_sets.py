"""Expression tables with known networks: those that `auto` was tuned on, and those held out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from genewire.validation.metrics import Ranking
from measuring import DATA


@dataclass(frozen=True)
class Case:
    """A table of genes × samples, its true edges, and what else `gw.infer` is told."""

    expression: pd.DataFrame
    truth: pd.DataFrame
    regulators: list[str] | None = None
    extras: dict[str, pd.DataFrame] = field(default_factory=dict)

    def matrix(self, edges: pd.DataFrame, values: object = 1.0) -> np.ndarray:
        """Sources × targets, without self-edges and genes that the table lacks."""
        genes = self.expression.index
        sources, targets = (genes.get_indexer(edges[end]) for end in ("source", "target"))
        matrix = np.zeros((len(genes) + 1,) * 2, np.float32)
        matrix[sources, targets] = values
        np.fill_diagonal(matrix, 0)
        return matrix[:-1, :-1]

    def scored(self, is_true: np.ndarray) -> np.ndarray:
        """All ordered pairs or, with a list, true regulators against connected genes (DREAM5)."""
        pairs = ~np.eye(len(is_true), dtype=bool)
        if self.regulators is None:
            return pairs
        regulates = is_true.any(axis=1)
        listed = regulates & self.expression.index.isin(self.regulators)
        return pairs & listed[:, None] & (regulates | is_true.any(axis=0))


def tuning_sets() -> Iterator[tuple[str, list[Case]]]:
    yield "DREAM4 multifactorial", [_multifactorial(number) for number in (1, 2, 3)]
    yield "DREAM4 pooled", [_pooled(number) for number in (1, 2, 3)]
    yield "DREAM4 pooled, labelled", [_pooled(number, labelled=True) for number in (1, 2, 3)]
    yield "DREAM4 pooled, timed", [_pooled(number, timed=True) for number in (1, 2, 3)]
    yield "DREAM5 extract", [_dream5()]
    yield "B. subtilis", [subtilis()]
    yield "B. subtilis, timed", [subtilis(timed=True)]
    yield "mDC, STRING", [_dendritic_cells("STRING")]
    yield "DREAM3 null mutants", _mutants("null-mutants")
    yield "DREAM3 null mutants, labelled", _mutants("null-mutants", labelled=True)
    yield "the same, Yeast1", _mutants("null-mutants", labelled=True, kinds=["Yeast1"])


def held_out_sets() -> Iterator[tuple[str, list[Case]]]:
    yield "DREAM3 null mutants, size 10", _mutants("null-mutants", sizes=[10])
    yield "DREAM3 heterozygous", _mutants("heterozygous")
    yield "DREAM3 heterozygous, labelled", _mutants("heterozygous", labelled=True)
    yield "DREAM3 trajectories", [_trajectories(n, kind) for n in _SIZES for kind in _KINDS]
    yield "mDC, ChIP-seq of any cell", [_dendritic_cells("Non-Specific")]
    yield "mDC, ChIP-seq of this cell", [_dendritic_cells("Specific")]
    yield "Yeast cell cycle, YEASTRACT", [_spellman()]


_SIZES, _KINDS = (50, 100), ("Yeast1", "Ecoli1")


def _read(name: str, sep: str = "\t", **options: object) -> pd.DataFrame:
    return pd.read_csv(DATA / name, sep=sep, **options)


def _dream_truth(name: str) -> pd.DataFrame:
    return _read(name, names=["source", "target", "edge"]).query("edge == 1")


def _by_gene(samples: pd.DataFrame) -> pd.DataFrame:
    return samples.set_axis([f"s{number}" for number in range(len(samples))]).T


def _one_each(samples: pd.Index, genes: pd.Index) -> dict[str, pd.DataFrame]:
    return {"perturbations": pd.DataFrame({"sample": samples, "gene": genes})}


def _in_series(samples: pd.Index, series: np.ndarray) -> dict[str, pd.DataFrame]:
    table = pd.DataFrame({"sample": samples, "series": series})
    return {"samples": table.assign(time=table.groupby("series").cumcount())}


def _multifactorial(number: int) -> Case:
    folder = "dream4/multifactorial"
    return Case(
        _by_gene(_read(f"{folder}/insilico_size100_{number}_multifactorial.tsv")),
        _dream_truth(f"{folder}/DREAM4_GoldStandard_InSilico_Size100_multifactorial_{number}.tsv"),
    )


def _pooled(number: int, labelled: bool = False, timed: bool = False) -> Case:
    stem, kinds = f"dream4/size100/insilico_size100_{number}", "knockouts knockdowns timeseries"
    table = _by_gene(pd.concat(_read(f"{stem}_{kind}.tsv") for kind in kinds.split()))
    extras = _one_each(table.columns[:100], table.index) if labelled else {}
    if timed:
        extras |= _in_series(table.columns, np.r_[:200, 200 + np.arange(210) // 21])
    return Case(table, _dream_truth(f"{stem}_goldstandard.tsv"), extras=extras)


def _dream5() -> Case:
    table = _read("dream5/net1_tfs_only_condition_means.txt.gz", sep=" ").T.drop_duplicates().T
    truth = _dream_truth("dream5/DREAM5_NetworkInference_GoldStandard_Network1.tsv.gz")
    return Case(table, truth, list(table.index))


def subtilis(timed: bool = False) -> Case:
    table = _read("bsubtilis/expression.tsv.gz", index_col=0)
    known = _read("bsubtilis/gold_standard.tsv.gz").stack()
    truth = known[known != 0].index.to_frame(name=["target", "source"])
    regulators = table.index.intersection(_read("bsubtilis/tf_names.tsv", header=None)[0])
    samples = _read("bsubtilis/meta_data.tsv").drop_duplicates("condName")
    series = (samples["prevCol"] != samples["condName"].shift()).cumsum()
    extras = _in_series(samples["condName"], series) if timed else {}
    return Case(table, truth, list(regulators), extras)


def _dendritic_cells(truth: str) -> Case:
    lists = [
        _read(f"beeline_mdc/TF_{name}.csv", sep=",")
        for name in ("STRING", "Specific", "Non-Specific")
    ]
    edges = _read(f"beeline_mdc/network_{truth}.csv", sep=",")
    return Case(
        _read("beeline_mdc/ExpressionData.csv.gz", sep=",", index_col=0),
        edges.rename(columns={"Gene1": "source", "Gene2": "target"}),
        list(pd.concat(lists)["TF"].unique()),
    )


def _dream3(size: int, kind: str, experiment: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    samples = _read(f"dream3/InSilicoSize{size}-{kind}-{experiment}.tsv", index_col=0)
    truth = _dream_truth(f"dream3/DREAM3GoldStandard_InSilicoSize{size}_{kind}.txt")
    return _by_gene(samples), truth


def _mutants(experiment: str, labelled: bool = False, sizes=_SIZES, kinds=_KINDS) -> list[Case]:
    tables = [_dream3(size, kind, experiment) for size in sizes for kind in kinds]
    return [
        Case(table, truth, extras=_one_each(table.columns[1:], table.index) if labelled else {})
        for table, truth in tables
    ]


def _trajectories(size: int, kind: str) -> Case:
    table, truth = _dream3(size, kind, "trajectories")
    return Case(table, truth, extras=_in_series(table.columns, np.arange(table.shape[1]) // 21))


def _spellman() -> Case:
    """The genes that miss at most a tenth of the 77 arrays."""
    table = _read("spellman/spellman-combined.txt.gz", index_col=0).dropna(axis=1, how="all")
    table = table[table.isna().mean(axis=1) <= 0.1]
    features = _read("spellman/SGD_features.tsv.gz").dropna(subset=["Name", "Gene"])
    orf_of = dict(zip(features["Gene"], features["Name"], strict=True))
    name = "spellman/RegulationTwoColumnTable_Documented_2013927.tsv.gz"
    truth = _read(name, sep=";", names=["source", "target"]).map(lambda x: orf_of.get(x, x))
    return Case(table, truth, list(table.index.intersection(truth["source"])))


def score_pairs(weights: np.ndarray, is_true: np.ndarray) -> dict[str, float]:
    """The metrics when every scored pair is given. Those of weight 0 count as not listed."""
    listed = weights != 0
    return Ranking.of(weights[listed], is_true[listed], int(is_true.sum()), is_true.size).metrics()
