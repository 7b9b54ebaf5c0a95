"""The objective ‖y − Zβ‖² + λΣⱼ√(βⱼᵀMⱼβⱼ) that a proof states."""

import numpy as np

from certcheck.checker.design import Design
from certcheck.checker.exact import ONE, ZERO, Array, Ball, Rational, dot, exact, need, root, solve, zeros
from certcheck.checker.format import Record

Range = tuple[Rational, Rational]


class Objective:
    def __init__(self, stated: Record, X: np.ndarray, y: np.ndarray) -> None:
        labels = stated["groups"] or range(X.shape[1])
        self.blocks: list[list[int]] = [[] for _ in range(max(labels) + 1)]
        for column, label in enumerate(labels):
            self.blocks[label].append(column)
        weights = exact(stated["weights"] or [1] * len(self.blocks))
        scaled = (weights > 0)[labels] & (stated["scaling"] != "none")
        self.design = Design(X, self.blocks, centred=stated["intercept"], scaled=scaled)
        self.y, self.lam = self.design.centre(exact(y)), exact(stated["lambda"])
        self.signed, self.refit = stated["penalty"] == "l1", stated["refit"]
        self.candidate = self.vector(stated["candidate"])
        self.target = self.vector(stated["target"] or stated["candidate"])
        # For each penalised block: M, its inverse, and a bound on the share of any unit vector.
        self.metric, self.inverse, self.reach = {}, {}, {}
        for j, weight in enumerate(weights):
            if weight > 0:
                self.metric[j], self.inverse[j], self.reach[j] = self._measure(
                    self.blocks[j], weight, stated["scaling"]
                )

    def _measure(self, block: list[int], weight: Rational, scaling: str) -> tuple[Array, Array, Rational]:
        design, constant = self.design, np.where(self.design.constant[block], ONE, ZERO)
        if scaling == "groups":
            gram = design.gram(block)
            metric = (gram / design.n + np.diag(constant)) * weight**2
            inverse = solve(metric, np.eye(len(block), dtype=object))
            return metric, inverse, root((inverse * gram).sum())[1]
        diagonal = (constant + (design.variances[block] if scaling == "columns" else 1)) * weight**2
        return np.diag(diagonal), np.diag(1 / diagonal), root((design.squares[block] / diagonal).sum())[1]

    def vector(self, sparse: Record) -> Array:
        vector = zeros(self.design.p)
        vector[sparse["indices"]] = exact(sparse["values"])
        return vector

    def columns(self, blocks: set[int]) -> list[int]:
        return sorted(k for j in blocks for k in self.blocks[j])

    def size(self, j: int, vector: Array) -> Range:
        """Block j's term of the penalty."""
        return root(vector[self.blocks[j]] @ self.metric[j] @ vector[self.blocks[j]])

    def share(self, j: int, product: Array, radius: Rational = ZERO) -> Range:
        """The share of any φ within `radius` of one with Zⱼᵀφ = product."""
        (lower, upper), error = root(product @ self.inverse[j] @ product), self.reach[j] * radius
        return max(lower - error, ZERO), upper + error

    def shares(self, dual: Ball, blocks: set[int]) -> dict[int, Range]:
        products = self.design.adjoint(dual.mid) if blocks else ()
        return {j: self.share(j, product, dual.radius) for j, product in products if j in blocks}

    def twins(self, witness: Record, active: set[int]) -> set[int]:
        """The blocks j that are shown to copy an active block a: Zⱼ = ZₐR and Mⱼ = RᵀMₐR, with R square."""
        for j, a in witness.get("twins", ()):
            alike = j != a and j in self.metric and a in active and len(self.blocks[j]) == len(self.blocks[a])
            need(alike, "a twin is not paired with an active block of its size")
            copy, original = self.design.columns(self.blocks[j]), self.design.columns(self.blocks[a])
            R = solve(dot(original.T, original), dot(original.T, copy))
            same = (dot(original, R) == copy).all() and (R.T @ self.metric[a] @ R == self.metric[j]).all()
            need(same, "a twin is not a copy")
        return {j for j, _ in witness.get("twins", ())}

    def null_vector(self, witness: Record) -> Array:
        """A d ≠ 0 with Zd = 0."""
        need("direction" in witness, "it has no null direction")
        direction, pivots = self.vector(witness["direction"]), witness.get("pivots", [])
        need(len(set(pivots)) == len(pivots) <= self.design.n, "its pivots are dependent")
        columns, misfit, count = self.design.columns(pivots), self.design.apply(direction), len(pivots)
        if count == self.design.n - self.design.centred:  # a square system has half the digits of normal equations
            direction[pivots] -= solve(columns[:count], misfit[:count])
        else:
            direction[pivots] -= solve(self.design.gram(pivots), dot(columns.T, misfit))
        need((direction != 0).any() and (self.design.apply(direction) == 0).all(), "its direction is not a null vector")
        return direction


def largest(shares: dict[int, Range]) -> Range:
    """The gauge."""
    return max((ends[0] for ends in shares.values()), default=ZERO), max((e[1] for e in shares.values()), default=ZERO)
