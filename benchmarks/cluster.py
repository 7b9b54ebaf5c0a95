"""What a cluster costs: time and traffic of `verify` on two local workers, against one process and the size of X.

Run: python benchmarks/cluster.py [N P]
"""

import pickle
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np
from distributed import Client

import certcheck
from certcheck.designs.cluster import local, storage


def write(path: Path, n: int, p: int) -> None:
    rng = np.random.default_rng(0)
    beta, y = np.zeros(p), 0.1 * rng.standard_normal(n)
    beta[:: p // 20] = 1.0
    with h5py.File(path, "w") as file:
        X = file.create_dataset("X", (n, p), float)
        for start in range(0, n, 100):
            X[start : start + 100] = band = rng.standard_normal((min(100, n - start), p))
            y[start : start + 100] += band @ beta
        file.update({"y": y, "beta_bar": beta, "lambda": 0.2 * n})


def seconds(path: Path, client: Client | None) -> float:
    start = time.perf_counter()
    certcheck.verify(path, scheduler=client)
    return time.perf_counter() - start


def traffic(path: Path, client: Client) -> int:
    """The bytes of every task and outcome."""
    sizes, spread = [], storage.SpreadStorage._spread

    def counted(self, plan, parts):
        for rows, columns, outcome in spread(self, plan, parts):
            sizes.append(len(pickle.dumps((plan(rows, columns), outcome))))
            yield rows, columns, outcome

    storage.SpreadStorage._spread = counted
    certcheck.verify(path, scheduler=client)
    return sum(sizes)


def main(n: int = 2000, p: int = 50_000) -> None:
    with ExitStack() as stack:
        path = Path(stack.enter_context(TemporaryDirectory()), "data.h5")
        write(path, n, p)
        local.WORKERS, start = 2, time.perf_counter()
        client = stack.enter_context(Client(local.start_local(stack), set_as_default=False))
        print(f"start of two workers: {time.perf_counter() - start:.2f} s")
        alone, shared = np.min([[seconds(path, each) for each in (None, client)] for _ in range(5)], axis=0)
        print(f"one process: {alone:.2f} s; two workers: {shared:.2f} s; ratio {shared / alone:.1f}")
        print(f"traffic: {traffic(path, client) / (8 * n * p):.1%} of X")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
