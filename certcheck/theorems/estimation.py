"""Bounds on Δ = β̂ − β* from a witness of gauge η < 1. Each holds for every solution β̂.

Norms are in the user's units. A `mass` is the penalty, without λ, of a vector's part off T.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from certcheck.numerics.ball import Ball
from certcheck.regularizers.face import Face
from certcheck.theorems.classical import Coherence
from certcheck.theorems.tangent import TangentCertificate, Witness
from certcheck.theorems.target import Target

_MOST_EXTRA_BLOCKS = 64


@dataclass(frozen=True)
class Distances:
    l2: float  # ‖Δ‖₂
    mass: float  # of β̂


def anchored(solution: Ball, face: Face, target: Target) -> Distances:
    """From an enclosure of the only solution."""
    return Distances(float((solution - target.point).norm().upper), float(face.seminorm(solution).upper))


@dataclass(frozen=True)
class Estimator:
    """The constants that the bounds share. It forms two p × dim T products."""

    tangent: TangentCertificate
    lam: float

    @cached_property
    def _lengths(self) -> Ball:
        """For each block off T, the longest vector of unit mass."""
        penalty = self.tangent.restriction.problem.penalty
        return Ball.of(penalty.unscale.block_norms(penalty.blocks) * self.tangent.restriction.face.inactive)

    @cached_property
    def _projections(self) -> Ball:
        """Row j is the projection of xⱼ on the range of XU, in an orthonormal basis."""
        return self.tangent.restriction.problem.design.adjoint(self.tangent.factor.basis)

    @cached_property
    def _correlation(self) -> Ball:
        """cor(T, T⊥) for unit mass."""
        return self.tangent.restriction.face.gauge_norms(self._projections).max()

    @cached_property
    def _leak(self) -> Ball:
        """The largest ‖Jw‖ for unit mass, where J = I − U(XU)⁺X."""
        leverage = self.tangent.restriction.face.gauge_norms(self.tangent.leverage)
        return (leverage.square() + self._lengths.square()).sqrt().max()

    def _oracle(self, witness: Witness) -> tuple[Ball, Ball, Ball]:
        """δ of (23), the mass of β̂, and δ′/λ of Proposition 5.3, which bounds the mass of Δ."""
        target = self.tangent.target
        delta = target.approximation + witness.certificate_term(target.residual, self.lam)
        mass = delta / (1 - Ball.of(witness.gauge)) / self.lam
        return delta, mass, mass + self.tangent.restriction.face.seminorm(target.point)

    def proposition_5_3(self, witness: Witness) -> Distances:
        _, mass, reach = self._oracle(witness)
        fit = ((1 - Ball.of(witness.gauge)) * reach * self.lam).sqrt() + 2 * self._correlation * reach
        on, off = fit * self.tangent.factor.inverse_norm, reach * self._lengths.max()
        return Distances(float((on.square() + off.square()).sqrt().upper), float(mass.upper))

    def sharper(self, witness: Witness) -> Distances:
        """With h = β̂ − β̄, z = √2‖Xh‖ and ν = ‖θ‖/√2, a witness gives (1 − η)·λ·mass ≤ z(ν − z).

        And ‖h‖ ≤ ‖Xh‖/σ_min + leak·mass, which is at most the maximum of az + c·z(ν − z) over 0 ≤ z ≤ ν.
        """
        restriction, root_two = self.tangent.restriction, Ball.of(2.0).sqrt()
        nu = Ball.of((witness.theta(restriction.residual, self.lam).norms() / root_two).upper)
        price = (1 - Ball.of(witness.gauge)) * self.lam
        a, c = Ball.of((self.tangent.factor.inverse_norm / root_two).upper), Ball.of((self._leak / price).upper)
        peak = a * nu if a.lower >= (c * nu).upper else (a + c * nu).square() / (4 * c)
        shift = (self.tangent.target.point - restriction.face.point).norm()
        return Distances(float((peak + shift).upper), float((nu.square() / (4 * price)).upper))

    def refined(self, witness: Witness, coherence: Coherence) -> Distances:
        """Section 6.1, with T widened by the k − 1 largest blocks of Δ, at the best k ≥ 2.

        Let m be the sum of Δ's block norms off T. The rest w of Δ is a convex combination of k-block vectors of norm at
        most m/√k, so ‖w‖² ≤ m²/k and ‖Xw‖² ≤ ρ⁺(k)·m²/k. Gershgorin's theorem bounds the sparse eigenvalues.
        """
        restriction, inverse = self.tangent.restriction, self.tangent.factor.inverse_norm
        blocks, inactive = restriction.problem.penalty.blocks, restriction.face.inactive
        off = inactive[blocks.labels]
        delta, mass, reach = self._oracle(witness)
        if not off.any() or len(coherence.columns) < len(off):
            return Distances(np.inf, float(mass.upper))
        k = np.arange(2.0, _MOST_EXTRA_BLOCKS)
        size, cosine = float(blocks.sizes[inactive].max()), Ball.of(coherence.cosine.upper)
        added = (k - 1) * size
        longest, shortest = coherence.norms[off].max(), Ball.of(max(0.0, coherence.norms.lower[off].min()))
        explained = self._projections[off].norm(1).max().square() * added
        # The added columns, less their projections on XU, have no eigenvalue below this.
        least = Ball.of((shortest.square() * (1 - cosine * (added - 1)) - explained).lower)
        inverse_gamma = inverse.square() + (1 + explained * inverse.square()) / least
        rest = reach * self._lengths.max() / Ball.of(k).sqrt()
        fit = delta.sqrt() + longest * (1 + cosine * (k * size - 1)).sqrt() * rest
        bounds = (fit.square() * inverse_gamma + rest.square()).sqrt().upper
        return Distances(float(bounds[least.mid > 0].min(initial=np.inf)), float(mass.upper))
