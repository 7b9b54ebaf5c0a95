"""The brackets against enumeration, CVXPY and rationals, and their widths."""

from dataclasses import replace
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_diabetes

from certcheck.numerics.ball import Ball
from certcheck.solvers.rsc import cone
from tests.effort import THOROUGH
from tests.rsc.cones import NORMS, enumerated, grouped, instance, tiny

pytestmark = pytest.mark.usefixtures("ieee")


def gaussian(n, p, seed=0):
    return np.random.default_rng(seed).standard_normal((n, p))


def ratios(case, tight=False):
    brackets = case.brackets(tight)
    assert all(0 < bracket.lower <= bracket.upper for bracket in brackets.values())
    return {norm: bracket.upper / bracket.lower for norm, bracket in brackets.items()}


def assert_brackets(brackets, exact):
    for norm in NORMS:
        assert brackets[norm].lower <= exact[norm] * (1 + 1e-8)
        assert brackets[norm].upper >= exact[norm] * (1 - 1e-8) - 1e-12


@settings(max_examples=40 if THOROUGH else 12)
@given(st.integers(0, 2**32))
def test_tiny_cones_are_bracketed_and_positive_whenever_the_constant_is(seed):
    case = tiny(seed)
    brackets, exact = case.brackets(), enumerated(case)
    assert_brackets(brackets, exact)
    for norm in NORMS:
        assert (brackets[norm].lower > 0) == (exact[norm] > 1e-12)
        assert brackets[norm].upper <= 1.25 * exact[norm] + 1e-6


@pytest.mark.parametrize("seed", range(3 if THOROUGH else 1))
def test_a_tight_search_stays_below_the_exact_constant(seed):
    case = instance(gaussian(4, 5, seed), [0], 1.5, weights=[1, 0.5, 2, 1, 1.5])
    brackets, exact = case.brackets(tight=True), enumerated(case)
    assert_brackets(brackets, exact)
    assert brackets["l2"].lower >= exact["l2"] / 1.5


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_brackets_hold_for_every_sign_and_width_in_the_balls(seed):
    case, rng = tiny(seed), np.random.default_rng(seed)
    sign, width = case.sign.widened(0.05), case.width.widened(0.03)
    brackets = replace(case, sign=sign, width=width).brackets()
    for end in (-0.03, 0.03):
        corner = case.sign.mid + rng.choice([-0.05, 0.05], sign.shape)
        assert_brackets(brackets, enumerated(replace(case, sign=Ball.of(corner), width=case.width + end)))


def test_groups_agree_with_cvxpy_where_the_problem_is_convex():
    """With one column in T, the constant for the support is a least squares problem over a ball."""
    rng = np.random.default_rng(0)
    groups = np.append(0, rng.permutation(np.repeat([1, 2, 3, 4], [1, 2, 3, 4])))
    case = instance(gaussian(8, 11), [0], 2.0, groups=groups, mix=rng)
    scale, b = case.restriction.problem.penalty.scale.times(np.eye(11)), cp.Variable(11)
    seminorm = sum(cp.norm(scale[groups == group] @ b) for group in range(1, 5))
    exact = cp.Problem(cp.Minimize(2 * cp.sum_squares(case.X @ b)), [b[0] == -1, 2 * seminorm <= 1]).solve()
    bracket = case.brackets()["support"]
    assert 0.99 * exact <= bracket.lower <= exact * (1 + 1e-6)
    assert exact * (1 - 1e-6) <= bracket.upper <= 1.001 * exact


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9, 1e-12, 1e-15])
@pytest.mark.parametrize("width", [0.5, 1.001])
def test_rounding_is_accounted_for_when_columns_nearly_cancel(gap, width):
    X = gaussian(6, 1) + gap * gaussian(6, 2, seed=1)
    first, second = ([Fraction(value) for value in column] for column in X.T)
    best = min(sum(a * b for a, b in zip(first, second, strict=True)) / sum(b * b for b in second), 1 / Fraction(width))
    exact = 2 * sum((a - best * b) ** 2 for a, b in zip(first, second, strict=True))
    bracket = instance(X, [0], width).brackets()["support"]
    assert Fraction(bracket.lower) <= exact <= Fraction(bracket.upper)
    assert bracket.lower > 0 or gap < 1e-10


@pytest.mark.parametrize("margin", [1e-2, 1e-4])
def test_a_cone_that_barely_misses_the_null_space_has_a_positive_bound(margin):
    X = gaussian(12, 30)
    theta = cp.Variable(12)
    critical = cp.Problem(cp.Minimize(cp.norm_inf(X[:, 2:].T @ theta)), [X[:, :2].T @ theta == [1, -1]]).solve()
    assert all(bracket.lower > 0 for bracket in instance(X, [0, 1], critical * (1 + margin)).brackets().values())


def toeplitz(n, p):
    return gaussian(n, p) @ np.linalg.cholesky(0.7 ** np.abs(np.subtract.outer(range(p), range(p)))).T


@pytest.mark.parametrize(
    "build",
    [
        lambda: instance(gaussian(60, 100), [3, 40, 77]),
        lambda: instance(toeplitz(60, 100), [3, 40, 77]),
        lambda: instance(gaussian(50, 60), [0, 1], groups=np.arange(60) % 20),
        lambda: instance(load_breast_cancer().data, [1, 4, 13, 22, 27], intercept=True),
        lambda: grouped(0),
        lambda: instance(load_diabetes().data, [0, 2, 4, 7, 8], 0.2),
    ],
    ids=["gaussian", "toeplitz", "groups", "raw breast cancer", "unequal groups", "a cone that hardly binds"],
)
def test_brackets_are_narrow(build):
    default, tight = ratios(build()), ratios(build(), tight=True)
    assert max(default["support"], default["l1"]) <= 1.35
    assert max(tight["support"], tight["l1"]) <= 1.25
    assert tight["l2"] <= 1.5


@pytest.mark.parametrize("sign", [Ball.of([1e-5, -2e-5, 1e-5]), Ball(np.zeros(3), np.full(3, 1e-13))])
def test_the_cone_of_a_fit_is_nearly_the_tangent_space(sign):
    case = instance(gaussian(40, 80), [0, 1, 2], 0.02, sign=sign)
    assert max(ratios(case).values()) <= 1.02
    assert case.brackets()["l2"].lower == pytest.approx(2 * np.linalg.norm(case.X[:, :3], -2) ** 2, rel=0.01)


@pytest.mark.parametrize("tight", [False, True])
def test_with_no_inactive_block_the_constant_is_an_eigenvalue(tight):
    case = instance(gaussian(9, 3), [0, 1, 2], intercept=True)
    brackets, exact = case.brackets(tight), enumerated(case)
    assert_brackets(brackets, exact)
    assert brackets["support"].lower == pytest.approx(2 * np.linalg.norm(case.X, -2) ** 2)


@pytest.mark.parametrize(
    "case",
    [
        instance(gaussian(3, 8), [0, 1, 2, 3, 4]),
        instance(gaussian(9, 4)[:, [0, 0, 1, 2, 3]], [0, 1]),
        instance(gaussian(9, 4) * [0, 1, 1, 1], [0, 1]),
        instance(gaussian(15, 80), list(range(8))),
    ],
    ids=["wide support", "twins in T", "a zero column in T", "a null direction off T"],
)
def test_a_null_direction_gives_a_bracket_at_zero(case):
    for bracket in case.brackets().values():
        assert bracket.lower == 0
        assert bracket.upper < 1e-8


@pytest.mark.parametrize("unit", [1e-120, 1e90])
def test_units_do_not_matter(unit):
    plain, scaled = (instance(gaussian(20, 30) * factor, [0, 1]).brackets() for factor in (1, unit))
    for norm in NORMS:
        assert scaled[norm].lower / unit**2 == pytest.approx(plain[norm].lower, rel=0.02)
        assert scaled[norm].upper / unit**2 == pytest.approx(plain[norm].upper, rel=0.02)


@pytest.mark.parametrize("shape", [(60, 400), (600, 40)])
def test_a_working_set_far_smaller_than_the_design_still_gives_a_bracket(shape, monkeypatch):
    X = gaussian(*shape)
    whole = instance(X, [0, 1, 2]).brackets()
    monkeypatch.setattr(cone, "WORKING_ENTRIES", X.size // 5)
    for norm, bracket in instance(X, [0, 1, 2]).brackets().items():
        assert whole[norm].lower / (10 if norm == "l2" else 1.5) <= bracket.lower <= whole[norm].upper
        assert whole[norm].lower <= bracket.upper <= 1.5 * whole[norm].upper


def test_results_repeat():
    assert grouped(1).brackets() == grouped(1).brackets()
