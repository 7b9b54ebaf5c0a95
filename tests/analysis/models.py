"""The penalties and their faces, written densely for CVXPY and without certcheck."""

from collections.abc import Callable
from dataclasses import dataclass

import cvxpy as cp
import numpy as np
from scipy.linalg import null_space
from scipy.optimize import brentq


def differences(edges, p):
    tails, heads = np.transpose(edges)
    return np.eye(p)[heads] - np.eye(p)[tails]


def chain(p):
    return np.diff(np.eye(p), axis=0)


def grid(rows, columns):
    """Down the columns, then along the rows."""
    return np.vstack([np.kron(chain(rows), np.eye(columns)), np.kron(np.eye(rows), chain(columns))])


def sum_of_norms(D, labels, weights):
    sizes = np.bincount(labels)
    single = (sizes == 1)[labels]
    wide = np.flatnonzero((sizes > 1) & (weights > 0))
    flat = (D * weights[labels, None] * single[:, None])[single | (np.arange(len(D)) == 0)]
    return lambda beta: cp.norm1(flat @ beta) + sum(weights[j] * cp.norm(D[labels == j] @ beta) for j in wide)


@dataclass
class Face:
    basis: np.ndarray
    subgradient: np.ndarray
    seminorm: Callable


@dataclass
class Analysis:
    D: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    def __call__(self, beta):
        return sum_of_norms(self.D, self.labels, self.weights)(beta)

    def face(self, point):
        values = self.D @ point
        lengths = np.sqrt(np.bincount(self.labels, values**2))
        zero = lengths < 1e-9
        flow = values * np.where(zero, 0, self.weights / np.where(zero, 1, lengths))[self.labels]
        basis = null_space(self.D * (zero * self.weights)[self.labels, None])
        return Face(basis, self.D.T @ flow, sum_of_norms(self.D, self.labels, self.weights * zero))


class SparseGroup(Analysis):
    def __init__(self, labels, prices):
        p = len(labels)
        super().__init__(np.vstack([np.eye(p)] * 2), np.r_[range(p), p + labels], np.r_[np.ones(p), prices])


@dataclass
class Mixed:
    labels: np.ndarray
    prices: np.ndarray

    def __call__(self, beta):
        part = cp.Variable(len(self.labels))
        return cp.norm1(beta - part) + sum_of_norms(np.eye(part.size), self.labels, self.prices)(part)

    def face(self, point):
        counts = np.bincount(self.labels, point != 0)
        rooms, sign = self.prices**2 - counts, np.sign(point)
        for group in np.flatnonzero(rooms < 0):
            own = self.labels == group
            scale = brentq(_excess, 0, 1e12, (point[own], self.prices[group]), xtol=1e-300, maxiter=500)
            sign[own] = np.clip(scale * point[own], -1, 1)
        outside = (rooms > 0)[self.labels] & (point == 0)
        rest = Mixed(self.labels, np.sqrt(rooms.clip(0)))
        return Face(np.eye(len(point))[:, ~outside], sign, lambda w: rest(cp.multiply(outside, w)))


def _excess(scale, values, price):
    return np.linalg.norm(np.clip(scale * values, -1, 1)) - price
