"""The converse of Theorem 5.1: a null direction d of X bounds the gauge of every witness from below.

A witness φ has 0 = ⟨φ, Xd⟩ ≤ ⟨e, d⟩ + gauge·‖d‖_B. If that forces the gauge above 1, the penalty falls along d.
"""

import numpy as np

from certcheck.numerics.ball import Ball
from certcheck.regularizers.face import Face


def least_gauge_floor(face: Face, null: Ball) -> float:
    """A lower bound on every witness's gauge, from a ball that holds a null vector. Infinite if there is no witness."""
    gain, cost = float((-face.subgradient @ null).lower), float(face.seminorm(null).upper)
    if not gain > 0:
        return 0.0
    return np.inf if cost == 0 else max(0.0, float((Ball.of(gain) / cost).lower))
