"""The five verdicts of a result, each with its witness."""

from collections.abc import Callable

import numpy as np

from certcheck.api.study import Study
from certcheck.checker.format import Record
from certcheck.proofs import witnesses
from certcheck.proofs.values import finite
from certcheck.results import Claim, Claims, GaugeClaim, RecoveryClaim, SupportClaim
from certcheck.theorems.gauge import Gauge
from certcheck.theorems.optimum import Optimum

Entry = Record | str  # a claim, or why it is not covered


def entry(status: str, witness: Record | None, **numbers: object) -> Entry:
    if witness is None:
        return "It rests on an exact tie or dependence for which no witness was found."
    if not all(np.isfinite(witness[part]).all() for part in witness.keys() & {"vector", "matrix"}):
        return "Its witness overflows floating point."
    return {"status": status, **numbers, "witness": witness}


def verdict_claims(study: Study, claims: Claims) -> dict[str, Entry]:
    writers: dict[str, Callable[[], Entry]] = {
        "irrepresentable": lambda: _irrepresentable(study, claims.irrepresentable, study.gauge),
        "irrepresentable_noiseless": lambda: _irrepresentable(
            study, claims.irrepresentable_noiseless, study.noiseless_gauge
        ),
        "support": lambda: _support(study, claims.support),
        "unique": lambda: _unique(study, claims.unique),
        "exact_recovery": lambda: _exact_recovery(study, claims.exact_recovery),
    }
    return {
        name: write() if getattr(claims, name).status in ("holds", "fails") else "It is undecided."
        for name, write in writers.items()
    }


def _irrepresentable(study: Study, claim: GaugeClaim, gauge: Gauge) -> Entry:
    limit = {"threshold": claim.threshold, "strict": study.setting.options.eta is None}
    return entry(claim.status, witnesses.twins(gauge), **limit, lower=finite(claim.lower), upper=finite(claim.upper))


def _solution(study: Study) -> Optimum | None:
    solved = study.structure.trail.solved
    return solved.optimum if solved else None


def _uniqueness(study: Study, solution: Optimum) -> Record | None:
    """What shows that a solution is the only one, or that it is not."""
    if solution.gauge.twins or not solution.gauge.ties:
        return witnesses.twins(solution.gauge)
    return witnesses.tie_breaker(study, solution)


def _with_point(solution: Optimum, witness: Record | None) -> Record | None:
    return None if witness is None else witnesses.point(solution) | witness


def _support(study: Study, claim: SupportClaim) -> Entry:
    solution, changes = _solution(study), {"enters": claim.enters, "leaves": claim.leaves, "flips": claim.flips}
    if solution and any(changes.values()):
        return entry(claim.status, _with_point(solution, witnesses.twins(solution.gauge)), changes=changes)
    if solution and solution.alone != "undecided":
        witness = _uniqueness(study, solution)
        return entry(claim.status, _with_point(solution, witness) if claim.status == "holds" else witness, changes=None)
    if study.restriction.face.flat and study.injective == "fails":
        return entry(claim.status, {}, changes=None)
    kept = (study.optimum.restriction.face.active == study.restriction.face.active).all()
    twins = witnesses.twins(study.optimum.gauge) if kept else {}
    return entry(claim.status, twins or witnesses.point(study.optimum), changes=None)


def _unique(study: Study, claim: Claim) -> Entry:
    if (solution := _solution(study)) is None or solution.alone == "undecided":
        return entry(claim.status, {})
    return entry(claim.status, _with_point(solution, _uniqueness(study, solution)))


def _exact_recovery(study: Study, claim: RecoveryClaim) -> Entry:
    least, lower, upper = study.structure.trail.least, finite(claim.lower), finite(claim.upper)
    assert least is not None
    twins = witnesses.twins(study.noiseless_gauge)
    certificate: Record = {}  # the tangent one
    if least.witness and upper is not None and (claim.status == "fails" or upper < 1):
        certificate = witnesses.vector(study, least.witness)
    plain = bool(twins) or (study.injective == "fails" and study.restriction.face.flat)
    direction: Record | None = {}
    if least.direction is not None and claim.status == "fails" and least.bracket.lower <= 1 and not plain:
        direction, lower = witnesses.exact_direction(study, least.direction), None  # a rival of equal penalty
    elif least.direction is not None and least.bracket.lower > (1 if twins else 0):
        direction = witnesses.null_direction(study, least.direction)
        if direction is None and (plain or claim.status == "holds"):
            direction, lower = {}, None  # only the lower end needs it
    return entry(claim.status, None if direction is None else twins | certificate | direction, lower=lower, upper=upper)
