"""Fits by glmnet and grpreg themselves, made by r_fits.R."""

import json
from pathlib import Path

import numpy as np
import pytest

from certcheck.api.solve import solve
from certcheck.api.verify import verify
from certcheck.designs.storage import ArrayStorage
from certcheck.io.inputs import Inputs
from certcheck.options import Options

DATA = json.loads(Path(__file__).with_name("r_fits.json").read_text())


@pytest.mark.parametrize("name", DATA["fits"])
def test_the_tools_fit_is_the_solution(name):
    tool, *settings = name.split()
    fitted, responses = np.array(DATA["fits"][name]), np.array(DATA["Y"])
    inputs = Inputs(
        ArrayStorage(np.array(DATA["X"])),
        responses if "responses" in settings else responses[:, 0],
        fitted[1:],
        groups=np.array(DATA["groups"]) if tool == "grpreg" else None,
        parameters={"lambda": 0.3, "alpha": 0.4 if "mixing" in settings else 1.0},
        **{role: np.array(DATA[role]) for role in ("weights", "sample_weights", "offset") if role in settings},
    )
    options = Options(tool=tool, **{name: False for name in ("intercept", "standardize") if f"no_{name}" in settings})
    result = verify(inputs, options)
    assert result.fit.kkt_violation < 1e-6
    assert result.claims.support.status == "holds"
    solved = solve(inputs, options)
    assert solved.beta_hat == pytest.approx(fitted[1:], abs=1e-6)
    assert np.array(solved.solution.intercept or 0.0) == pytest.approx(fitted[0], abs=1e-6)
