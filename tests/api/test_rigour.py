"""Against rational arithmetic, where float64 alone gives wrong verdicts."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certcheck
from certcheck.numerics import rational
from tests.referee import Case, exact_lasso

seeds = st.integers(0, 2**32)


def collinear_case(seed, condition):
    rng = np.random.default_rng(seed)
    left, _, right = np.linalg.svd(rng.normal(size=(14, 3)), full_matrices=False)
    X = np.column_stack([(left * np.geomspace(1, 1 / condition, 3)) @ right, rng.normal(size=(14, 5)) / 8])
    beta = np.append(rng.choice([-1.0, 1.0], 3), np.zeros(5))
    if seed % 2:  # outsiders near the strong directions, so that the value stays moderate
        X[:, 3:] = X[:, :3] @ rng.normal(size=(3, 5)) / 3 + X[:, 3:] / condition
    return Case(X, X @ beta + 1e-3 * rng.normal(size=14), beta, 10 ** rng.uniform(-3, 0), intercept=seed % 3 == 0)


def borderline_case(seed):
    """One outsider is scaled until (21) is within a few units in the last place of 1."""
    rng = np.random.default_rng(seed)
    X, beta = rng.normal(size=(12, 4)), np.array([3.0, -2.0, 4.0, 0.0])
    case = Case(X, X @ beta + 0.1 * rng.normal(size=12), beta, 1.5, intercept=seed % 2 == 0)
    for _ in range(3):
        X[:, 3] = [float(Fraction(entry) / exact_lasso(case).value) for entry in X[:, 3]]
    return case


def check(case, must_decide):
    truth, result = exact_lasso(case), certcheck.verify(*case.arguments, **case.keywords)
    claims = result.claims
    allowed = set() if must_decide else {"undecided"}
    for claim, value in ((claims.irrepresentable, truth.value), (claims.irrepresentable_noiseless, truth.noiseless)):
        assert claim.lower is None or claim.lower <= value <= claim.upper
        assert claim.status in allowed | {"holds" if value < 1 else "fails"}
    if truth.value != 1:
        assert claims.support.status in allowed | {"holds" if truth.value < 1 and truth.keeps_signs else "fails"}
    for route in (result.oracle.routes.tangent, result.oracle.routes.rsc):
        assert route.rhs is None or (truth.rhs <= route.rhs and truth.value <= route.eta)
    for end in filter(np.isfinite, result.windows.certificate or ()):
        assert exact_lasso(replace(case, lam=end)).value < 1
    for end in filter(np.isfinite, result.windows.support or ()):
        assert exact_lasso(replace(case, lam=end)).keeps_signs
    return result


@given(seeds, st.sampled_from([1e4, 1e7, 1e10, 1e12, 1e13, 1e16]))
@settings(max_examples=120)
def test_nearly_collinear_supports(seed, condition):
    check(collinear_case(seed, condition), must_decide=True)


@given(seeds)
def test_values_within_rounding_of_one(seed):
    case = borderline_case(seed)
    assert abs(exact_lasso(case).value - 1) < 1e-13
    assert check(case, must_decide=True).claims.irrepresentable.evidence == "exact"


@pytest.mark.parametrize("seed", range(20))
def test_without_exact_arithmetic_the_answer_is_undecided_not_wrong(seed, monkeypatch):
    monkeypatch.setattr(rational, "LARGEST_ENTRY_COUNT", 0)
    assert check(borderline_case(seed), must_decide=False).claims.irrepresentable.status == "undecided"
    check(collinear_case(seed, 10.0 ** (4 + seed // 2)), must_decide=False)


@pytest.mark.parametrize(("entry", "status"), [(1 - 2.0**-53, "holds"), (1.0, "fails"), (1 + 2.0**-52, "fails")])
def test_one_unit_in_the_last_place_decides(entry, status):
    X = np.array([[1.0, entry], [0.0, 1.0]])
    claims = certcheck.verify(X, [5.0, 0.0], [5.0, 0.0], lam=2).claims
    assert claims.irrepresentable.status == status
    assert claims.support.status == ("holds" if entry <= 1 else "fails")  # at exactly 1 the solution is still unique


@given(seeds)
@settings(max_examples=150)
def test_small_integer_designs_are_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    X, beta = rng.integers(-1, 2, (4, 6)).astype(float), np.append(rng.choice([-2.0, 3.0], 2), np.zeros(4))
    case = Case(X, X @ beta + rng.integers(-1, 2, 4) * (seed % 2), beta, float(rng.choice([1, 2, 4])))
    if exact_lasso(case) is None:
        assert certcheck.verify(*case.arguments, **case.keywords).claims.support.status == "fails"
    else:
        assert check(case, must_decide=True).claims.support.status != "undecided"


@given(seeds, st.sampled_from([1e-300, 1e-170, 1e-90, 1, 1e90]), st.sampled_from([1e-300, 1e-160, 1e-70, 1, 1e90]))
def test_extreme_scales(seed, design_scale, signal_scale):
    case = collinear_case(seed, 3.0)
    lam = float(np.clip(case.lam * design_scale * signal_scale, 1e-300, 1e300))
    check(replace(case, X=case.X * design_scale, y=case.y * signal_scale, lam=lam), must_decide=True)
