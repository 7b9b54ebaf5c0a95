"""The oracle bounds and the RSC lower bounds of a result, each with its witness."""

from typing import cast

import numpy as np

from certcheck.api.convexity import quick_convexity
from certcheck.api.routes import tangent_witness
from certcheck.api.study import Study
from certcheck.checker.format import Record
from certcheck.numerics.arrays import Floats
from certcheck.numerics.factor import Factor
from certcheck.proofs import witnesses
from certcheck.proofs.claims import Entry, entry
from certcheck.results import Analysis, Route, Rsc
from certcheck.theorems.group.rsc_witness import Witness

_LARGEST_MATRIX = 100_000  # numbers, which take 2 MB


def bound_claims(study: Study, result: Analysis) -> dict[str, Entry]:
    rsc = result.rsc
    brackets = {"tangent": rsc.tangent, "support": rsc.support, "l2": rsc.l2, "l1": rsc.l1}
    entries = {
        f"oracle.{name}": _route(study, name, route)
        for name, route in result.oracle.routes.named().items()
        if route.status != "not_applicable"
    } | {
        f"rsc.{norm}": _convexity(study, rsc, norm, bracket.lower)
        for norm, bracket in brackets.items()
        if bracket and 0 < bracket.lower < np.inf  # a bound of 0, or over an empty cone, says nothing
    }
    if isinstance(entries.get("rsc.support"), str) and (quick := quick_convexity(study).constants.support.lower) > 0:
        entries["rsc.support, beyond the quick bound"] = entries["rsc.support"]
        entries["rsc.support"] = _on_cone(study, rsc, quick, _quick(study, rsc, None))
    return entries


def _route(study: Study, name: str, route: Route) -> Entry:
    trail, witness = study.structure.trail, witnesses.twins(study.gauge, study.noiseless_gauge)
    if route.status == "undecided":
        return "It is undecided."
    if route.status == "fails":
        assert trail.least is not None
        if witness and study.eta < 1:
            return entry("fails", witness, eta=study.eta)
        direction = trail.least.direction
        return entry("fails", None if direction is None else witnesses.null_direction(study, direction), eta=study.eta)
    if name != "rsc" and route.reason not in trail.routes:
        return "It rests on an estimation bound, and not on an exact certificate."
    # Of all certificates the tangent one has the least term, so where it is one it proves the other routes too.
    if name == "given" or (name == "global" and tangent_witness(study) is None):
        witness |= witnesses.vector(study, trail.routes[route.reason]) or {"vector": [0] * len(study.problem.y)}
    elif name == "rsc" and trail.along is not None and tangent_witness(study) is None:
        witness["vector"] = (trail.along + study.target.residual.mid * 2 / study.lam).tolist()
    terms = {"approximation": route.approximation, "certificate": route.certificate}
    return entry("holds", witness, eta=route.eta, rhs=route.rhs, **terms)


def _convexity(study: Study, rsc: Rsc, norm: str, lower: float) -> Entry:
    if norm == "tangent":
        return entry("holds", {}, lower=lower)
    trail, norms = study.structure.trail, ("support", "l2") if norm == "support" else (norm,)  # as ‖u‖₂ ≤ ‖b‖₂
    sources = [(own, found) for own, bound, found in trail.brackets if own in norms and bound >= lower]
    if not sources:
        return _on_cone(study, rsc, lower, _quick(study, rsc, trail.along))
    own, found = sources[0]
    if (own == "l1" and found is None) or (own == "l2" and found is not None and found.psi is not None):
        return "The format has no place for its kind of witness."
    if found is not None and found.theta.size > _LARGEST_MATRIX:
        return f"Its witness has over {_LARGEST_MATRIX:,} numbers."
    return _on_cone(study, rsc, lower, {} if found is None else _matrix(study, found, norm))


def _on_cone(study: Study, rsc: Rsc, lower: float, witness: Record) -> Entry:
    return entry("holds", witness, lower=lower, eta=study.eta, noisy=rsc.cone == "noisy")


def _quick(study: Study, rsc: Rsc, theta: Floats | None) -> Record:
    if not study.restriction.face.inactive.any():
        return {}
    return {"floor": rsc.tangent.lower} | ({} if theta is None else {"vector": theta.tolist()})


def _matrix(study: Study, found: Witness, norm: str) -> Record:
    """The search's Θ acts on whitened coordinates, and the checker's on those of T."""
    whitener = cast("Factor", study.restriction.factor).whitener
    units = np.abs(whitener).max(axis=1)
    theta = np.linalg.solve((whitener / units[:, None]).T, found.theta.T).T / units
    return {"matrix": theta.ravel().tolist()} | ({"shares": found.shares.tolist()} if norm == "l1" else {})
