"""Conversion to float64 that changes no value: a proof about rounded data would be about another problem."""

import numpy as np

from certcheck.errors import InputError
from certcheck.numerics.arrays import Floats


def exact_floats(values: np.ndarray, name: str = "X") -> Floats:
    """An aligned float64 array with the same values; `values` itself if it is one."""
    with np.errstate(over="ignore", invalid="ignore"):
        floats = values.astype(np.float64, copy=not values.flags.aligned)
        if (changed := _changed(values, floats)) is not None and changed.any():
            raise InputError(
                f"{name} holds {values[changed].item(0)!r}, which float64 cannot represent exactly. "
                "If rounding is what you want, convert it to float64 first."
            )
    return floats


def _changed(values: np.ndarray, floats: Floats) -> np.ndarray | None:
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind == "O" or (kind == "f" and size > 8):
        return np.asarray((values != floats) & ~np.isnan(floats))
    if kind in "iu" and size == 8 and max(floats.max(initial=0), -floats.min(initial=0)) >= 2**53:
        # The largest integers round up and out of range, where the cast back is undefined.
        return np.asarray((floats.astype(values.dtype) != values) | (floats == float(np.iinfo(values.dtype).max)))
    return None
