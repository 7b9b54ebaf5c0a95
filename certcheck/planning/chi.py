"""The length χₘ of a standard Gaussian vector with m entries."""

from collections.abc import Callable
from functools import cache
from math import sqrt

import numpy as np
from scipy.special import chdtrc, poch

from certcheck.numerics.arrays import Floats

REACH = 10.0  # χₘ is this near √m, but for a probability below 1e-21


def mean(m: int) -> float:
    """λₘ of Theorem 4.2."""
    return sqrt(2) * float(poch(m / 2, 0.5)) if m > 0 else 0.0


def beyond(m: Floats, level: Floats, panels: int = 2) -> tuple[Floats, Floats]:
    """A quadrature rule for χₘ − level where that is positive: nodes and probabilities, a row for each pair."""
    points, weights = _rule(panels)
    centre = np.sqrt(m)
    start = np.clip(level - centre, -REACH, 4 * REACH)
    offsets = start[:, None] + (np.maximum(start, 0) + REACH - start)[:, None] * points
    # The density is taken relative to that at √m, since its usual form cancels for large m.
    logarithm = (m - 1)[:, None] * np.log1p(offsets / centre[:, None]) - offsets * (centre[:, None] + offsets / 2)
    density = weights * np.exp(logarithm - logarithm.max(axis=1, keepdims=True))
    mass = chdtrc(m, level * level) / density.sum(axis=1)
    return np.maximum(offsets + (centre - level)[:, None], 0), density * mass[:, None]


def average(function: Callable[[Floats], Floats], m: int) -> float:
    """E f(χₘ), on a rule that is fine enough for a steep f."""
    lengths, probabilities = beyond(np.array([float(m)]), np.zeros(1), panels=32)
    return float(probabilities[0] @ function(lengths[0]))


@cache
def _rule(panels: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre on equal parts of [0, 1]."""
    points, weights = np.polynomial.legendre.leggauss(32)
    return ((np.arange(panels)[:, None] + (points + 1) / 2) / panels).ravel(), np.tile(weights, panels)
