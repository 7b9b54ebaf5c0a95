"""How well a candidate meets the optimality conditions on its own support. Computed, not proven."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.problem import Restriction
from certcheck.regularizers.group import GroupFace


@dataclass(frozen=True)
class Stationarity:
    """At a solution, `pull` is λ times the direction of each active block, and 0 on unpenalised ones."""

    face: GroupFace
    pull: Floats  # −∇L on T, in the coordinates Dβ where there is a penalty

    @staticmethod
    def of(restriction: Restriction) -> Stationarity:
        local = restriction.face.local
        pull = 2 * restriction.residual.mid @ restriction.columns.mid
        return Stationarity(
            restriction.face, np.where(local.free[local.blocks.labels], pull, local.unscale.T.times(pull))
        )

    @property
    def implied_lambda(self) -> float | None:
        """The median λ that the active blocks ask for, if it is positive."""
        local = self.face.local
        asked = np.sort(local.blocks.total(self.pull * self.face.direction.mid)[~local.free])
        median = float(asked[(len(asked) - 1) // 2] + asked[len(asked) // 2]) / 2 if len(asked) else 0.0
        return median if 0 < median < np.inf else None

    def violations(self, lam: float) -> Floats:
        """Each block's distance from its subgradient, relative to λ."""
        return self.face.local.blocks.lengths(self.pull / lam - self.face.direction.mid)

    def violation(self, lam: float | None) -> float:
        return np.inf if lam is None else float(self.violations(lam).max(initial=0.0))

    def elastic_net(self) -> tuple[float, float, float] | None:
        """Fit pull = λ₁·direction + λ₂·Dβ. Return λ₁, λ₂ and the largest violation, if both are positive."""
        face = self.face
        scaled = face.local.scale.times(face.point[face.tangent.columns])
        unit = np.abs(scaled).max(initial=0.0)
        terms = np.column_stack([face.direction.mid, scaled / unit])
        if not (np.isfinite(terms).all() and np.isfinite(self.pull).all()):
            return None
        lasso, ridge = solution = np.linalg.lstsq(terms, self.pull)[0]
        misfit = face.local.blocks.lengths(self.pull - terms @ solution).max() / lasso
        return (float(lasso), float(ridge / unit), float(misfit)) if lasso > 0 and ridge > 0 else None
