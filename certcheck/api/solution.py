"""Solve (1), and prove what was found. Support claims, anchored bounds and `solve` all come through here."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.factor import Factor
from certcheck.problem import Problem, fits_in_memory
from certcheck.results import Claim
from certcheck.theorems.dependence import dependent_columns
from certcheck.theorems.optimum import Optimum, examine, locate

_REPAIRS = 3
_NEGLIGIBLE = 1e-9  # of the largest block: rounding may have kept this one alive
_LARGEST_RANK_TEST = 10_000_000  # entries of X


@dataclass(frozen=True)
class Solved:
    point: Floats  # computed
    optimum: Optimum | None  # None unless an exact solution is proven to have the face of `point`

    @staticmethod
    def proven(optimum: Optimum) -> Solved:
        assert optimum.solution is not None
        return Solved(optimum.solution.mid, optimum)


def solve_and_prove(problem: Problem, lam: float, start: Floats | None, budget: float) -> Solved:
    from certcheck.solvers.estimator import minimise

    computed = minimise(problem, lam, start, budget)
    point: Floats | None = computed
    for _ in range(_REPAIRS):
        if point is None or not fits_in_memory(problem.design.shape[0], problem.penalty.face(point).tangent.dim):
            break
        restriction = problem.at(point)
        optimum = examine(restriction, lam, locate(restriction, lam))
        if optimum.solves == "holds":
            return Solved.proven(optimum)
        point = _across_the_tie(optimum)
    return Solved(computed, None)


def _across_the_tie(optimum: Optimum) -> Floats | None:
    """At a λ where a block enters or leaves, floats cannot tell which side the solution is on. Try the other side."""
    problem, face = optimum.restriction.problem, optimum.restriction.face
    blocks = problem.penalty.blocks
    terms = blocks.total(np.abs(face.point) * problem.design.norms)
    faint = face.active & (terms <= _NEGLIGIBLE * float(problem.response.lengths))
    if optimum.keeps_face != "holds":
        return np.where(faint[blocks.labels], 0.0, face.point) if faint.any() else None
    excess = optimum.gauge.values - 1
    if not (face.flat and blocks.trivial and abs(excess.max()) <= _NEGLIGIBLE):
        return None
    entering = np.array(
        [max(np.flatnonzero(excess == excess.max()).tolist(), key=lambda j: optimum.gauge.squares.get(j, 0))]
    )
    point = face.point.copy()
    point[entering] = 1e-200 * np.sign(optimum.restriction.residual.mid @ problem.design.columns(entering).mid)
    return point


def uniqueness(problem: Problem, solved: Solved) -> Claim:
    if (optimum := solved.optimum) is not None and optimum.alone != "undecided":
        if optimum.alone == "holds":
            return Claim("holds", optimum.evidence, "The objective has exactly one minimiser at this λ.")
        if twins := optimum.gauge.twins:
            first, second = (problem.name(block) for block in next(iter(twins.items())))
            reason = f"{first} is a copy of {second}, so any split of the coefficient between them is optimal."
            return Claim("fails", "exact", reason)
        return Claim("fails", "exact", "Columns that are tied at the threshold can replace others at no cost.")
    n, p = problem.design.shape
    free = problem.penalty.blocks.coordinates(problem.penalty.free)
    if len(free) and Factor.of(problem.design.columns(free)) is None and dependent_columns(problem, free) is not None:
        return Claim("fails", "exact", "The unpenalised columns are linearly dependent.")
    if p <= n and n * p <= _LARGEST_RANK_TEST and Factor.of(problem.design.columns(np.arange(p))):
        return Claim("holds", "enclosed", "The columns of X are independent, so the objective is strictly convex.")
    return Claim("undecided", "enclosed", "No solution could be located well enough to show that it is the only one.")
