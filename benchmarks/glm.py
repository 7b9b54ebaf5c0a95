"""Whole process: logistic `verify` against refitting with liblinear, celer and skglm.

Usage: python benchmarks/glm.py [ROWS COLUMNS]. It needs scikit-learn, celer and skglm, and room on disk for X.
Every process maps the same .npy file. Each tool runs with its default tolerance, and none fits an intercept, since
celer cannot.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import certcheck

REPEATS = 3
SHARES_OF_LAMBDA_MAX = (0.5, 0.25)
REFITS = {
    "liblinear": "from sklearn.linear_model import LogisticRegression as Model\n"
    "model = Model(l1_ratio=1, solver='liblinear', C=1 / lam, fit_intercept=False)",
    "celer": "from celer import LogisticRegression as Model\nmodel = Model(C=1 / lam)",
    "skglm": "from skglm import SparseLogisticRegression as Model\n"
    "model = Model(alpha=lam / len(y), fit_intercept=False)",
}
LOAD = (
    "import sys, numpy as np\nX, y, lam = np.load('X.npy', mmap_mode='c'), np.load('fit.npz')['y'], float(sys.argv[1])"
)


def fastest(arguments: list[str], folder: Path) -> tuple[np.ndarray, bytes]:
    """The least wall and CPU times. Bytecode is cached, as it is for an installed package."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    readings = [os.times()]
    for _ in range(REPEATS):
        output = subprocess.check_output([sys.executable, *arguments], cwd=folder, env=environment)
        readings.append(os.times())
    clocks = [(each.elapsed, each.children_user + each.children_system) for each in readings]
    return np.diff(clocks, axis=0).min(axis=0), output


def main(n: int = 2_000, p: int = 50_000) -> None:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((p, n)).T  # column by column, which celer and skglm read without a copy
    y = np.sign(X[:, :20] @ rng.choice([-1.0, 1.0], 20) + rng.logistic(size=n))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "X.npy", X)
        for share in SHARES_OF_LAMBDA_MAX:
            lam = share * np.abs(y @ X).max() / 2
            beta = certcheck.solve(X, y, loss="logistic", lam=lam).beta_hat
            np.savez(folder / "fit.npz", y=y, beta_bar=beta)
            command = ["-m", "certcheck", "verify", "fit.npz", "--x", "X.npy", "--loss", "logistic", "--json"]
            own, output = fastest([*command, "--lambda", str(lam)], folder)
            passes = json.loads(output)["passes"]
            print(f"λ = {share} λ_max, {np.count_nonzero(beta)} features, passes over X: {passes}")
            print(f"  {'verify':10} wall {own[0]:6.2f} s         CPU {own[1]:6.2f} s")
            for tool, code in REFITS.items():
                (wall, cpu), _ = fastest(["-c", f"{LOAD}\n{code}\nmodel.fit(X, y)", str(lam)], folder)
                print(
                    f"  {tool:10} wall {wall:6.2f} s {wall / own[0]:5.1f}×  CPU {cpu:6.2f} s {cpu / own[1]:5.1f}×",
                    flush=True,
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
