"""Write arrays so that the file is either complete or untouched, and never over an input."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from certcheck.errors import InputError


def check_destination(path: str | Path, inputs: Iterable[str] = ()) -> None:
    """Refuse now what `write_arrays` would refuse after the work."""
    target = Path(path)
    try:
        if target.exists() and any(Path(name).exists() and target.samefile(name) for name in inputs):
            raise InputError(f"{path} is an input, and inputs are never overwritten. Choose another name.")
        if target.suffix.lower() not in _WRITERS:
            raise InputError(f"Cannot tell the format of {path}. End its name with .npz or .h5.")
        if target.exists() and not target.is_file():
            raise InputError(f"{path} exists and is not a regular file. Choose another name.")
        folder = target.resolve().parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no directory {target.parent}. Create it first.")
        if not os.access(target if target.exists() else folder, os.W_OK):
            raise InputError(f"Cannot write {path}: permission denied. Choose another place.")
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_arrays(path: str | Path, arrays: Mapping[str, ArrayLike], *, inputs: Iterable[str] = ()) -> None:
    """The format follows the suffix: .npz, .h5 or .hdf5."""
    check_destination(path, inputs)
    target = Path(path).resolve()
    try:
        # A draft in a private directory gets the usual permissions; a temporary file would be the owner's alone.
        with TemporaryDirectory(dir=target.parent, prefix=".certcheck-") as folder:
            draft = Path(folder, "draft")
            _WRITERS[Path(path).suffix.lower()](draft, {key: np.asarray(value) for key, value in arrays.items()})
            draft.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _cannot_write(path: str | Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.")


def _write_npz(path: Path, arrays: dict[str, Any]) -> None:
    with path.open("wb") as file:
        np.savez(file, **arrays)


def _write_hdf5(path: Path, arrays: dict[str, Any]) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        for key, array in arrays.items():
            file[key] = array.astype(h5py.string_dtype()) if array.dtype.kind == "U" else array


_WRITERS = {".npz": _write_npz, ".h5": _write_hdf5, ".hdf5": _write_hdf5}
