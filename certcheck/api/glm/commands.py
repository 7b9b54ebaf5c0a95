"""`verify`, `bound` and `solve` under a likelihood."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from certcheck.api.claims import shared_fields, statuses
from certcheck.api.effort import search_budget
from certcheck.api.glm.claims import gather_claims
from certcheck.api.glm.convexity import RADIUS, local_convexity
from certcheck.api.glm.routes import Inequality
from certcheck.api.glm.setting import LikelihoodSetting
from certcheck.api.glm.stationary import separated
from certcheck.api.glm.structure import SEPARATED
from certcheck.api.glm.study import LikelihoodStudy
from certcheck.api.recovery import exact_recovery, least_gauge_at_hand, search_least_gauge
from certcheck.api.routes import NOT_SEARCHED
from certcheck.api.solution import Solved
from certcheck.api.solve import solve_setting
from certcheck.api.support import find_solution
from certcheck.api.verify import DEFAULT_CLAIMS
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from certcheck.results import (
    BoundResult,
    Claims,
    Estimate,
    Estimates,
    Estimation,
    Likelihood,
    SolveResult,
    Status,
    VerifyResult,
    together,
)


def verify(inputs: Inputs, options: Options) -> VerifyResult:
    study = LikelihoodStudy.under(LikelihoodSetting.of(inputs, options))
    required = tuple(dict.fromkeys(options.require)) or DEFAULT_CLAIMS
    budget, rsc = search_budget(study.problem), local_convexity(study)
    searched = "exact_recovery" in required
    least = search_least_gauge(study.squared(), budget) if searched else least_gauge_at_hand(study)
    solved = find_solution(study, budget)
    claims = gather_claims(study, solved, exact_recovery(study, least, searched=searched))
    inequality = Inequality(study, solved)
    return VerifyResult(
        verdict=together(statuses(claims, required)),
        required=required,
        rsc=rsc,
        oracle=inequality.oracle(NOT_SEARCHED),
        **_shared_fields(inequality, claims),
    )


def bound(inputs: Inputs, options: Options) -> BoundResult:
    study = LikelihoodStudy.under(LikelihoodSetting.of(inputs, options), thorough=True)
    budget = search_budget(study.problem, tight=options.tight)
    solved = find_solution(study, np.inf if options.solve else budget)
    least = search_least_gauge(study.squared(), budget)
    claims = gather_claims(study, solved, exact_recovery(study, least, searched=True))
    inequality = Inequality(study, solved)
    oracle = inequality.oracle(inequality.global_route(least, budget), inequality.given_route(), with_lhs=options.solve)
    bounded: Status = "holds" if oracle.best else oracle.routes.global_.status
    required = tuple(dict.fromkeys(options.require))
    return BoundResult(
        verdict=together([bounded, *statuses(claims, required)]),
        required=required,
        rsc=local_convexity(study, budget),
        oracle=oracle,
        estimation=_estimation(study, solved),
        **_shared_fields(inequality, claims),
    )


def solve(inputs: Inputs, options: Options) -> SolveResult:
    if options.noise_free:
        raise InputError(f"--noise-free asks for Xβ = y, which has no {options.loss} loss. Pass --lambda instead.")
    setting = LikelihoodSetting.of(replace(inputs, beta_bar=None), options)
    if setting.convention.lam is None:
        raise InputError("There is no lambda to solve at. Pass --lambda.")
    if separated(setting.problem):
        raise InputError(f"{SEPARATED} Give those columns a positive weight.")
    result = solve_setting(setting)
    coefficients = setting.on_features(result.solution.coefficients)
    names = result.solution.names[: len(coefficients.indices)]
    return replace(result, solution=replace(result.solution, coefficients=coefficients, names=names))


def _shared_fields(inequality: Inequality, claims: Claims) -> dict[str, Any]:
    study = inequality.study
    checked = tuple(each.lam for each in study.ladder)
    details = Likelihood(
        classes=study.problem.classes, rsc_radius=RADIUS, divergence=inequality.divergence, checked_lambdas=checked
    )
    return shared_fields(study, claims, thorough=False) | {"details": details}


def _estimation(study: LikelihoodStudy, solved: Solved) -> Estimation:
    """An intercept is no part of the distance."""
    p, target = study.problem.features, study.target.point
    anchored = Estimate(reason="It needs a solution that is proven unique.")
    if solved.optimum and solved.optimum.alone == "holds" and (solution := solved.optimum.solution):
        l2, mass = (solution - target)[:p].norm().upper, study.restriction.face.seminorm(solution).upper
        anchored = Estimate(reason="From a solve, with its proven error.", l2=float(l2), off_support=float(mass))
    other = Estimate(reason="Only for the squared loss.")
    return Estimation(
        l2=anchored.l2,
        off_support=anchored.off_support,
        best=None if anchored.l2 is None else "anchored",
        routes=Estimates(other, other, other, anchored),
        actual_l2=float(np.linalg.norm((solved.point - target.mid)[:p])) if study.setting.options.solve else None,
    )
