import cvxpy as cp
import numpy as np

from certcheck.regularizers.nuclear import NuclearNorm
from tests.regularizers.case import Case


def _case(name, left, right):
    matrix = np.array(left, dtype=float) @ np.array(right, dtype=float)
    (p, q), rank = matrix.shape, np.linalg.matrix_rank(matrix)
    rows, _, columns = np.linalg.svd(matrix)

    def model(beta):
        return cp.normNuc(cp.reshape(beta, (p, q), order="C"))

    def seminorm(beta):
        return cp.normNuc(rows[:, rank:].T @ cp.reshape(beta, (p, q), order="C") @ columns[rank:].T)

    return Case(name, NuclearNorm((p, q)), matrix.ravel(), model, seminorm, rank * (p + q - rank))


CASES = [
    _case("nuclear tall", [[1], [2], [0], [-1]], [[3, -1, 2]]),
    _case("nuclear wide", [[1, 0], [2, 1], [0, -1], [1, 1]], [[1, 0, 2, -1, 1], [0, 3, 1, 1, -2]]),
]
