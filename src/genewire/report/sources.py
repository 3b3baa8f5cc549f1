"""What the methods paragraph cites, by the name of the method, measure or step."""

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
