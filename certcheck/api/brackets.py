"""Brackets on the restricted strong convexity constants: the searches propose, and the theorems prove both ends."""

import numpy as np

from certcheck.designs.operator import Operator
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.factor import Factor
from certcheck.problem import GroupRestriction
from certcheck.results import Interval
from certcheck.solvers.rsc.cone import WORKING_ENTRIES, Cone
from certcheck.solvers.rsc.direction import find_direction, flattest_in_tangent
from certcheck.solvers.rsc.effort import Effort
from certcheck.solvers.rsc.search import WitnessSearch
from certcheck.theorems.rsc_direction import attained
from certcheck.theorems.rsc_witness import Norm, unrestricted, witnessed

_NORMS: tuple[Norm, ...] = ("support", "l2", "l1")


def rsc_brackets(
    restriction: GroupRestriction, sign: Ball, width: Ball, along: tuple[Floats, Floats] | None, *, tight: bool
) -> tuple[Interval, Interval, Interval]:
    """Bracket inf 2‖Xb‖²/‖u‖₂², inf 2‖Xb‖²/‖b‖₂² and γ̄ over the cone width·‖w‖_B ≤ −⟨sign, u⟩, where b = (u, w).

    Each bracket holds for every sign and width in the balls. `along` is the θ and the b of `best_along`.
    """
    lower = dict.fromkeys(_NORMS, 0.0)
    directions = []
    if restriction.factor is None:
        directions.append(flattest_in_tangent(restriction))
    else:
        cone = Cone(restriction, restriction.factor, sign.mid, float(width.mid))
        effort = Effort.of(cone, tight=tight)
        theta, start = along or (None, find_direction(cone, "along", None, effort)[0])
        search = WitnessSearch(cone, theta, effort)
        whole = _whole_factor(restriction.problem.design, tight=tight)
        for norm in _NORMS:
            direction, ratio = find_direction(cone, norm, start, effort)
            directions.append(direction)
            if along is None:  # one null direction serves every norm, so each search carries on from the last
                start = direction
            lower[norm] = witnessed(restriction, sign, width, norm, search.find(norm, ratio))
            if whole:
                lower[norm] = max(lower[norm], unrestricted(restriction.face, whole, norm))
        lower["support"] = max(lower["support"], lower["l2"])  # ‖u‖ ≤ ‖b‖
    uppers = [attained(restriction, sign, width, direction) for direction in directions]
    support, l2, l1 = (Interval(lower[norm], min(upper[norm] for upper in uppers)) for norm in _NORMS)
    return support, l2, l1


def _whole_factor(design: Operator, *, tight: bool) -> Factor | None:
    """The factor of all of X, if X is injective and that is affordable."""
    n, p = design.shape
    affordable = n * p <= WORKING_ENTRIES and (n + 10 * p) * p * p <= (5e10 if tight else 2e9)
    return Factor.of(design.columns(np.arange(p))) if p <= design.rank_limit and affordable else None
