"""Builders of small problems for the tests."""

import numpy as np

from certcheck.designs.design import Design
from certcheck.designs.storage import ArrayStorage
from certcheck.numerics.partition import Partition
from certcheck.problem import Problem
from certcheck.regularizers.group import GroupNorm


def make_problem(X, y, groups=None, weights=None, intercept=False):
    X = np.asarray(X, dtype=float)
    blocks = Partition.singletons(X.shape[1]) if groups is None else Partition.by_first_appearance(np.asarray(groups))
    weights = np.ones(blocks.count) if weights is None else np.asarray(weights, dtype=float)
    with np.errstate(all="ignore"):
        penalty = GroupNorm.weighted(blocks, weights)
    design = Design(ArrayStorage(X), centred=intercept)
    return Problem(design, np.asarray(y, dtype=float), penalty, "l1" if groups is None else "group")
