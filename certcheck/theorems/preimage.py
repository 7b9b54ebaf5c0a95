"""Enclose a vector that solves Xβ = v exactly, near one that solves it to rounding error."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from certcheck.numerics.arrays import Floats, Indices
from certcheck.numerics.ball import Ball
from certcheck.numerics.factor import Factor
from certcheck.numerics.rational import TooLargeError, enclose, fractions_of, from_fractions, null_space, rational
from certcheck.numerics.vectors import Vectors
from certcheck.problem import Problem, fits_in_memory
from certcheck.regularizers.face import Subspace
from certcheck.theorems.exact import exact_columns


def preimage(problem: Problem, rough: Floats, image: Floats) -> Ball | None:
    """Correct `rough` on its own columns if they suffice, and on further ones if not."""
    n, p = problem.design.shape
    own = np.flatnonzero(rough)
    if (found := _by_full_row_rank(problem, rough, image, own)) is not None:
        return found
    spread = np.linspace(0, p - 1, min(p, 2 * n + 8)).astype(np.intp)
    if (found := _by_full_row_rank(problem, rough, image, np.union1d(own, spread))) is not None:
        return found
    exact = rational_preimage(problem, rough, image)
    return None if exact is None else enclose(exact).rearranged(Subspace(own, p).lift)


def _by_full_row_rank(problem: Problem, rough: Floats, image: Floats, columns: Indices) -> Ball | None:
    """If the rows of X_J are independent, the shortest correction on J exists and is small."""
    design = problem.design
    n, p = design.shape
    if len(columns) < design.rank_limit or not fits_in_memory(len(columns), n):
        return None
    matrix = design.stored_columns(columns)
    misfit = image - Ball.of(matrix) @ rough[columns]
    if design.centred:  # centred columns reach a centred vector just when they and a constant reach the stored one
        matrix, misfit = np.column_stack([matrix, np.ones(n)]), misfit - misfit.mid.mean()
    units = np.ldexp(1.0, -np.frexp(np.abs(matrix).max(axis=0))[1].clip(-900, 900))
    if (factor := Factor.of(Vectors.of((Ball.of(matrix) * units).T))) is None:
        return None
    step = factor.min_norm(misfit)
    correction: Ball = Ball(step.mid, np.full(len(units), step.error)) * units
    corrected: Ball = correction[: len(columns)] + rough[columns]
    return corrected.rearranged(Subspace(columns, p).lift)


def rational_preimage(problem: Problem, rough: Floats, image: Floats) -> np.ndarray | None:
    """The Fractions of an exact solution on the support of `rough`, equal to it in the free variables."""
    columns = np.flatnonzero(rough)
    with suppress(TooLargeError):
        matrix = fractions_of(exact_columns(problem, columns, len(columns)))
        right = fractions_of(rational(image, centred=problem.design.centred))
        basis, free = null_space(from_fractions(np.hstack([matrix, right])))
        if len(columns) in free:
            values = np.array([Fraction(value) for value in np.append(rough[columns], -1)[free]], dtype=object)
            return np.asarray(basis @ values)[:-1]
    return None
