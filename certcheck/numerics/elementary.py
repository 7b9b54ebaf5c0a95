"""Enclosures of exp and its relatives.

They assume that NumPy's `exp` and `log1p` err by at most 16 units in the last place, or by TINY where they underflow.
The tests measure that against Arb.
"""

from collections.abc import Callable

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import EPS, TINY, Ball

LIBM_ERROR = 16 * EPS
_ALLOWANCE = 2 * LIBM_ERROR + 8 * EPS  # two calls, none of which amplifies a relative error, and the arithmetic


def sigmoid(values: Floats) -> Floats:
    """1/(1 + e^−t), to a small relative error in both tails."""
    return np.asarray(1 / (1 + np.exp(-values)))


def softplus(values: Floats) -> Floats:
    """log(1 + eᵗ), with no overflow."""
    return np.asarray(np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values))))


def enclosed(function: Callable[[Floats], Floats], argument: Ball) -> Ball:
    """The image of a ball under `np.exp`, `sigmoid` or `softplus`, which are positive and increasing."""
    lower, upper = function(argument.lower), function(argument.upper)
    return Ball.between(np.maximum(lower * (1 - _ALLOWANCE) - 2 * TINY, 0), upper * (1 + _ALLOWANCE) + 2 * TINY)


def positive_part(argument: Ball) -> Ball:
    return Ball.between(np.maximum(argument.lower, 0), np.maximum(argument.upper, 0))
