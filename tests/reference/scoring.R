# Writes scoring.json from binary.csv: Rscript scoring.R, in this folder. Needs pROC and jsonlite.
suppressMessages(library(pROC))
rows <- read.csv("binary.csv")
curve <- function(score) roc(rows$y_true, score, levels = c(0, 1), direction = "<")

of_model <- function(score) {
  fitted <- curve(score)
  best <- coords(fitted, "best", best.method = "youden", ret = c("sensitivity", "specificity"))[1, ]
  smooth <- glm(rows$y_true ~ splines::ns(qlogis(score), knots = knots(score)[2], Boundary.knots = knots(score)[-2]),
                family = binomial)
  at <- c(0.2, 0.4, 0.6)
  basis <- splines::ns(qlogis(at), knots = knots(score)[2], Boundary.knots = knots(score)[-2])
  list(auc = as.numeric(auc(fitted)), delong = as.numeric(ci.auc(fitted, method = "delong"))[c(1, 3)],
       youden = best$sensitivity + best$specificity - 1,
       ks = unname(suppressWarnings(ks.test(score[rows$y_true == 1], score[rows$y_true == 0]))$statistic),
       at = at, smooth = as.numeric(plogis(cbind(1, basis) %*% coef(smooth))))
}
knots <- function(score) unname(quantile(qlogis(score), c(0.1, 0.5, 0.9)))

paired <- roc.test(curve(rows$model_a), curve(rows$model_b), method = "delong", paired = TRUE)
jsonlite::write_json(
  list(versions = list(R = as.character(getRversion()), pROC = as.character(packageVersion("pROC"))),
       model_a = of_model(rows$model_a), model_b = of_model(rows$model_b),
       paired = list(p_value = paired$p.value, ends = as.numeric(paired$conf.int))),
  "scoring.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
