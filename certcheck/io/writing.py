"""Write so that the file is either complete or untouched, and never over an input."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from certcheck.errors import InputError
from certcheck.io.roles import PAPER_SCALE
from certcheck.results import SolveResult

_ARRAY_SUFFIXES = (".npz", ".h5", ".hdf5")


def check_destination(
    path: str | Path, inputs: Iterable[str] = (), *, suffixes: Sequence[str] = _ARRAY_SUFFIXES
) -> None:
    """Refuse now what writing would refuse after the work. With no `suffixes`, any name will do."""
    target = Path(path)
    try:
        if target.exists() and any(Path(name).exists() and target.samefile(name) for name in inputs):
            raise InputError(f"{path} is an input, and inputs are never overwritten. Choose another name.")
        if suffixes and target.suffix.lower() not in suffixes:
            raise InputError(f"Cannot tell the format of {path}. End its name with {' or '.join(suffixes[:2])}.")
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
    write = _write_npz if Path(path).suffix.lower() == ".npz" else _write_hdf5
    _replace(path, lambda draft: write(draft, {key: np.asarray(value) for key, value in arrays.items()}))


def write_text(path: str | Path, text: str) -> None:
    """Call `check_destination` first."""
    _replace(path, lambda draft: draft.write_text(text, encoding="utf-8", errors="replace"))


def _replace(path: str | Path, write: Callable[[Path], object]) -> None:
    target = Path(path).resolve()
    try:
        # A draft in a private directory gets the usual permissions; a temporary file would be the owner's alone.
        with TemporaryDirectory(dir=target.parent, prefix=".certcheck-") as folder:
            draft = Path(folder, "draft")
            write(draft)
            draft.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from error


def solution_arrays(result: SolveResult) -> dict[str, ArrayLike]:
    """What `solve -o` saves. The mark tells a reader that the penalties are in the paper's scale."""
    problem = result.problem
    arrays: dict[str, Any] = {"beta_hat": result.beta_hat, "intercept": result.solution.intercept}
    if problem.tool is None:  # a tool's scaling and weights would be lost, and λ means nothing without them
        arrays |= {"lambda": problem.lambda_, "lambda_group": problem.lambda_group, "ridge": problem.ridge or None}
    return {key: value for key, value in arrays.items() if value is not None} | {PAPER_SCALE: True}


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
