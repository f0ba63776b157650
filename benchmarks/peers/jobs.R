# The peers that live in R. Each job reads its tables from the working folder.

read <- function(name) read.csv(paste0(name, ".csv"), stringsAsFactors = TRUE)

finish <- function(time, ...) {
  write.csv(data.frame(seconds = time[[1]] + time[[2]], ...), "result.csv", row.names = FALSE)
}

with_outcome <- function(nodes, edges) {
  dag <- bnlearn::empty.graph(c("outcome", nodes))
  arcs <- rbind(cbind("outcome", nodes), as.matrix(edges[c("source", "target")]))
  bnlearn::arcs(dag, check.cycles = FALSE) <- unname(arcs)
  dag
}

conditional_fit <- function() {
  data <- read("data")
  edges <- read("edges")
  dag <- with_outcome(setdiff(names(data), "outcome"), edges)
  time <- system.time(fitted <- bnlearn::bn.fit(dag, data))
  weights <- mapply(
    function(source, target) fitted[[target]]$coefficients[source, ],
    as.character(edges$source), as.character(edges$target)
  )
  finish(time, t(unname(weights)))
}

outcome_posterior <- function() {
  nodes <- read("nodes")
  edges <- read("edges")
  dag <- with_outcome(as.character(nodes$name), edges)
  inputs <- split(setNames(edges$weight, edges$source), as.character(edges$target))
  local <- Map(function(name, shift, sd) {
    parents <- setdiff(dag$nodes[[name]]$parents, "outcome")
    slopes <- unname(inputs[[name]][parents])
    labels <- list(c("(Intercept)", parents), NULL)
    list(coef = matrix(c(0, slopes, shift, slopes), ncol = 2, dimnames = labels), sd = c(sd, sd))
  }, as.character(nodes$name), nodes$shift, nodes$sd)
  prior <- matrix(c(0.5, 0.5), ncol = 2, dimnames = list(NULL, c("first", "second")))
  fitted <- bnlearn::custom.fit(dag, c(list(outcome = prior), local))
  evidence <- as.list(read("evidence"))
  set.seed(0)
  time <- system.time(
    chance <- bnlearn::cpquery(fitted, outcome == "first", evidence, method = "lw", n = 2000)
  )
  finish(time, chance = chance)
}

modules <- function() {
  suppressMessages(library(WGCNA))
  data <- as.matrix(read("data"))
  time <- system.time(found <- blockwiseModules(data, power = 3, numericLabels = TRUE))
  finish(time, module = found$colors)
}

get(commandArgs(TRUE))()
