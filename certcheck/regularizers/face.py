"""What the theorems know of a penalty: its face at a candidate β̄, always for λ = 1."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from certcheck.numerics.arrays import Floats, Indices, Mask
from certcheck.numerics.ball import Ball


@dataclass(frozen=True)
class Subspace:
    """A tangent space T that is spanned by coordinates. U is its basis."""

    columns: Indices
    ambient: int

    @property
    def dim(self) -> int:
        return len(self.columns)

    def restrict(self, vectors: Ball) -> Ball:
        """Uᵀv."""
        return vectors[self.columns]

    def lift(self, coordinates: Floats) -> Floats:
        """Uc."""
        full = np.zeros((self.ambient, *coordinates.shape[1:]))
        full[self.columns] = coordinates
        return full

    def contains(self, vector: Floats) -> bool:
        return not np.delete(vector, self.columns).any()


class Face(Protocol):
    """The subdifferential at β̄ is {e + u : gauge(u) ≤ 1}, and the gauge is a maximum over blocks."""

    @property
    def point(self) -> Floats:
        """β̄."""

    @property
    def tangent(self) -> Subspace: ...

    @property
    def active(self) -> Mask:
        """The penalised blocks on which β̄ is not zero."""

    @property
    def inactive(self) -> Mask:
        """The penalised blocks on which it is."""

    @property
    def sign(self) -> Ball:
        """e, in the coordinates of T."""

    @property
    def flat(self) -> bool:
        """Whether e stays the same as β̄ moves a little within T."""

    def gauge(self, dual: Ball) -> Ball:
        """Each block's share of the gauge of a dual vector's part off T; 0 for blocks in T."""

    def gauge_norms(self, duals: Ball) -> Ball:
        """For each block, the largest gauge of `duals @ c` over ‖c‖₂ ≤ 1."""

    def seminorm(self, vector: Ball) -> Ball:
        """‖v‖_B, the penalty on the part of v off T."""

    def lambda_range(self, fixed: Floats, noise: Floats, threshold: float) -> tuple[float, float]:
        """Estimate the ends of the range of λ in which gauge(fixed + noise/λ) ≤ threshold."""

    def margins(self, coordinates: Ball) -> Ball:
        """For each active block, how far a point of T lies from zero along e. Linear in the point."""

    def curvature(self, point: Ball) -> Ball:
        """At a point b of T with these active blocks, a C with ⟨e(b + h) − e(b), h⟩ ≥ ‖Ch‖² for `nearby` h."""

    def nearby(self, step: Ball) -> bool:
        """Whether this step in T is proven shorter than β̄ on every active block."""
