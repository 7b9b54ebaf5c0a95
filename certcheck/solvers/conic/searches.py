"""The searches for witnesses, as cone programs. Where blocks are features, they run on a working set of columns."""

from __future__ import annotations

from contextlib import suppress
from typing import cast

import numpy as np

from certcheck import progress
from certcheck.designs.identity import Identity
from certcheck.numerics import conic
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.problem import Restriction
from certcheck.regularizers.conic import ConicFace, FeatureFace
from certcheck.solvers.budget import Budget
from certcheck.solvers.conic.program import Answer, Program, TooCostlyError

_FEWEST_COLUMNS = 100
_MOST_ROUNDS = 30
_GROWTH = 1.2
_IDLE = 1e-6
_SLACK = 1 + 1e-9


def run(program: Program, restriction: Restriction, guess: Floats, budget: Budget) -> Answer:
    """For the seminorm of the restriction's face. `guess` is a rough φ. Raises TooCostlyError if it finds nothing."""
    design, face = restriction.problem.design, cast("ConicFace", restriction.face)
    p = design.shape[1]
    if not isinstance(face, FeatureFace) or p <= 2 * _FEWEST_COLUMNS:
        progress.advance("Solving a cone program")
        return program.solve(design, face.form, conic.diagonal(np.ones(p)), budget)
    # An exact fit needs about as many columns as rows.
    wanted = max(_FEWEST_COLUMNS, 2 * design.shape[0] * program.exact)
    chosen, answer = ~face.inactive, None
    for _ in range(_MOST_ROUNDS):
        shares = face.gauge(Ball.of(design.correlate(guess))).mid
        if answer and not (shares[~chosen] > _SLACK * (program.price + answer.multiplier)).any():
            break
        if answer:  # idle columns make room, and since the set still grows the rounds end
            shares[np.abs(answer.direction) > _IDLE * np.abs(answer.direction).max()] = np.inf
        chosen = ~face.inactive
        chosen[np.argsort(np.where(chosen, np.inf, -shares), kind="stable")[:wanted]] = True
        progress.advance("Solving a cone program")
        try:
            answer = program.solve(design, face.form, conic.selection(np.flatnonzero(chosen), p).T.tocsr(), budget)
        except TooCostlyError:
            break
        used = np.count_nonzero(np.abs(answer.direction) > _IDLE * np.abs(answer.direction).max())
        guess, wanted = answer.dual, int(max(_GROWTH * wanted, 1.5 * used))
    if answer is None:
        raise TooCostlyError
    return answer


def _shortest_witness(restriction: Restriction) -> Floats:
    factor = restriction.factor
    return (
        np.zeros(restriction.problem.design.shape[0]) if factor is None else factor.min_norm(restriction.face.sign).mid
    )


def least_gauge(restriction: Restriction, budget: float) -> tuple[Floats, Floats | None]:
    """The multipliers of min ⟨e, d⟩ subject to Xd = 0 and ‖d‖_B ≤ 1, and that d."""
    sign, guess = restriction.face.subgradient.mid, _shortest_witness(restriction)
    if isinstance(restriction.problem.design, Identity):
        return sign, None
    program = Program(target=np.zeros_like(guess), linear=sign, exact=True, tilt=np.zeros_like(sign), capped=True)
    with suppress(TooCostlyError):
        direction, dual, _ = run(program, restriction, guess, Budget(budget))
        if np.isfinite(dual).all():
            return dual, direction
    return guess, None


def nearest_witness(restriction: Restriction, centre: Floats, eta: float, budget: float) -> Floats | None:
    """What is left of the centre after a fit that is penalised by ⟨e, d⟩ + η‖d‖_B."""
    program = Program(target=centre, linear=restriction.face.subgradient.mid, price=eta)
    with suppress(TooCostlyError):
        dual = run(program, restriction, centre + _shortest_witness(restriction), Budget(budget)).dual
        return dual if np.isfinite(dual).all() else None
    return None


def best_along(restriction: Restriction, sign: Floats, width: float, budget: float) -> tuple[Floats, Floats] | None:
    """From min ½‖Xb‖² + ⟨s, b⟩ on the cone width·‖b‖_B ≤ −⟨s, b⟩, where s is e moved within T to have Uᵀs = sign."""
    face, guess = restriction.face, _shortest_witness(restriction)
    slope = (face.subgradient + face.tangent.embed(sign - face.sign)).mid
    program = Program(target=np.zeros_like(guess), linear=slope, tilt=slope / width)
    with suppress(TooCostlyError):
        direction, dual, multiplier = run(program, restriction, guess, Budget(budget))
        return (dual / (1 + multiplier / width), direction) if np.isfinite(dual).all() else None
    return None
