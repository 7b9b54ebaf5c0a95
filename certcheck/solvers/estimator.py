"""The estimator (1), which minimises ‖y − Xβ‖² + λR(β), and its noise-free limit (18)."""

from __future__ import annotations

from collections import deque
from math import inf

import numpy as np

from certcheck.designs.design import Design
from certcheck.designs.storage import ArrayStorage
from certcheck.numerics.arrays import Floats, Indices
from certcheck.problem import GroupProblem, GroupRestriction
from certcheck.solvers.basic import basic_weights
from certcheck.solvers.budget import Budget
from certcheck.solvers.linear import NormalEquations
from certcheck.solvers.nearest import approach
from certcheck.solvers.witnesses import Witnesses


def minimise(problem: GroupProblem, lam: float, start: Floats | None = None, budget: float = inf) -> Floats:
    """A basic minimiser, with exact zeros; or the best point found in `budget` floating-point operations."""
    effort = Budget(budget)
    free, free_columns = _independent_free_columns(problem, effort)
    witnesses = Witnesses(problem, free_columns, np.zeros(len(free)), ~problem.penalty.free)
    start = np.zeros(problem.design.shape[1]) if start is None else np.where(np.isfinite(start), start, 0.0)
    # The residual is the point nearest to y among those of gauge ≤ λ/2, and β holds the multipliers.
    last = deque(approach(witnesses, problem.response.mid, lam / 2, start, "Solving", effort), maxlen=1)
    beta = last[0].proposal.coefficients if last else np.zeros_like(start)
    for _ in range(2 if len(free) else 0):  # the second fit refines the first
        beta[free] += witnesses.fit(problem.response.mid - _predict(problem, beta))
    return beta


def minimise_on_tangent(restriction: GroupRestriction, lam: float) -> Floats:
    """The minimiser over T, from the restriction's own point. It reads only the columns of T."""
    problem, tangent = restriction.problem, restriction.face.tangent
    if not tangent.dim:
        return np.zeros(tangent.ambient)
    design = Design(ArrayStorage(restriction.columns.mid))
    local = GroupProblem(design, problem.response.mid, restriction.face.local, problem.regularizer)
    return tangent.lift(minimise(local, lam, restriction.coordinates))


def _independent_free_columns(problem: GroupProblem, budget: Budget) -> tuple[Indices, Floats]:
    """Unpenalised columns that are a basis for all of them: their positions, and their values."""
    free = problem.penalty.blocks.coordinates(problem.penalty.free)
    columns = problem.design.columns(free).mid
    if NormalEquations.of_matrix(columns, budget).singular:
        kept = basic_weights(columns, np.zeros(len(free)), budget) > 0
        return free[kept], columns[:, kept]
    return free, columns


def _predict(problem: GroupProblem, beta: Floats) -> Floats:
    support = np.flatnonzero(beta)
    return problem.design.columns(support).mid @ beta[support]
