import numpy as np
import pytest
from scipy import sparse

import certcheck
from tests.analysis.models import chain


def denoise(command, y, *candidate, **keywords):
    return command(sparse.eye_array(len(y), format="csr"), y, *candidate, **{"regularizer": "tv", **keywords})


def test_the_printed_condition_would_pass_a_false_bound():
    """With e projected on T, (21) would be 0.5, and the oracle inequality would read 14 ≤ 8."""
    y, candidate = [0, 9, 11, 20], [0, 10, 10, 20]
    result = denoise(certcheck.bound, y, candidate, lam=4, solve=True)
    claim = result.claims.irrepresentable
    assert (claim.status, claim.worst[0].name) == ("fails", "edge 1–2")
    assert claim.lower <= 1.5 <= claim.upper < claim.lower + 1e-12
    assert (result.claims.support.status, result.claims.support.enters) == ("fails", (1,))
    assert result.oracle.routes.tangent.rhs is None
    assert result.oracle.lhs <= result.oracle.rhs
    assert denoise(certcheck.solve, y, lam=4).beta_hat == pytest.approx([2, 9, 11, 18])


def test_windows_of_one_jump():
    """The flow in each half is 1/2 ± 2/λ, and the jump of 8 closes at λ = 16."""
    windows = denoise(certcheck.verify, [-1, 1, 8, 8], [0, 0, 8, 8], lam=5).windows
    assert windows.certificate == pytest.approx((4, np.inf))
    assert windows.support == pytest.approx((4, 16))


def test_a_jump_in_the_wrong_direction_fails():
    support = denoise(certcheck.verify, [0, 0, 8, 8], [5, 5, 1, 1], lam=1, feature_names=list("abcd")).claims.support
    assert (support.status, support.flips_names) == ("fails", ("b – c",))


def test_the_best_split():
    result = certcheck.verify(
        np.eye(3), [12, 4.5, 0], [10, 3, 0], regularizer="mixed", group_size=3, lam=4, lam_group=5
    )
    assert (result.fit.kind, result.claims.support.status) == ("solution", "holds")  # so e = (4, 3, 0)
    assert result.details.acting_groups == ("group 0",)
    assert result.details.sparse_part.values == pytest.approx([6])
    assert result.details.group_part.values == pytest.approx([4, 3])


@pytest.mark.parametrize(("lam_group", "support"), [(2, range(5)), (np.nextafter(2, 3), range(4))])
def test_a_group_acts_as_one_from_exactly_the_tie(lam_group, support):
    point = [1, 2, 3, 4, 0]
    result = certcheck.verify(np.eye(5), point, point, regularizer="mixed", group_size=5, lam=1, lam_group=lam_group)
    assert result.problem.support == tuple(support)


def test_the_sparse_group_lasso_thresholds_twice():
    result = certcheck.solve(
        np.eye(5), [4, -5, 0.5, 1.5, 1.5], regularizer="sparse_group", group_size=3, lam=2, lam_group=2
    )
    assert result.beta_hat == pytest.approx([2.4, -3.2, 0, 0, 0], abs=1e-12)
    assert (result.verdict, result.problem.support) == ("holds", (0, 1))


@pytest.mark.parametrize("name", ["mixed", "sparse_group"])
def test_a_fit_at_another_lambda_names_both(name):
    keywords, y = {"regularizer": name, "group_size": 3}, [9, -7, 8, 0.1, 6, 0]
    fit = certcheck.solve(np.eye(6), y, lam=2, lam_group=3, **keywords).beta_hat
    result = certcheck.verify(np.eye(6), y, fit, lam=4, lam_group=6, **keywords)
    assert result.fit.suggested_flags == "--lambda 2 --lambda-group 3"


def test_an_intercept_makes_the_level_of_a_denoised_signal_arbitrary():
    result = denoise(certcheck.verify, [0, 1, 8, 8], [0, 0, 8, 8], lam=3, intercept=True)
    assert {(claim.status, claim.evidence) for claim in (result.claims.unique, result.claims.support)} == {
        ("fails", "exact")
    }


def test_any_other_operator_is_labelled_numerical():
    line = np.arange(8) / 3
    result = denoise(certcheck.verify, line, line, regularizer="analysis", D=np.diff(chain(8), axis=0), lam=1)
    assert (result.verdict, result.problem.support) == ("holds", ())
    assert {result.evidence, *(claim.evidence for claim in vars(result.claims).values())} == {"numerical"}


def test_a_long_chain_with_thousands_of_jumps_is_solved_and_proven():
    y = np.random.default_rng(0).standard_normal(30_000)
    result = denoise(certcheck.solve, y, lam=1)
    flow, jumps = np.cumsum(result.beta_hat - y)[:-1] * 2, np.diff(result.beta_hat)
    assert (result.verdict, len(result.problem.support)) == ("holds", np.count_nonzero(jumps))
    assert np.abs(flow).max() < 1 + 1e-9
    assert flow[jumps != 0] == pytest.approx(np.sign(jumps[jumps != 0]))


def test_denoising_is_strongly_convex_whatever_the_noise():
    result = denoise(certcheck.verify, [-1, 1, 8, 8], [0, 0, 8, 8], lam=3)
    assert (result.rsc.support.lower, result.rsc.support.upper) == pytest.approx((2, 2))
