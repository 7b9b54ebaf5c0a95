"""Random problems for each structure, and a dense referee for them."""

from dataclasses import dataclass
from functools import cached_property

import cvxpy as cp
import numpy as np
from scipy.linalg import null_space

import certcheck
from tests.analysis.models import Analysis, Mixed, SparseGroup, chain, differences, grid

KINDS = ("chain", "denoising", "grid", "graph", "fused", "isotropic", "overlap", "trend", "sparse_group", "mixed")
P = 12


def _solved(objective, *constraints):
    problem = cp.Problem(cp.Minimize(objective), list(constraints))
    problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
    return problem.value


@dataclass
class Instance:
    X: np.ndarray
    y: np.ndarray
    point: np.ndarray
    lam: float
    model: Analysis | Mixed
    keywords: dict

    def run(self, command, **keywords):
        arrays = (self.X, self.y) if command == "solve" else (self.X, self.y, self.point)
        return getattr(certcheck, command)(*arrays, **{"lam": self.lam, **self.keywords, **keywords})

    @cached_property
    def face(self):
        return self.model.face(self.point)

    def gauge(self, dual):
        w = cp.Variable(len(dual))
        return -_solved(-dual @ w, self.face.seminorm(w) <= 1, *[u @ w == 0 for u in self.face.basis.T])

    def irrepresentable(self, lam):
        """(21), from the tangent certificate (11). An infinite λ has no noise."""
        U, e = self.face.basis, self.face.subgradient
        slope = e - 2 * self.X.T @ (self.y - self.X @ self.point) / lam
        theta = -np.linalg.pinv(self.X @ U).T @ (U.T @ slope)
        return self.gauge(-self.X.T @ theta - slope)

    def least_gauge(self):
        if not (unseen := null_space(self.X)).size:
            return 0.0
        d = unseen @ cp.Variable(unseen.shape[1])
        return -_solved(self.face.subgradient @ d, self.face.seminorm(d) <= 1)

    def mass(self, vector):
        return _solved(self.face.seminorm(cp.Constant(vector)))

    @cached_property
    def solution(self):
        beta = cp.Variable(len(self.point))
        _solved(cp.sum_squares(self.y - self.X @ beta) + self.lam * self.model(beta))
        return beta.value


def _analysis(kind, rng):
    """D, its blocks, a candidate, and the keywords that state them."""
    levels, cut = rng.uniform(1, 3, 3) * rng.choice([-1, 1], 3), np.sort(rng.choice(range(1, P), 2, replace=False))
    steps, blob = levels[np.searchsorted(cut, range(P), side="right")], levels[0] * np.isin(range(P), [0, 1, 4, 5])
    edges = np.array([(j, (j + k) % P) for j in range(P) for k in (1, 2)])[rng.random(2 * P) < 0.7]
    groups = (np.arange(0, P, 2)[:, None] + np.arange(3)).ravel() % P
    bend = np.maximum(np.arange(P) - cut[0].clip(2, P - 3), 0) * np.round(levels[0]) + 1
    return {
        "chain": (chain(P), None, steps, {"regularizer": "tv"}),
        "denoising": (chain(P), None, steps, {"regularizer": "tv"}),
        "grid": (grid(3, 4), None, blob + 1, {"regularizer": "tv", "shape": (3, 4)}),
        "graph": (differences(edges, P), None, steps, {"regularizer": "tv", "edges": edges}),
        "fused": (np.vstack([chain(P), 0.7 * np.eye(P)]), None, steps * (steps == levels[1]), {}),
        "isotropic": (grid(3, 4), np.r_[0:8, 0, 1, 2, 4, 5, 6, 8, 9, 10], blob, {}),
        "overlap": (np.eye(P)[groups], np.repeat(range(P // 2), 3), np.r_[0, levels, np.zeros(P - 4)], {}),
        "trend": (np.diff(np.eye(P), 2, axis=0), None, bend, {}),
    }[kind]


def draw(kind, seed, noise=None):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    n = int(rng.choice([8, 11, 30, 80]))
    X = np.eye(P) if kind == "denoising" else rng.standard_normal((n, P))
    lam = float(rng.choice([0.1, 0.3, 1]) * len(X) ** 0.5 * (1 + rng.random()))
    if kind in ("sparse_group", "mixed"):
        labels, weights, ratio = np.arange(P) % 3, rng.uniform(0.9, 1.1, 3), rng.uniform(1.1, 1.9)
        point = np.zeros(P)
        point[[0, 1, 3, 6][: rng.integers(1, 5)]] = 1
        point *= rng.uniform(1, 3, P) * rng.choice([-1, 1], P)
        model = (Mixed if kind == "mixed" else SparseGroup)(labels, ratio * weights)
        keywords = {"regularizer": kind, "groups": labels, "lam_group": ratio * lam}
    else:
        D, labels, point, keywords = _analysis(kind, rng)
        keywords = keywords or {"regularizer": "analysis", "D": D, **({} if labels is None else {"D_blocks": labels})}
        labels = np.arange(len(D)) if labels is None else labels
        weights = np.where((np.bincount(labels, np.abs(D @ point)) > 0) & (seed % 2 == 0), 0.4, 1)
        weights = weights * rng.uniform(0.8, 1.2, len(weights))
        model = Analysis(D, labels, weights)
    noise = rng.choice([0.01, 0.1, 0.5]) if noise is None else noise
    return Instance(
        X, X @ point + noise * rng.standard_normal(len(X)), point, lam, model, keywords | {"weights": weights}
    )
