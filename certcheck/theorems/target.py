"""The target β* of the oracle inequality."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.factor import Factor
from certcheck.numerics.vectors import Vectors
from certcheck.problem import Restriction


@dataclass(frozen=True)
class Target:
    point: Ball  # β*
    residual: Vectors  # y − Xβ*, so that ∇L(β*) = −2Xᵀ·residual
    approximation: Ball  # ‖X(β̄ − β*)‖²
    origin: Floats | None  # a float vector that differs from β* within T, unless β* lies in T

    @staticmethod
    def candidate(restriction: Restriction) -> Target:
        return Target(Ball.of(restriction.face.point), restriction.residual, Ball.of(0.0), None)

    @staticmethod
    def stored(restriction: Restriction, point: Floats) -> Target:
        if np.array_equal(point, restriction.face.point):
            return Target.candidate(restriction)
        inside, columns = restriction.face.tangent.contains(point), restriction.face.tangent.columns
        fit = restriction.columns @ point[columns] if inside else restriction.problem.design.apply(point)
        return Target._at(restriction, Ball.of(point), restriction.problem.response - fit, None if inside else point)

    def refitted(self, restriction: Restriction, factor: Factor) -> Target:
        """The target (12): this one, plus the least-squares step within T."""
        step = factor.least_squares(self.residual).rearranged(restriction.face.tangent.lift)
        return Target._at(restriction, self.point + step, self.residual - factor.project(self.residual), self.origin)

    @staticmethod
    def _at(restriction: Restriction, point: Ball, residual: Vectors, origin: Floats | None) -> Target:
        return Target(point, residual, (residual - restriction.residual).norms().square(), origin)
