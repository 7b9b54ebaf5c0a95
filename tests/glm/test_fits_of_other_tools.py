"""Fits of public data by the usual tools. They are kept outside the repository."""

import pytest

from tests.conventions.test_real_fits import EXPECTED, run

pytestmark = pytest.mark.skipif(not EXPECTED, reason="the real fits are absent")

LOSS = {"binomial": "logistic", "poisson": "poisson"}
FITS = [name for name, facts in EXPECTED.items() if facts["family"] in LOSS]


def tool(name):
    return "liblinear" if "liblinear" in name else name.split("_")[0]


@pytest.mark.parametrize("name", FITS)
def test_lambda_and_support(name):
    facts = EXPECTED[name]
    result = run(name, tool=tool(name), loss=LOSS[facts["family"]])
    support = result.claims.support
    assert result.problem.lambda_ == pytest.approx(facts["lambda"], rel=1e-12)
    assert (result.problem.p, list(result.problem.support)) == (facts["p"], facts["support"])
    assert support.status == ("holds" if facts["exact_solution"]["same_support"] else "fails")
    assert sorted({*facts["support"], *support.enters} - {*support.leaves}) == facts["exact_solution"]["support"]
    assert support.changes_proven
    assert result.claims.irrepresentable_noiseless.value == pytest.approx(facts["irrepresentable_hessian_weighted"])
    assert result.fit.kkt_violation == pytest.approx(facts["kkt_violation"], rel=1e-3)


def test_the_changes_are_named():
    support = run("sklearn_cancer_liblinear.npz", tool="liblinear", loss="logistic").claims.support
    assert (support.leaves_names, support.enters_names) == (("symmetry error",), ("worst perimeter",))


@pytest.mark.parametrize("name", [name for name in FITS if "raw" not in name])  # that one is far from converged
def test_the_tool_is_recognised(name):
    loss = LOSS[EXPECTED[name]["family"]]
    assert run(name, loss=loss).fit.suggested_flags == f"--loss {loss} --from {tool(name)}"
