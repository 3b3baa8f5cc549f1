"""The words and identifier shapes by which a table's parts are recognised."""

import re
from collections.abc import Sequence


class ColumnNames:
    """Column names, matched whole, whatever their case, spaces and punctuation."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern, re.VERBOSE)

    def __or__(self, other: ColumnNames) -> ColumnNames:
        return ColumnNames(f"{self._pattern.pattern}|{other._pattern.pattern}")

    def __contains__(self, name: str) -> bool:
        return self._pattern.fullmatch(re.sub(r"[\W_]", "", name.lower())) is not None


_TIME = r"time(point)?s?(in)?(s|secs?|seconds|mins?|minutes|h|hrs?|hours|d|days)?"

GENE_LABEL = ColumnNames(
    r"""(ensembl|entrez|ncbi|hgnc|mgi|affy|external)?
        (genes?|probes?|probeset|transcript|feature|protein|orf|locus|symbol|tracking|target)
        ((stable)?ids?|names?|symbols?|tag)?
        |(ensembl|entrez|refseq|uniprot)(id)?|idref|hugosymbol"""
)
SAMPLE_LABEL = ColumnNames(
    rf"""(samples?|cells?|patient|subject|individual|mouse|mice|array|run|library)(ids?|names?)?
        |strain|{_TIME}|condition|experiment|barcode"""
)
ANY_LABEL = ColumnNames(r"ids?|names?|index|row(names?)?|identifier|accession|x?|unnamed0")
TIME = ColumnNames(_TIME)
COUNT = ColumnNames(r"(raw|read|expected|est)?counts?|(num)?reads|unstranded")
QUANTITY = COUNT | ColumnNames(r"[fr]pkm|tpm|cpm|lfqintensity|forward|reverse")
COUNTERS = frozenset(
    [
        prefix + name
        for name in (
            "no_feature",
            "ambiguous",
            "too_low_aQual",
            "not_aligned",
            "alignment_not_unique",
        )
        for prefix in ("", "__", "X__")
    ]
) | {"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"}
"""The rows in which htseq-count and STAR count the reads of no gene."""

TOTALS = ColumnNames(r"(grand)?totals?|sum|mean|average")

WHOLE_GENE_ANNOTATION = ColumnNames(
    r"""(gene|transcript|tx|exon|cds|chrom|chromosome)?(length|size|width|start|end|stop)
            (pos|position|bp)?
        |(gene)?(chr|chrom|chromosome(name)?|strand)|seqnames?|pos|position|tss|essential(ity)?
        |cytogeneticloc|cytoband|locuslink|entrez(gene)?
        |(gene|entrez|entrezgene|ncbi|ncbigene|locuslink|proteome|probe|hgnc|tax)?id"""
)
"""Annotation of genes that is written in whole numbers."""

ANY_GENE_ANNOTATION = ColumnNames(
    r"""(effective|eff|merged|mean|median|avg|average|gene|tx|transcript)?length(kb|bp)?
        |(gene|percent|percentage|pct){1,2}gc(content)?|gc(content|percent|pct|fraction)
        |gweight|mappability|basemean[ab]?|aveexpr|stdev|stddev|variance|dispersion|lfcse|logcpm
        |(row)?(mean|avg|average|median)(expr|expression|counts?|tpm|[fr]pkm)?
        |.*(log2?fc|foldchange|pvalue|padj|adjpval|qvalue).*|[pq]val|fdr"""
)
LIKELY_GENE_ANNOTATION = TOTALS | ColumnNames(r"gc|fc|sd|len|stat|.*score")
"""Words that can also name a sample."""

DERIVED = ColumnNames(
    r""".*(detection(p|pval|pvalue|score)?|beadstd(err|ev)|nbeads|conf(lo|hi))\d*
        |(mean|avg|average|stdev)(?!signal).+|.+(mean|avg|average|stdev)"""
)
"""What stands beside samples, once for each or for each group: detection, bounds and means."""

SAMPLE_ANNOTATION = ColumnNames(
    rf"""{_TIME}|days?|hours?|age|sex|gender|batch|group|class|label|dose|weight|replicate|series
        |condition|treatment|bmi|rin|pmi|libsize|librarysize|sizefactor|n(count|feature)rna
        |stage|grade|response|outcome|survival|disease|diagnosis|status
        |.+(time|days|months|years|status|score|batch)|(pheno|geno|sub|cell|sample)?type"""
)

_GENE_ID = re.compile(
    r"""ENS[A-Z]*[GTP]\d{6,}.*|.+_at|ILMN_\d+|A_\d+_P\d+|Y[A-P][LR]\d{3}[WC].*|AT[1-5CM]G\d{5}.*
        |[NX][MR]_\d+.*|(FBgn|WBGene|LOC|BSU|MMT)\d+
        |(g|gene|probe|tf|transcript|feature|protein)[ _.-]?\d+""",
    re.VERBOSE | re.IGNORECASE,
)
_SAMPLE_ID = re.compile(
    r"""(GSM|[SED]R[RXS])\d+.*|(TCGA|GTEX)[-.].+|[ACGT]{12,}.*|.+\.(bam|cel)
        |(s|sample|cell|patient|subject|mouse|array|condition|cond|control|ctrl|treated|wt|ko|time
          |day)[ _.-]?\d+([ _.-].*)?
        |.*rep(licate)?[ _.-]?\d+""",
    re.VERBOSE | re.IGNORECASE,
)
_GENE_SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9-]{1,11}")


def names_labels(name: str) -> bool:
    """Whether a column of this name holds the identifiers of genes or of samples."""
    return name in GENE_LABEL or name in SAMPLE_LABEL


def loosely(name: str) -> str:
    """What is left of a name in any letter case, and after R has made it syntactic."""
    return re.sub(r"^x(?=\d)|[\W_]", "", name.casefold())


def stem(name: str) -> str:
    """A name without its digits: what ``F2_14`` and ``F2_3`` have in common."""
    return re.sub(r"\d+", "", name)


def look_like_genes(labels: Sequence[str]) -> bool:
    """Whether most are database identifiers, or short symbols too varied for a sample series."""
    some = _spread(labels)
    varied = len(some) >= 20 and len(set(map(stem, some))) > len(some) / 2
    return _mostly(_GENE_ID, some) or (varied and _mostly(_GENE_SYMBOL, some))


def is_gene_id(label: str) -> bool:
    return label in COUNTERS or _GENE_ID.fullmatch(label) is not None


def look_like_samples(labels: Sequence[str]) -> bool:
    return _mostly(_SAMPLE_ID, _spread(labels))


def _spread(labels: Sequence[str]) -> Sequence[str]:
    """Some hundreds of the labels, the same in whatever order they come."""
    return sorted(labels)[:: max(1, len(labels) // 300)]


def _mostly(pattern: re.Pattern[str], labels: Sequence[str]) -> bool:
    return sum(pattern.fullmatch(label) is not None for label in labels) > len(labels) / 2
