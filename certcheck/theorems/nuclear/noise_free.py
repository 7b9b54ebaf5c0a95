"""How far the solutions of (18), min ‖β‖_* subject to Xβ = y, lie from a computed one."""

import numpy as np

from certcheck.designs.sampling import Sampling
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.theorems.nuclear.restriction import NuclearProblem, NuclearRestriction
from certcheck.theorems.preimage import preimage
from certcheck.theorems.tangent import TangentCertificate
from certcheck.theorems.target import Target


def matrix_preimage(problem: NuclearProblem, rough: Floats, y: Floats | None) -> Ball | None:
    """A ball near `rough` that holds a β with Xβ = y exactly, or with Xβ = 0."""
    if not isinstance(sensor := problem.sensor, Sampling):
        return preimage(problem, rough, y)
    exact = rough.copy()
    exact[sensor.places] = 0.0 if y is None else y
    return Ball.of(exact) if y is None or np.array_equal(exact[sensor.places], y) else None


def noise_free_distance(restriction: NuclearRestriction, guess: Floats) -> float:
    """Bound ‖β̂ − b‖_F for every solution β̂, from any point b and any n-vector. Infinite if they prove nothing.

    A witness φ of gauge η < 1 has ‖β̂‖_* ≥ ‖b‖_* + ⟨φ, y − Xb⟩ + (1 − η)‖β̂‖_B, and a feasible point caps the left side.
    Then Xβ̂ = y fixes the part in T.
    """
    problem, face, factor = restriction.problem, restriction.face, restriction.factor
    if factor is None or (feasible := matrix_preimage(problem, face.point, problem.y)) is None:
        return np.inf
    witness = TangentCertificate(restriction, factor, Target.candidate(restriction)).witness_near(guess)
    if not witness.gauge < 1:
        return np.inf
    misfit = restriction.residual.norms()
    gap = problem.penalty.value(feasible - face.exact_point) + witness.vector.norms() * misfit
    mass = gap / (1 - Ball.of(witness.gauge))
    distance = (misfit + mass * restriction.reach) * factor.inverse_norm + mass + Ball.of(face.exact_point.rad).norm()
    return float(distance.upper)
