# Writes r_fits.json: tight fits by glmnet and grpreg, in the settings that their manuals leave open.
# Run it here, with `Rscript r_fits.R`.
library(glmnet)
library(grpreg)
set.seed(1)
n <- 24
p <- 8
X <- round(sweep(matrix(rnorm(n * p), n) + rnorm(n) / 2 + 1, 2, runif(p, 0.3, 3), "*"), 2)
Y <- round(X[, 1:4] %*% matrix(rnorm(12), 4) + matrix(rnorm(n * 3), n) + 5, 2)
data <- list(
  X = X, Y = Y, sample_weights = c(0, round(rexp(n - 1), 2)), offset = round(rnorm(n), 2),
  weights = c(0, round(runif(p - 1, 0.5, 3), 2)), groups = c(1, 1, 2, 3, 3, 3, 4, 4)
)

json <- function(x) {
  if (is.list(x)) return(paste0("{", paste0('"', names(x), '": ', sapply(x, json), collapse = ",\n"), "}"))
  items <- if (is.matrix(x)) apply(x, 1, json) else format(x, digits = 12, trim = TRUE, drop0trailing = TRUE)
  paste0("[", paste(items, collapse = ", "), "]")
}

# A name lists the settings. Each fit holds the intercept, then the coefficients.
fit <- function(name) {
  has <- function(word) word %in% strsplit(name, " ")[[1]]
  alpha <- if (has("mixing")) 0.4 else 1
  if (has("grpreg")) {
    path <- grpreg(X, Y[, 1], data$groups, alpha = alpha, lambda = c(1, 0.3), eps = 1e-12, max.iter = 1e6)
    return(coef(path)[, 2])
  }
  path <- glmnet(
    X, if (has("responses")) Y else Y[, 1],
    family = if (has("responses")) "mgaussian" else "gaussian", alpha = alpha, lambda = 0.3, thresh = 1e-20,
    weights = if (has("sample_weights")) data$sample_weights, offset = if (has("offset")) data$offset,
    penalty.factor = if (has("weights")) data$weights else rep(1, p),
    intercept = !has("no_intercept"), standardize = !has("no_standardize")
  )
  if (has("responses")) sapply(coef(path), as.numeric) else as.numeric(coef(path))
}

names <- c(
  "glmnet sample_weights", "glmnet mixing", "glmnet mixing weights", "glmnet mixing no_intercept",
  "glmnet mixing no_standardize", "glmnet mixing sample_weights offset weights",
  "glmnet mixing sample_weights offset no_intercept", "glmnet responses",
  "glmnet responses mixing sample_weights weights", "grpreg mixing"
)
writeLines(json(c(data, list(fits = sapply(names, fit, simplify = FALSE)))), "r_fits.json")
