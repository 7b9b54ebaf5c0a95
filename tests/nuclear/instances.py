"""Random low-rank problems, and referees that share no code with certcheck."""

from dataclasses import dataclass

import numpy as np

import certcheck


@dataclass(frozen=True)
class Instance:
    X: np.ndarray  # n × pq
    y: np.ndarray
    matrix: np.ndarray
    rank: int
    lam: float
    positions: tuple[np.ndarray, np.ndarray] | None = None

    def _run(self, command, *arguments, **keywords):
        keywords = {"regularizer": "nuclear", "lam": self.lam, **keywords}
        if self.positions is None:
            return command(self.X.reshape(-1, *self.matrix.shape), self.y, *arguments, **keywords)
        rows, cols = self.positions
        return command(None, self.y, *arguments, **{"rows": rows, "cols": cols, "shape": self.matrix.shape, **keywords})

    def verify(self, candidate=None, **keywords):
        return self._run(certcheck.verify, self.matrix if candidate is None else candidate, **keywords)

    def bound(self, **keywords):
        return self._run(certcheck.bound, self.matrix, **keywords)

    def solve(self, **keywords):
        return self._run(certcheck.solve, **keywords)

    def complements(self):
        left, _, right = np.linalg.svd(self.matrix)
        return left[:, self.rank :], right[self.rank :].T

    def off(self, vector):
        left, right = self.complements()
        return left.T @ vector.reshape(self.matrix.shape) @ right

    def tangent_basis(self):
        left, _, right = np.linalg.svd(self.matrix)
        inside = np.minimum.outer(*map(np.arange, self.matrix.shape)) < self.rank
        return np.kron(left, right.T)[:, inside.ravel()]

    def sign(self):
        left, _, right = np.linalg.svd(self.matrix)
        return (left[:, : self.rank] @ right[: self.rank]).ravel()

    def condition(self, *, noisy=True):
        """(21), with dense matrices."""
        basis = self.tangent_basis()
        gradient = 2 * self.X.T @ (self.X @ self.matrix.ravel() - self.y) * noisy
        theta = -np.linalg.pinv(self.X @ basis).T @ (basis.T @ (self.lam * self.sign() + gradient))
        rest = self.off(gradient + self.X.T @ theta)
        return np.linalg.norm(rest, 2) / self.lam if rest.size else 0.0

    def solution(self):
        import cvxpy as cp

        beta = cp.Variable(self.matrix.shape)
        objective = cp.sum_squares(self.y - self.X @ cp.vec(beta, order="C")) + self.lam * cp.normNuc(beta)
        cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10)
        return beta.value

    def least_gauge(self):
        import cvxpy as cp

        phi, (left, right) = cp.Variable(len(self.y)), self.complements()
        dual = self.X.T @ phi
        gauge = cp.sigma_max(left.T @ cp.reshape(dual, self.matrix.shape, order="C") @ right)
        return cp.Problem(cp.Minimize(gauge), [self.tangent_basis().T @ (dual - self.sign()) == 0]).solve(cp.CLARABEL)


def low_rank(rng, shape, rank):
    return rng.standard_normal((shape[0], rank)) @ rng.standard_normal((rank, shape[1]))


def observed(matrix, rank, rows, columns, lam, noise=0.0):
    X = np.eye(matrix.size)[np.ravel_multi_index((rows, columns), matrix.shape)]
    return Instance(X, X @ matrix.ravel() + noise, matrix, rank, lam, (np.asarray(rows), np.asarray(columns)))


def completion(seed, shape=(8, 7), rank=1, share=0.85, noise=0.02, lam=0.5, repeats=0):
    rng = np.random.default_rng(seed)
    matrix = low_rank(rng, shape, rank)
    places = rng.permutation(matrix.size)[: round(share * matrix.size)]
    places = np.concatenate([places, rng.choice(places, repeats)])
    return observed(matrix, rank, *np.divmod(places, shape[1]), lam, noise * rng.standard_normal(len(places)))


def regression(seed, shape=(5, 6), rank=1, n=28, noise=0.02, lam=0.5):
    rng = np.random.default_rng(seed)
    matrix = low_rank(rng, shape, rank)
    X = rng.standard_normal((n, matrix.size)) / np.sqrt(n)
    return Instance(X, X @ matrix.ravel() + noise * rng.standard_normal(n), matrix, rank, lam)


def varied(seed):
    """Completion or trace regression, of any aspect, from too few observations to plenty."""
    rng = np.random.default_rng([1, seed])
    shape, rank = tuple(rng.integers(4, 9, 2).tolist()), int(rng.integers(1, 3))
    common = {"noise": rng.choice([0, 0.01, 0.1]), "lam": 10 ** rng.uniform(-1.3, 0.5)}
    if seed % 2:
        return completion(seed, shape, rank, rng.uniform(0.6, 1), repeats=int(rng.integers(0, 2)) * 8, **common)
    return regression(seed, shape, rank, round(rng.uniform(0.5, 2) * shape[0] * shape[1]), **common)
