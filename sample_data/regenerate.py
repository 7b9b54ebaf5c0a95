"""Write the files in this folder again. It needs scikit-learn, which the `test` extra installs."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

from certcheck.api.examples import Arrays, generate
from certcheck.io.writing import write_arrays


def diabetes() -> Arrays:
    data = load_diabetes()
    X, y = data.data - data.data.mean(axis=0), data.target - data.target.mean()
    fit = Lasso().fit(X, y)
    return {
        "X": X,
        "y": y,
        "beta_bar": fit.coef_,
        "lambda": 2 * len(y) * fit.alpha,
        "feature_names": np.array(data.feature_names),
    }


def samples() -> dict[str, Arrays]:
    return {"data.h5": generate("passing"), "correlated.npz": generate("correlated"), "diabetes.npz": diabetes()}


if __name__ == "__main__":
    for name, arrays in samples().items():
        write_arrays(str(Path(__file__).with_name(name)), arrays)
