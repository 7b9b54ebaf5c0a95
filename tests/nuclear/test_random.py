"""Random problems, passing and failing, against dense algebra and CVXPY."""

import numpy as np
import pytest

from tests.effort import THOROUGH
from tests.nuclear.instances import varied

SLACK = 1e-4  # the referee's accuracy


@pytest.mark.parametrize("seed", range(400 if THOROUGH else 40))
def test_every_claim_and_bound(seed):
    instance = varied(seed)
    result, solution = instance.bound(), instance.solution()
    claims, lam, step = result.claims, instance.lam, (solution - instance.matrix).ravel()

    strengths = np.linalg.svd(instance.X @ (basis := instance.tangent_basis()), compute_uv=False)
    if len(strengths) == basis.shape[1] and strengths[-1] > 1e-8:
        for claim, noisy in ((claims.irrepresentable, True), (claims.irrepresentable_noiseless, False)):
            truth = instance.condition(noisy=noisy)
            assert claim.value == pytest.approx(truth, rel=1e-6)
            assert claim.lower - 1e-9 <= truth <= claim.upper + 1e-9
            assert claim.status == ("holds" if truth < 1 else "fails")
        assert result.rsc.tangent.lower <= 2 * strengths[-1] ** 2 <= result.rsc.tangent.upper * (1 + 1e-9)
        assert result.rsc.tangent.lower == pytest.approx(2 * strengths[-1] ** 2, rel=1e-2)
    else:
        assert claims.irrepresentable.status != "holds"

    rank = instance.rank + len(claims.support.enters) - len(claims.support.leaves)
    values = np.append(np.linalg.svd(solution, compute_uv=False), 0)
    assert claims.support.status == ("holds" if rank == instance.rank else "fails")
    assert values[rank] < SLACK
    assert not rank or values[rank - 1] > values[rank] * 10

    mass = np.linalg.norm(instance.off(solution), "nuc")
    for route in vars(result.oracle.routes).values():
        if route and route.rhs is not None:
            assert np.sum((instance.X @ step) ** 2) + (1 - route.eta) * lam * mass <= route.rhs + SLACK
    for route in vars(result.estimation.routes).values():
        if route.l2 is not None:
            assert np.linalg.norm(step) <= route.l2 + 10 * SLACK
            assert mass <= route.off_support + SLACK

    for bracket in filter(None, (result.rsc.support, result.rsc.l2)):
        assert bracket.lower <= bracket.upper
    if claims.irrepresentable.status == claims.irrepresentable_noiseless.status == "holds":
        # Noise can narrow η − η̃ until the cone holds a null direction, and then the constant is 0.
        assert result.rsc.support.lower > 0 or (result.rsc.cone == "noisy" and result.rsc.support.upper < 1e-12)


@pytest.mark.parametrize("seed", [1, 2, 7, 9, 12, 17, 19, 21])
def test_least_gauge_is_bracketed(seed):
    instance = varied(seed)
    claim, truth = instance.verify(require="exact_recovery").claims.exact_recovery, instance.least_gauge()
    assert claim.lower - 1e-6 <= truth <= claim.upper + 1e-6
    assert claim.value == pytest.approx(truth, rel=1e-3)
    assert claim.status == ("holds" if truth < 1 else "fails")


@pytest.mark.parametrize("seed", range(12))
def test_solve(seed):
    instance = varied(seed)
    result = instance.solve()
    assert result.verdict == result.claims.unique.status == "holds"
    assert result.solution.distance < 1e-6
    assert result.beta_hat == pytest.approx(instance.solution(), abs=10 * SLACK)
