# The peer in preservation.py:
# Rscript preservation.R REFERENCE.tsv TEST.tsv MODULES.tsv PERMUTATIONS THREADS STATISTICS.tsv

arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(WGCNA))
threads <- as.integer(arguments[5])
if (threads > 1) enableWGCNAThreads(threads)

as_set <- function(path) list(data = t(read.delim(path, row.names = 1, check.names = FALSE)))
found <- modulePreservation(
  list(reference = as_set(arguments[1]), test = as_set(arguments[2])),
  list(reference = read.delim(arguments[3])$module),
  nPermutations = as.integer(arguments[4]), parallelCalculation = threads > 1,
  savePermutedStatistics = FALSE, verbose = 0
)$preservation
statistics <- cbind(found$observed[[1]][[2]], found$Z[[1]][[2]][, -1])
write.table(statistics, arguments[6], sep = "\t", quote = FALSE, col.names = NA)
