"""Reading a 5,000 × 5,000 completion with 2 million entries, against loading the same archive with NumPy."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from certcheck.io.reading import read
from certcheck.options import Options, Selection

SIDE, RANK, ENTRIES = 5_000, 10, 2_000_000


def main() -> None:
    rng = np.random.default_rng(0)
    (U, V), (rows, cols) = rng.standard_normal((2, SIDE, RANK)), rng.integers(SIDE, size=(2, ENTRIES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "completion.npz")
        np.savez(path, rows=rows, cols=cols, y=np.einsum("ik,ik->i", U[rows], V[cols]), U=U, V=V)
        start = time.process_time()
        size = sum(array.nbytes for array in np.load(path).values())
        plain = time.process_time() - start
        tracemalloc.start()
        start = time.process_time()
        with read(str(path), Selection(), Options(regularizer="nuclear")):
            ours, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    print(f"time: {ours:.2f} s, {ours / plain:.1f} times that of np.load")
    print(f"peak memory: {peak / 1e6:.0f} MB, {peak / size:.1f} times the arrays")


if __name__ == "__main__":
    main()
