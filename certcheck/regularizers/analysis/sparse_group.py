"""The sparse group Lasso, R(β) = ‖β‖₁ + Σρ_g‖β_g‖₂: an analysis penalty whose gauge has a closed form.

A zero group's gauge is the t with ‖(|r| − t)₊‖₂ = tρ. In any other group a zero feature has the gauge |rⱼ|.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from certcheck.numerics.arrays import Floats, Mask
from certcheck.numerics.ball import Ball
from certcheck.regularizers.conic import FeatureFace, FeaturePenalty, Form, bending, only, sums
from certcheck.regularizers.face import Face

_NEWTON_STEPS = 60


class SparseGroupNorm(FeaturePenalty):
    signed = True

    def value(self, vector: Ball) -> Ball:
        return abs(vector).sum() + self.groups.norms(vector) @ self.prices

    def snapped(self, point: Floats, blocks: Mask) -> Floats:
        return np.where(blocks, 0.0, point)

    def face(self, point: Floats) -> SparseGroupFace:
        return SparseGroupFace(self, point)

    def dual_norms(self, dual: Ball) -> tuple[Floats, Floats]:
        """The ends of each group's t. It grows with every |rⱼ|."""
        groups, low, high = self.groups, np.maximum(abs(dual).lower, 0), dual.magnitude
        # Any v gives t ≥ ⟨r, v⟩/R(v), and any s splits r into a part of at most s and the rest.
        v = Ball.of(np.maximum(low - self._root(low)[groups.labels] * (1 - 1e-12), 0))
        lower = (sums(groups, v * low) / (sums(groups, v) + groups.norms(v) * self.prices)).lower
        cut = self._root(high)
        rest = groups.norms(Ball.of(np.maximum((Ball.of(high) - cut[groups.labels]).upper, 0)))
        upper = np.maximum(cut, (rest / self.prices).upper)
        return np.maximum(lower, 0), np.fmin(upper, self._largest(high))

    def _largest(self, sizes: Floats) -> Floats:
        largest = np.zeros(self.groups.count)
        np.maximum.at(largest, self.groups.labels, sizes)
        return largest

    def _root(self, sizes: Floats) -> Floats:
        """Newton's method, which rises to the root of a convex, falling function."""
        groups, prices = self.groups, self.prices.mid
        level = self._largest(sizes) / (1 + prices)
        for _ in range(_NEWTON_STEPS):
            v = np.maximum(sizes - level[groups.labels], 0)
            better = groups.total(v * sizes) / (groups.total(v) + prices * groups.lengths(v))
            if not (better > level * (1 + 1e-14)).any():
                break
            level = np.fmax(level, better)
        return level


@dataclass(frozen=True)
class SparseGroupFace(FeatureFace):
    penalty: SparseGroupNorm
    point: Floats

    @cached_property
    def active(self) -> Mask:
        return np.asarray(self.point != 0)

    @cached_property
    def inactive(self) -> Mask:
        return ~self.active

    @cached_property
    def _counts(self) -> Floats:
        """Of each group's nonzeros."""
        return self.penalty.groups.total(self.active.astype(float))

    @cached_property
    def _prices(self) -> Ball:
        """Of the zero groups. The others' norms have no kink."""
        return only(self.penalty.prices, self._counts == 0)

    @cached_property
    def _curved(self) -> Mask:
        return self.active & ((self._counts > 1) & (self.penalty.weights > 0))[self.penalty.groups.labels]

    @cached_property
    def flat(self) -> bool:
        return not self._curved.any()

    @cached_property
    def subgradient(self) -> Ball:
        labels, lengths = self.penalty.groups.labels, self.penalty.groups.norms(self.exact_point)
        unit = only(self.exact_point / lengths[labels], self._curved) + np.sign(self.point) * ~self._curved
        return unit * self.penalty.prices[labels] + np.sign(self.point)

    @cached_property
    def form(self) -> Form:
        features, groups, labels = self.feature_and_group_rows(self._prices.mid)
        return Form(sparse.vstack([features, groups], format="csr"), labels)

    @cached_property
    def longest(self) -> float:
        return float((1 / (1 + self._prices)).upper[self.penalty.groups.labels][self.inactive].max(initial=0.0))

    def gauge(self, dual: Ball) -> Ball:
        """In a zero group, the features that would enter with it share its t, and the others keep |rⱼ|."""
        labels, own = self.penalty.groups.labels, abs(only(dual, self.inactive))
        lower, upper = (np.where(self._counts > 0, np.inf, end)[labels] for end in self.penalty.dual_norms(own))
        return Ball.between(np.clip(own.lower, 0, lower), np.minimum(own.upper, upper))

    def gauge_norms(self, duals: Ball) -> Ball:
        return self.gauge(duals.norm(1))

    def seminorm(self, vector: Ball) -> Ball:
        outside = only(vector, self.inactive)
        return abs(outside).sum() + self.penalty.groups.norms(outside) @ self._prices

    def margins(self, coordinates: Ball) -> Ball:
        return coordinates * np.sign(self.coordinates.mid)

    def nearby(self, step: Ball) -> bool:
        return bool((step.magnitude < np.abs(self.coordinates.mid)).all())

    def curvature(self, point: Ball) -> Ball:
        curved, labels = self._curved[self.active], self.penalty.groups.labels[self._curved]
        return bending(labels, point[curved], self.penalty.prices[labels], Ball.of(np.eye(len(curved))[curved]))

    def flips(self, other: Face) -> Mask:
        return np.asarray(np.sign(self.point) * np.sign(other.point) < 0)
