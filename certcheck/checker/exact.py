"""Rational arithmetic. An `Array` is a NumPy array of FLINT's rationals, so `+`, `*` and `@` are exact."""

from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

Array = Any
Rational = Any

ZERO: Rational = fmpq(0)
ONE, TWO = ZERO + 1, ZERO + 2
BITS = 256
SLACK = TWO**-100


class UnconfirmedError(Exception):
    """A step of a proof could not be confirmed."""


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise UnconfirmedError(otherwise)


class Ball(NamedTuple):
    """The vector that is meant is within `radius` of `mid`, in the Euclidean norm."""

    mid: Array
    radius: Rational = ZERO

    def longest(self) -> Rational:
        return length(self.mid) + self.radius


def exact(floats: Any) -> Array:
    """The value of a float64, or of each in an array."""
    return np.frompyfunc(lambda value: fmpq(*float(value).as_integer_ratio()), 1, 1)(floats)


def zeros(*shape: int) -> Array:
    return np.full(shape, ZERO, dtype=object)


def flint_matrix(array: Array) -> fmpq_mat:
    return fmpq_mat(len(array), array.shape[1] if array.ndim == 2 else 1, array.ravel().tolist())


def array_of(matrix: Any) -> Array:
    return np.fromiter(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def dot(left: Array, right: Array) -> Array:
    """left @ right, faster."""
    return array_of(flint_matrix(left) * flint_matrix(right)).reshape(len(left), *right.shape[1:])


def solve(matrix: Array, right: Array) -> Array:
    try:
        return array_of(flint_matrix(matrix).solve(flint_matrix(right))).reshape(right.shape)
    except ZeroDivisionError:
        raise UnconfirmedError("a matrix that it inverts is singular") from None


def _exponent(value: Rational) -> int:
    return int(value.p.bit_length() - value.q.bit_length())


def root(square: Rational, bits: int = BITS) -> tuple[Rational, Rational]:
    """A lower and an upper bound on the square root. Both equal it if it is rational."""
    if (guess := fmpq(square.p.isqrt(), square.q.isqrt())) ** 2 == square:
        return guess, guess
    unit = TWO ** (_exponent(square) // 2 - bits)
    whole = (square / unit**2).floor().isqrt()
    return whole * unit, (whole + 1) * unit


def length(vector: Array) -> Rational:
    """An upper bound on the Euclidean norm; of a matrix, on the Frobenius norm."""
    return root(sum((vector * vector).flat, ZERO))[1]


def rounded(array: Array, bits: int = BITS) -> Array:
    """Shorter numbers near these. No bound depends on how near they are."""

    def shorten(value: Rational) -> Rational:
        unit = TWO ** (_exponent(value) - bits)
        return (value / unit).floor() * unit

    return np.frompyfunc(shorten, 1, 1)(array)


def whitener(matrix: Array) -> Array | None:
    """For a symmetric A, an F with ‖FᵀAF − I‖ ≤ SLACK, or None.

    It proves that A is positive definite, and that A⁻¹ ⪯ (1 + SLACK)²·FFᵀ.
    """
    for bits in (BITS, 32 * BITS) if len(matrix) <= 32 else (BITS,):
        if (F := _eliminate(matrix, bits)) is not None:
            error = dot(F.T, dot(matrix, F)) - np.eye(len(matrix), dtype=object)
            if length(error) <= SLACK:
                return F
    return None


def is_definite(matrix: Array) -> bool:
    return bool(matrix[0, 0] > 0) if len(matrix) == 1 else whitener(matrix) is not None


def _eliminate(matrix: Array, bits: int) -> Array | None:
    """The inverse of Cholesky's factor, by halves and with rounding."""
    if len(matrix) <= 1:
        return None if (matrix <= 0).any() else np.frompyfunc(lambda pivot: root(1 / pivot, bits)[0], 1, 1)(matrix)
    half = len(matrix) // 2
    if (first := _eliminate(matrix[:half, :half], bits)) is None:
        return None
    cross = rounded(dot(first.T, matrix[:half, half:]), bits)
    if (second := _eliminate(rounded(matrix[half:, half:] - dot(cross.T, cross), bits), bits)) is None:
        return None
    corner = rounded(-dot(first, dot(cross, second)), bits)
    return rounded(np.block([[first, corner], [zeros(*corner.T.shape), second]]), bits)


def inverse_length(F: Array, vector: Array, error: Array) -> Rational:
    """An upper bound on √(vᵀA⁻¹v), given A's whitener, for every v within `error` of `vector`, entry by entry."""
    return (length(dot(F.T, vector)) + length(dot(abs(F.T), error))) * (1 + SLACK)
