"""Solve (1): proximal gradient steps find the rank, and Newton's method finishes at that rank."""

from dataclasses import replace

import numpy as np

from certcheck.numerics.ball import EPS
from certcheck.numerics.singular import Factors, computed_norm
from certcheck.progress import advance
from certcheck.solvers.budget import Budget
from certcheck.solvers.nuclear.newton import Iterate, refine

_ROUNDS = 60
_LONGEST_ROUND = 200
_DESCENT = 4.0  # λ comes down from the start's own by at most this factor a round, which keeps the rank low
_STATIONARY = 1e3 * EPS


def decomposition_cost(shape: tuple[int, int]) -> float:
    return 12.0 * min(shape) ** 2 * max(shape) + 1e6


def minimise(start: Iterate, budget: Budget) -> Factors:
    current, lam, level, steps = start, start.lam, np.inf, 2
    for _ in range(_ROUNDS):
        outside = computed_norm(current.factors.off(current.system.sensor.scatter(2 * current.residual)))
        solved = current.lam == lam and current.error <= _STATIONARY and outside <= lam * (1 + 1e-9)
        if solved or budget.exhausted or not np.isfinite(outside):
            break
        advance("Finding the rank")
        if level == lam:
            steps = min(2 * steps, _LONGEST_ROUND)
        level = max(lam, min(outside, level) / _DESCENT)
        current = _accelerated(replace(current, lam=level), steps, budget)
        current = refine(current, budget, EPS if level == lam else 1e-2 * level / outside * current.error)
    return current.factors


def _accelerated(start: Iterate, steps: int, budget: Budget) -> Iterate:
    """FISTA, restarted whenever the momentum points uphill."""
    sensor, factors = start.system.sensor, start.factors
    point = ahead = factors.product()
    length, age = 1 / (sensor.norm**2 or 1.0), 0
    for _ in range(steps):
        budget.spend(decomposition_cost(factors.shape) + 2 * sensor.cost)
        stepped = ahead + length * sensor.scatter(start.y - sensor.gather(ahead))
        factors = Factors.of(stepped).shrunk(length * start.lam / 2)
        before, point = point, factors.product()
        age = 0 if np.vdot(ahead - point, point - before) > 0 else age + 1
        ahead = point + age / (age + 3) * (point - before)
        if budget.exhausted:
            break
    return start.at(factors.above(factors.rounding))
