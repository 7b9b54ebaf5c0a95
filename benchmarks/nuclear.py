"""Matrix completion, as whole processes: `python -m benchmarks.nuclear`, from the checkout, with the bench extra."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

CVXPY = """
import sys, cvxpy as cp, numpy as np
data = np.load(sys.argv[1])
beta = cp.Variable((len(data["U"]), len(data["V"])))
misfit = data["y"] - beta[data["rows"], data["cols"]]
cp.Problem(cp.Minimize(cp.sum_squares(misfit) + float(data["lambda"]) * cp.normNuc(beta))).solve()
print((np.linalg.svd(beta.value, compute_uv=False) > 1e-2).sum())
"""


def write_problem(path, size, rank, entries, noise, lam):
    rng = np.random.default_rng(0)
    left, right = rng.standard_normal((2, size, rank))
    rows, cols = np.divmod(rng.choice(size * size, entries, replace=False), size)
    y = sum(left[rows, k] * right[cols, k] for k in range(rank)) + noise * rng.standard_normal(entries)
    np.savez(path, rows=rows, cols=cols, y=y, U=left, V=right, **{"lambda": lam})


def run(*arguments):
    """The output, the seconds on the clock and on the processors, and the peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        output, usage = process.stdout.read(), os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def verify(title, path):
    output, clock, cpu, megabytes = run("-m", "certcheck", "verify", path, "--regularizer", "nuclear", "--json")
    result = json.loads(output)
    answer = f"{result['verdict']} ({result['evidence']}), (21) = {result['claims']['irrepresentable']['value']:.6f}"
    print(f"{title}: {answer}; {clock:.2f} s, {cpu:.2f} s of CPU, {megabytes:.0f} MB")
    return clock, cpu


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "completion.npz"
        for noise in (0.1, 0.01, 0.001):  # CVXPY's solver needs more iterations as λ falls
            write_problem(path, 200, 3, 12_000, noise, 80 * noise)
            ours = verify(f"200 × 200, rank 3, 12,000 entries, noise {noise}, λ = {80 * noise:g}", path)
            rank, clock, cpu, _ = run("-c", CVXPY, path)
            print(f"  CVXPY finds rank {rank.strip()} in {clock:.1f} s, {cpu:.1f} s of CPU")
            print(f"  ratio: {clock / ours[0]:.0f}× by the clock, {cpu / ours[1]:.0f}× by CPU")
        write_problem(path, 5000, 10, 2_000_000, 0.1, 20.0)
        verify("5,000 × 5,000, rank 10, 2,000,000 entries", path)


if __name__ == "__main__":
    main()
