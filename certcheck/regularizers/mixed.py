"""The mixed norm (26), R(β) = min ‖a‖₁ + Σρ_g‖b_g‖₂ over a + b = β, with its whole subdifferential.

In each group the best split (27) cuts at one level τ: b = clip(β, ±τ) and e = b/τ. With k nonzeros, τ is 0 if k < ρ²:
the group is then sparse, and its zeros bear the mixed norm with ρ² − k for ρ². Otherwise it acts as a group, lies in T
whole, and R is differentiable in it.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil

import numpy as np
from scipy import sparse

from certcheck.numerics.arrays import Floats, Indices, Mask
from certcheck.numerics.ball import Ball
from certcheck.numerics.rational import enclose
from certcheck.regularizers.conic import FeatureFace, FeaturePenalty, Form, bending, only, sums

_CLEAR = 1e-4  # relative: with an entry this near τ, a group's curvature is not relied on


class MixedNorm(FeaturePenalty):
    signed = False

    @cached_property
    def _squares(self) -> tuple[Indices, Ball]:
        """⌈ρ²⌉ and ρ² + 1 − ⌈ρ²⌉, from exact fractions. Past the number of features, ρ² makes no difference."""
        weights, places = np.unique(self.weights, return_inverse=True)
        squares = [min((self.ratio * Fraction(w)) ** 2, Fraction(len(self.groups.labels) + 1)) for w in weights]
        rests = np.array([square + 1 - ceil(square) for square in squares], dtype=object)
        return np.array([ceil(square) for square in squares])[places], enclose(rests)[places]

    @property
    def quorums(self) -> Indices:
        """The fewest nonzeros with which each group acts as a group. 0 is unpenalised."""
        return self._squares[0]

    def room(self, used: Indices, groups: Indices | slice = slice(None)) -> Ball:
        """ρ² − used, with no cancellation."""
        return self._squares[1][groups] + (self.quorums[groups] - 1 - used)

    def levels(self, vector: Ball, used: Indices | int = 0) -> tuple[Floats, Floats]:
        """The ends of each group's τ, for ρ² − used. τ² is the least (Σβⱼ² but the m largest)/(ρ² − m) over m < ρ²."""
        spent = np.broadcast_to(used, self.groups.count)
        ends = np.empty((2, self.groups.count))
        for groups, rows in self.groups.by_size():
            size, sizes = rows.shape[1], abs(vector[rows])
            ordered = np.sort([np.maximum(sizes.lower, 0), sizes.upper])
            tails = Ball.of(np.insert(ordered, 0, 0, axis=-1)).square().summed_by(lambda v: v.cumsum(-1), size)
            taken = spent[groups, None] + np.arange(size, -1, -1)
            roots = (tails / self.room(taken, groups[:, None])).sqrt()
            allowed = taken < self.quorums[groups, None]
            ends[:, groups] = np.where(allowed, [roots.lower[0], roots.upper[1]], np.inf).min(axis=-1)
        return np.maximum(ends[0], 0), ends[1]

    def slopes(self, vector: Ball, used: Indices | int = 0) -> Ball:
        """|e| = min(|β|/τ, 1)."""
        low, high = (end[self.groups.labels] for end in self.levels(vector, used))
        least, most = np.maximum(abs(vector).lower, 0), vector.magnitude
        lower = np.where(least >= high, least > 0, np.clip((Ball.of(least) / high).lower, 0, 1))
        upper = np.where(most >= low, most > 0, np.clip((Ball.of(most) / low).upper, 0, 1))
        return only(Ball.between(lower, upper), (used < self.quorums)[self.groups.labels])

    def value(self, vector: Ball) -> Ball:
        return self.slopes(vector) @ abs(vector)

    def group_part(self, point: Floats) -> Floats:
        """The computed b of the best split."""
        level = self.levels(Ball.of(point))[1][self.groups.labels]
        return np.where(self.face(point).sparse_features, 0.0, np.clip(point, -level, level))

    def snapped(self, point: Floats, blocks: Mask) -> Floats:
        return np.where(blocks & (self.quorums > 0)[self.groups.labels], 0.0, point)

    def face(self, point: Floats) -> MixedFace:
        return MixedFace(self, point)


@dataclass(frozen=True)
class MixedFace(FeatureFace):
    """Every feature of a group that acts as one is active, zero or not."""

    penalty: MixedNorm
    point: Floats

    @cached_property
    def _counts(self) -> Indices:
        return np.bincount(self.penalty.groups.labels[self.point != 0], minlength=self.penalty.groups.count)

    @cached_property
    def acting(self) -> Mask:
        """The groups that act as groups."""
        return (self._counts >= self.penalty.quorums) & (self.penalty.quorums > 0)

    @cached_property
    def sparse_features(self) -> Mask:
        return np.asarray((self._counts < self.penalty.quorums)[self.penalty.groups.labels])

    @cached_property
    def active(self) -> Mask:
        return np.where(self.sparse_features, self.point != 0, self.acting[self.penalty.groups.labels])

    @cached_property
    def inactive(self) -> Mask:
        return np.asarray(self.sparse_features & (self.point == 0))

    @cached_property
    def flat(self) -> bool:
        return not self.acting.any()

    @cached_property
    def subgradient(self) -> Ball:
        return self.penalty.slopes(self.exact_point) * np.sign(self.point)

    @cached_property
    def _radii(self) -> Ball:
        """√(ρ² − k) for each sparse group, and 1 for the others."""
        return self.penalty.room(np.minimum(self._counts, self.penalty.quorums - 1)).sqrt()

    @cached_property
    def form(self) -> Form:
        features, groups, labels = self.feature_and_group_rows(self._radii.mid)
        return Form(sparse.block_diag([features, groups], format="csr"), labels, parts=2)

    @cached_property
    def longest(self) -> float:
        return float(np.maximum(1, (1 / self._radii).upper)[self.penalty.groups.labels][self.inactive].max(initial=0))

    def _larger(self, features: Ball, groups: Ball) -> Ball:
        shared = (groups / self._radii)[self.penalty.groups.labels]
        ends = np.maximum(features.lower, shared.lower).clip(0), np.maximum(features.upper, shared.upper)
        return only(Ball.between(*ends), self.inactive)

    def gauge(self, dual: Ball) -> Ball:
        outside = only(dual, self.inactive)
        return self._larger(abs(outside), self.penalty.groups.norms(outside))

    def gauge_norms(self, duals: Ball) -> Ball:
        outside = only(duals, self.inactive)
        return self._larger(outside.norm(1), self.penalty.groups.spectral_norms(outside))

    def seminorm(self, vector: Ball) -> Ball:
        outside = only(vector, self.inactive)
        return self.penalty.slopes(outside, self._counts) @ abs(outside)

    def margins(self, coordinates: Ball) -> Ball:
        groups, terms = self.penalty.groups, self.tangent.embed(self.sign * coordinates)
        whole = only(sums(groups, terms), self.acting)[groups.labels]
        return (whole + only(terms, self.sparse_features))[self.active]

    def _sides(self, point: Ball, margin: float = 0.0) -> tuple[Mask, Mask]:
        """The entries that are proven to be above τ, and below it."""
        low, high = (end[self.penalty.groups.labels] for end in self.penalty.levels(point))
        return abs(point).lower > high * (1 + margin), point.magnitude < low * (1 - margin)

    @cached_property
    def _firm(self) -> tuple[Mask, Mask]:
        """Those entries of β̄, in the acting groups in which each is clearly one or the other."""
        groups, (above, below) = self.penalty.groups, self._sides(self.exact_point, _CLEAR)
        firm = (self.acting & (groups.total((above | below).astype(float)) == groups.sizes))[groups.labels]
        return above & firm, below & firm

    def nearby(self, step: Ball) -> bool:
        """It also keeps what `curvature` needs: the firm entries on their sides, and those below τ from doubling."""
        groups, region = self.penalty.groups, Ball(self.point, self.tangent.lift(step.magnitude))
        kept = region.rad < np.abs(self.point)
        counts = np.bincount(groups.labels[kept], minlength=groups.count)
        moved, room = (groups.norms(only(Ball.of(part), self._firm[1])) for part in (region.rad, region.mid))
        return bool(
            kept[self.active & self.sparse_features].all()
            and (counts >= self.penalty.quorums)[self.acting].all()
            and (moved.upper <= room.lower).all()
            and all(now[before].all() for now, before in zip(self._sides(region), self._firm, strict=True))
        )

    def curvature(self, point: Ball) -> Ball:
        """While m entries stay above τ, the others bear √(ρ² − m) times their Euclidean norm."""
        groups, (above, below) = self.penalty.groups, self._firm
        labels, curved = groups.labels[below], below[self.tangent.columns]
        weights = self.penalty.room(np.bincount(groups.labels[above], minlength=groups.count)).sqrt()[labels]
        return bending(labels, point[curved], weights, Ball.of(np.eye(len(curved))[curved]))
