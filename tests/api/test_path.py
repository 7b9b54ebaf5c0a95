import numpy as np
import pytest
from sklearn.linear_model import lasso_path

import certcheck
from certcheck.api.path import verify_path
from certcheck.designs.storage import ArrayStorage
from certcheck.io.inputs import Inputs
from certcheck.options import Options


@pytest.fixture(scope="module")
def path():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 400))
    y = X[:, :8] @ rng.normal(size=8) + rng.normal(size=150)
    alphas, coefficients, _ = lasso_path(X, y, alphas=np.geomspace(1.2, 0.15, 25), tol=1e-10)
    return Inputs(ArrayStorage(X), y, path=(coefficients, alphas), parameters={"alpha": alphas[0]}), X


def test_each_fit_gets_its_own_answer_and_ten_share_a_pass(path):
    inputs, X = path
    results = verify_path(inputs, Options(intercept=False))
    assert results[-1].passes == 3
    for result, beta, alpha in zip(results, inputs.path[0].T, inputs.path[1], strict=True):
        alone = certcheck.verify(X, inputs.y, beta, lam=300 * alpha)
        assert (result.verdict, result.problem.lambda_) == ("holds", alone.problem.lambda_)
        assert result.claims.irrepresentable.value == pytest.approx(alone.claims.irrepresentable.value)


def test_a_path_brings_its_own_lambdas(path):
    with pytest.raises(certcheck.InputError, match="Leave out --lambda"):
        verify_path(path[0], Options(lam=1.0))
