"""Confirm each claim as it is stated. A check returns if it succeeds, and raises UnconfirmedError if not."""

from collections.abc import Callable

import numpy as np

from certcheck.checker.convexity import convexity
from certcheck.checker.exact import ONE, ZERO, Ball, Rational, UnconfirmedError, exact, is_definite, need
from certcheck.checker.face import Face
from certcheck.checker.format import Record
from certcheck.checker.objective import Objective, largest

_LARGEST_EXACT_SOLVE = 300


def confirm(proof: Record, X: np.ndarray, y: np.ndarray) -> list[str | None]:
    """For each claim of a parsed proof: None if it is confirmed for these finite float64 data, or else why not."""
    try:
        objective = Objective(proof["objective"], X, y)
    except UnconfirmedError:
        return ["the columns of a standardised group are dependent"] * len(proof["claims"])
    faces = [Face(objective, objective.candidate, rounding=rounding) for rounding in (True, False)]
    faces = faces[: 2 if len(faces[0].tangent) <= _LARGEST_EXACT_SOLVE else 1]
    return [_obstacle(faces, claim) for claim in proof["claims"]]


def _obstacle(faces: list[Face], claim: Record) -> str | None:
    for face in faces:
        try:
            _CHECKS[claim["claim"].split(".")[0]](face, claim, claim["witness"])
        except UnconfirmedError as error:
            obstacle = str(error)
        else:
            return None
    return obstacle


def _irrepresentable(face: Face, claim: Record, witness: Record) -> None:
    if claim["status"] == "fails" and claim["lower"] is claim["upper"] is None and face.dependent:
        return
    noisy = claim["claim"] == "irrepresentable"
    tangent = face.certificate({}, face.residual.mid * 2 / face.objective.lam if noisy else None)
    (lower, upper), threshold = face.gauge(tangent, witness), exact(claim["threshold"])
    need(claim["lower"] is None or exact(claim["lower"]) <= lower, "the value is not shown to reach `lower`")
    need(claim["upper"] is None or upper <= exact(claim["upper"]), "the value is not shown to be within `upper`")
    if claim["status"] == "holds":
        need(upper < threshold if claim["strict"] else upper <= threshold, "the value is not within the threshold")
    else:
        need(lower >= threshold if claim["strict"] else lower > threshold, "the value does not break the threshold")


def _need_solution(found: Face, witness: Record) -> None:
    need(found.minimiser.keeps_face, "no solution is shown to have the signs of its point")
    gauge = largest(found.with_twins(found.minimiser.shares, witness))
    need(gauge[1] <= 1, "a block outside its point's support is not shown to stay out")


def _need_only_solution(found: Face, witness: Record) -> None:
    """Solutions share Zβ and the penalty, so a certificate below 1 leaves them no room outside T."""
    _need_solution(found, {})
    if largest(found.minimiser.shares)[1] == 1:
        need(found.flat and found.gauge(found.certificate(witness), {})[1] < 1, "a tied block is not shown to stay out")


def _support(face: Face, claim: Record, witness: Record) -> None:
    if claim["changes"] is not None:
        found = face.of_point(witness)
        _need_solution(found, witness)
        flips = {j for j in face.active & found.active if face.pattern[j] != found.pattern[j]}
        changes = {"enters": found.active - face.active, "leaves": face.active - found.active, "flips": flips}
        same = all(claim["changes"][key] == face.objective.columns(blocks) for key, blocks in changes.items())
        need(same, "the solution does not differ from the candidate as stated")
        need(claim["status"] == "fails" and any(changes.values()), "changes are stated of a support that has none")
    elif claim["status"] == "holds":
        found = face.of_point(witness)
        need(found.pattern == face.pattern, "its point does not have the candidate's pattern")
        _need_only_solution(found, witness)
    elif "point" in witness:
        need(_excludes(face, face.of_point(witness)), "its point does not rule the candidate's pattern out")
    else:  # a direction is a rival only for one e, and only the l1 pattern fixes e
        need((face.objective.signed or "direction" not in witness) and face.has_rival(witness), "it shows no rival")


def _excludes(face: Face, found: Face) -> bool:
    """Whether the minimiser on `found` shows that no unique solution has the pattern of `face`."""
    shares, keeps_face, loses_sign = found.minimiser
    if found.pattern != face.pattern:  # then it also minimises over a subspace that holds the candidate's T
        return keeps_face and all(shares[j][1] <= 1 for j in face.active - found.active)
    breaks_out = largest(shares)[0] > 1
    return bool(breaks_out or loses_sign if face.objective.signed else breaks_out and keeps_face)


def _unique(face: Face, claim: Record, witness: Record) -> None:
    objective, design = face.objective, face.objective.design
    if "point" in witness and claim["status"] == "holds":
        _need_only_solution(face.of_point(witness), witness)
    elif "point" in witness:
        _need_solution(found := face.of_point(witness), witness)
        need((found.flat or "direction" not in witness) and found.has_rival(witness), "it shows no second solution")
    elif claim["status"] == "holds":
        need(design.p <= design.n and is_definite(design.gram(list(range(design.p)))), "X is not shown to be injective")
    else:
        free = objective.columns(set(range(len(objective.blocks))) - objective.metric.keys())
        need(design.dependent(free), "the unpenalised columns are independent")


def _gauge_floor(face: Face, witness: Record) -> Rational | None:
    """A lower bound on the gauge of every certificate, or None if there is no certificate at all.

    For a null vector d, 0 = ⟨φ, Zd⟩ ≤ ⟨e, d⟩ + gauge·‖d‖_B.
    """
    floor = ONE if face.objective.twins(witness, face.active) & face.inactive else ZERO
    if "direction" not in witness:
        return floor
    gain, cost = face.slopes(face.objective.null_vector(witness))
    return floor if gain <= 0 else max(floor, gain / cost) if cost > 0 else None


def _exact_recovery(face: Face, claim: Record, witness: Record) -> None:
    floor = _gauge_floor(face, witness)
    need(floor is None or exact(claim["lower"] or 0) <= floor, "the least η is not shown to reach `lower`")
    if claim["status"] == "holds" or claim["upper"] is not None:
        upper = face.gauge(face.certificate(witness), witness)[1]
        need(claim["upper"] is None or upper <= exact(claim["upper"]), "its certificate is not within `upper`")
        need(claim["status"] == "fails" or upper < 1, "its certificate is not below 1")
    if claim["status"] == "fails" and floor is not None and floor <= 1:
        need(face.has_rival({}) or face.has_rival(witness), "it shows no rival")


def _oracle(face: Face, claim: Record, witness: Record) -> None:
    objective, eta = face.objective, exact(claim["eta"])
    if claim["status"] == "fails":
        need((floor := _gauge_floor(face, witness)) is None or floor > eta, "it does not rule a certificate out")
        return
    r, half = face.residual, objective.lam / 2
    dual = face.certificate(witness, r.mid / half)
    need(face.gauge(dual, witness)[1] <= eta <= 1, "its certificate is not within η, or η is above 1")
    approximation = Ball(objective.y - objective.design.apply(face.point) - r.mid, r.radius).longest() ** 2
    term = Ball(r.mid - dual.mid * half, r.radius + dual.radius * half).longest() ** 2
    for name, value in (("approximation", approximation), ("certificate", term), ("rhs", approximation + term)):
        need(value <= exact(claim[name]), f"the bound is not within `{name}`")


_CHECKS: dict[str, Callable[[Face, Record, Record], None]] = {
    "irrepresentable": _irrepresentable,
    "irrepresentable_noiseless": _irrepresentable,
    "support": _support,
    "unique": _unique,
    "exact_recovery": _exact_recovery,
    "oracle": _oracle,
    "rsc": convexity,
}
