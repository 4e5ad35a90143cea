# Prints the CPU seconds that riskRegression takes for two models' AUC and Brier score, with intervals and contrasts.
suppressMessages({library(survival); library(prodlim); library(riskRegression)})
data.table::setDTthreads(1)
cohort <- read.csv(commandArgs(TRUE)[1])
took <- system.time(Score(as.list(cohort[c("plain", "full")]), Hist(years, event) ~ 1, data = cohort, times = 5,
                          cens.model = "km", conservative = FALSE, se.fit = TRUE))
cat(took[["user.self"]] + took[["sys.self"]])
