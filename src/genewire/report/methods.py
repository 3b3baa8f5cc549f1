"""The methods paragraph: what was done to get a result, with its sources."""

from collections.abc import Iterator
from numbers import Real
from pathlib import PurePath
from typing import Any, NamedTuple

from genewire.association.catalogue import MEASURES, PEARSON
from genewire.compute.options import ComputeOptions
from genewire.inference.catalogue import METHODS
from genewire.model.messages import a_few, flag
from genewire.model.results.base import Result
from genewire.modules.options import ModuleOptions
from genewire.report.findings import counts

_RANK_BASED = (
    "Chen G, Larsen P, Almasri E, Dai Y (2008). Rank-based edge reconstruction for scale-free "
    "genetic regulatory networks. BMC Bioinformatics 9:75."
)

SOURCES = {
    "wgcna": "Langfelder P, Horvath S (2008). WGCNA: an R package for weighted correlation network "
    "analysis. BMC Bioinformatics 9:559.",
    "tree-cut": "Langfelder P, Zhang B, Horvath S (2008). Defining clusters from a hierarchical "
    "cluster tree: the Dynamic Tree Cut package for R. Bioinformatics 24:719.",
    "concepts": "Dong J, Horvath S (2007). Understanding network concepts in modules. BMC Systems "
    "Biology 1:24.",
    "fdr": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57:289.",
    "ratios": "Anders S, Huber W (2010). Differential expression analysis for sequence count data. "
    "Genome Biology 11:R106.",
    "dcor": "Székely GJ, Rizzo ML, Bakirov NK (2007). Measuring and testing dependence by "
    "correlation of distances. Annals of Statistics 35:2769.",
    "bicor": "Langfelder P, Horvath S (2012). Fast R functions for robust correlations and "
    "hierarchical clustering. Journal of Statistical Software 46(11).",
    "symmetric-n": _RANK_BASED,
    "asymmetric-n": _RANK_BASED,
    "dcntc": "Network inference from gene expression data with distance correlation and network "
    "topology centrality (2021). Algorithms 14(2):61. doi:10.3390/a14020061.",
    "relevance": "Butte AJ, Kohane IS (2000). Mutual information relevance networks: functional "
    "genomic clustering using pairwise entropy measurements. Pacific Symposium on Biocomputing "
    "5:418.",
    "clr": "Faith JJ et al. (2007). Large-scale mapping and validation of Escherichia coli "
    "transcriptional regulation from a compendium of expression profiles. PLoS Biology 5:e8.",
    "aracne": "Margolin AA et al. (2006). ARACNE: an algorithm for the reconstruction of gene "
    "regulatory networks in a mammalian cellular context. BMC Bioinformatics 7(Suppl 1):S7.",
    "mrnet": "Meyer PE, Kontos K, Lafitte F, Bontempi G (2007). Information-theoretic inference of "
    "large transcriptional regulatory networks. EURASIP Journal on Bioinformatics and Systems "
    "Biology 2007:79879.",
    "trees": "Huynh-Thu VA, Irrthum A, Wehenkel L, Geurts P (2010). Inferring regulatory networks "
    "from expression data using tree-based methods. PLoS ONE 5:e12776.",
}
SOURCES["ldcnet"] = SOURCES["dcntc"]

_TRANSFORMS = {
    "log2": "Expression values were transformed to log2(x + 1).",
    "counts": "Counts were normalised by {} and transformed to log2(x + 1).",
}
_PREPARATION = {
    "pool_by": "Cells were pooled by {}.",
    "metacells": "Similar cells were pooled into metacells of about {}.",
    "drop_outliers": "Outlying samples were left out.",
    "adjust": "The effects of {} were regressed out of each gene.",
    "top_genes": "The {:,} most varying genes were selected.",
    "most_connected": "Modules were sought among the {:,} most connected genes.",
}
_TOLD = {"module_method", "recut", "tree_cut", "deep_split", "min_module_size"}
_DEFAULT_METHOD = "genewire's default method, ridge regression of each gene on its regulators"


class Paragraph(NamedTuple):
    """Prose with numbered citations, and the sources in that order."""

    text: str
    sources: list[str]


class _Account:
    """Tells a result's steps, and numbers the sources as they are cited."""

    def __init__(self, result: Result) -> None:
        self.result, self.tables = result, result.tables
        self.given: dict[str, Any] = dict(result.record.parameters)
        self.decided: dict[str, Any] = {d.topic: d.value for d in result.record.decisions}
        self.sources: list[str] = []

    def cite(self, key: str) -> str:
        if key not in SOURCES:
            return ""
        if SOURCES[key] not in self.sources:
            self.sources.append(SOURCES[key])
        return f" [{self.sources.index(SOURCES[key]) + 1}]"

    def measure(self, name: str | None) -> str:
        measure = MEASURES.get(name or "", PEARSON)
        return measure.title + self.cite(measure.name)

    def data(self) -> Iterator[str]:
        sizes = counts(self.result)
        what = f"{sizes['genes analysed']:,} genes" if "genes analysed" in sizes else "data"
        where = f" in {sizes['samples']:,} samples" if "samples" in sizes else ""
        yield f"We analysed {what}{where} with genewire {self.result.record.version}."
        if self.decided.get("transform") in _TRANSFORMS:
            by_totals = self.decided.get("size_factors") != "median_of_ratios"
            how = "their totals" if by_totals else f"the median of ratios{self.cite('ratios')}"
            yield _TRANSFORMS[self.decided["transform"]].format(how)
        for name, sentence in _PREPARATION.items():
            if value := self.given.get(name):
                yield sentence.format(", ".join(value) if isinstance(value, list) else value)

    def network(self) -> Iterator[str]:
        given = self.given
        if "concepts" not in self.tables or given.get("network"):
            return
        power = self.decided.get("power", given["power"])
        measure = None if "pearson_fallback" in self.decided else given.get("measure")
        rule = f"raised to the power {power:g}" if power else f"cut at {given['threshold']:g}"
        yield (
            f"A co-expression network ({given['network_type']}) was built from "
            f"{self.measure(measure)}, {rule}{self.cite('wgcna')}."
        )

    def modules(self) -> Iterator[str]:
        if "modules" not in self.tables:
            return
        options, told = ModuleOptions().updated(self.given), set(_TOLD)
        if "tree" in self.tables:
            yield from self.tree(options)
            told |= {"cut_height"} if options.cut.tree_cut == "fixed" else set()
        else:
            yield f"Modules were found by {options.chosen_method.title}."
        if isinstance(self.decided.get("chance_modules"), int):  # a warning lists them instead
            yield "Modules that chance alone could explain were dissolved."
        changed = {
            name: self.given[name]
            for name, default in ModuleOptions().by_name().items()
            if self.given.get(name, default.value) != default.value and name not in told
        }
        if changed:
            yield f"Other settings differed from the defaults: {_listed(changed)}."

    def tree(self, options: ModuleOptions) -> Iterator[str]:
        cut, refinement = options.cut, options.refinement
        size = f"a minimum size of {cut.min_size(len(self.tables['tree']) + 1):g}"
        how = f"a cut at height {cut.cut_height:g}, with {size}"
        if cut.tree_cut == "dynamic":
            depth = f"deep split {cut.deep_split}"
            how = f"the dynamic tree cut{self.cite('tree-cut')}, with {depth} and {size}"
        is_direct = options.tom.overlap_type == "none"
        basis = "their adjacency" if is_direct else "the topological overlap matrix (TOM)"
        yield (
            f"The genes were clustered in one block by average linkage on {basis}, and "
            f"modules were found by {how}."
        )
        if options.refines and "eigengenes" in self.tables:
            yield (
                f"Genes with a module membership (kME) below {refinement.min_kme_to_stay:g} left "
                "their modules, and modules whose eigengenes correlated at "
                f"{1 - refinement.merge_height:g} or more were merged."
            )

    def interpretation(self) -> Iterator[str]:
        if "concepts" in self.tables:
            yield (
                "Each module was described by its network concepts, conformity and "
                f"factorizability{self.cite('concepts')}."
            )
        if "traits" in self.tables:
            formula = self.given.get("formula")
            model = (
                f"in the linear model {formula}" if formula else "one at a time, by linear models"
            )
            yield f"Module eigengenes were tested against sample traits {model}."
            if subject := self.decided.get("subject"):
                yield f"Repeated samples were allowed for by a random intercept for {subject}."
        if "enrichment" in self.tables:
            yield (
                f"Gene sets with at least {self.given['min_set_size']} analysed genes were tested "
                "for enrichment in each module by the hypergeometric test."
            )
        if self.tables.keys() & {"traits", "enrichment"}:
            yield f"P-values were adjusted to control the false discovery rate{self.cite('fdr')}."

    def edges(self) -> Iterator[str]:
        if "edges" not in self.tables or "method" not in self.decided:
            return
        name, *measures = self.decided["method"]
        method = METHODS[name]
        values = {p: self.decided.get(p, self.given.get(p)) for p in ("theta", *method.parameters)}
        files = values.keys() & self.result.record.inputs
        used = _listed({p: p in files or value for p, value in values.items() if value})
        title = _DEFAULT_METHOD if name == "auto" else method.title
        regulators = self.decided.get("regulators")
        yield (
            f"Edges were inferred by {title}{self.cite(name)}"
            + "".join(f" on {self.measure(measure)}" for measure in measures)
            + (f" ({used})" if used else "")
            + (f", with {regulators['found']:,} candidate regulators" if regulators else "")
            + f", and {len(self.tables['edges']):,} were kept."
        )


def _listed(values: dict[str, object]) -> str:
    """``deep split 2, segments``: what is not a plain value is only named."""
    return ", ".join(
        name.replace("_", " ") + (f" {value}" if _is_plain(value) else "")
        for name, value in values.items()
    )


def _is_plain(value: object) -> bool:
    return value is not True and isinstance(value, str | Real) and not str(value).startswith("<")


def paragraph(result: Result) -> Paragraph:
    account = _Account(result)
    steps = (account.data, account.network, account.modules, account.interpretation, account.edges)
    return Paragraph(" ".join(sentence for step in steps for sentence in step()), account.sources)


def settings(result: Result) -> dict[str, object]:
    """The inputs, without their folders, and each option that can change the result."""
    inputs = {
        role: PurePath(str(file["path"])).name
        + (f" (SHA-256 {file['sha256'][:12]}…)" if file["sha256"] else "")
        for role, file in result.record.inputs.items()
    }
    left_out = {*inputs, *ComputeOptions.names()}
    return inputs | {
        flag(name): a_few(value, 20) if isinstance(value, list | dict) else value
        for name, value in result.record.parameters.items()
        if value is not None and name not in left_out
    }
