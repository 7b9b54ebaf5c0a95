"""The routes to the oracle inequality ‖X(β̂ − β*)‖² + (1 − η)‖β̂‖_B ≤ ‖X(β̄ − β*)‖² + a certificate's term."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from certcheck.api.recovery import LeastGauge
from certcheck.api.solution import Solved
from certcheck.api.study import Study
from certcheck.errors import InputError
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.vectors import Vectors
from certcheck.results import Estimation, Oracle, Route, Routes
from certcheck.theorems.approximate import ApproximateCertificate
from certcheck.theorems.convexity import Cone, convexity_term
from certcheck.theorems.tangent import TangentCertificate, Witness

_INSIDE = 1 - 1e-9  # aim this far within η, to leave room for rounding
NOT_SEARCHED = Route(status="not_applicable", reason="Only `certcheck bound` searches for it.")


def proven_route(study: Study, eta: float, term: Ball, reason: str) -> Route:
    approximation = study.target.approximation
    if not np.isfinite(rhs := float((approximation + term).upper if approximation.magnitude else term.upper)):
        return Route(status="undecided", reason="Its right-hand side overflows floating point.")
    terms = {"approximation": float(approximation.upper), "certificate": float(term.upper)}
    return Route(status="holds", reason=reason, eta=eta, rhs=rhs, **terms)


def route_without_factor(study: Study) -> Route:
    if study.injective == "fails":
        return Route(status="not_applicable", reason="Every route needs the columns of the support to be independent.")
    return Route(status="undecided", reason="The columns of the support are too nearly dependent for a bound.")


def _by_witness(study: Study, witness: Witness, eta: float, reason: str) -> Route:
    study.structure.trail.routes[reason] = witness
    return proven_route(study, eta, witness.certificate_term(study.target.residual, study.lam), reason)


def tangent_witness(study: Study) -> Witness | None:
    """The tangent certificate, if it is one at η."""
    if study.tangent is None or study.gauge.below(study.eta, strictly=False) != "holds":
        return None
    return Witness(study.tangent.vector(study.lam), min(study.gauge.interval.upper, study.eta))


def tangent_route(study: Study) -> Route:
    if study.tangent is None:
        return route_without_factor(study)
    if witness := tangent_witness(study):
        eta = study.setting.options.eta or witness.gauge
        return _by_witness(study, witness, eta, "Corollary 4.4, from the tangent certificate.")
    if study.gauge.below(study.eta, strictly=False) == "fails":
        return Route(status="not_applicable", reason=f"Corollary 4.4 needs (21) to be at most {study.eta:g}.")
    return Route(
        status="undecided", reason=f"Corollary 4.4 needs (21) to be at most {study.eta:g}, which is undecided."
    )


def global_witness(study: Study, eta: float, least: LeastGauge, budget: float) -> Witness | None:
    """The certificate (7): the witness of gauge at most η with the smallest term."""
    tangent = study.tangent
    if tangent is None or least.bracket.lower > eta:
        return None
    if (direct := tangent_witness(study)) and direct.gauge <= eta:
        return direct
    centre = 2 * study.target.residual.mid / study.lam
    return witness_within(
        tangent,
        eta,
        lambda level: study.structure.nearest_witness(study.restriction, centre, level, budget),
        least.witness,
    )


def witness_within(
    tangent: TangentCertificate, eta: float, search: Callable[[float], Floats | None], inner: Witness | None
) -> Witness | None:
    """A witness of gauge at most η: the one that `search` proposes, or failing that one nearer to `inner`."""
    guess = search(eta * _INSIDE)
    witness = None if guess is None else tangent.witness_near(guess)
    if witness and inner and inner.gauge < eta < witness.gauge:  # the gauge is convex, so step toward a deeper witness
        share = min(1.0, 2 * (witness.gauge - eta * _INSIDE) / (witness.gauge - inner.gauge))
        witness = tangent.witness_near((1 - share) * witness.vector.mid + share * inner.vector.mid)
    return next((each for each in (witness, inner) if each and each.gauge <= eta), None)


def global_route(study: Study, least: LeastGauge, budget: float) -> Route:
    if witness := global_witness(study, study.eta, least, budget):
        return _by_witness(study, witness, study.eta, "Theorem 3.2, from the best certificate (7) at this η.")
    return route_without_witness(study, least)


def route_without_witness(study: Study, least: LeastGauge) -> Route:
    """Why there is no global certificate."""
    if least.bracket.lower > study.eta:
        return Route(status="fails", reason=f"No certificate exists at η = {study.eta:g}.")
    if study.tangent is None:
        return route_without_factor(study)
    return Route(status="undecided", reason=f"No certificate was found at η = {study.eta:g}, and none was ruled out.")


def rsc_route(study: Study, cone: Cone, rate: float) -> Route:
    if not cone.noisy:
        reason = f"The noise pulls by about {cone.noise_level.upper:.4g}, and must stay below η = {study.eta:g}."
        return Route(status="not_applicable", reason=reason)
    if study.tangent is None:
        return route_without_factor(study)
    if np.isinf(rate):
        return Route(status="undecided", reason="It needs an RSC constant whose lower end is positive.")
    term = convexity_term(cone, rate, study.lam)
    return proven_route(study, study.eta, term, "(22), with the RSC constant in the direction of the signs.")


def given_route(study: Study, estimation: Estimation) -> Route | None:
    """The user's own certificate: as it stands, with δ accounted for, or made exact, whichever gives less."""
    inputs, restriction, lam = study.setting.inputs, study.restriction, study.lam
    design = study.problem.design
    if inputs.witness is not None:
        if len(inputs.witness) != design.shape[0]:
            raise InputError(
                "With a ridge term, several responses, H or a weight of 0, give a certificate, not a witness."
            )
        theta = design.centre(Vectors.of(inputs.witness))
    elif inputs.certificate is not None:
        theta = (design.apply(inputs.certificate.ravel()) - restriction.image(restriction.face.coordinates)) * 2.0
    else:
        return None
    given = ApproximateCertificate.of(restriction, study.target, lam, theta)
    size = f"its gauge is {given.gauge:.4g}, and δ has norm {float(given.tangent_defect.mid):.2g} on the support"
    routes = []
    if restriction.dense and estimation.l2 is not None and estimation.off_support is not None:
        distance = float(((study.target.point - restriction.face.exact_point).norm() + estimation.l2).upper)
        eta = study.setting.options.eta or min(given.gauge, 1.0)
        term = given.term(lam, eta, distance, estimation.off_support)
        routes.append(proven_route(study, eta, term, f"Theorem 3.2, from your certificate: {size}."))
    if study.tangent:
        witness = study.tangent.witness_near((2 * study.target.residual.mid - theta.mid) / lam)
        if witness.gauge <= study.eta:
            reason = f"Theorem 3.2, from the nearest exact certificate to yours: {size}."
            routes.append(_by_witness(study, witness, study.setting.options.eta or witness.gauge, reason))
    useless = Route(status="undecided", reason=f"Your certificate gives no bound: {size}.")
    return min((route for route in routes if route.rhs is not None), key=lambda route: route.rhs or 0, default=useless)


def with_anchored_route(study: Study, routes: Routes, solved: Solved) -> Routes:
    """Where no certificate was found or ruled out, bound the left-hand side itself. All solutions share one fit."""
    solution = solved.optimum.solution if solved.optimum else None
    if solution is None or any(route.status in ("holds", "fails") for route in routes.named().values()):
        return routes
    fit = study.problem.response - study.problem.design.apply_ball(solution) - study.target.residual
    if not np.isfinite(rhs := float(fit.norms().square().upper)):
        return routes
    reason = "From a solve, with a bound on its error, and with no certificate."
    return replace(routes, anchored=Route(status="holds", reason=reason, eta=1.0, rhs=rhs))


def oracle(study: Study, routes: Routes, solution: Floats | None = None) -> Oracle:
    """Mark the best route. With a solution, put each route's computed left-hand side beside it."""
    proven = {name: route for name, route in routes.named().items() if route.rhs is not None}
    if solution is not None:
        fit = study.problem.response - study.problem.design.apply(solution) - study.target.residual
        mass = study.lam * study.restriction.face.seminorm(Ball.of(solution)).mid
        for name, route in proven.items():
            proven[name] = replace(route, lhs=float(fit.mid @ fit.mid + (1 - (route.eta or 0)) * mass))
        routes = replace(routes, **{"global_" if name == "global" else name: route for name, route in proven.items()})
    best = min(proven, key=lambda name: proven[name].rhs or 0, default=None)
    rhs, lhs = (proven[best].rhs, proven[best].lhs) if best else (None, None)
    return Oracle(target=study.target_name, rhs=rhs, best=best, routes=routes, lhs=lhs)
