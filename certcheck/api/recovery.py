"""Exact recovery (Theorem 5.1), both ways: a witness below 1 proves it, and a null direction refutes it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.api.study import Study
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.results import Interval, RecoveryClaim, SparseVector
from certcheck.theorems.recovery import least_gauge_floor
from certcheck.theorems.tangent import Witness

_LONGEST_WITNESS = 100_000  # entries worth printing
_SETTLED = 1e-4  # a bracket this narrow, relative to 1 or its ends, gives the least η as a value


@dataclass(frozen=True)
class LeastGauge:
    """The least η of any certificate, with what proves each end. It depends on neither y nor λ."""

    bracket: Interval
    witness: Witness | None = None
    direction: Floats | None = None


def least_gauge_at_hand(study: Study) -> LeastGauge:
    """What the tangent certificate has shown already."""
    if study.injective != "holds":
        return LeastGauge(Interval(0.0, np.inf))
    gauge = study.noiseless_gauge
    upper = 1.0 if gauge.below(1, strictly=False) == "holds" else np.inf
    bracket = Interval(float(bool(gauge.twins)), min(upper, gauge.interval.upper))
    return LeastGauge(bracket, Witness(study.tangent.noiseless, bracket.upper) if study.tangent else None)


def search_least_gauge(study: Study, budget: float) -> LeastGauge:
    known, restriction = least_gauge_at_hand(study), study.restriction
    # With a ridge term the least gauge is 0, and attaining it would take every column at once.
    if known.bracket.upper == 0 or study.setting.convention.ridge:
        return known
    witness = known.witness
    if study.tangent is None:
        direction = (
            _descent_within_tangent(study) if restriction.dense else study.structure.descent(restriction, budget)
        )
    else:
        guess, direction = study.structure.least_gauge(restriction, budget)
        witness = min(filter(None, (witness, study.tangent.witness_near(guess))), key=lambda each: each.gauge)
    null = None if direction is None else study.structure.preimage(restriction, np.nan_to_num(direction), None)
    floor = 0.0 if null is None else least_gauge_floor(restriction.face, null)
    return LeastGauge(
        Interval(max(floor, known.bracket.lower), witness.gauge if witness else known.bracket.upper), witness, direction
    )


def _descent_within_tangent(study: Study) -> Floats:
    """Where X is not injective on T: the part of −e that X does not see."""
    face, columns = study.restriction.face, study.restriction.columns
    units = np.where(columns.lengths > 0, columns.lengths, 1.0)
    matrix, sign = columns.mid / units, np.nan_to_num(face.sign.mid / units)
    unseen = np.linalg.lstsq(matrix, matrix @ sign)[0] - sign
    return face.tangent.embed(Ball.of(np.where(np.abs(unseen) > 1e-12 * np.abs(unseen).max(), unseen, 0.0) / units)).mid


def exact_recovery(study: Study, least: LeastGauge, *, searched: bool) -> RecoveryClaim:
    if study.setting.convention.ridge or study.problem.design.shift:
        reason = "A ridge term makes the columns independent, so basis pursuit (18) would say nothing about the data."
        return RecoveryClaim("not_applicable", "exact", reason)
    study.structure.trail.least = least
    lower, upper = least.bracket.lower, least.bracket.upper
    value = (lower + upper) / 2 if np.isfinite(upper) and upper - lower <= _SETTLED * max(upper, 1e-4) else None
    ends = value, lower, upper
    tangent = study.noiseless_gauge.below(1) if study.injective == "holds" else "undecided"
    if tangent == "holds" or (study.tangent and least.bracket.below(1) == "holds"):
        shown = least.witness.vector.mid if searched and least.witness else None
        witness = tuple(shown.tolist()) if shown is not None and len(shown) <= _LONGEST_WITNESS else None
        reason = "A certificate is below 1, so without noise the candidate is the only solution of basis pursuit (18)."
        return RecoveryClaim("holds", "enclosed" if upper < 1 else "exact", reason, *ends, witness=witness)
    if lower > 1 and least.direction is not None:
        reason = "No certificate exists: another vector has the same fit and a smaller penalty, even without noise."
        return RecoveryClaim("fails", "enclosed", reason, *ends, competitor=_competitor(study, least.direction))
    if study.injective == "fails" and study.restriction.face.flat:
        reason = f"{study.dependence}. So another vector has the same fit and no larger a penalty."
        return RecoveryClaim("fails", "exact", reason, *ends)
    if lower == 1 or (least.direction is not None and study.structure.has_rival(study.restriction, least.direction)):
        reason = "Another vector has the same fit and no larger a penalty, even without noise."
        return RecoveryClaim("fails", "exact", reason, *ends)
    reason = "Not searched for. Run `certcheck bound`, or pass --require exact_recovery."
    if searched:
        reason = "Neither a certificate below 1 nor a better vector with exactly the same fit was found."
    return RecoveryClaim("undecided", "enclosed", reason, *ends)


def _competitor(study: Study, direction: Floats) -> SparseVector:
    """The point of least penalty, among shrinking steps from the candidate along a null direction."""
    point, penalty = study.restriction.face.point, study.problem.penalty
    steps = np.abs(point).max() / np.abs(direction).max() * 4.0 ** np.arange(1, -16, -1)
    best = point + direction * min(steps, key=lambda step: float(penalty.value(Ball.of(point + step * direction)).mid))
    return SparseVector(tuple(np.flatnonzero(best).tolist()), tuple(best[best != 0].tolist()))
