"""The converse of Theorem 5.1: a null direction d of X bounds the gauge of every witness from below.

A witness φ has 0 = ⟨φ, Xd⟩ ≤ ⟨e, d⟩ + gauge·‖d‖_B. If that forces the gauge above 1, the penalty falls along d.
"""

from fractions import Fraction

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.problem import Restriction
from certcheck.theorems.exact import exact_sign, has_rational_sign
from certcheck.theorems.preimage import preimage, rational_preimage


def least_gauge_floor(restriction: Restriction, direction: Floats) -> float:
    """A lower bound on every witness's gauge, from any p-vector. Infinite if there is no witness."""
    problem, face = restriction.problem, restriction.face
    if not np.isfinite(direction).all() or (null := preimage(problem, direction, np.zeros_like(problem.y))) is None:
        return 0.0
    gain, cost = float((-face.sign @ face.tangent.restrict(null)).lower), float(face.seminorm(null).upper)
    if not gain > 0:
        return 0.0
    return np.inf if cost == 0 else max(0.0, float((Ball.of(gain) / cost).lower))


def ties_exactly(restriction: Restriction, direction: Floats) -> bool:
    """Whether an exact null direction near this one leaves an l1 penalty no larger, so that β̄ has a rival."""
    problem, face = restriction.problem, restriction.face
    if not (has_rational_sign(restriction) and problem.penalty.blocks.trivial and np.isfinite(direction).all()):
        return False
    if (null := rational_preimage(problem, direction, np.zeros_like(problem.y))) is None or not null.any():
        return False
    sign = face.tangent.lift(exact_sign(restriction))
    slopes = (
        Fraction(problem.penalty.weights[j]) * abs(step) if face.inactive[j] else Fraction(sign[j]) * step
        for j, step in zip(np.flatnonzero(direction), null, strict=True)
    )
    return bool(sum(slopes) <= 0)
