"""Rows scaled by the square roots of weights, for Σ wᵢ(yᵢ − xᵢᵀβ)² and for the Hessian of a GLM."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from certcheck.designs.design import Design
from certcheck.designs.operator import Operator
from certcheck.numerics.arrays import Floats, Indices
from certcheck.numerics.ball import EPS, Ball, padded, underflow
from certcheck.numerics.vectors import Vectors


def scale_rows(vectors: Vectors, factors: Ball) -> Vectors:
    """diag(factors)·v."""
    scaled = Vectors.of((vectors.mid.T * factors.mid).T)
    error = (Ball.of(vectors.error) * factors.magnitude.max(initial=0.0)).upper + EPS * scaled.lengths
    if factors.rad.any():
        error = error + Vectors.of((vectors.mid.T * factors.rad).T).lengths
    return scaled.widened(padded(error + underflow(vectors.lengths, vectors.lengths, 2 * vectors.rows)))


class WeightedDesign(Operator):
    """P·diag(s)·X, where s holds the roots of the weights. P projects s out if `centred`, and is I if not."""

    def __init__(self, inner: Design, root_weights: Ball, centred: bool) -> None:
        self.inner = inner
        self.root_weights = root_weights
        self.shape = inner.shape
        self.centred = centred

    @property
    def passes(self) -> int:
        return self.inner.passes

    @property
    def norms(self) -> Floats:
        return (Ball.of(self.inner.norms) * self.root_weights.magnitude.max()).upper

    @cached_property
    def intercept_columns(self) -> Vectors:
        return Vectors.of(self.root_weights[:, None])[: int(self.centred)]

    @cached_property
    def _unit(self) -> Vectors:
        return self.intercept_columns * self.intercept_columns.norms().reciprocal()

    def centre(self, vectors: Vectors) -> Vectors:
        if not self.centred:
            return vectors
        # P is a contraction, so the vectors' own errors pass through it unchanged.
        exact = Vectors.of(vectors.mid)
        return (exact - self._unit @ self._unit.inner(exact)).widened(vectors.error)

    def weigh(self, vectors: Vectors) -> Vectors:
        """P·diag(s)·v. P removes any constant from v, so a large one is taken out before it can cost accuracy."""
        if self.centred:
            shifted = Vectors(vectors.mid - self._mean(vectors.mid), vectors.error)
            vectors = shifted.widened(EPS * shifted.lengths)
        return self.centre(scale_rows(vectors, self.root_weights))

    def _mean(self, values: Floats) -> Floats:
        return np.asarray(self._unit.mid[:, 0] ** 2 @ values)

    def response(self, y: Floats) -> Vectors:
        return self.weigh(self.inner.response(y))

    def intercepts(self, y: Floats, coefficients: Floats) -> Floats:
        if not self.centred:
            return np.empty(0)
        remainder = self.inner.response(y).mid - self.inner.apply(coefficients).mid
        return np.atleast_1d(self._mean(remainder) + self.inner.intercepts(y, coefficients).sum())

    def columns(self, columns: Indices) -> Vectors:
        return self.weigh(self.inner.columns(columns))

    def apply(self, coefficients: Floats) -> Vectors:
        return self.weigh(self.inner.apply(coefficients))

    def adjoint(self, vectors: Vectors) -> Ball:
        return self.inner.adjoint(self._pulled_back(vectors))

    def remember(self, vectors: Sequence[Vectors], basis: Vectors | None = None) -> None:
        if basis is not None:
            basis = Vectors.of(np.linalg.qr(self._pulled_back(basis).mid)[0])
        self.inner.remember([self._pulled_back(part) for part in vectors], basis)

    def _pulled_back(self, vectors: Vectors) -> Vectors:
        return scale_rows(self.centre(vectors), self.root_weights)
