"""Every verdict and bound against a tightly solved reference. CERTCHECK_THOROUGH=1 runs 200 problems of each loss."""

import numpy as np
import pytest

from certcheck.api.bound import bound
from certcheck.api.solve import solve
from certcheck.api.verify import verify
from tests.effort import THOROUGH
from tests.glm.reference import random_case

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")

SEEDS = range(200 if THOROUGH else 6)
LOSSES = pytest.mark.parametrize("loss", ["logistic", "poisson"])


def candidate(case, seed):
    """The planted signal, or a loose fit."""
    if seed // 2 % 2:
        return case.solution * np.random.default_rng(seed).uniform(0.99, 1.01, len(case.planted))
    return case.planted


def has_support(case, whole):
    if case.grouped:
        return np.array_equal(case.inactive(whole), case.inactive(case.solution))
    return np.array_equal(np.sign(case.sign(whole)), np.sign(case.sign(case.solution)))


def check_claims(case, whole, result):
    claims, solution = result.claims, case.solution
    assert claims.support.status == ("holds" if has_support(case, whole) else "fails")
    assert claims.unique.status == "holds"
    assert claims.support.changes_proven
    own, found = (case.tangent(each)[:-1] for each in (whole, solution))
    assert claims.support.enters == tuple(np.flatnonzero(found & ~own))
    assert claims.support.leaves == tuple(np.flatnonzero(own & ~found))
    assert claims.irrepresentable_noiseless.value == pytest.approx(case.noiseless(whole), abs=1e-8)
    if (certificate := case.certificate(whole)) is None:
        assert (claims.irrepresentable.status, claims.irrepresentable.value) == ("fails", None)
        return
    value = case.gauge(case.derivatives(certificate)[1], whole) / case.lam
    assert claims.irrepresentable.status == ("holds" if value < 1 else "fails")
    assert claims.irrepresentable.lower - 1e-11 <= value <= claims.irrepresentable.upper + 1e-11
    assert claims.irrepresentable.upper - claims.irrepresentable.lower < 1e-6
    if value < 1:  # Theorem 3.1
        mass = (1 - value) * case.lam * case.mass(solution, whole)
        left = case.divergence(whole, solution) + case.divergence(solution, certificate) + mass
        assert left <= result.details.divergence + 1e-9


@LOSSES
@pytest.mark.parametrize("seed", SEEDS)
def test_bound(loss, seed):
    case = random_case(loss, seed)
    whole, solution = candidate(case, seed), case.solution
    target = whole
    if seed % 3 == 0 and not case.intercept:
        target = whole + np.append(np.random.default_rng(seed).normal(0, 0.02, len(whole) - 1), 0)
    result = bound(*case.request(whole, target[:-1], solve=True))
    check_claims(case, whole, result)
    distance = np.linalg.norm((solution - target)[:-1])
    assert distance - 1e-12 <= result.estimation.l2 <= distance + 1e-6
    assert result.estimation.off_support >= case.mass(solution, whole) - 1e-12
    routes = result.oracle.routes
    for route in (routes.tangent, routes.global_):
        if route.status == "holds":
            left = case.divergence(solution, target) + (1 - route.eta) * case.lam * case.mass(solution, whole)
            assert route.lhs == pytest.approx(left, abs=1e-7)
            assert left <= route.rhs + 1e-11
    assert (routes.tangent.status == "holds") == (result.claims.irrepresentable.status == "holds")
    assert routes.global_.status == result.claims.exact_recovery.status
    assert routes.tangent.rhs is None or routes.global_.rhs <= routes.tangent.rhs


@LOSSES
@pytest.mark.parametrize("seed", SEEDS)
def test_verify_and_solve(loss, seed):
    case = random_case(loss, seed)
    whole = candidate(case, seed + 2)
    result = verify(*case.request(whole))
    check_claims(case, whole, result)
    if result.claims.support.status == "holds":
        assert result.passes <= 2
    value = case.derivatives(whole)[0] + case.lam * case.weights @ case.sizes(whole)
    least = case.derivatives(case.solution)[0] + case.lam * case.weights @ case.sizes(case.solution)
    assert value - least <= result.fit.duality_gap + 1e-9

    solved = solve(*case.request(whole))
    assert solved.verdict == "holds"
    assert np.linalg.norm(solved.beta_hat - case.solution[:-1]) <= solved.solution.distance + 1e-12 < 1e-7
    assert (solved.solution.intercept or 0.0) == pytest.approx(case.solution[-1], abs=1e-9)
    assert solved.solution.objective == pytest.approx(least)
    assert solved.solution.duality_gap < 1e-8
