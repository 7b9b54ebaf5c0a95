"""The RSC constants, quickly or as narrow brackets, and the rate that (22) needs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.api.study import Study
from certcheck.results import Interval, Rsc
from certcheck.theorems.convexity import Cone, off_support_rate, quick_lower_bound, tangent_constant


@dataclass(frozen=True)
class Convexity:
    cone: Cone
    rate: float  # k, infinite if unproven
    constants: Rsc


def quick_convexity(study: Study) -> Convexity:
    """From the shortest witness. No further pass over X."""
    cone = study.cone
    rate = off_support_rate(study.restriction, study.tangent.factor, cone) if study.tangent else np.inf
    tangent, support = _quick_constants(study, rate)
    return Convexity(cone, rate, _constants(cone, tangent, support))


def bracketed_convexity(study: Study, budget: float) -> Convexity:
    restriction, quick = study.restriction, quick_convexity(study)
    cone, rate = quick.cone, quick.rate
    if not restriction.face.tangent.dim:
        unbounded = quick.constants.tangent
        return Convexity(cone, rate, _constants(cone, unbounded, unbounded, unbounded, unbounded))
    along = study.structure.best_along(restriction, cone, budget) if study.tangent else None
    if (
        study.tangent
        and along
        and (better := off_support_rate(restriction, study.tangent.factor, cone, along[0])) < rate
    ):
        rate, study.structure.trail.along = better, along[0]
    tangent, known = _quick_constants(study, rate)
    if (brackets := study.structure.brackets(restriction, cone, along, tight=study.setting.options.tight)) is None:
        return Convexity(cone, rate, _constants(cone, tangent, known))
    support, l2, l1 = brackets
    support = Interval(max(support.lower, known.lower), min(support.upper, known.upper))
    if study.injective == "fails":
        l2, l1 = tangent, l1 and tangent
    return Convexity(
        cone, rate, _constants(cone, tangent, support, Interval(l2.lower, min(l2.upper, support.upper)), l1)
    )


def _quick_constants(study: Study, rate: float) -> tuple[Interval, Interval]:
    """The tangent constant, and γ for ‖u‖₂. The cone holds one of ±u for every u in T, so the first caps the second."""
    tangent = tangent_constant(study.restriction, singular=study.injective == "fails")
    face = study.restriction.face
    if not face.tangent.dim or not face.inactive.any():
        return tangent, tangent
    lower = 2 * study.restriction.least_gain
    if study.tangent and np.isfinite(rate):
        lower = max(lower, quick_lower_bound(study.tangent.factor, rate, study.tangent.largest_leverage))
    return tangent, Interval(lower, tangent.upper)


def _constants(
    cone: Cone, tangent: Interval, support: Interval, l2: Interval | None = None, l1: Interval | None = None
) -> Rsc:
    level = cone.noise_level.upper
    return Rsc(
        tangent=tangent, support=support, l2=l2, l1=l1, cone="noisy" if cone.noisy else "noise_free", noise_level=level
    )
