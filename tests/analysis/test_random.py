"""Every structure against the dense referee, on 100 problems each with CERTCHECK_THOROUGH=1."""

from dataclasses import replace

import numpy as np
import pytest

from tests.analysis.problems import KINDS, draw
from tests.effort import THOROUGH

pytestmark = [
    pytest.mark.parametrize("seed", range(100 if THOROUGH else 2)),
    pytest.mark.parametrize("kind", KINDS),
    pytest.mark.filterwarnings("ignore:Solution may be inaccurate"),
]
SLACK = 1e-4  # the referee's solution is only this accurate


def assert_encloses(claim, truth):
    assert (claim.lower, claim.value, claim.upper) == pytest.approx([truth] * 3, rel=1e-6, abs=1e-6)
    assert claim.lower - 1e-7 <= truth <= claim.upper + 1e-7
    assert abs(truth - 1) < 1e-6 or claim.status == ("holds" if truth < 1 else "fails")


def test_bound(kind, seed):
    instance = draw(kind, seed)
    result, solution = instance.run("bound"), instance.solution
    claims, error = result.claims, solution - instance.point
    assert result.evidence == ("numerical" if kind == "trend" else "enclosed")
    assert_encloses(claims.irrepresentable, instance.irrepresentable(instance.lam))
    assert_encloses(claims.irrepresentable_noiseless, instance.irrepresentable(np.inf))
    least = instance.least_gauge()
    assert claims.exact_recovery.lower - 1e-6 <= least == pytest.approx(claims.exact_recovery.upper, abs=1e-5)
    assert abs(least - 1) < 1e-4 or claims.exact_recovery.status == ("holds" if least < 1 else "fails")

    fit, mass, routes = np.sum((instance.X @ error) ** 2), instance.mass(solution), result.oracle.routes
    assert (routes.global_.status == "holds") == (least < 1) or abs(least - 1) < 1e-4
    for route in (routes.tangent, routes.global_, routes.rsc):
        assert route.rhs is None or fit + (1 - route.eta) * instance.lam * mass <= route.rhs * (1 + SLACK) + SLACK
    for estimate in vars(result.estimation.routes).values():
        assert estimate.l2 is None or np.linalg.norm(error) <= estimate.l2 + SLACK
        assert estimate.off_support is None or mass <= estimate.off_support + SLACK
    assert claims.support.status != "undecided"
    assert claims.support.status == "fails" or mass < SLACK


def test_solve_and_read_back(kind, seed):
    instance = draw(kind, seed)
    result = instance.run("solve")
    assert (result.verdict, result.claims.unique.status) == ("holds", "holds")
    assert result.solution.distance < 1e-6
    assert result.beta_hat.ravel() == pytest.approx(instance.solution, abs=5 * SLACK)
    again = replace(instance, point=result.beta_hat).run("verify")
    assert (again.claims.support.status, again.fit.kind) == ("holds", "solution")
    planted = instance.run("verify")
    assert planted.claims.support.status == "fails" or planted.problem.support == result.problem.support
    changes = planted.claims.support
    assert {*planted.problem.support, *changes.enters} - {*changes.leaves} == {*result.problem.support}


def test_a_strict_certificate_gives_restricted_strong_convexity(kind, seed):
    instance = draw(kind, seed, noise=0.0)
    result = instance.run("verify")
    assert result.claims.irrepresentable.status != "holds" or 0 < result.rsc.support.lower <= result.rsc.support.upper
    lowest = np.linalg.svd(instance.X @ instance.face.basis, compute_uv=False).min(initial=np.inf)
    assert result.rsc.tangent.lower == pytest.approx(2 * lowest**2)
