"""Gather the claims, and the classical criteria that stand beside them."""

from certcheck.api.irrepresentable import irrepresentable
from certcheck.api.solution import Solved, uniqueness
from certcheck.api.study import Study
from certcheck.api.support import support
from certcheck.results import ClaimName, Claims, Classical, RecoveryClaim, Status
from certcheck.theorems.classical import Coherence, exact_recovery_coefficient


def gather_claims(study: Study, solved: Solved, recovery: RecoveryClaim) -> Claims:
    return Claims(
        irrepresentable(study, study.gauge),
        irrepresentable(study, study.noiseless_gauge),
        support(study, solved),
        uniqueness(study.problem, solved),
        recovery,
    )


def statuses(claims: Claims, names: tuple[ClaimName, ...]) -> list[Status]:
    return [getattr(claims, name).status for name in names]


def classical_criteria(study: Study, coherence: Coherence | None) -> Classical:
    face, penalty = study.restriction.face, study.problem.penalty
    coefficient = None
    if study.tangent and study.crossed and face.active.any() and face.inactive.any():
        coefficient = exact_recovery_coefficient(study.tangent)
    plain = coherence and penalty.blocks.trivial and face.active.any() and (penalty.weights == penalty.weights[0]).all()
    limit = 1 / (2 * int(face.active.sum()) - 1) if plain else None
    return Classical(coherence.cosine if coherence else None, limit, coefficient)
