import cvxpy as cp
import numpy as np

from certcheck.numerics.partition import Partition
from certcheck.regularizers.group import GroupNorm
from tests.regularizers.case import Case


def _case(name, labels, weights, point, zero_blocks, dimension):
    labels, weights = np.array(labels), np.array(weights, dtype=float)

    def over(blocks):
        return lambda beta: sum(weights[j] * cp.norm(beta[np.flatnonzero(labels == j)]) for j in blocks)

    penalty = GroupNorm.weighted(Partition(labels, len(weights)), weights)
    return Case(name, penalty, np.array(point, dtype=float), over(range(len(weights))), over(zero_blocks), dimension)


CASES = [
    _case("l1", range(6), [1, 2, 0.5, 0, 3, 1], [2, 0, -1, 0, 0, 0], [1, 4, 5], 3),
    _case("group", [0, 1, 0, 2, 1, 2, 2, 3], [1, 2, 0.5, 0], [3, 0, -4, 0, 0, 0, 0, 1], [1, 2], 3),
]
