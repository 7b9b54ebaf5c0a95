"""`solve`: the estimator (1), or basis pursuit (18), with a proven support and distance."""

from dataclasses import replace

import numpy as np

from certcheck.api.fit import Gradient
from certcheck.api.setting import Setting
from certcheck.api.solution import solve_and_prove, uniqueness
from certcheck.conventions.stationarity import Stationarity
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.numerics.ball import Ball
from certcheck.options import Options
from certcheck.problem import Restriction
from certcheck.results import Claim, Solution, SolveClaims, SolveResult, SparseVector
from certcheck.theorems.noise_free import keeps_support, noise_free_distance


@np.errstate(all="ignore")  # overflow and 0/0 become unbounded balls, which prove nothing
def solve(inputs: Inputs, options: Options) -> SolveResult:
    setting = Setting.of(replace(inputs, beta_bar=None), options)
    lam = setting.convention.lam
    if lam is None and not options.noise_free:
        raise InputError("There is no lambda to solve at. Pass --lambda, or --noise-free for basis pursuit.")
    restriction, claims, solution = _basis_pursuit(setting) if lam is None else _estimator(setting, lam)
    proven = solution.distance is not None and (lam is None or claims.support.status == "holds")
    return SolveResult(
        verdict="holds" if proven else "undecided",
        problem=setting.summary(restriction.face, lam, None if lam is None else setting.stated_source),
        claims=claims,
        solution=solution,
        passes=setting.problem.design.passes,
    )


def _estimator(setting: Setting, lam: float) -> tuple[Restriction, SolveClaims, Solution]:
    problem = setting.problem
    solved = solve_and_prove(problem, lam, None, np.inf)
    restriction, distance = problem.at(solved.point), np.inf
    support = Claim("undecided", "numerical", "The solution is too near a change of support to prove which it has.")
    if solved.optimum and (exact := solved.optimum.solution):
        support = Claim("holds", solved.optimum.evidence, "An exact solution has exactly this support.")
        distance = float(Ball.of(exact.rad).norm().upper)
    gradient = Gradient(restriction, Stationarity.of(restriction))
    solution = _solution(setting, restriction, gradient.objective(lam), gradient.duality_gap(lam), distance)
    return restriction, SolveClaims(support, uniqueness(problem, solved)), solution


def _basis_pursuit(setting: Setting) -> tuple[Restriction, SolveClaims, Solution]:
    from certcheck.solvers.estimator import basis_pursuit

    problem = setting.problem
    if (found := basis_pursuit(problem)) is None:
        raise InputError("No β was found with Xβ = y, which basis pursuit needs. For noisy data, pass --lambda.")
    restriction, theta = problem.at(found[0]), found[1]
    distance = noise_free_distance(restriction, theta)
    if keeps_support(restriction, theta, distance):
        support = Claim("holds", "enclosed", "The exact solution has exactly this support.")
        unique = Claim("holds", "enclosed", "A certificate is below 1, so there is no other solution.")
    elif np.isfinite(distance):
        reason = "Every exact solution is within the distance shown, but may have further nonzeros below that size."
        support = unique = Claim("undecided", "enclosed", reason)
    else:
        reason = (
            "No exact solution could be enclosed: there may be several, or rounding in y may leave Xβ = y with none."
        )
        support = unique = Claim("undecided", "numerical", reason)
    value = float(restriction.face.sizes.mid.sum())
    gap = max(0.0, value - float(theta @ problem.response.mid))
    return restriction, SolveClaims(support, unique), _solution(setting, restriction, value, gap, distance)


def _solution(setting: Setting, restriction: Restriction, objective: float, gap: float, distance: float) -> Solution:
    design, point = setting.problem.design, restriction.face.point
    used = np.flatnonzero(point)
    intercept = (
        float(np.mean(setting.problem.y - design.stored_columns(used) @ point[used])) if design.centred else None
    )
    return Solution(
        coefficients=SparseVector(tuple(used.tolist()), tuple(point[used].tolist())),
        names=setting.column_names(used),
        intercept=intercept,
        objective=objective,
        duality_gap=gap,
        distance=distance if np.isfinite(distance) else None,
    )
