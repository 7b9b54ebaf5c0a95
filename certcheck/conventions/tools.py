"""The objective that each tool minimises, and the one that a file and its options imply."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, get_args

from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.offered import refuse_unless_offered
from certcheck.options import Options
from certcheck.results import ClaimName, Loss, Regularizer, Target, Tool

Scaling = Literal["none", "columns", "groups"]


@dataclass(frozen=True)
class Habits:
    """Each of these tools fits an intercept and divides the squared loss by 2n, so λ = 2n·parameter."""

    parameter: Literal["lambda", "alpha"]
    mixing: str  # the name of its elastic-net parameter, which is 1 for the Lasso
    fits_groups: bool = False
    scaling: Scaling = "none"
    root_size_weights: bool = False


TOOLS: dict[Tool, Habits] = {
    "sklearn": Habits("alpha", "l1_ratio"),
    "glmnet": Habits("lambda", "alpha", scaling="columns"),
    "gglasso": Habits("lambda", "alpha", fits_groups=True, root_size_weights=True),
    "grpreg": Habits("lambda", "alpha", fits_groups=True, scaling="groups", root_size_weights=True),
    "skglm": Habits("alpha", "l1_ratio", fits_groups=True),
    "celer": Habits("alpha", "l1_ratio", fits_groups=True),
    "adelie": Habits("lambda", "alpha", fits_groups=True, root_size_weights=True),
    "matlab": Habits("lambda", "alpha", scaling="columns"),
}


@dataclass(frozen=True)
class Convention:
    tool: Tool | None
    regularizer: Regularizer
    loss: Loss
    intercept: bool
    scaling: Scaling
    root_size_weights: bool
    lambda_per_unit: float
    parameter: float | None  # in the tool's scale
    notes: tuple[str, ...]
    parameter_name: str = "lambda"
    lam_group: float | None = None  # λ_Γ, in the paper's scale
    ridge: float = 0.0
    penalised_intercept: bool = False
    reciprocal: bool = False  # the parameter is C, and λ falls as it grows

    @property
    def lam(self) -> float | None:
        if self.parameter is None:
            return None
        return self.lambda_per_unit / self.parameter if self.reciprocal else self.parameter * self.lambda_per_unit

    def in_tool_scale(self, lam: float) -> float:
        return self.lambda_per_unit / lam if self.reciprocal else lam / self.lambda_per_unit


def resolve(inputs: Inputs, options: Options) -> Convention:
    """Options come first, then the tool's habits, then the file."""
    _check(options)
    notes: list[str] = []
    tool = options.tool or _implied_tool(inputs, options, notes)
    habits = TOOLS[tool] if tool else None
    regularizer = options.regularizer or "l1"
    if options.regularizer is None and habits and habits.fits_groups and has_groups(inputs, options):
        regularizer = "group"
        notes.append(f"There are groups, so this is taken as {tool}'s group Lasso; --regularizer l1 overrides that.")
    if options.group_size is not None and regularizer == "l1":
        raise InputError("--group-size applies to the group penalty. Add --regularizer group, or leave it out.")
    intercept = (habits is not None or inputs.intercept is not None) if options.intercept is None else options.intercept
    scaling = habits.scaling if habits and (intercept or tool != "matlab") else "none"
    if options.standardize is not None and options.standardize != (scaling != "none"):
        scaling = "columns" if options.standardize else "none"
    if habits and (mixing := inputs.parameters.get(habits.mixing, 1)) != 1:
        notes.append(f"The stored {habits.mixing} = {mixing:g} marks an elastic net, but the Lasso is checked.")
    per_unit = 2.0 * inputs.X.shape[0] if tool else 1.0
    parameter = None if options.noise_free else _parameter(inputs, options, habits, per_unit)
    root_size = habits is not None and habits.root_size_weights
    loss: Loss = options.loss or ("quadratic" if inputs.quadratic else "squared")
    refuse_unless_offered(regularizer, loss, standardize=scaling != "none")
    group = inputs.parameters.get("lambda_group") if options.lam_group is None else options.lam_group
    name = habits.parameter if habits else "lambda"
    lam_group = None if group is None else group * per_unit
    return Convention(
        tool, regularizer, loss, intercept, scaling, root_size, per_unit, parameter, tuple(notes), name, lam_group
    )


def has_groups(inputs: Inputs, options: Options) -> bool:
    return inputs.groups is not None or options.group_size is not None


def _implied_tool(inputs: Inputs, options: Options, notes: list[str]) -> Tool | None:
    stored = inputs.parameters
    if options.lam is not None or options.noise_free:
        return None
    if "alpha" in stored and "lambda" in stored:
        raise InputError(
            "The file stores both alpha and lambda, so the penalty is ambiguous. Name the tool with --from (glmnet's "
            "penalty is lambda, scikit-learn's is alpha), or pass --lambda."
        )
    if "alpha" in stored:
        notes.append("The file stores alpha and no lambda, so it is read as scikit-learn's (--from sklearn).")
        return "sklearn"
    return None


def _parameter(inputs: Inputs, options: Options, habits: Habits | None, per_unit: float) -> float | None:
    stored = inputs.parameters
    key = habits.parameter if habits and habits.parameter in stored else "lambda"
    value, name = (stored.get(key), f"The stored {key}") if options.lam is None else (options.lam, "--lambda")
    if value is None and "C" in stored:
        raise InputError(
            "The file stores C, the penalty parameter of a classifier, and only the squared loss is offered. If this "
            "is a least-squares fit, pass --lambda."
        )
    if value is not None and not (value > 0 and math.isfinite(value * per_unit)):
        raise InputError(f"{name} is {value:g}, but lambda must be positive and finite. Pass a valid --lambda.")
    return None if value is None else float(value)


def _check(options: Options) -> None:
    choices: list[tuple[str, str | None, object]] = [
        ("regularizer", options.regularizer, Regularizer),
        ("tool", options.tool, Tool),
        ("target", options.target, Target),
        *(("claim", name, ClaimName) for name in options.require),
    ]
    for what, value, allowed in choices:
        if value is not None and value not in get_args(allowed):
            raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(get_args(allowed))}.")
    if options.eta is not None and not 0 < options.eta <= 1:
        raise InputError(f"--eta is {options.eta:g}, but it must be above 0 and at most 1.")
    if options.threshold is not None and not 0 <= options.threshold < math.inf:
        raise InputError(f"--threshold is {options.threshold:g}, but it must be finite and not negative.")
    if options.group_size is not None and options.group_size < 1:
        raise InputError(f"--group-size is {options.group_size}, but it must be at least 1.")
    if options.noise_free and options.lam is not None:
        raise InputError("The noise-free problem has no lambda. Pass --noise-free or --lambda, not both.")
