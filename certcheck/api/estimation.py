"""Bounds on the estimator's distance from the target, each at the η that suits it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from certcheck.api.recovery import LeastGauge
from certcheck.api.routes import global_witness, tangent_witness
from certcheck.api.solution import Solved
from certcheck.api.study import Study
from certcheck.results import Estimate, Estimates, Estimation
from certcheck.theorems.estimation import Distances, anchored, proposition_5_3, sharper
from certcheck.theorems.tangent import Witness

_TRIAL_DEPTHS = (0.3, 0.65)  # where to try η, from the least possible to that of the tangent certificate or 1


def estimate(study: Study, least: LeastGauge, solved: Solved, budget: float) -> Estimation:
    paper = sharp = refined = Estimate(reason="No certificate with η below 1 was found.")
    if (tangent := study.tangent) and (witnesses := _witnesses(study, least, budget)):
        paper = best_estimate(witnesses, partial(proposition_5_3, tangent, study.lam), "Proposition 5.3.")
        reason = "Proposition 5.3, sharpened with the whole of Theorem 3.2."
        sharp = best_estimate(witnesses, partial(sharper, tangent, study.lam), reason)
        refined = study.structure.refined(study, witnesses)
    named: dict[Literal["proposition_5_3", "sharper", "refined", "anchored"], Estimate]
    named = {"proposition_5_3": paper, "sharper": sharp, "refined": refined, "anchored": _anchored(study, solved)}
    l2 = {name: route.l2 for name, route in named.items() if route.l2 is not None}
    best = min(l2, key=l2.__getitem__, default=None)
    shown = study.setting.options.solve
    return Estimation(
        l2=l2[best] if best else None,
        off_support=min((route.off_support for route in named.values() if route.off_support is not None), default=None),
        best=best,
        routes=Estimates(*named.values()),
        actual_l2=float(np.linalg.norm(solved.point - study.target.point.mid)) if shown else None,
    )


def _witnesses(study: Study, least: LeastGauge, budget: float) -> list[Witness]:
    """Certificates over the range of η: a smaller one costs a larger θ, but holds the part off the support tighter."""
    direct, deepest = tangent_witness(study), least.witness
    found = [direct, deepest]
    top = direct.gauge if direct else 1.0
    if deepest and deepest.gauge < 0.99 * top:
        etas = (deepest.gauge + depth * (top - deepest.gauge) for depth in _TRIAL_DEPTHS)
        found += [global_witness(study, eta, least, budget) for eta in etas]
    return [witness for witness in found if witness and witness.gauge < 1]


def best_estimate(witnesses: list[Witness], bound: Callable[[Witness], Distances], reason: str) -> Estimate:
    trials = [(bound(witness), witness.gauge) for witness in witnesses]
    distances, eta = min(trials, key=lambda trial: trial[0].l2)
    mass = min(trial[0].mass for trial in trials)
    if not np.isfinite(distances.l2 + mass):
        return Estimate(reason="Rounding error or overflow leaves it unbounded.")
    return Estimate(reason=reason, eta=eta, l2=distances.l2, off_support=mass)


def _anchored(study: Study, solved: Solved) -> Estimate:
    solution = solved.optimum.solution if solved.optimum and solved.optimum.alone == "holds" else None
    if solution is None:
        return Estimate(reason="It needs the solution to be unique.")
    distances = anchored(solution, study.restriction.face, study.target)
    return Estimate(reason="From a solve, with a bound on its error.", l2=distances.l2, off_support=distances.mass)
