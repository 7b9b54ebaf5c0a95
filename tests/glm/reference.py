"""Random likelihood problems, and a referee that shares no code with the package: CVXPY, then Newton's method."""

from dataclasses import dataclass
from functools import cached_property

import cvxpy as cp
import numpy as np
from scipy.special import expit

from certcheck.designs.storage import ArrayStorage
from certcheck.io.inputs import Inputs
from certcheck.options import Options


@dataclass(frozen=True)
class Case:
    """A whole vector is β followed by the intercept, which is 0 if there is none."""

    loss: str
    X: np.ndarray
    y: np.ndarray
    lam: float
    groups: np.ndarray
    weights: np.ndarray
    sample_weights: np.ndarray
    offset: np.ndarray
    intercept: bool
    planted: np.ndarray

    @property
    def grouped(self):
        return len(self.weights) < self.X.shape[1]

    def request(self, whole, beta_star=None, **options):
        inputs = Inputs(
            X=ArrayStorage(self.X),
            y=self.y,
            beta_bar=whole[:-1],
            beta_star=beta_star,
            intercept=float(whole[-1]) if self.intercept else None,
            groups=self.groups if self.grouped else None,
            weights=self.weights,
            sample_weights=None if (self.sample_weights == 1).all() else self.sample_weights,
            offset=self.offset,
        )
        stated = {"loss": self.loss, "lam": self.lam, "regularizer": "group" if self.grouped else "l1"}
        return inputs, Options(**(stated | options))

    @cached_property
    def matrix(self):
        return np.column_stack([self.X, np.ones(len(self.y))])

    def derivatives(self, whole):
        """L, its gradient and its Hessian."""
        t, s = self.matrix @ whole + self.offset, self.sample_weights
        if self.loss == "poisson":
            cumulant = mean = variance = np.exp(t)
        else:
            cumulant, mean, variance = np.logaddexp(0, t), expit(t), expit(t) * expit(-t)
        return (
            s @ (cumulant - self.y * t),
            s * (mean - self.y) @ self.matrix,
            self.matrix.T * (s * variance) @ self.matrix,
        )

    def divergence(self, point, base):
        value, gradient, _ = self.derivatives(base)
        return self.derivatives(point)[0] - value - gradient @ (point - base)

    def sizes(self, vector):
        return np.sqrt(np.bincount(self.groups, vector[: len(self.groups)] ** 2))

    def inactive(self, whole):
        return (self.sizes(whole) == 0) & (self.weights > 0)

    def tangent(self, whole):
        return np.append(~self.inactive(whole)[self.groups], self.intercept)

    def sign(self, whole):
        return np.append(whole[:-1] * (self.weights / np.maximum(self.sizes(whole), 1e-300))[self.groups], 0)

    def gauge(self, dual, whole):
        off = self.inactive(whole)
        return (self.sizes(dual)[off] / self.weights[off]).max(initial=0.0)

    def mass(self, vector, whole):
        return (self.weights * self.sizes(vector))[self.inactive(whole)].sum()

    def _minimise(self, kept, penalty):
        b = cp.Variable(len(kept))
        t = self.matrix @ b + self.offset
        terms = (cp.exp(t) if self.loss == "poisson" else cp.logistic(t)) - cp.multiply(self.y, t)
        problem = cp.Problem(
            cp.Minimize(self.sample_weights @ terms + self.lam * penalty(b)), [cp.multiply(~kept, b) == 0]
        )
        problem.solve(cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
        return None if b.value is None else b.value * kept

    def _polish(self, whole, kept, sign, bend):
        for _ in range(12):
            _, gradient, hessian = self.derivatives(whole)
            residual = (gradient + self.lam * sign(whole))[kept]
            whole[kept] -= np.linalg.solve((hessian + self.lam * bend(whole))[np.ix_(kept, kept)], residual)
        assert np.abs(residual).max(initial=0.0) < 1e-9 * self.lam
        return whole

    def certificate(self, whole):
        """Q of (11), or None if its objective is unbounded."""
        kept, sign = self.tangent(whole), self.sign(whole)
        rough = self._minimise(kept, lambda b: sign @ b)
        return None if rough is None else self._polish(rough, kept, lambda _: sign, lambda _: 0)

    @cached_property
    def solution(self):
        def penalty(b):
            return self.weights @ cp.norm(cp.reshape(b[:-1], (len(self.weights), -1), order="C"), 2, axis=1)

        def bend(whole):
            sizes = np.maximum(self.sizes(whole), 1e-300)[self.groups]
            unit = whole[:-1] / sizes
            across = np.eye(len(unit)) - np.outer(unit, unit) * (self.groups[:, None] == self.groups)
            return np.pad(across * (self.weights[self.groups] / sizes), (0, 1))

        whole = self._minimise(np.append(self.groups >= 0, self.intercept), penalty)
        slack = self.lam * self.weights - self.sizes(self.derivatives(whole)[1])
        whole[:-1][((slack > self.lam * self.sizes(whole)) & (self.weights > 0))[self.groups]] = 0
        whole = self._polish(whole, self.tangent(whole), self.sign, bend)
        assert self.gauge(self.derivatives(whole)[1], whole) < self.lam
        return whole

    def noiseless(self, whole):
        kept, hessian = self.tangent(whole), self.derivatives(whole)[2]
        return self.gauge(
            hessian[:, kept] @ np.linalg.solve(hessian[np.ix_(kept, kept)], self.sign(whole)[kept]), whole
        )


def random_case(loss, seed):
    rng = np.random.default_rng(seed)
    size = (1, 3)[seed % 2]
    n, count = int(rng.integers(40, 160)), int(rng.integers(4, 48 // size))
    groups = np.repeat(np.arange(count), size)
    X = rng.standard_normal((n, count * size)) + rng.uniform(0, 0.8) * rng.standard_normal((n, 1)) + rng.uniform(0, 0.5)
    intercept, active = bool(rng.integers(2)), np.isin(groups, rng.choice(count, rng.integers(1, 4), replace=False))
    strength = (1.5 if loss == "logistic" else 0.4) / np.sqrt(size)
    planted = np.append(active * rng.choice([-1, 1], len(groups)) * rng.uniform(0.5, 1, len(groups)), intercept * 0.3)
    planted[:-1] *= strength
    offset = rng.integers(2) * rng.normal(0, 0.3, n)
    t = X @ planted[:-1] + planted[-1] + offset
    y = (rng.poisson(np.exp(t)) if loss == "poisson" else rng.random(n) < expit(t)).astype(float)
    weights = rng.uniform(0.5, 2, count) if rng.integers(2) else np.ones(count)
    weights[0] *= rng.random() > 0.2
    rows = rng.choice([0, 0.5, 1, 2.5], n, p=[0.1, 0.3, 0.3, 0.3]) if rng.random() < 0.4 else np.ones(n)
    lam = np.sqrt(n * size) * 10 ** rng.uniform(-0.6, 0.6)
    return Case(loss, X, y, float(lam), groups, weights, rows, offset, intercept, planted)
