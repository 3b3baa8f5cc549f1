# Arguments: expression matrix, power, threads, folder. Writes each step's seconds and its matrix's first rows.
suppressMessages(library(WGCNA))
arguments <- commandArgs(trailingOnly = TRUE)
expression <- t(as.matrix(read.delim(arguments[1], row.names = 1, check.names = FALSE)))
power <- as.numeric(arguments[2])
threads <- as.integer(arguments[3])
enableWGCNAThreads(threads)

steps <- list(
  pick_soft_threshold = function() pickSoftThreshold(expression)$fitIndices$mean.k.,
  adjacency = function() adjacency(expression, power = power)[, 1:100],
  tom = function() TOMsimilarityFromExpr(expression, power = power, nThreads = threads)[, 1:100]
)
for (name in names(steps)) {
  seconds <- system.time(values <- steps[[name]]())[["elapsed"]]
  writeBin(c(seconds, values), file.path(arguments[4], name))
}
