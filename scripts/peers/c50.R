# Answers the jobs that common.py writes: see r_c50 there.
suppressMessages(library(C50))
paths <- commandArgs(trailingOnly = TRUE)
input <- file(paths[1], "rb")
output <- file(paths[2], "wb")
take <- function(count) readBin(input, "double", count)

while (length(sizes <- take(6)) > 0) {
  frame <- function(rows) as.data.frame(matrix(take(rows * sizes[2]), rows))
  x <- frame(sizes[1])
  y <- factor(take(sizes[1]), levels = seq_len(sizes[3]) - 1)
  test <- frame(sizes[4])
  weights <- if (sizes[5] > 0) take(sizes[5])
  started <- Sys.time()
  model <- C5.0(x, y, weights = weights)
  writeBin(as.double(Sys.time() - started, units = "secs"), output)
  writeBin(as.double(predict(model, test)) - 1, output)
  if (sizes[6] > 0) writeBin(as.double(predict(model, test, type = "prob")), output)
}
close(output)
