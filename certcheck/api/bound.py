"""`bound`: how far can the estimator be from the target?"""

import numpy as np

from certcheck.api.claims import gather_claims, shared_fields, statuses
from certcheck.api.convexity import bracketed_convexity
from certcheck.api.effort import search_budget
from certcheck.api.estimation import estimate
from certcheck.api.recovery import exact_recovery, search_least_gauge
from certcheck.api.routes import given_route, global_route, oracle, rsc_route, tangent_route, with_anchored_route
from certcheck.api.setting import Setting
from certcheck.api.study import Study
from certcheck.api.support import find_solution
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from certcheck.results import BoundResult, Routes, Status, together


@np.errstate(all="ignore")  # overflow and 0/0 become unbounded balls, which prove nothing
def bound(inputs: Inputs, options: Options) -> BoundResult:
    if options.loss in ("logistic", "poisson"):
        from certcheck.api import glm

        return glm.bound(inputs, options)
    return bound_study(Study.of(Setting.of(inputs, options), thorough=True))


def bound_study(study: Study) -> BoundResult:
    options = study.setting.options
    budget = search_budget(study.problem, tight=options.tight)
    solved = find_solution(study, np.inf if options.solve else budget)
    least = search_least_gauge(study, budget)
    claims = gather_claims(study, solved, exact_recovery(study, least, searched=True))
    convexity = bracketed_convexity(study, budget)
    estimation = estimate(study, least, solved, budget)
    routes = Routes(
        tangent_route(study),
        global_route(study, least, budget),
        rsc_route(study, convexity.cone, convexity.rate),
        given_route(study, estimation),
    )
    inequality = oracle(study, with_anchored_route(study, routes, solved), solved.point if options.solve else None)
    bounded: Status = "holds" if inequality.best else routes.global_.status
    required = tuple(dict.fromkeys(options.require))
    return BoundResult(
        verdict=together([bounded, *statuses(claims, required)]),
        required=required,
        rsc=convexity.constants,
        oracle=inequality,
        estimation=estimation,
        **shared_fields(study, claims, thorough=True),
    )
