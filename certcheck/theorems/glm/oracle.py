"""The oracle inequality with coefficient one: Corollary 4.2 and Theorem 6.1 in a form that can be computed.

Let Xᵀ(∇L(Xβ*) + θ) = −λ(e + u), with gauge(u) ≤ η ≤ 1. With v = X(β̂ − β̄), the three-point identity gives

    D(β̂, β*) + (1 − η)‖β̂‖_B ≤ D(β̄, β*) + ⟨θ, v⟩ − D(β̄, β̂).

Where |vᵢ| ≤ Mᵢ, row i of D(β̄, β̂) is at least wᵢ·ω(Mᵢ)·vᵢ², with wᵢ the curvature at β̄.
"""

import numpy as np

from certcheck.losses import Loss
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.elementary import enclosed


def omega(reach: Floats) -> Floats:
    """A lower bound on ω(M) = ∫₀¹ τ·e^(−τM) dτ. The closed form cancels near 0, where Jensen's bound is sharp."""
    size = Ball.of(reach)
    closed = (1 - (1 + size) * enclosed(np.exp, -size)) / size.square()
    return np.maximum(np.maximum(closed.lower, (enclosed(np.exp, size * -2 / 3) / 2).lower), 0)


def least_curvature(loss: Loss, candidate: Ball, reach: Floats) -> Floats:
    """Lower bounds on ℓ″·ω(M), without the observation weights."""
    return np.maximum((loss.variance(candidate) * omega(reach)).lower, 0)


def certificate_term(loss: Loss, candidate: Ball, reach: Floats, theta: Ball) -> Ball:
    """Bound ⟨θ, v⟩ − D(β̄, β̂) row by row. `theta` is θ/√s, and `reach` is M.

    A row gives θ²/(4wω), or |θ|M if that is less, as it is where a huge predictor leaves no curvature.
    """
    quadratic = theta.square() / 4 / least_curvature(loss, candidate, reach)
    linear = abs(theta) * loss.root_weights * reach
    return Ball.of(np.where(loss.weights > 0, np.minimum(quadratic.upper, linear.upper), 0.0)).sum()


def least_secant_share(radius: float) -> Ball:
    """(1 − e^−r)/r: the least share of the curvature at a point that a move of at most r keeps (Lemma 6.1)."""
    return (1 - enclosed(np.exp, Ball.of(-radius))) / radius
