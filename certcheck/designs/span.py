"""A memory of products with X, so that Xᵀv needs no pass when v is a combination of vectors already multiplied."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.vectors import Vectors

_NEGLIGIBLE = 1e-13  # a remainder this small, relative to its vector, is not worth a pass
_REFINED = 4e-15  # nor is a correction this small worth a sweep over W


@dataclass(frozen=True)
class Span:
    basis: Vectors  # W: exact floats, nearly orthonormal. No bound relies on its orthonormality.
    products: Floats  # fl(XᵀW)

    @property
    def size(self) -> int:
        return len(self.basis.error)

    def split(self, vectors: Vectors) -> tuple[Floats, Vectors]:
        """The c and the r of v = Wc + r, with r about as short as it can be."""
        coefficients = self.basis.mid.T @ vectors.mid
        remainder = vectors - self.basis @ coefficients
        correction = self.basis.mid.T @ remainder.mid
        if np.all(np.abs(correction).sum(axis=0) <= _REFINED * vectors.lengths):
            return coefficients, remainder
        coefficients += correction
        return coefficients, vectors - self.basis @ coefficients

    def new_directions(self, vectors: Vectors) -> Floats:
        """Orthonormal vectors that, with the basis, span `vectors` to within their own errors."""
        found = np.empty((vectors.rows, len(vectors.error)), order="F")
        count = 0
        for column, limit in enumerate(tolerated_remainder(vectors) / 2):
            rest = found[:, count]
            rest[:] = vectors.mid[:, column]
            for _ in range(2):  # twice is enough (Kahan and Parlett)
                for known in (self.basis.mid, found[:, :count]):
                    if known.size:
                        rest -= known @ (known.T @ rest)
            length = np.linalg.norm(rest)
            if limit < length < np.inf:
                rest /= length
                count += 1
        return found[:, :count]

    def extended(self, directions: Floats, products: Floats) -> Span:
        if not self.size:
            return Span(Vectors.of(directions), products)
        return Span(Vectors.of(np.hstack([self.basis.mid, directions])), np.hstack([self.products, products]))

    def truncated(self, size: int) -> Span:
        return Span(self.basis[:size], self.products[:, :size])


def tolerated_remainder(vectors: Vectors) -> Floats:
    return _NEGLIGIBLE * vectors.lengths + 4 * vectors.error
