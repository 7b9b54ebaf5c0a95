"""Inputs from Python objects. Their libraries are never imported here: whoever holds such an object already has."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from certcheck.designs.storage.exact import exact_floats
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.io.lazy import LazyArray, dense, held
from certcheck.io.roles import ROLES
from certcheck.io.sparse import from_scipy
from certcheck.io.tables import Part, Table, from_records, table
from certcheck.io.validation import validate

_FRAME_CHUNKS = (1 << 14, 1)  # pandas keeps columns apart and spends time on each, so read long runs of few


def from_arrays(
    X: Any,
    y: Any,
    beta_bar: Any = None,
    *,
    beta_star: Any = None,
    groups: Any = None,
    weights: Any = None,
    feature_names: Any = None,
    certificate: Any = None,
    witness: Any = None,
) -> Inputs:
    """Each is a NumPy array, a list, a SciPy sparse matrix, an h5py dataset, a DataFrame or a Series. X is n × p."""
    optional = {
        "beta_bar": beta_bar,
        "beta_star": beta_star,
        "groups": groups,
        "weights": weights,
        "feature_names": feature_names,
        "certificate": certificate,
        "witness": witness,
    }
    given = {"X": X, "y": y} | {role: value for role, value in optional.items() if value is not None}
    return validate({role: _adapt(role, value) for role, value in given.items()}, {}, transpose=False)


def _adapt(role: str, value: Any) -> LazyArray:
    if _is_a(value, "scipy.sparse", "sparray") or _is_a(value, "scipy.sparse", "spmatrix"):
        return from_scipy(value)
    if _is_a(value, "h5py", "Dataset"):
        from certcheck.io.formats.hdf5_nodes import from_dataset

        if not value:
            raise InputError(f"{role} is a dataset of a closed file. Keep the file open during the call.")
        return from_dataset(value, allow_external=True)  # the caller opened it
    if _is_a(value, "pandas", "DataFrame"):
        return _from_frame(value)
    array = from_records(held(_as_array(role, value)))
    if _is_a(value, "pandas", "Series"):
        return replace(array, labels=(held(_labels(value.index)), None))
    return array


def _is_a(value: Any, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _as_array(role: str, value: Any) -> np.ndarray:
    if value is None:
        raise InputError(f"{role} is None. Pass an array.")
    if _is_a(value, "numpy.ma", "MaskedArray") and value.mask.any():
        raise InputError(f"{role} has masked entries. Drop or impute missing values, as the fit did.")
    if _is_a(value, "pandas", "Series") and value.hasnans:
        raise InputError(f"{role} has missing entries. Drop or impute missing values, as the fit did.")
    try:
        array = np.asarray(value)
        if ROLES[role].kind == "labels":
            return array.astype(object) if array.dtype.kind == "T" else array  # variable-width text
        if isinstance(value, list | tuple) and array.dtype.kind == "f" and (np.abs(array) >= 2.0**53).any():
            array = np.array(value, dtype=object)  # NumPy rounds large integers that share a list with floats
        return exact_floats(array, role) if array.dtype.kind == "O" else array
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{role} must be a rectangular array of real numbers ({error}).") from error


def _labels(index: Any) -> np.ndarray:
    return np.asarray(index.map(str) if index.nlevels > 1 else index)


def _from_frame(frame: Any) -> Table:
    def part(dtype: Any, positions: np.ndarray) -> Part:
        plain = isinstance(dtype, np.dtype)

        def read(cuts: tuple[slice, ...]) -> np.ndarray:
            wanted = positions[cuts[1]]
            block = frame.iloc[:, wanted[0] : wanted[-1] + 1].iloc[cuts[0]]  # slices, so views
            if len(wanted) < block.shape[1]:
                block = block.iloc[:, wanted - wanted[0]]
            # Nullable columns go through objects, which hold both NaN and every integer.
            return np.asarray(block.to_numpy() if plain else block.to_numpy(dtype=object, na_value=np.nan))

        described = dtype if plain else np.dtype(float if dtype.kind in "biuf" else object)
        return Part(dense((len(frame), len(positions)), described, read, "in memory", _FRAME_CHUNKS), positions)

    codes, dtypes = frame.dtypes.factorize()
    parts = [part(dtype, np.flatnonzero(codes == code)) for code, dtype in enumerate(dtypes)]
    return table(len(frame), parts, _labels(frame.columns), held(_labels(frame.index)))
