"""Tangent spaces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from certcheck.numerics.arrays import Floats, Indices
from certcheck.numerics.ball import Ball
from certcheck.numerics.vectors import Vectors

if TYPE_CHECKING:
    from certcheck.designs.operator import Operator


class Subspace(Protocol):
    """T, with a basis U. U is orthonormal, unless a `Restriction` that is not `dense` brings its own factor."""

    @property
    def dim(self) -> int: ...

    def restrict(self, vectors: Ball) -> Ball:
        """Uᵀv."""

    def embed(self, coordinates: Ball) -> Ball:
        """Uc."""

    def image(self, design: Operator) -> Vectors:
        """XU."""

    def contains(self, vector: Floats) -> bool:
        """True only if the vector lies in T exactly."""


@dataclass(frozen=True)
class Coordinates:
    """The span of some coordinate axes."""

    columns: Indices
    ambient: int

    @property
    def dim(self) -> int:
        return len(self.columns)

    def restrict(self, vectors: Ball) -> Ball:
        return vectors[self.columns]

    def lift(self, coordinates: Floats) -> Floats:
        full = np.zeros((self.ambient, *coordinates.shape[1:]))
        full[self.columns] = coordinates
        return full

    def embed(self, coordinates: Ball) -> Ball:
        return coordinates.rearranged(self.lift)

    def image(self, design: Operator) -> Vectors:
        return design.columns(self.columns)

    def contains(self, vector: Floats) -> bool:
        return not np.delete(vector, self.columns).any()
