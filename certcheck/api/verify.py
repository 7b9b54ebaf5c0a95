"""`verify`: does the tangent certificate hold, and does the estimator have this support?"""

import numpy as np

from certcheck.api.claims import gather_claims, shared_fields, statuses
from certcheck.api.convexity import quick_convexity
from certcheck.api.effort import search_budget
from certcheck.api.recovery import exact_recovery, least_gauge_at_hand, search_least_gauge
from certcheck.api.routes import NOT_SEARCHED, oracle, rsc_route, tangent_route
from certcheck.api.setting import Setting, structure_for
from certcheck.api.study import Study
from certcheck.api.support import find_solution
from certcheck.conventions.tools import resolve
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from certcheck.results import ClaimName, Routes, VerifyResult, together

DEFAULT_CLAIMS: tuple[ClaimName, ...] = ("irrepresentable", "support")


@np.errstate(all="ignore")  # overflow and 0/0 become unbounded balls, which prove nothing
def verify(inputs: Inputs, options: Options) -> VerifyResult:
    if options.loss in ("logistic", "poisson"):
        from certcheck.api import glm

        return glm.verify(inputs, options)
    convention = resolve(inputs, options)
    if (numerical := structure_for(convention).verify_numerically(inputs, options, convention)) is not None:
        return numerical
    return verify_study(Study.of(Setting.of(inputs, options)))


def verify_study(study: Study) -> VerifyResult:
    options = study.setting.options
    required = tuple(dict.fromkeys(options.require)) or DEFAULT_CLAIMS
    budget = search_budget(study.problem)
    convexity = quick_convexity(study)
    routes = Routes(tangent_route(study), NOT_SEARCHED, rsc_route(study, convexity.cone, convexity.rate))
    searched = "exact_recovery" in required
    least = search_least_gauge(study, budget) if searched else least_gauge_at_hand(study)
    recovery = exact_recovery(study, least, searched=searched)
    claims = gather_claims(study, find_solution(study, budget), recovery)
    return VerifyResult(
        verdict=together(statuses(claims, required)),
        required=required,
        rsc=convexity.constants,
        oracle=oracle(study, routes),
        **shared_fields(study, claims, thorough=False),
    )
