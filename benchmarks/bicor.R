# The peer in bicor.py: Rscript bicor.R EXPRESSION.tsv THREADS MATRIX.bin

arguments <- commandArgs(trailingOnly = TRUE)
x <- t(read.delim(arguments[1], row.names = 1, check.names = FALSE))
invisible(loadNamespace("WGCNA"))
seconds <- system.time(
  values <- WGCNA::bicor(x, use = "p", maxPOutliers = 0.05, nThreads = as.integer(arguments[2]))
)[["elapsed"]]
writeBin(c(seconds, values), arguments[3])
