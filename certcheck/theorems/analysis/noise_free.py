"""How far the solutions of (18), min R(β) subject to Xβ = y, lie from a computed one."""

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.problem import Restriction
from certcheck.theorems.preimage import preimage
from certcheck.theorems.tangent import TangentCertificate
from certcheck.theorems.target import Target


def noise_free_distance(restriction: Restriction, guess: Floats) -> float:
    """Bound ‖β̂ − b‖₂ for every solution β̂, from any point b and any n-vector. Infinite if they prove nothing.

    A witness φ of gauge η at b has (1 − η)‖β̂‖_B ≤ R(β̂) − ⟨φ, y⟩. That bounds β̂ off T, and Xβ̂ = y fixes the rest.
    """
    problem, face, factor = restriction.problem, restriction.face, restriction.factor
    if factor is None or (feasible := preimage(problem, face.point, problem.y)) is None:
        return np.inf
    witness = TangentCertificate(restriction, factor, Target.candidate(restriction)).witness_near(guess)
    if not witness.gauge < 1:
        return np.inf
    gap = max(0.0, float((problem.penalty.value(feasible) - witness.vector.inner(problem.response)).upper))
    mass = gap / (1 - Ball.of(witness.gauge))
    misfit = restriction.residual.norms() + mass * restriction.reach
    return float((misfit * factor.inverse_norm + mass * face.longest).upper)
