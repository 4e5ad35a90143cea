# Writes survey.json: weighted values and standard errors from R's survey package. Run it in this folder.
suppressMessages({library(survey); library(jsonlite)})
records <- list()
add <- function(file, metric, fit, index = 1) {
  records[[length(records) + 1]] <<- list(file = file, metric = metric, value = unname(coef(fit)[index]), se = unname(SE(fit)[index]))
}
# Weights that depend on the row and on the outcome. tests/analysis/test_sampling_weights.py makes the same ones.
weighted <- function(file) {
  d <- read.csv(file)
  d$w <- (1 + (seq_len(nrow(d)) * 7) %% 5) * ifelse(d$y_true > median(d$y_true), 1, 2.5)
  d
}

for (file in c("binary.csv", "clustered.csv")) {
  d <- transform(weighted(file), y = y_true, p = model_a, flag = as.numeric(model_a > 0.5))
  design <- svydesign(if (file == "binary.csv") ~1 else ~patient, weights = ~w, data = d)
  add(file, "accuracy", svymean(~as.numeric(y == flag), design))
  add(file, "recall", svyratio(~I(y * flag), ~y, design))
  add(file, "precision", svyratio(~I(y * flag), ~flag, design))
  add(file, "specificity", svyratio(~I((1 - y) * (1 - flag)), ~I(1 - y), design))
  add(file, "f1", svyratio(~I(2 * y * flag), ~I(y + flag), design))
  add(file, "brier", svymean(~I((p - y)^2), design))
  add(file, "log_loss", svymean(~I(-log(ifelse(y == 1, p, 1 - p))), design))
  add(file, "oe_ratio", svyratio(~y, ~p, design))
  cells <- svymean(~tp + fp + fn + tn, update(design, tp = y * flag, fp = (1 - y) * flag, fn = y * (1 - flag), tn = (1 - y) * (1 - flag)))
  add(file, "balanced_accuracy", svycontrast(cells, quote((tp / (tp + fn) + tn / (tn + fp)) / 2)))
  add(file, "mcc", svycontrast(cells, quote((tp * tn - fp * fn) / sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))))
  exact <- list(epsilon = 1e-14)
  add(file, "calibration_slope", svyglm(y ~ qlogis(p), design, family = quasibinomial(), control = exact), 2)
  add(file, "calibration_intercept", svyglm(y ~ 1 + offset(qlogis(p)), design, family = quasibinomial(), control = exact))
}

file <- "regression.csv"
design <- svydesign(~1, weights = ~w, data = transform(weighted(file), e = model_a - y_true, e2 = (model_a - y_true)^2, y2 = y_true^2))
add(file, "mae", svymean(~abs(e), design))
add(file, "mean_error", svymean(~e, design))
add(file, "mape", svymean(~abs(e / y_true), design))
add(file, "rmse", svycontrast(svymean(~e2, design), quote(sqrt(e2))))
add(file, "r2", svycontrast(svymean(~e2 + y_true + y2, design), quote(1 - e2 / (y2 - y_true^2))))
add(file, "median_absolute_error", svyquantile(~abs(e), design, 0.5, qrule = "school"))

write_json(records, "survey.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
