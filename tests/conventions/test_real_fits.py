"""Fits of public data by the usual tools. They are kept outside the repository."""

import json
from pathlib import Path

import pytest

from certcheck.api.verify import verify
from certcheck.io.reading import read
from certcheck.options import Options, Selection

FITS = Path(__file__).resolve().parents[3] / "shared" / "data" / "fits"
EXPECTED = json.loads((FITS / "expected.json").read_text()) if FITS.is_dir() else {}

pytestmark = pytest.mark.skipif(not EXPECTED, reason="the real fits are absent")


def run(name, **options):
    with read(str(FITS / name), Selection()) as inputs:
        return verify(inputs, Options(**options))


@pytest.mark.parametrize("name", [name for name, facts in EXPECTED.items() if facts["family"] == "gaussian"])
def test_lambda_and_support(name):
    facts, tool = EXPECTED[name], name.split("_")[0]
    options = {"lam": facts["lambda"], "regularizer": facts["penalty"]} if tool == "cvxpy" else {"tool": tool}
    result = run(name, **options, ridge=0.0)  # the expected values take even the elastic net as a Lasso
    support = result.claims.support
    assert result.problem.lambda_ == pytest.approx(facts["lambda"], rel=1e-12)
    assert list(result.problem.support) == facts["support"]
    assert result.claims.irrepresentable_noiseless.value == pytest.approx(facts["irrepresentable"], abs=1e-6)
    assert result.claims.irrepresentable.value == pytest.approx(facts["noisy_certificate"], abs=1e-6)
    assert result.fit.kkt_violation == pytest.approx(facts["kkt_violation"], rel=1e-3, abs=1e-9)
    if "enet" in name:
        assert result.fit.kind == "elastic_net"
    elif name != "gglasso_bardet_1se.h5":  # it sits on the boundary
        assert support.status == ("holds" if facts["exact_solution"]["same_support"] else "fails")
        assert sorted({*facts["support"], *support.enters} - {*support.leaves}) == facts["exact_solution"]["support"]
        assert support.changes_proven
        assert result.fit.kind in ("solution", "unconverged")


@pytest.mark.parametrize(
    "name",
    ["glmnet_quickstart_1se.h5", "glmnet_diabetes_min.h5", "gglasso_bardet_path10.h5", "grpreg_birthwt_gaussian.h5"],
)
def test_the_tool_is_recognised(name):
    assert run(name).fit.suggested_flags == f"--from {name.split('_')[0]}"


def test_the_elastic_net_is_checked_as_one():
    result = run("glmnet_quickstart_enet.h5", tool="glmnet")
    assert result.problem.lambda_ == pytest.approx(EXPECTED["glmnet_quickstart_enet.h5"]["lambda"] / 2)
    assert result.fit.kkt_violation < 1e-4
    assert (result.verdict, result.fit.kind) == ("holds", "solution")
