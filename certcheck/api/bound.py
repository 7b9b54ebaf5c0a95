"""`bound`: how far can the estimator be from the target?"""

import numpy as np

from certcheck.api.claims import classical_criteria, gather_claims, statuses
from certcheck.api.convexity import bracketed_convexity
from certcheck.api.diagnosis import describe_fit
from certcheck.api.effort import search_budget
from certcheck.api.estimation import estimate
from certcheck.api.recovery import exact_recovery, search_least_gauge
from certcheck.api.routes import given_route, global_route, oracle, rsc_route, tangent_route
from certcheck.api.setting import Setting
from certcheck.api.study import Study
from certcheck.api.support import find_solution
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from certcheck.results import BoundResult, Routes, Status, together
from certcheck.theorems.classical import Coherence

_LARGEST_COHERENCE = 2e10  # n·p², the cost of XᵀX
_LARGEST_HELD = 16_000_000  # entries of X


@np.errstate(all="ignore")  # overflow and 0/0 become unbounded balls, which prove nothing
def bound(inputs: Inputs, options: Options) -> BoundResult:
    study = Study.of(Setting.of(inputs, options), thorough=True)
    design, budget = study.problem.design, search_budget(study.problem, tight=options.tight)
    n, p = design.shape
    coherence = Coherence.of(design) if n * p * p <= _LARGEST_COHERENCE and n * p <= _LARGEST_HELD else None

    solved = find_solution(study, np.inf if options.solve else budget)
    least = search_least_gauge(study, budget)
    claims = gather_claims(study, solved, exact_recovery(study, least, searched=True))
    convexity = bracketed_convexity(study, budget)
    estimation = estimate(study, least, solved, coherence, budget)
    routes = Routes(
        tangent_route(study),
        global_route(study, least, budget),
        rsc_route(study, convexity.cone, convexity.rate),
        given_route(study, estimation),
    )
    inequality = oracle(study, routes, solved.point if options.solve else None)
    bounded: Status = "holds" if inequality.best else routes.global_.status
    required = tuple(dict.fromkeys(options.require))
    return BoundResult(
        verdict=together([bounded, *statuses(claims, required)]),
        required=required,
        problem=study.setting.summary(study.restriction.face, study.lam, study.lambda_source, study.threshold),
        claims=claims,
        windows=study.windows,
        fit=describe_fit(study, claims.support.status),
        rsc=convexity.constants,
        oracle=inequality,
        classical=classical_criteria(study, coherence),
        estimation=estimation,
        passes=design.passes,
    )
