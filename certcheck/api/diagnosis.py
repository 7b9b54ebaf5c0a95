"""Say what the candidate appears to be: a solution, a loose fit, a fit of something else, or a planted signal."""

from __future__ import annotations

from functools import partial

import numpy as np

from certcheck.api.fit import FITTED
from certcheck.api.study import Study
from certcheck.conventions.rivals import best_rival, looks_penalised
from certcheck.results import Fit, Status

_CONVERGED = 1e-3
_LOOSE = 0.3  # the worst violation that an unconverged default fit has been seen to have, with some room
_CLEARLY_BETTER = 10.0
_CONVINCING_SUPPORT = 5  # with fewer blocks, a loose match can be chance


def describe_fit(study: Study, support: Status) -> Fit:
    gradient, lam = study.gradient, study.lam
    violation, implied = gradient.violation(lam), gradient.state.implied_lambda
    if implied and np.median(gradient.state.violations(implied)) > _LOOSE / 2:
        implied = None  # the active blocks do not agree on one
    fit = partial(
        Fit,
        kkt_violation=violation,
        duality_gap=gradient.duality_gap(lam),
        implied_lambda=implied,
        lambda_max=gradient.lambda_max,
        suggested_flags=None,
    )
    if violation <= _CONVERGED and support != "fails":
        return fit(kind="solution", description="The candidate solves this objective, to a solver's usual tolerance.")
    if not study.restriction.face.active.any():
        return fit(
            kind="other_lambda", description="The candidate is all zero, which is the solution only at a larger λ."
        )
    if violation > _CONVERGED and looks_penalised(study.restriction, study.setting.inputs, study.setting.options):
        if (other := _other_objective(study, violation, implied, fit)) is not None:
            return other
    elif violation > _LOOSE:
        return fit(kind="planted", description=_PLANTED, implied_lambda=None)
    return fit(
        kind="unconverged",
        description="The candidate is a fit of this objective, but its solver stopped short of the exact solution.",
    )


_PLANTED = "The candidate is not a solution of this objective. It is taken as a planted signal, to be recovered."


def _other_objective(study: Study, violation: float, implied: float | None, fit: partial[Fit]) -> Fit | None:
    setting, gradient, state = study.setting, study.gradient, study.gradient.state
    active = int(study.restriction.face.active.sum())
    tolerance = _LOOSE if active >= _CONVINCING_SUPPORT else FITTED / 2
    stated = setting.convention.lam is not None
    present = state.violation(study.lam if stated else state.implied_lambda)
    at_implied = gradient.violation(implied) if implied else np.inf

    rival = best_rival(study.restriction, setting.inputs, setting.options, setting.convention)
    better = min(tolerance, present / _CLEARLY_BETTER, 3 * at_implied + _CONVERGED)
    if rival and (stated or active > 2) and present > _CONVERGED and rival.violation <= better:
        description = (
            f"The candidate does not solve the objective assumed here, but on its support it meets the optimality "
            f"conditions of {rival.flags} to within {rival.violation:.1g}. Pass that in place of the present flags."
        )
        return fit(kind="other_convention", description=description, suggested_flags=rival.flags)
    if implied and at_implied <= min(FITTED, violation / _CLEARLY_BETTER):
        description = f"The candidate is a fit of this objective at another λ, about {implied:.6g}."
        flags = f"--lambda {implied / setting.convention.lambda_per_unit:.6g}"
        net = state.elastic_net()
        if not (net and active > 2 and net[2] * _CLEARLY_BETTER < at_implied):
            return fit(kind="other_lambda", description=description, suggested_flags=flags if active > 2 else None)
    if (net := state.elastic_net()) and active > 2 and net[2] <= min(FITTED, at_implied / _CLEARLY_BETTER):
        description = (
            f"The candidate is not a Lasso fit: it matches an elastic net, with λ about {net[0]:.4g} and a ridge term "
            f"of about {net[1] / 2:.4g}·‖β‖². The claims here are about the objective without the ridge term."
        )
        return fit(kind="elastic_net", description=description)
    if violation <= _LOOSE or np.median(state.violations(study.lam)) <= _LOOSE / 2:
        return None
    if active < 2 * _CONVINCING_SUPPORT:
        return fit(kind="planted", description=_PLANTED, implied_lambda=None)
    description = (
        "The candidate looks like a penalised fit, but it solves neither this objective nor that of any known tool. "
        "Check that its solver converged, and the data, weights and penalty that it used."
    )
    return fit(kind="unmatched", description=description)
