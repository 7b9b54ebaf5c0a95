from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import certcheck
from certcheck.errors import InputError
from certcheck.solvers.conic import program
from certcheck.solvers.conic.chain import denoise
from tests.analysis.models import Mixed, SparseGroup
from tests.analysis.problems import Instance, draw

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")


@given(st.lists(st.tuples(st.integers(-9, 9), st.sampled_from([0, 0.3, 1, 50])), min_size=1, max_size=12))
def test_a_denoised_chain_meets_the_optimality_conditions(pairs):
    values, weights = np.array(pairs, dtype=float).T
    levels = denoise(values, weights[:-1])
    flow, jumps = np.cumsum(levels - values), np.diff(levels)
    assert flow[-1] == pytest.approx(0, abs=1e-9)
    assert (np.abs(flow) <= weights + 1e-9).all()
    assert flow[:-1] * jumps == pytest.approx(weights[:-1] * np.abs(jumps), abs=1e-9)


@pytest.mark.parametrize(("name", "model"), [("mixed", Mixed), ("sparse_group", SparseGroup)])
def test_a_working_set_reaches_the_answer_for_all_columns(name, model):
    rng, labels = np.random.default_rng(1), np.arange(240) // 12
    X, point = rng.standard_normal((24, 240)), np.r_[3, -2, 4, np.zeros(237)]
    keywords = {"regularizer": name, "groups": labels, "lam_group": 0.75}
    instance = Instance(X, X @ point + rng.standard_normal(24), point, 0.5, model(labels, np.full(20, 1.5)), keywords)
    result = instance.run("solve")
    assert result.verdict == "holds"
    assert len(result.problem.support) > len(X)  # so only the penalty's curvature can prove it
    assert result.beta_hat == pytest.approx(instance.solution, abs=1e-3)
    recovery = instance.run("verify", require=["exact_recovery"]).claims.exact_recovery
    assert recovery.value == pytest.approx(instance.least_gauge(), abs=1e-5)


@pytest.mark.parametrize("kind", ["denoising", "grid", "fused", "overlap", "trend", "sparse_group", "mixed"])
def test_a_candidate_from_a_conic_solver_is_moved_onto_its_face(kind):
    instance = draw(kind, 4)
    result = replace(instance, point=instance.solution).run("verify")
    assert (result.problem.threshold or 0) < 1e-5
    assert (result.claims.support.status, result.problem.support) == ("holds", instance.run("solve").problem.support)


@pytest.mark.parametrize("kind", ["chain", "fused", "sparse_group", "mixed"])
def test_basis_pursuit(kind):
    instance = draw(kind, 0, noise=0.0)
    X = np.random.default_rng(0).standard_normal((10, 12))
    instance, beta = replace(instance, X=X, y=X @ instance.point), cp.Variable(12)
    ratio = {"lam_group": instance.keywords["lam_group"] / instance.lam} if "lam_group" in instance.keywords else {}
    result = instance.run("solve", lam=None, noise_free=True, **ratio)
    cp.Problem(cp.Minimize(instance.model(beta)), [X @ beta == instance.y]).solve(solver=cp.CLARABEL)
    assert result.beta_hat == pytest.approx(beta.value, abs=1e-5)
    assert result.verdict == "holds"
    assert result.solution.distance < 1e-8


@pytest.mark.parametrize("kind", ["chain", "sparse_group"])
def test_other_quadratic_losses(kind):
    instance, rng = draw(kind, 5), np.random.default_rng(0)
    X, y, roots = instance.X, instance.y, np.sqrt(weights := rng.uniform(0.5, 2, len(instance.y)))
    for keywords, (rows, response) in (
        ({"intercept": True}, (X - X.mean(axis=0), y - y.mean())),
        ({"ridge": 4.0}, (np.vstack([X, 2 * np.eye(12)]), np.r_[y, np.zeros(12)])),
        ({"sample_weights": weights}, (X * roots[:, None], y * roots)),
    ):
        plain, result = replace(instance, X=rows, y=response), instance.run("verify", **keywords)
        assert result.claims.irrepresentable.value == pytest.approx(plain.irrepresentable(instance.lam), abs=1e-6)
        assert instance.run("solve", **keywords).beta_hat == pytest.approx(plain.solution, abs=1e-4)


def test_past_the_solvers_limit_verify_answers_and_solve_refuses(monkeypatch):
    instance = draw("fused", 0)
    monkeypatch.setattr(program, "LARGEST_WORK", 0)
    support = instance.run("verify", lam=1e-4).claims.support
    assert (support.status, support.changes_proven) == ("fails", False)
    with pytest.raises(InputError, match="too large to solve"):
        instance.run("solve")


@pytest.mark.parametrize(
    ("y", "keywords"),
    [
        (1e8 + np.array([0.0, 5, 0, 5, 0, 5]), {"regularizer": "tv"}),
        (np.array([0, 2, 0, 2, 1e6, 1e6 + 2]), {"regularizer": "tv"}),
        (np.array([6, 6, 0.504]), {"regularizer": "sparse_group", "group_size": 3, "lam_group": 1}),
        (np.array([6, 6, 1e-6]), {"regularizer": "mixed", "group_size": 3, "lam_group": 1}),
    ],
)
def test_an_exact_solution_is_never_cut(y, keywords):
    X = np.eye(len(y))
    result = certcheck.verify(X, y, certcheck.solve(X, y, lam=1, **keywords).beta_hat, lam=1, **keywords)
    assert (result.claims.support.status, result.problem.threshold) == ("holds", None)
