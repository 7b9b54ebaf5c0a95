"""How near a candidate is to solving the problem: KKT violation, duality gap and λ_max. Computed, not proven."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from certcheck.conventions.stationarity import Stationarity
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.vectors import Vectors
from certcheck.problem import Problem, Restriction

FITTED = 0.05  # default fits by glmnet and scikit-learn are often this loose


def unpenalised_part(problem: Problem, vector: Vectors) -> Vectors:
    """What is left of an n-vector after least squares on the unpenalised columns."""
    if not problem.penalty.free.any():
        return vector
    columns = problem.design.columns(problem.penalty.blocks.coordinates(problem.penalty.free))
    unit = columns.mid / np.where(columns.lengths > 0, columns.lengths, 1.0)
    return vector - Vectors.of(unit @ np.linalg.lstsq(unit, np.nan_to_num(vector.mid))[0])


@dataclass(frozen=True)
class Gradient:
    restriction: Restriction
    state: Stationarity

    def _pull(self, vector: Vectors) -> tuple[Floats, Floats]:
        """2Xᵀv, and each block's dual size."""
        problem = self.restriction.problem
        pull = 2 * problem.design.adjoint(vector).mid
        return pull, problem.penalty.blocks.lengths(problem.penalty.unscale.T.times(pull))

    @cached_property
    def _strongest_outsider(self) -> float:
        return float(self._pull(self.restriction.residual)[1][self.restriction.face.inactive].max(initial=0.0))

    def violation(self, lam: float) -> float:
        return max(self.state.violation(lam), self._strongest_outsider / lam - 1)

    @cached_property
    def lambda_max(self) -> float:
        problem = self.restriction.problem
        return float(self._pull(unpenalised_part(problem, problem.response))[1].max())

    def objective(self, lam: float) -> float:
        residual = self.restriction.residual.mid
        return float(residual @ residual + lam * self.restriction.face.sizes.mid.sum())

    def duality_gap(self, lam: float) -> float:
        """Against the residual, shrunk until it is dual feasible. Written so that ‖y‖² does not cancel."""
        restriction = self.restriction
        direction = unpenalised_part(restriction.problem, restriction.residual)
        pull, sizes = self._pull(direction)
        shrink = lam / max(lam, sizes.max())
        slack = lam * restriction.face.sizes.mid.sum() - shrink * (pull @ restriction.face.point)
        return max(0.0, float(Ball.of(restriction.residual.mid - shrink * direction.mid).norm().mid ** 2 + slack))
