"""The sample files, and what the README says of them."""

import re
import runpy
from pathlib import Path

import h5py
import numpy as np

README = Path(__file__).parents[2] / "README.md"


def test_the_script_reproduces_the_sample_files():
    for name, arrays in runpy.run_path("regenerate.py")["samples"]().items():
        with h5py.File(name) if name.endswith(".h5") else np.load(name) as stored:
            assert set(stored) == set(arrays)
            for key, fresh in arrays.items():
                if np.asarray(fresh).dtype.kind == "f":
                    np.testing.assert_allclose(stored[key][()], fresh, rtol=1e-3, atol=1e-12)
                else:
                    np.testing.assert_array_equal(stored[key][()].astype(str), fresh)


def test_the_diabetes_fit_has_its_known_values(run):
    outcome = run("verify diabetes.npz")
    assert outcome.status == 0
    assert "Irrepresentable condition (21): 0.8609 " in outcome.prose
    assert "without noise: 0.6998 " in outcome.prose


def test_the_grouped_sample_is_bounded_by_every_route(run):
    outcome = run("bound --regularizer group --json")
    routes = outcome.json["oracle"]["routes"]
    assert outcome.status == 0
    assert all(routes[name]["rhs"] > 0 for name in ("tangent", "global", "rsc"))


def test_the_readme_shows_the_report_of_its_own_command(run, monkeypatch):
    monkeypatch.chdir(README.parent)
    readme = README.read_text(encoding="utf-8")
    report = run(re.search(r"\.venv/bin/certcheck (verify .*)", readme)[1]).out
    excerpts = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1].split("…\n")
    assert report.startswith(excerpts[0])
    for excerpt in excerpts:
        assert excerpt in report
