"""Small problems whose answers are known by hand, or published."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

import certcheck


def noise_free(X, beta, command=certcheck.verify, **keywords):
    return command(np.array(X, float), np.array(X, float) @ beta, np.array(beta, float), **keywords)


def test_the_condition_can_hold_while_the_lasso_picks_other_features():
    X = [[1, 0, 2], [0, 1, -2], [0, 0, 1]]
    claims = noise_free(X, [10, 1, 0], lam=14).claims
    assert (claims.irrepresentable.status, claims.irrepresentable.value) == ("holds", pytest.approx(0, abs=1e-14))
    assert (claims.support.status, claims.support.enters, claims.support.leaves) == ("fails", (2,), (1,))
    assert certcheck.solve(np.array(X), [10, 1, 0], lam=14).beta_hat == pytest.approx([1, 0, 1])


def test_the_condition_can_hold_while_a_group_enters():
    X, keywords = [[1, 0, 4], [0, 2, -6], [0, 0, 1]], {"lam": 10, "regularizer": "group", "groups": [0, 0, 1]}
    claims = noise_free(X, [3, 4, 0], **keywords).claims
    assert (claims.irrepresentable.status, claims.irrepresentable.value) == ("holds", pytest.approx(0, abs=1e-14))
    assert (claims.support.status, claims.support.enters) == ("fails", (2,))
    solution = certcheck.solve(np.array(X), [3, 8, 0], **keywords).beta_hat
    assert solution == pytest.approx([1.223, 2.608, -0.087], abs=1e-3)


def test_the_condition_can_fail_while_basis_pursuit_recovers():
    claims = noise_free([[1, 2, 2], [0, 2, 3]], [1, 0, 0], certcheck.bound, lam=1).claims
    assert (claims.irrepresentable.status, claims.irrepresentable.value) == ("fails", pytest.approx(2))
    assert (claims.exact_recovery.status, claims.exact_recovery.value) == ("holds", pytest.approx(0.4))
    assert claims.exact_recovery.witness == pytest.approx((1, -0.8))


def test_the_noise_on_the_support_counts():
    """Corollary 4.4 as printed leaves out ã. It would pass here, and bound 4 by 1."""
    result = certcheck.verify(np.array([[1, 1], [0, 1]]), [7, -3], [5, 0], lam=2)
    assert result.claims.irrepresentable.value == pytest.approx(2)
    assert result.oracle.rhs is None


@pytest.mark.parametrize(("signs", "value"), [([1, 1, 0], 4 / 3), ([-1, 1, 0], 0)])
def test_zhao_and_yu(signs, value):
    X = [[1, 0, 2 / 3], [0, 1, 2 / 3], [0, 0, 1 / 3]]
    assert noise_free(X, signs, lam=0.1).claims.irrepresentable_noiseless.value == pytest.approx(value, abs=1e-14)


def test_zou():
    covariance = np.full((4, 4), -0.39)
    covariance[3] = covariance[:, 3] = 0.23
    np.fill_diagonal(covariance, 1)
    result = noise_free(np.linalg.cholesky(covariance).T, [5.6, 5.6, 5.6, 0], lam=1)
    assert result.claims.irrepresentable.value == pytest.approx(3.136364, abs=1e-6)


def test_diabetes():
    X, y = load_diabetes(return_X_y=True)
    result = certcheck.verify(X, y, Lasso().fit(X, y).coef_, tool="sklearn", lam=1)
    assert (result.problem.lambda_, result.verdict) == (884, "holds")
    assert result.claims.irrepresentable.value == pytest.approx(0.8609, abs=5e-5)
    assert result.claims.irrepresentable_noiseless.value == pytest.approx(0.6998, abs=5e-5)
