"""Each formula against plain sampling, or against CVXPY."""

import cvxpy as cp
import numpy as np
import pytest
from scipy import optimize
from sklearn.linear_model import Lasso

from certcheck.api.plan import plan
from certcheck.planning.nuclear import nuclear_geometry


@pytest.fixture
def random():
    return np.random.default_rng(0)


def tangent_duals(random, n, tangent, sign, draws):
    """Xᵀθ of the noiseless tangent certificate, for an orthonormal basis of T."""
    X = random.standard_normal((draws, n, len(sign)))
    inside = X @ tangent
    theta = inside @ np.linalg.solve(inside.mT @ inside, (tangent.T @ sign)[:, None])
    return (X.mT @ theta)[..., 0]


@pytest.mark.parametrize(("rows", "columns", "rank"), [(3, 3, 1), (2, 9, 1), (6, 6, 2), (5, 30, 2), (16, 12, 1)])
def test_nuclear_moments_at_small_sizes(random, rows, columns, rank):
    values = np.linalg.svd(random.standard_normal((8000, rows - rank, columns - rank)), compute_uv=False)
    tangent = rank * (rows + columns - rank)

    def excess(t):
        return (np.maximum(values - t, 0) ** 2).sum(axis=1)

    best = optimize.minimize_scalar(lambda t: tangent + rank * t * t + excess(t).mean(), bounds=(0, 10))
    found = nuclear_geometry((rows, columns), rank).dimension()
    assert found.value == pytest.approx(best.fun, rel=0.01)
    assert found.variance == pytest.approx(2 * tangent + 4 * rank * best.x**2 + excess(best.x).var(), rel=0.04)


@pytest.mark.parametrize(("rows", "columns", "rank", "n"), [(4, 4, 2, 22), (6, 8, 1, 32), (3, 9, 2, 36)])
def test_nuclear_condition_21(random, rows, columns, rank, n):
    inside = ((np.arange(rows)[:, None] < rank) | (np.arange(columns) < rank)).ravel()
    sign = np.eye(rows, rank) @ np.eye(rank, columns)
    duals = tangent_duals(random, n, np.eye(len(inside))[:, inside], sign.ravel(), 2000).reshape(-1, rows, columns)
    share = (np.linalg.norm(duals[:, rank:, rank:], 2, axis=(1, 2)) < 1).mean()
    assert plan(shape=(rows, columns), rank=rank, n=n).probability.irrepresentable == pytest.approx(share, abs=0.04)


def test_weighted_unequal_groups(random):
    labels, weights = np.repeat(np.arange(8), [2, 3, 1, 4, 4, 2, 1, 5]), np.array([1.5, 0, 0.8, 2, 1, 1.3, 1, 2.5])
    beta = 1.0 * (labels == 0)
    found = plan(beta, regularizer="group", groups=labels, weights=weights, n=25, eta=0.8)
    members = labels[:, None] == np.arange(2, 8)
    duals = tangent_duals(random, 25, np.eye(len(beta))[:, :5], 1.5 * beta / np.sqrt(2), 3000)
    share = ((np.sqrt(duals**2 @ members) / weights[2:]).max(axis=1) < 0.8).mean()
    assert found.probability.irrepresentable == pytest.approx(share, abs=0.03)
    norms = np.sqrt(random.standard_normal((40_000, len(beta))) ** 2 @ members)
    best = optimize.minimize_scalar(
        lambda t: 5 + (1.5 * t) ** 2 + (np.maximum(norms - t * weights[2:], 0) ** 2).sum(axis=1).mean(), bounds=(0, 5)
    )
    assert found.statistical_dimension == pytest.approx(best.fun, rel=0.005)
    assert found.paper_bound is None


def test_pooling_many_weights_costs_no_accuracy(random):
    from scipy.stats import norm

    weights = random.lognormal(0, 0.3, 5000)

    def distance(t):
        level = t * weights[20:]
        off = 2 * ((1 + level**2) * norm.sf(level) - level * norm.pdf(level))
        return 20 + t * t * (weights[:20] ** 2).sum() + off.sum()

    found = plan(1.0 * (np.arange(5000) < 20), weights=weights).statistical_dimension
    assert found == pytest.approx(optimize.minimize_scalar(distance, bounds=(0, 9)).fun, rel=1e-4)


@pytest.mark.parametrize(
    "keywords",
    [
        {"regularizer": "analysis", "D": 1e4 * np.eye(40)},
        {"regularizer": "mixed", "group_size": 4, "lam": 1, "lam_group": 3},
        {"regularizer": "sparse_group", "group_size": 1, "lam": 1, "lam_group": 2},
    ],
    ids=lambda keywords: keywords["regularizer"],
)
def test_monte_carlo_agrees_with_the_formulas_on_l1_in_disguise(keywords):
    sampled, exact = plan(1.0 * (np.arange(40) % 10 == 0), n=36, **keywords), plan(p=40, sparsity=4, n=36)
    lower, upper = sampled.statistical_dimension_interval
    assert lower < exact.statistical_dimension < upper < 1.1 * lower
    assert sampled.probability.irrepresentable == pytest.approx(exact.probability.irrepresentable, abs=0.04)
    assert sampled.samples.likely == pytest.approx(exact.samples.likely, abs=1)


def test_total_variation(random):
    beta = np.repeat([0.0, 2.0, -1.0], [5, 6, 5])
    found = plan(beta, regularizer="tv", n=20, sigma=1.0)
    D = np.diff(np.eye(16), axis=0)
    jumps = D @ beta != 0
    sign = D.T @ np.sign(D @ beta)

    noise, flows, scale = random.standard_normal((16, 400)), cp.Variable((13, 400)), cp.Variable(nonneg=True)
    gaps = noise - scale * np.tile(sign[:, None], 400) - D[~jumps].T @ flows
    expected = cp.Problem(cp.Minimize(cp.sum_squares(gaps) / 400), [cp.abs(flows) <= scale]).solve(cp.CLARABEL)
    assert found.statistical_dimension == pytest.approx(expected, abs=0.7)

    def gauges(duals):
        return np.abs(duals @ np.linalg.pinv(D[~jumps])).max(axis=1)

    pieces = np.linalg.qr(1.0 * (beta[:, None] == np.unique(beta))).Q
    share = (gauges(tangent_duals(random, 20, pieces, sign, 3000) - sign) < 1).mean()
    assert found.probability.irrepresentable == pytest.approx(share, abs=0.06)
    levels = gauges(2 * np.sqrt(random.chisquare(20, (4000, 1))) * random.standard_normal((4000, 16)))
    assert (levels < found.noise.lambda_).mean() == pytest.approx(0.95, abs=0.025)


def test_lambda_keeps_the_noise_level_below_eta_at_the_confidence(planned, random):
    lam = planned("--p 30 --group-size 3 --sparsity 2 --n 12 --sigma 0.3 --eta 0.5 --confidence 0.8")["noise"]["lambda"]
    gradients = 2 * 0.3 * random.standard_normal((8000, 1, 12)) @ random.standard_normal((8000, 12, 24))
    levels = np.linalg.norm(gradients.reshape(-1, 8, 3), axis=2).max(axis=1) / lam
    assert (levels < 0.5).mean() == pytest.approx(0.8, abs=0.015)


def test_theorem_4_3_bounds_the_lasso_and_not_absurdly(planned, random):
    n, beta = 3000, 10.0 * (np.arange(60) < 3)
    bound = planned(f"--p 60 --sparsity 3 --n {n} --sigma 2 --eta 0.9")["noise"]["bound"]
    for _ in range(10):
        X = random.standard_normal((n, 60))
        y = X @ beta + 2 * random.standard_normal(n)
        error = Lasso(bound["lambda"] / (2 * n), fit_intercept=False).fit(X, y).coef_ - beta
        left = np.sum((X @ error) ** 2) + 0.1 * bound["lambda"] * np.abs(error[3:]).sum()
        assert bound["rhs"] / 10 < left < bound["rhs"]
        assert bound["l2"] / 5 < np.linalg.norm(error) < bound["l2"]


def test_theorem_4_3_gives_nothing_below_its_least_n(planned):
    least = planned("--p 512 --sparsity 10 --sigma 1")["noise"]["least_n"]
    assert planned(f"--p 512 --sparsity 10 --sigma 1 --n {least - 1}")["noise"]["bound"] is None
    assert planned(f"--p 512 --sparsity 10 --sigma 1 --n {least + 3}")["noise"]["bound"]["delta"] > 0
