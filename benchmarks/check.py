"""Whole process: `check` against the `verify` that wrote its proof.

Usage: python benchmarks/check.py [ROWS COLUMNS NONZEROS [OPTION ...]]. The options go to `verify`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np


def measured(*arguments: str) -> tuple[int, float, float]:
    """The exit status, the CPU seconds and the peak memory in MB."""
    process = subprocess.Popen([sys.executable, "-m", "certcheck", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main(n: int, p: int, nonzeros: int, options: list[str]) -> None:
    rng = np.random.default_rng(0)
    X, beta = rng.normal(size=(n, p)), np.zeros(p)
    beta[:nonzeros] = rng.choice([-1.0, 1.0], nonzeros)
    with tempfile.TemporaryDirectory() as folder:
        data, proof = f"{folder}/data.npz", f"{folder}/proof.json"
        np.savez(data, X=X, y=X @ beta + 0.1 * rng.normal(size=n), beta_bar=beta, **{"lambda": 0.2 * n})
        del X
        _, plain, _ = measured("verify", data, *options)
        _, writing, _ = measured("verify", data, "--proof", proof, *options)
        status, checking, memory = measured("check", proof, data)
        size = Path(proof).stat().st_size
    print(
        f"{n:,} × {p:,} with {nonzeros} nonzeros: a proof of {size / 1e3:.1f} kB, {'rejected' if status else 'valid'}"
    )
    print(f"verify {plain:.2f} s; with --proof {writing / plain:.1f} times that")
    print(f"check {checking:.1f} s and {memory:.0f} MB: {checking / plain:.0f} times verify")


if __name__ == "__main__":
    rows, columns, count = map(int, sys.argv[1:4] or (1000, 10_000, 20))
    main(rows, columns, count, sys.argv[4:])
