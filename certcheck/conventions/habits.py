"""What each tool does unless it is told otherwise."""

from dataclasses import dataclass
from typing import Literal

from certcheck.results import Loss, Tool

Scaling = Literal["none", "columns", "groups"]


@dataclass(frozen=True)
class Habits:
    parameter: Literal["lambda", "alpha", "C"]
    mixing: Literal["alpha", "l1_ratio"] | None  # its elastic-net parameter, which is 1 for the Lasso
    losses: tuple[Loss, ...] = ("squared", "logistic", "poisson")
    classifies_by_c: bool = False  # whether its logistic fit minimises C·loss + penalty
    averages: bool = True  # whether it divides the loss by n, or by the sum of the observation weights
    intercept: bool = True
    scaling: Scaling = "none"
    fits_groups: bool = False
    root_size_weights: bool = False
    weighs_rows: bool = True
    multi_task: bool = False
    weighted_ridge: bool = False  # whether its penalty factors multiply the ridge term too


_NO_COUNTS: tuple[Loss, ...] = ("squared", "logistic")

TOOLS: dict[Tool, Habits] = {
    "sklearn": Habits("alpha", "l1_ratio", _NO_COUNTS, classifies_by_c=True, multi_task=True),
    "glmnet": Habits("lambda", "alpha", scaling="columns", multi_task=True, weighted_ridge=True),
    "gglasso": Habits("lambda", None, _NO_COUNTS, fits_groups=True, root_size_weights=True, weighs_rows=False),
    "grpreg": Habits(
        "lambda",
        "alpha",
        scaling="groups",
        fits_groups=True,
        root_size_weights=True,
        weighs_rows=False,
        weighted_ridge=True,
    ),
    "skglm": Habits("alpha", "l1_ratio", fits_groups=True, multi_task=True),
    "celer": Habits(
        "alpha", "l1_ratio", _NO_COUNTS, classifies_by_c=True, fits_groups=True, multi_task=True, weighted_ridge=True
    ),
    "adelie": Habits("lambda", "alpha", fits_groups=True, root_size_weights=True, weighted_ridge=True),
    "matlab": Habits("lambda", "alpha", scaling="columns"),
    "liblinear": Habits("C", None, ("logistic",), classifies_by_c=True),
    "softimpute": Habits("lambda", None, ("squared",), averages=False, intercept=False, weighs_rows=False),
}

PAPER = Habits("lambda", None, ("squared", "quadratic", "logistic", "poisson"), averages=False, intercept=False)
