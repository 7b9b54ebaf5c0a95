"""Names for the array types, and a median."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def median(values: Floats) -> float:
    """NaN if there are no values, or one is NaN. NumPy's own imports `numpy.ma`, which is 5% of a small run."""
    ordered, count = np.sort(values), len(values)
    if not count or np.isnan(ordered[-1]):
        return np.nan
    return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2
