"""The routes to D(β̂, β*) + (1 − η)‖β̂‖_B ≤ D(β̄, β*) + a certificate's term, and the anchored estimation bound.

A witness φ is one for the model's design, as in `theorems.tangent`, and θ/√s = 2·residual(β*) − λφ.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from certcheck.api.glm.hessian import reweighted
from certcheck.api.glm.structure import LikelihoodOptimum
from certcheck.api.glm.study import LikelihoodStudy
from certcheck.api.recovery import LeastGauge
from certcheck.api.routes import oracle, proven_route, route_without_factor, route_without_witness, witness_within
from certcheck.api.solution import Solved
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.results import Oracle, Route, Routes
from certcheck.theorems.glm.oracle import certificate_term, least_curvature
from certcheck.theorems.tangent import Witness

_NO_RSC = Route(status="not_applicable", reason="For this loss, Corollary 4.2 is computed from a certificate instead.")
_NO_SOLUTION = Route(
    status="undecided", reason="It needs to know how far each predictor moves, and no solution is proven."
)
_LEAST_CURVATURE = 1e-10  # as a share of the largest, in the search for a witness


@dataclass(frozen=True)
class Inequality:
    study: LikelihoodStudy
    solved: Solved

    @cached_property
    def _solution(self) -> Ball | None:
        """The linear predictor, which all solutions share."""
        root = cast("LikelihoodOptimum", self.solved.optimum).root if self.solved.optimum else None
        return root.predictor if root else None

    @cached_property
    def _reach(self) -> Floats | None:
        return None if self._solution is None else (self._solution - self.study.restriction.predictor).magnitude

    @cached_property
    def _tangent(self) -> Witness | None:
        study, located = self.study, self.study.certificate.located
        if located is None or study.gauge.below(study.eta, strictly=False) != "holds":
            return None
        return Witness(located.residual * (2 / Ball.of(study.lam)), min(study.gauge.interval.upper, study.eta))

    @property
    def divergence(self) -> float | None:
        """D(β̄, Q), the right side of Theorem 3.1. It needs no solution."""
        study, located = self.study, self.study.certificate.located
        if located is None or self._tangent is None:
            return None
        return float(study.problem.loss.divergence(study.restriction.predictor, located.root.predictor).upper)

    def _by_witness(self, witness: Witness, eta: float, reason: str) -> Route:
        if self._reach is None:
            return _NO_SOLUTION
        study = self.study
        theta = witness.theta(study.target.residual, study.lam).entries()
        term = certificate_term(study.problem.loss, study.restriction.predictor, self._reach, theta)
        return proven_route(study, eta, term, reason)

    def tangent_route(self) -> Route:
        study = self.study
        if witness := self._tangent:
            eta = study.setting.options.eta or witness.gauge
            return self._by_witness(witness, eta, "Corollary 4.2, from the tangent certificate.")
        if study.tangent is None:
            return route_without_factor(study)
        needs = f"It needs a tangent certificate with (21) at most {study.eta:g}"
        if "fails" in (study.certificate.exists, study.gauge.below(study.eta, strictly=False)):
            return Route(status="not_applicable", reason=f"{needs}.")
        return Route(status="undecided", reason=f"{needs}, which is unproven.")

    def global_route(self, least: LeastGauge, budget: float) -> Route:
        study, eta = self.study, self.study.eta
        missing = route_without_witness(study, least)
        if missing.status == "fails" or study.tangent is None:
            return missing
        witnesses = (self._nearest_witness(least, budget), self._tangent, least.witness)
        reason = "Corollary 4.2, from the best certificate found at this η."
        routes = [self._by_witness(each, eta, reason) for each in witnesses if each and each.gauge <= eta]
        return min(routes, key=lambda route: np.inf if route.rhs is None else route.rhs, default=missing)

    def _nearest_witness(self, least: LeastGauge, budget: float) -> Witness | None:
        """The term is a weighted ‖θ‖², so the search is that of the squared loss on reweighted rows."""
        study, point = self.study, self.study.restriction
        if self._reach is None or study.tangent is None:
            return None
        curvatures = least_curvature(study.problem.loss, point.predictor, self._reach)
        roots = np.sqrt(np.maximum(curvatures / curvatures.max(), _LEAST_CURVATURE))
        restriction, centre = reweighted(point, Ball.of(roots)), 2 * study.target.residual.mid / study.lam / roots
        if not np.isfinite(centre).all() or restriction.factor is None:
            return None

        def search(eta: float) -> Floats | None:
            guess = study.structure.nearest_witness(restriction, centre, eta, budget)
            return None if guess is None else guess * roots

        return witness_within(study.tangent, study.eta, search, least.witness)

    def given_route(self) -> Route | None:
        """The user's own certificate, made exact."""
        study, inputs = self.study, self.study.setting.inputs
        if inputs.witness is not None:
            roots = study.problem.loss.root_weights.mid
            pull = 2 * study.target.residual.mid - np.where(roots > 0, inputs.witness / roots, 0.0)
        elif inputs.certificate is not None:
            pull = 2 * study.problem.residual(study.problem.predictor(inputs.certificate)).mid
        else:
            return None
        if study.tangent is None:
            return route_without_factor(study)
        witness = study.tangent.witness_near(pull / study.lam)
        nearest = f"the nearest exact certificate to yours, whose gauge is {witness.gauge:.4g}"
        if not witness.gauge <= study.eta:
            return Route(status="undecided", reason=f"No bound follows from {nearest}.")
        return self._by_witness(witness, study.setting.options.eta or witness.gauge, f"Corollary 4.2, from {nearest}.")

    def oracle(self, global_: Route, given: Route | None = None, *, with_lhs: bool = False) -> Oracle:
        def shown(route: Route) -> Route:
            return replace(route, lhs=self._left_side(route.eta)) if with_lhs and route.eta is not None else route

        return oracle(self.study, Routes(shown(self.tangent_route()), shown(global_), _NO_RSC, given and shown(given)))

    def _left_side(self, eta: float) -> float:
        """Computed from the solution."""
        assert self._solution is not None
        study = self.study
        fit = max(0.0, float(study.problem.loss.divergence(self._solution, study.target.predictor).mid))
        return fit + (1 - eta) * study.lam * float(study.restriction.face.seminorm(Ball.of(self.solved.point)).mid)
