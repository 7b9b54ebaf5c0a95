"""The reference problem, and ways to save it and read it back."""

from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io

from certcheck.errors import InputError
from certcheck.io.memory import adapt_all, from_adapted
from certcheck.io.reading import read
from certcheck.options import Selection

FORMATS = Path(__file__).parents[1] / "data" / "formats"
SMALL = dict(np.load(FORMATS / "small" / "np_named.npz"))
SQUARE = dict(np.load(FORMATS / "square" / "np_named.npz"))
X, Y, BETA = SMALL["X"], SMALL["y"], SMALL["beta_bar"]


def matrix(storage):
    """What one pass sees."""
    found = np.full(storage.shape, np.nan)
    for rows, columns, values in storage.map(lambda tile: tile):
        found[rows, columns] = values if isinstance(values, np.ndarray) else values.toarray()
    return found


def load(path, **selection):
    """The inputs, with X as an array and the names as a list."""
    with read(str(path), Selection(**selection)) as inputs:
        names = inputs.feature_names and list(inputs.feature_names)
        return replace(inputs, X=matrix(inputs.X), feature_names=names)


def refusal(path, **selection):
    with pytest.raises(InputError) as caught:
        load(path, **selection)
    return str(caught.value)


def save(path, **changes):
    """The reference problem with these arrays added or replaced. None leaves one out."""
    arrays = {key: value for key, value in ({"X": X, "y": Y, "beta_bar": BETA} | changes).items() if value is not None}
    if path.suffix == ".npz":
        np.savez(path, **arrays)
    else:
        with h5py.File(path, "w") as file:
            file.update(arrays)
    return path


WRITERS = ("npz", "h5", "r", "mat", "mat73")


def write(folder, writer, arrays):
    """As each writer lays arrays out. R reverses the axes; so does MATLAB 7.3, but it says so."""
    path = folder / "problem"
    with path.open("w+b") as file:
        if writer == "npz":
            np.savez(file, **arrays)
        elif writer == "mat":
            scipy.io.savemat(file, arrays)
        else:
            with h5py.File(file, "w") as root:
                for key, value in arrays.items():
                    array = np.atleast_2d(value) if writer == "mat73" else np.asarray(value)
                    root[key] = array if writer == "h5" else array.T
                    if writer == "mat73":
                        root[key].attrs["MATLAB_class"] = "double"
    return str(path)


def from_arrays(X=None, y=None, beta_bar=None, *, options=None, **others):
    """The inputs that the Python functions would work on."""
    return from_adapted(adapt_all({"X": X, "y": y, "beta_bar": beta_bar, **others}), options, beta_bar is not None)
