"""One small problem, and the comparison of two answers to it."""

import h5py
import numpy as np
import pytest

N, P = 60, 90
_rng = np.random.default_rng(5)
X = _rng.standard_normal((N, P)) * (_rng.random((N, P)) < 0.7)
BETA = np.zeros(P)
BETA[[3, 41, 88]] = [4.0, -5.0, 3.0]
Y = X @ BETA + 0.1 * _rng.standard_normal(N)
REST = {"y": Y, "beta_bar": BETA, "lambda": np.float64(20.0)}


def write_hdf5(path, design=X, **storage):
    with h5py.File(path, "w") as file:
        file.create_dataset("X", data=design, **storage)
        file.update(REST)
    return str(path)


def assert_same_answer(found, expected):
    """Sums in another order round differently, so values agree closely and proven intervals overlap."""
    found, expected = (each if isinstance(each, dict) else each.to_dict() for each in (found, expected))
    assert found["verdict"] == expected["verdict"]
    assert found["problem"]["support"] == expected["problem"]["support"]
    assert found["claims"].keys() == expected["claims"].keys()
    for name, claim in expected["claims"].items():
        other = found["claims"][name]
        assert other["status"] == claim["status"], name
        if claim.get("value") is not None:
            assert other["value"] == pytest.approx(claim["value"], rel=1e-6), name
        if claim.get("lower") is not None and claim.get("upper") is not None:
            assert max(claim["lower"], other["lower"]) <= min(claim["upper"], other["upper"]), name
