"""Write one problem to data.npz, and time the Python functions on it. Argument: a name in `PROBLEMS`.

Prints JSON: the flags that state the problem to the command line, and the seconds of each function.
"""

import json
import sys
import time

import numpy as np

import certcheck
from benchmarks.speed.problems import planted

N, P = 350, 2_400


def regression(rng, group=1, response=lambda rng, mean: mean + 0.3 * rng.standard_normal(mean.shape), lam=0.6 * N):
    X = rng.standard_normal((N, P))
    return {"X": X, "y": response(rng, X @ planted(rng, P, 12, group)), "lambda": lam}


def moments(rng):
    X, y, lam = regression(rng).values()
    return {"H": X[:, :900].T @ X[:, :900], "z": 2 * y @ X[:, :900], "lambda": 5 * lam}


def responses(rng):
    X, signals = rng.standard_normal((N, P)), np.zeros((P, 3))
    signals[:8] = rng.choice([-1, 1], (8, 3))
    return {"X": X, "y": X @ signals + 0.3 * rng.standard_normal((N, 3)), "lambda": 1.0 * N}


def labels(rng, mean):
    return np.sign(mean + rng.logistic(size=N))


def counts(rng, mean):
    return rng.poisson(np.exp(mean / 6))


def completion(rng):
    matrix = rng.standard_normal((90, 2)) @ rng.standard_normal((2, 120))
    rows, cols = np.nonzero(rng.random(matrix.shape) < 0.4)
    return {"rows": rows, "cols": cols, "y": matrix[rows, cols] + 0.05 * rng.standard_normal(len(rows)), "lambda": 4.0}


def steps(rng):
    signal = np.repeat(3 * rng.standard_normal(20), 1_500)
    return {"y": signal + 0.1 * rng.standard_normal(len(signal)), "lambda": 15.0}


def fused(rng):
    X, signal = rng.standard_normal((N, 600)), np.repeat([0, 2, 0, -1, 0], [100, 10, 300, 15, 175])
    D = np.vstack([np.diff(np.eye(600), axis=0), np.eye(600)])
    return {"X": X, "y": X @ signal + 0.3 * rng.standard_normal(N), "D": D, "lambda": 0.3 * N}


def grouped(rng):
    return regression(rng, 4)


PROBLEMS = {
    "l1": (regression, {}),
    "l1, standardised": (regression, {"intercept": True, "standardize": True}),
    "elastic net": (regression, {"ridge": 30.0}),
    "quadratic loss": (moments, {}),
    "group": (grouped, {"regularizer": "group", "group_size": 4}),
    "three responses": (responses, {"regularizer": "group"}),
    "logistic": (lambda rng: regression(rng, response=labels, lam=0.08 * N), {"loss": "logistic"}),
    "poisson": (lambda rng: regression(rng, response=counts, lam=0.3 * N), {"loss": "poisson"}),
    "nuclear": (completion, {"regularizer": "nuclear", "shape": (90, 120)}),
    "tv": (steps, {"regularizer": "tv"}),
    "analysis": (fused, {"regularizer": "analysis"}),
    "mixed": (grouped, {"regularizer": "mixed", "group_size": 4, "lam_group": 0.9 * N}),
    "sparse_group": (grouped, {"regularizer": "sparse_group", "group_size": 4, "lam_group": 0.4 * N}),
}


def flags(keywords):
    for name, value in keywords.items():
        yield "--" + name.replace("lam_", "lambda_").replace("_", "-")
        yield from () if value is True else map(str, np.atleast_1d(value))


def main(name):
    make, keywords = PROBLEMS[name]
    arrays = make(np.random.default_rng(1))
    np.savez("data.npz", **arrays)
    arrays["beta_bar"] = certcheck.solve("data.npz", **keywords).beta_hat
    np.savez("data.npz", **arrays)
    certcheck.verify("data.npz", **keywords)  # loads the modules
    seconds = {}
    for command in ("verify", "bound", "solve"):
        start = time.perf_counter()
        getattr(certcheck, command)("data.npz", **keywords)
        seconds[command] = time.perf_counter() - start
    print(json.dumps([list(flags(keywords)), seconds]))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else print(*PROBLEMS, sep="\n")
