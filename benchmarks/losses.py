"""What weights, a ridge term, several responses and H cost, as ratios of CPU time to the plain Lasso on the same X."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import certcheck


def measure(run: Callable[[], Any]) -> tuple[float, float, Any]:
    tracemalloc.start()
    start = time.process_time()
    result = run()
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6, result


def compare(n: int, p: int, *, with_moments: bool) -> None:
    rng = np.random.default_rng(0)
    X, signals = rng.normal(size=(n, p)), np.zeros((p, 5))
    signals[:20] = rng.choice([-1, 1], (20, 5))
    responses, lam = X @ signals + rng.normal(size=(n, 5)), 0.4 * n
    y = responses[:, 0]
    variants: dict[str, dict[str, Any]] = {
        "plain": {"X": X, "y": y, "lam": lam},
        "weights": {"X": X, "y": y, "lam": lam, "sample_weights": rng.uniform(0.5, 1.5, n)},
        "ridge": {"X": X, "y": y, "lam": lam, "ridge": n / 20},
        "5 responses": {"X": X, "y": responses, "lam": 2 * lam, "regularizer": "group"},
    }
    if with_moments:
        variants["H"] = {"X": None, "y": None, "lam": lam, "H": X.T @ X, "z": 2 * y @ X}
    print(f"{n:,} × {p:,}")
    plain: dict[str, float] = {}
    for name, keywords in variants.items():
        runs = {"solve": measure(partial(certcheck.solve, **keywords))}
        runs["verify"] = measure(partial(certcheck.verify, beta_bar=runs["solve"][2].beta_hat, **keywords))
        for command, (seconds, megabytes, result) in runs.items():
            ratio = seconds / plain.setdefault(command, seconds)
            print(
                f"  {name:12}{command:7}{seconds:6.2f} s{ratio:7.1f}×{megabytes:7.0f} MB{result.passes:3} passes "
                f"{len(result.problem.support):5} selected  {result.verdict}"
            )


if __name__ == "__main__":
    certcheck.solve(None, None, H=np.eye(2), z=np.ones(2), lam=1.0)  # loads the modules
    compare(1_000, 2_000, with_moments=True)
    compare(1_000, 50_000, with_moments=False)
