"""The face of the penalty at a point: its certificates, and the minimiser of the objective over T."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from certcheck.checker import exact as q
from certcheck.checker.exact import ONE, SLACK, ZERO, Array, Ball, Rational, dot, need, root, zeros
from certcheck.checker.format import Record
from certcheck.checker.objective import Objective, Range, largest


class Minimiser(NamedTuple):
    """Of the objective over T, with the signs frozen if the face is flat."""

    shares: dict[int, Range]  # of its dual, 2(y − Zβ)/λ
    keeps_face: bool  # if so, it is the only minimiser over T of the objective itself
    loses_sign: bool


class Face:
    def __init__(self, objective: Objective, point: Array, *, rounding: bool) -> None:
        self.objective, self.point, self.rounding = objective, point, rounding
        blocks = objective.blocks
        self.active = {j for j in objective.metric if (point[blocks[j]] != 0).any()}
        self.inactive = objective.metric.keys() - self.active
        self.tangent = objective.columns(set(range(len(blocks))) - self.inactive)
        self.flat = all(len(blocks[j]) == 1 for j in self.active)
        self.pattern = {j: objective.signed and point[j] > 0 for j in self.active}
        self.sign, self.sign_error = zeros(len(point)), zeros(len(point))  # e is within the second of the first
        for j in self.active:
            pull = objective.metric[j] @ point[blocks[j]]
            lower, upper = root(1 / (pull @ point[blocks[j]]))
            self.sign[blocks[j]], self.sign_error[blocks[j]] = pull * lower, abs(pull) * (upper - lower)
        self._others: dict[str, Face] = {}

    def of_point(self, witness: Record) -> Face:
        """The face of a witness's point. Claims share it, and this one's work too where a flat face is the same."""
        need("point" in witness, "it has no point")
        if (key := repr(witness["point"])) not in self._others:
            found = Face(self.objective, self.objective.vector(witness["point"]), rounding=self.rounding)
            self._others[key] = self if found.flat and (found.sign == self.sign).all() else found
        return self._others[key]

    @cached_property
    def columns(self) -> Array:
        return self.objective.design.columns(self.tangent)

    @cached_property
    def gram(self) -> Array:
        return self.objective.design.gram(self.tangent)

    @cached_property
    def dependent(self) -> bool:
        return self.objective.design.dependent(self.tangent)

    @cached_property
    def whitener(self) -> Array:
        F = q.whitener(self.gram) if len(self.tangent) <= self.objective.design.n else None
        need(F is not None, "the columns of the support are not shown to be independent")
        return F

    def project(self, vector: Array, *, signed: bool = True) -> tuple[Ball, Array]:
        """The nearest φ with Z_Tᵀφ = e, or with Z_Tᵀφ = 0; and the c of its midpoint, vector + Z_T·c."""
        F, vector = self.whitener, self.objective.design.centre(vector)
        gap = self.sign[self.tangent] * signed - dot(self.columns.T, vector)
        step = q.rounded(dot(F, dot(F.T, gap))) if self.rounding else q.solve(self.gram, gap)
        radius = q.inverse_length(F, gap - dot(self.gram, step), self.sign_error[self.tangent] * signed)
        return Ball(vector + dot(self.columns, step), radius), step

    def certificate(self, witness: Record, default: Array | None = None) -> Ball:
        default = zeros(self.objective.design.n) if default is None else default
        return self.project(q.exact(witness["vector"]) if "vector" in witness else default)[0]

    def gauge(self, dual: Ball, witness: Record) -> Range:
        """Of a φ with Z_Tᵀφ = e."""
        return largest(self.with_twins(self.objective.shares(dual, self.inactive), witness))

    def with_twins(self, shares: dict[int, Range], witness: Record) -> dict[int, Range]:
        return shares | dict.fromkeys(self.objective.twins(witness, self.active) & self.inactive, (ONE, ONE))

    @cached_property
    def residual(self) -> Ball:
        """r = y − Zβ*. A refit moves it within the range of Z_T, so it moves no certificate."""
        stored = self.objective.y - self.objective.design.apply(self.objective.target)
        return self.project(stored, signed=False)[0] if self.objective.refit else Ball(stored)

    def slopes(self, null: Array) -> tuple[Rational, Rational]:
        """A lower bound on −⟨e, d⟩, and an upper bound on ‖d‖_B. The penalty's slope along d is the difference."""
        cost = sum((self.objective.size(j, null)[1] for j in self.inactive), ZERO)
        return -(self.sign @ null) - self.sign_error @ abs(null), cost

    def has_rival(self, witness: Record) -> bool:
        """Whether every point with these active blocks, and this e, has another of the same fit and no more penalty."""
        if self.objective.twins(witness, self.active):
            return True
        if "direction" not in witness:
            return self.flat and self.dependent
        gain, cost = self.slopes(self.objective.null_vector(witness))
        return bool(gain > cost or (self.flat and gain == cost))

    @cached_property
    def minimiser(self) -> Minimiser:
        return self._on_flat() if self.flat else self._on_curved()

    def _on_flat(self) -> Minimiser:
        """Its dual is the projection of 2y/λ, so its coordinates are −λc/2."""
        objective = self.objective
        dual, step = self.project(objective.y * 2 / objective.lam)
        margins = [
            (-step[i] if self.point[k] > 0 else step[i], q.length(self.whitener[i]) * (1 + SLACK) * dual.radius)
            for i, k in enumerate(self.tangent)
            if self.sign[k] != 0
        ]
        keeps, loses = all(mid > error for mid, error in margins), any(mid <= -error for mid, error in margins)
        return Minimiser(objective.shares(dual, self.inactive), keeps, loses)

    def _on_curved(self) -> Minimiser:
        """It is point + h with hᵀHh ≤ ρᵀH⁻¹ρ, if that keeps h within half of each block. The docs have the proof."""
        objective, lam, T = self.objective, self.objective.lam, self.tangent
        residual, H = objective.y - objective.design.apply(self.point), self.gram * 2
        places = {j: np.searchsorted(T, objective.blocks[j]) for j in self.active}
        for j, at in places.items():
            pull = objective.metric[j] @ self.point[objective.blocks[j]]
            square = pull @ self.point[objective.blocks[j]]
            H[np.ix_(at, at)] += (objective.metric[j] * square - np.outer(pull, pull)) * (lam * root(square**-3)[0] / 4)
        F: Array = q.whitener(H)
        need(F is not None, "the objective is not shown to be strictly convex at its point")
        radius = q.inverse_length(F, dot(self.columns.T, residual) * 2 - self.sign[T] * lam, self.sign_error[T] * lam)
        for j, at in places.items():
            stretch = root((dot(F[at], F[at].T) * objective.metric[j]).sum())[1] * (1 + SLACK)
            need(2 * radius * stretch < objective.size(j, self.point)[0], "its point is not near enough a minimiser")
        dual = Ball(residual * 2 / lam, radius * root(q.TWO)[1] / lam)  # as 2‖Zh‖² ≤ hᵀHh
        return Minimiser(objective.shares(dual, self.inactive), keeps_face=True, loses_sign=False)
