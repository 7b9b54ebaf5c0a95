"""Write one regression with its exact solution as the candidate. Arguments: LAYOUT ROWS COLUMNS NONZEROS [GROUP]."""

import sys

import h5py
import numpy as np
from scipy import sparse

import certcheck

_ROW_ENTRIES = 500  # of a sparse X
_BAND = 2_000  # rows at a time, for a file that is never in memory
_HDF5 = {"chunked": {"chunks": True}, "gzip": {"chunks": True, "compression": "gzip", "compression_opts": 1}}
_NPZ = {"npz": np.savez, "deflated": np.savez_compressed}


def planted(rng, p, nonzeros, group=1):
    """Whole groups, scattered over the columns."""
    signal = np.zeros((p // group, group))
    shape = nonzeros // group, group
    signal[rng.choice(len(signal), shape[0], replace=False)] = rng.choice([-1, 1], shape) * rng.uniform(1, 2, shape)
    return signal.ravel()


def design(rng, layout, n, p):
    if layout == "int8":
        return rng.integers(-1, 2, (n, p), dtype=np.int8)  # genotypes, less one
    if layout == "sparse":
        step = p // _ROW_ENTRIES
        columns = np.arange(0, p, step, dtype=np.int32) + rng.integers(step, size=(n, _ROW_ENTRIES), dtype=np.int32)
        pointers = np.arange(n + 1, dtype=np.int32) * _ROW_ENTRIES
        return sparse.csr_array((rng.standard_normal(columns.size), columns.ravel(), pointers), shape=(n, p))
    return rng.standard_normal((n, p), dtype=np.float32 if layout == "float32" else np.float64)


def write_in_bands(rng, signal, n):
    with h5py.File("data.h5", "w") as file:
        X, y = file.create_dataset("X", (n, len(signal)), float), 0.1 * rng.standard_normal(n)
        for start in range(0, n, _BAND):
            X[start : start + _BAND] = band = rng.standard_normal((_BAND, len(signal)))
            y[start : start + _BAND] += band @ signal
        file.update({"y": y, "lambda": 0.5 * n})
    beta = certcheck.solve("data.h5").beta_hat
    with h5py.File("data.h5", "a") as file:
        file["beta_bar"] = beta
    return "data.h5"


def write(layout, n, p, nonzeros, group=1):
    rng = np.random.default_rng(0)
    signal = planted(rng, p, nonzeros, group)
    if layout == "bands":
        return write_in_bands(rng, signal, n)
    X = design(rng, layout, n, p)
    used = np.flatnonzero(signal)
    y = X[:, used] @ signal[used] + 0.1 * rng.standard_normal(n)
    lam = 0.5 * np.sqrt(group) * (n * _ROW_ENTRIES / p if layout == "sparse" else n)
    penalty = {"regularizer": "group", "group_size": group} if group > 1 else {}
    beta = signal if layout == "planted" else certcheck.solve(X, y, lam=lam, **penalty).beta_hat
    rest = {"y": y, "beta_bar": beta, "lambda": lam}
    if layout == "sparse":
        np.savez("data.npz", format=b"csr", shape=X.shape, data=X.data, indices=X.indices, indptr=X.indptr, **rest)
        return "data.npz"
    if layout in _NPZ:
        _NPZ[layout]("data.npz", X=X, **rest)
        return "data.npz"
    with h5py.File("data.h5", "w") as file:
        file.create_dataset("X", data=X.T if layout == "transposed" else X, **_HDF5.get(layout, {}))
        file.update(rest)
    return "data.h5"


if __name__ == "__main__":
    print(write(sys.argv[1], *map(int, sys.argv[2:])))
