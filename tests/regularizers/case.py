"""What a `cases_*.py` file gives the contract suite, in a list called CASES."""

from collections.abc import Callable
from dataclasses import dataclass

import cvxpy as cp
import numpy as np

from certcheck.regularizers.face import Penalty

# A convex expression in a flat vector. If it brings variables of its own, it stands for its minimum over them.
Model = Callable[[cp.Expression], cp.Expression]


@dataclass(frozen=True)
class Case:
    name: str
    penalty: Penalty
    point: np.ndarray  # flat, and exactly on its face
    model: Model  # R, written without certcheck
    seminorm: Model  # ‖·‖_B at the point, likewise
    dimension: int  # of T
