# The peer in edge_methods.py: Rscript edge_methods.R EXPRESSION.tsv METHOD SCORES.bin

arguments <- commandArgs(trailingOnly = TRUE)
x <- t(read.delim(arguments[1], row.names = 1, check.names = FALSE))
information <- -0.5 * log(1 - pmin(cor(apply(x, 2, rank))^2, 0.999999))
diag(information) <- 0
seconds <- system.time(
  scores <- switch(arguments[2],
    aracne = parmigene::aracne.a(information, eps = 1e-12),
    mrnet = parmigene::mrnet(information)
  )
)[["elapsed"]]
writeBin(c(seconds, scores), arguments[3])
