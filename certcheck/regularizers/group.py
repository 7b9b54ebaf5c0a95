"""The group penalty R(β) = Σⱼ‖(Dβ)ⱼ‖₂. The l1 penalty is the case of groups of one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from certcheck.numerics.arrays import Floats, Indices, Mask
from certcheck.numerics.ball import Ball
from certcheck.numerics.partition import Partition
from certcheck.regularizers.face import Face
from certcheck.regularizers.scaling import BlockMatrix, Diagonal
from certcheck.regularizers.subspace import Coordinates


@dataclass(frozen=True)
class GroupNorm:
    blocks: Partition
    weights: Floats  # one a block; 0 is unpenalised
    scale: BlockMatrix  # D
    unscale: BlockMatrix  # its inverse
    standardized: bool = False  # whether D holds more than the weights
    signed: bool = False  # whether this is the l1 penalty, whose support claim includes the signs

    @staticmethod
    def weighted(blocks: Partition, weights: Floats, deviations: Ball | None = None) -> GroupNorm:
        """D = diag(weight of the block · standard deviation of the column)."""
        column_weights = weights[blocks.labels]
        entries = Ball.of(column_weights) if deviations is None else deviations * column_weights
        unit = (entries.mid == 1) & (entries.rad == 0)
        inverse = entries.reciprocal().rearranged(lambda values: np.where(column_weights > 0, values, 0.0))
        inverse.rad[unit] = 0
        return GroupNorm(blocks, weights, Diagonal(entries), Diagonal(inverse), deviations is not None)

    @property
    def free(self) -> Mask:
        return self.weights <= 0

    def sizes(self, vector: Ball) -> Ball:
        """Each block's term of R."""
        return self.blocks.norms(self.scale @ vector)

    def value(self, vector: Ball) -> Ball:
        return self.sizes(vector).sum()

    def prox(self, vector: Floats, step: float) -> Floats:
        """Where each block of D is a multiple of the identity, as it is unless groups are standardised."""
        scales = self.scale.block_norms(self.blocks)
        kept = np.maximum(1 - step * scales / np.maximum(self.blocks.lengths(vector), np.finfo(float).tiny), 0)
        return np.asarray(vector * kept[self.blocks.labels])

    def indices(self, blocks: Mask) -> Indices:
        return self.blocks.coordinates(blocks)

    def dual_sizes(self, dual: Ball) -> Ball:
        """Each block's share of the dual norm; 0 for unpenalised blocks."""
        return self.blocks.norms(self.unscale.T @ dual)

    def restricted(self, columns: Indices) -> GroupNorm:
        """The penalty on some whole blocks, given by their sorted columns."""
        blocks = self.blocks.restricted(columns)
        weights = np.empty(blocks.count)
        weights[blocks.labels] = self.weights[self.blocks.labels[columns]]
        scale, unscale = self.scale.restricted(columns), self.unscale.restricted(columns)
        return GroupNorm(blocks, weights, scale, unscale, self.standardized, self.signed)

    def face(self, point: Floats) -> GroupFace:
        return GroupFace(self, point)


@dataclass(frozen=True)
class GroupFace(Face):
    """T holds the active and the unpenalised blocks, whole."""

    penalty: GroupNorm
    point: Floats

    @cached_property
    def active(self) -> Mask:
        return (self.penalty.blocks.total(np.abs(self.point)) > 0) & ~self.penalty.free

    @cached_property
    def inactive(self) -> Mask:
        return ~(self.active | self.penalty.free)

    @cached_property
    def tangent(self) -> Coordinates:
        return Coordinates(self.penalty.blocks.coordinates(~self.inactive), len(self.point))

    @cached_property
    def local(self) -> GroupNorm:
        """The penalty in the coordinates of T."""
        return self.penalty.restricted(self.tangent.columns)

    @cached_property
    def flat(self) -> bool:
        return bool((self.penalty.blocks.sizes[self.active] == 1).all())

    @cached_property
    def sizes(self) -> Ball:
        """The penalty's terms at β̄, for the blocks of T."""
        return self.local.sizes(Ball.of(self.point[self.tangent.columns]))

    @cached_property
    def direction(self) -> Ball:
        """(Dβ̄)ⱼ/‖(Dβ̄)ⱼ‖ in the coordinates of T; 0 on unpenalised blocks."""
        point = self.point[self.tangent.columns]
        if self.flat:
            return Ball.of(np.sign(self.local.scale.times(np.sign(point))))
        return self._direction_at(Ball.of(point))

    def _direction_at(self, point: Ball) -> Ball:
        blocks = self.local.blocks
        # A power of two brings each block near 1, so that its squares stay in range.
        power = np.frexp(blocks.total(np.abs(point.mid)))[1][blocks.labels]
        scaled = self.local.scale @ (point * np.ldexp(1.0, -power.clip(-1000, 1000)))
        unit: Ball = scaled / blocks.norms(scaled)[blocks.labels]
        return unit.rearranged(lambda values: np.where(self.local.free[blocks.labels], 0.0, values))

    @cached_property
    def sign(self) -> Ball:
        return self.local.scale.T @ self.direction

    @cached_property
    def subgradient(self) -> Ball:
        return self.tangent.embed(self.sign)

    @cached_property
    def longest(self) -> float:
        return float(self.penalty.unscale.block_norms(self.penalty.blocks)[self.inactive].max(initial=0.0))

    def less_sign(self, dual: Ball) -> Ball:
        return dual

    def flips(self, other: Face) -> Mask:
        if not self.penalty.signed:
            return super().flips(other)
        return self.active & (np.sign(self.point) * np.sign(other.point) < 0)

    def _off_tangent(self, shares: Ball) -> Ball:
        return shares.rearranged(lambda values: np.where(self.inactive, values, 0.0))

    def gauge(self, dual: Ball) -> Ball:
        return self._off_tangent(self.penalty.dual_sizes(dual))

    def computed_gauge(self, dual: Floats) -> float:
        return float(self.penalty.blocks.lengths(self.penalty.unscale.T.times(dual))[self.inactive].max(initial=0.0))

    def gauge_norms(self, duals: Ball) -> Ball:
        return self._off_tangent(self.penalty.blocks.spectral_norms(self.penalty.unscale.T @ duals))

    def seminorm(self, vector: Ball) -> Ball:
        return self._off_tangent(self.penalty.sizes(vector)).sum()

    def lambda_range(self, fixed: Floats, noise: Floats, threshold: float) -> tuple[float, float]:
        blocks = self.penalty.blocks
        a, b = (self.penalty.unscale.T.times(vector) for vector in (fixed, noise))
        unit = np.abs(b).max(initial=0.0) or 1.0
        b = b / unit
        # Each block asks for ‖a + tb‖ ≤ threshold, with t = unit/λ: a range about the t that is nearest the origin.
        speed = blocks.lengths(b)
        moving = self.inactive & (speed > 0)
        nearest = np.where(moving, -blocks.total(a * b) / speed / speed, 0.0)
        room = threshold**2 - blocks.lengths(a + nearest[blocks.labels] * b) ** 2
        if (room[self.inactive] < 0).any():
            return np.inf, 0.0
        reach = np.sqrt(room[moving]) / speed[moving]
        first, last = (nearest[moving] - reach).max(initial=0.0), (nearest[moving] + reach).min(initial=np.inf)
        return (float(unit / last), float(unit / first)) if first < last else (np.inf, 0.0)

    def margins(self, coordinates: Ball) -> Ball:
        blocks = self.local.blocks
        along = (self.sign * coordinates).summed_by(blocks.total, int(blocks.sizes.max(initial=1)))
        return along[~self.local.free]

    def curvature(self, point: Ball) -> Ball:
        # For ‖a‖ ≤ 2‖b‖ in one block, ⟨a/‖a‖ − b/‖b‖, a − b⟩ ≥ ‖P(a − b)‖²/(4‖b‖), where P projects b away.
        blocks, direction = self.local.blocks, self._direction_at(point)
        along = (direction[:, None] * direction).rearranged(
            lambda values: np.where(blocks.labels[:, None] == blocks.labels, values, 0.0)
        )
        rows = ((blocks.sizes > 1) & ~self.local.free)[blocks.labels]
        across: Ball = (self.local.scale.T @ (Ball.of(np.eye(self.tangent.dim)) - along)).T[rows]
        return across / (self.local.sizes(point).sqrt() * 2)[blocks.labels[rows], None]

    def nearby(self, step: Ball) -> bool:
        return bool((self.local.sizes(step).upper < self.sizes.lower)[~self.local.free].all())
