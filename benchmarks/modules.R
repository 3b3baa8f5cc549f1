# The peer in modules.py: Rscript modules.R EXPRESSION.tsv POWER THREADS LABELS.txt

arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(WGCNA))
threads <- as.integer(arguments[3])
if (threads > 1) allowWGCNAThreads(threads)

x <- t(read.delim(arguments[1], row.names = 1, check.names = FALSE))
scan <- suppressWarnings(pickSoftThreshold(x, powerVector = c(1:10, seq(12, 20, 2))))
network <- blockwiseModules(
  x, power = as.numeric(arguments[2]), maxBlockSize = ncol(x), numericLabels = TRUE
)
writeLines(as.character(network$colors), arguments[4])
