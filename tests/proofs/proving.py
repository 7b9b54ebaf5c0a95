"""Write a proof of a problem that is held in memory, and put it to the checker."""

from functools import cache

import numpy as np

from certcheck.checker.claims import confirm
from certcheck.checker.format import parse
from certcheck.designs.storage import ArrayStorage
from certcheck.io.inputs import Inputs
from certcheck.options import Options, Selection
from certcheck.proofs.writing import prove


class Proven:
    def __init__(
        self, X, y, beta, command="bound", *, groups=None, weights=None, beta_star=None, witness=None, **options
    ):
        self.X, self.y, beta = (np.array(values, dtype=float) for values in (X, y, beta))
        groups = None if groups is None else np.asarray(groups)
        inputs = Inputs(ArrayStorage(self.X), self.y, beta, beta_star, groups, weights, witness=witness)
        options.setdefault("regularizer", "l1" if groups is None else "group")
        self.result, self.text = prove(command, inputs, Options(**options), Selection())
        self.proof = parse(self.text.encode())
        self.claims = {claim["claim"]: claim for claim in self.proof["claims"]}
        self.not_covered = {entry["claim"]: entry["reason"] for entry in self.proof["not_covered"]}

    @classmethod
    def of_case(cls, case, command="bound", **options):
        stated = {"groups": case.groups, "weights": case.weights, "lam": case.lam, "intercept": case.intercept}
        return cls(case.X, case.y, case.beta, command, **stated, **options)

    def obstacles(self):
        found = confirm(self.proof, self.X, self.y)
        return {name: obstacle for name, obstacle in zip(self.claims, found, strict=True) if obstacle}

    def obstacle(self, name, objective=None, **changes):
        """Why one claim is not confirmed once it, or the objective, is changed."""
        claims = [self.claims.get(name, {"claim": name, "witness": {}}) | changes]
        proof = {"objective": self.proof["objective"] | (objective or {}), "claims": claims}
        return confirm(proof, self.X, self.y)[0]


@cache
def gaussian(command, *, grouped=False, beta_star=False, n=24, p=30, lam=12.0, **options):
    """Every claim holds with the defaults."""
    rng = np.random.default_rng(3)
    X, beta = rng.normal(size=(n, p)), np.array([2, -1, 1.5] + [0] * (p - 3))
    X[:, 3:] *= 0.6
    y, target = X @ beta + 0.05 * rng.normal(size=n), beta + 0.002 * rng.normal(size=p) if beta_star else None
    return Proven(
        X, y, beta, command, groups=np.arange(p) // 3 if grouped else None, beta_star=target, lam=lam, **options
    )


def small_integers(seed, command="verify"):
    """Full of ties, copies, constant columns and unpenalised blocks."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(2, 8, 2)
    X, beta = rng.integers(-1, 2, (n, p)), rng.integers(-3, 4, p) * (rng.random(p) < 0.4)
    if rng.random() < 0.3:
        X[:, -1] = X[:, 0] * rng.choice([1, -1, 2])
    groups = np.arange(p) // 2 if seed % 3 == 0 else None
    weights = rng.choice([0, 1, 1, 2, 0.5], p if groups is None else groups[-1] + 1) if rng.random() < 0.3 else None
    intercept, standardize = (rng.random(2) < 0.25).tolist()
    y, lam = X @ beta + rng.integers(-1, 2, n) * rng.integers(2), float(rng.choice([0.5, 1, 2, 4]))
    options = {"lam": lam, "intercept": intercept, "standardize": standardize, "require": ("exact_recovery",)}
    return Proven(X, y, beta, command, groups=groups, weights=weights, **options)
