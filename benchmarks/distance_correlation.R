# energy on sampled pairs. Arguments: a file of doubles (both genes of each pair in turn), the
# number of samples, and the output file: seconds a pair, then each pair's distance correlation.
arguments <- commandArgs(trailingOnly = TRUE)
values <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), as.integer(arguments[2]))
firsts <- seq(1, ncol(values), by = 2)

# dcor2d sorts and returns the square. dcor builds both matrices, which is quicker for few samples.
methods <- list(function(x, y) sqrt(energy::dcor2d(x, y)))
if (nrow(values) <= 500) methods <- c(methods, energy::dcor)

trials <- sapply(methods, function(method) {
  method(values[, 1], values[, 2])
  time <- system.time(found <- sapply(firsts, function(i) method(values[, i], values[, i + 1])))
  c(time[["elapsed"]] / length(firsts), found)
})
writeBin(trials[, which.min(trials[1, ])], arguments[3])
