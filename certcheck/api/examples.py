"""Small seeded problems with a planted signal, under the names that a file would give their arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from certcheck.errors import InputError
from certcheck.numerics.arrays import Floats

Arrays = dict[str, Any]

SEED = 3
NOISE = 0.25


def generate(name: str) -> Arrays:
    if name not in EXAMPLES:
        raise InputError(f"There is no example called {name!r}. Choose one of: {', '.join(EXAMPLES)}.")
    # NumPy promises that this generator's stream will never change; `default_rng` has no such promise.
    return EXAMPLES[name](np.random.RandomState(SEED))


def _passing(random: np.random.RandomState) -> Arrays:
    """Two active groups of three, and enough rows for (21) under either penalty."""
    beta = np.zeros(150)
    beta[12:15], beta[93:96] = (2.0, -1.5, 1.0), (-2.0, 1.0, 1.5)
    groups = np.array([f"pathway_{column // 3:02}" for column in range(len(beta))])
    return _observed(random.standard_normal((120, len(beta))), beta, 60.0, random) | {"groups": groups}


def _failing(random: np.random.RandomState) -> Arrays:
    """Ten nonzeros of 100 from 20 rows: far below the phase transition."""
    beta = np.zeros(100)
    beta[::10] = 2.0 * random.choice([-1, 1], 10)
    return _observed(random.standard_normal((20, len(beta))), beta, 5.0, random)


def _correlated(random: np.random.RandomState) -> Arrays:
    """One inactive column is nearly ⅔ of the sum of two active ones, which puts (21) near 4/3."""
    beta = np.zeros(60)
    beta[:2] = 2.0, 3.0
    X = random.standard_normal((50, len(beta)))
    X[:, 2] = (2 * X[:, 0] + 2 * X[:, 1] + X[:, 2]) / 3
    return _observed(X, beta, 20.0, random)


def _observed(X: Floats, beta: Floats, lam: float, random: np.random.RandomState) -> Arrays:
    return {
        "X": X,
        "y": X @ beta + NOISE * random.standard_normal(len(X)),
        "beta_bar": beta,
        "lambda": lam,
        "feature_names": np.array([f"gene_{column:03}" for column in range(len(beta))]),
    }


EXAMPLES: dict[str, Callable[[np.random.RandomState], Arrays]] = {
    "passing": _passing,
    "failing": _failing,
    "correlated": _correlated,
}
