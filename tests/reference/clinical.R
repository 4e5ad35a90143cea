# Writes clinical.json from samples/cohort.csv, which is simulated. Run it from the project's root.
suppressMessages({library(survival); library(prodlim); library(riskRegression); library(metafor); library(jsonlite)})
cohort <- read.csv("samples/cohort.csv")
# No time equals it. Score takes a case censored exactly at the horizon as unknown, and reportgen as free of the event.
horizon <- 4.995
models <- c("standard", "with_marker")
pair <- function(value, se) list(value = unname(value), se = unname(se))

scores <- function(d) {
  s <- Score(as.list(d[models]), Hist(years, relapse) ~ 1, data = d, times = horizon, cens.model = "km",
             conservative = FALSE, null.model = FALSE, se.fit = TRUE)
  list(roc_auc = setNames(Map(pair, s$AUC$score$AUC, s$AUC$score$se), models),
       brier = setNames(Map(pair, s$Brier$score$Brier, s$Brier$score$se), models),
       gain = list(roc_auc = pair(s$AUC$contrasts$delta.AUC, s$AUC$contrasts$se),
                   brier = pair(s$Brier$contrasts$delta.Brier, s$Brier$contrasts$se)))
}

harrell <- function(d, weights = NULL, cluster = NULL) {
  found <- concordancefit(Surv(d$years, d$relapse), d$with_marker, weights = weights, cluster = cluster,
                          ymax = horizon, reverse = TRUE)
  pair(found$concordance, sqrt(found$var))
}

risk <- function(d, weights = rep(1, nrow(d)), id = seq_len(nrow(d))) {
  curve <- survfit(Surv(years, relapse) ~ 1, data = d, weights = weights, cluster = id, robust = TRUE)
  at <- summary(curve, times = horizon)
  pair(1 - at$surv, at$std.err)
}

summed <- function(value, se, back) {
  fit <- rma(value, sei = se, method = "REML", test = "knha", control = list(threshold = 1e-12))
  p <- predict(fit, transf = back)
  list(value = p$pred, low = p$ci.lb, high = p$ci.ub, new_low = p$pi.lb, new_high = p$pi.ub, tau = sqrt(fit$tau2),
       p_value = fit$QEp, highest_tau = confint(fit, control = list(tol = 1e-12))$random["tau", "ci.ub"],
       inputs = list(values = unname(value), errors = unname(se)))
}
hospitals <- split(cohort, cohort$hospital)
auc <- sapply(hospitals, function(d) unlist(scores(d)$roc_auc$with_marker))
# For O/E the outcome is the event at any time, with no censoring.
oe <- sapply(hospitals, function(d) {
  ratio <- sum(d$relapse) / sum(d$with_marker)
  c(ratio, sd(d$relapse - ratio * d$with_marker) / mean(d$with_marker) / sqrt(nrow(d)))
})
on_logit <- function(x) summed(qlogis(x[1, ]), x[2, ] / (x[1, ] * (1 - x[1, ])), plogis)

weight <- 1 + 3 * (cohort$standard > 0.3) + seq_len(nrow(cohort)) %% 2
family <- (seq_len(nrow(cohort)) - 1) %/% 8
women <- cohort[cohort$sex == "female", ]
write_json(list(
  versions = sapply(c("riskRegression", "survival", "metafor"), function(p) as.character(packageVersion(p)), simplify = FALSE),
  horizon = horizon,
  score = scores(cohort), score_in_women = scores(women),
  c_index = list(plain = harrell(cohort), weighted = harrell(cohort, weights = weight), clustered = harrell(cohort, cluster = family)),
  risk = list(plain = risk(cohort), weighted = risk(cohort, weights = weight), clustered = risk(cohort, id = family)),
  across = list(roc_auc = on_logit(auc), oe_ratio = summed(log(oe[1, ]), oe[2, ] / oe[1, ], exp), three = on_logit(auc[, 1:3]))
), "tests/reference/clinical.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
