"""Find the objective that a candidate does solve: another tool's, another λ's, or an elastic net."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from certcheck.api.description import CONVERGED, LOOSE
from certcheck.api.fit import FITTED
from certcheck.api.study import Study
from certcheck.conventions.rivals import best_rival, looks_penalised
from certcheck.conventions.stationarity import GroupStationarity
from certcheck.problem import GroupRestriction
from certcheck.results import Fit

_CLEARLY_BETTER = 10.0
_CONVINCING_SUPPORT = 5  # with fewer blocks, a loose match can be chance


def diagnose(study: Study, restriction: GroupRestriction, fit: Fit) -> Fit:
    setting, state = study.setting, GroupStationarity.of_groups(restriction)
    if not looks_penalised(restriction, setting.inputs, setting.options):
        return fit
    active, stated = int(restriction.face.active.sum()), setting.convention.lam is not None
    present = state.violation(study.lam if stated else state.implied_lambda)
    at_implied = study.gradient.violation(fit.implied_lambda) if fit.implied_lambda else np.inf

    rival = best_rival(restriction, setting.inputs, setting.options, setting.convention)
    tolerance = LOOSE if active >= _CONVINCING_SUPPORT else FITTED / 2
    better = min(tolerance, present / _CLEARLY_BETTER, 3 * at_implied + CONVERGED)
    if rival and (stated or active > 2) and present > CONVERGED and rival.violation <= better:
        description = (
            f"The candidate does not solve the objective assumed here, but on its support it meets the optimality "
            f"conditions of {rival.flags} to within {rival.violation:.1g}. Pass that in place of the present flags."
        )
        return replace(fit, kind="other_convention", description=description, suggested_flags=rival.flags)
    if active > 2 and (net := state.elastic_net()) and net[2] <= min(FITTED, at_implied / _CLEARLY_BETTER):
        description = (
            f"The candidate is not a Lasso fit: it matches an elastic net, with λ about {net[0]:.4g} and a ridge term "
            f"of about {net[1] / 2:.4g}·‖β‖². The claims here are about the objective without the ridge term."
        )
        return replace(fit, kind="elastic_net", description=description, suggested_flags=None)
    if fit.kind != "planted" or active < 2 * _CONVINCING_SUPPORT:
        return fit
    description = (
        "The candidate looks like a penalised fit, but it solves neither this objective nor that of any known tool. "
        "Check that its solver converged, and the data, weights and penalty that it used."
    )
    return replace(fit, kind="unmatched", description=description)
