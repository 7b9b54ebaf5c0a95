"""The witness of bounded gauge that is nearest to a point. The estimator and the global certificate are both that."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.solvers.budget import Budget
from certcheck.solvers.interior import ConeProgram, solve_cone_program
from certcheck.solvers.lasso import Lasso
from certcheck.solvers.linear import length
from certcheck.solvers.newton import polish
from certcheck.solvers.proximal import guess_support
from certcheck.solvers.witnesses import Section, Witnesses
from certcheck.solvers.working_set import Proposal, Round, leading_blocks, rounds, support_of

_QUICK_STEPS = 40  # about the cost of the interior-point method
_PATIENT_STEPS = 400


def approach(
    witnesses: Witnesses, centre: Floats, radius: float, start: Floats, task: str, budget: Budget
) -> Iterator[Round]:
    """The rounds of the search, from a guess `start` at the multipliers. They stop early if no witness is in reach."""
    penalty = witnesses.problem.penalty
    target = witnesses.parallel(centre)
    first = Proposal(witnesses.anchor + target, radius, np.zeros_like(start))
    latest = start

    def solve(section: Section) -> Proposal | None:
        nonlocal latest
        lasso = Lasso(section, target, radius)
        point = _solve_lasso(lasso, section.penalty.scale.times(latest[section.columns]), budget)
        if point is None:
            return None
        latest = section.lift(point)
        return Proposal(lasso.witness(point), radius, latest)

    # A basic solution has at most one block a dimension, so the rest of a dense start is of no use.
    most = witnesses.dimension * int(penalty.blocks.sizes.max())
    seed = support_of(witnesses, start) & leading_blocks(witnesses, penalty.blocks.lengths(start), most)
    if seed.any():
        first = solve(witnesses.section(seed, budget)) or first
    return rounds(witnesses, solve, first, task, budget)


def _solve_lasso(lasso: Lasso, start: Floats, budget: Budget) -> Floats | None:
    """The minimiser, or the best point found. None if the objective seems to have no lower bound."""
    guess = guess_support(lasso, lasso.better(np.zeros_like(start), start), budget)
    point, solved = polish(lasso, guess, _QUICK_STEPS, budget)
    if solved or budget.exhausted:
        return point
    guess, feasible = _interior_guess(lasso, budget)
    if not feasible and lasso.section.offset.any():  # with no offset, θ = anchor is feasible
        return None
    polished, solved = polish(lasso, guess, _PATIENT_STEPS, budget)
    return polished if solved else lasso.better(point, polished)


def _interior_guess(lasso: Lasso, budget: Budget) -> tuple[Floats, bool]:
    """Solve for the witness. The effort hardly depends on the condition number, or on how many blocks are active."""
    section = lasso.section
    frame, origin = section.frame(budget), np.zeros_like(section.offset)
    rank = frame.shape[1]
    if not rank:
        return origin, False
    program = ConeProgram(
        section.blocks, section.matrix.T @ frame, lasso.correlations(origin), np.ones(rank), radius=lasso.radius
    )
    centre = lasso.witness(origin)
    solution = solve_cone_program(program, np.zeros(rank), length(centre) ** 2, budget)
    kept = section.evidence(solution.coefficients, solution.margins, centre + frame @ solution.x) > 1
    return solution.coefficients * kept[section.blocks.labels], solution.feasible
