"""Known answers, degenerate problems and bad input."""

from dataclasses import replace

import numpy as np
import pytest

import certcheck
from certcheck.errors import InputError
from tests.nuclear.instances import Instance, completion, low_rank, observed, regression


def fully_observed(matrix, rank, lam, y=None):
    instance = observed(matrix, rank, *np.indices(matrix.shape).reshape(2, -1), lam)
    return instance if y is None else replace(instance, y=y.ravel())


def test_section_6_2_needs_its_lambda():
    """With e = UVᵀ as printed, the bound would read 4 ≤ ¼."""
    matrix = np.diag([5.0, 0.0])
    for instance in (fully_observed(matrix, 1, 4.0), Instance(np.eye(4), matrix.ravel(), matrix, 1, 4.0)):
        result = instance.bound(solve=True)
        assert result.verdict == "holds"
        assert result.oracle.lhs == pytest.approx(4)
        assert 4 <= result.oracle.rhs <= 4 + 1e-9
        assert instance.solve().beta_hat == pytest.approx(np.diag([3.0, 0.0]))


@pytest.mark.parametrize(("lam", "rank"), [(1, 3), (3, 2), (7, 1), (11, 0)])
@pytest.mark.parametrize("claimed", range(4))
def test_full_observation_thresholds_the_singular_values(lam, rank, claimed):
    rng = np.random.default_rng(0)
    left, right, values = np.linalg.qr(rng.normal(size=(5, 3))).Q, np.linalg.qr(rng.normal(size=(3, 3))).Q, [5, 3, 1]
    y, candidate = ((left * values)[:, :count] @ right[:count] for count in (3, claimed))
    instance = fully_observed(candidate, claimed, lam, y)
    result = instance.verify()
    assert result.details.rank == claimed
    assert result.claims.support.status == ("holds" if claimed == rank else "fails")
    assert result.claims.support.enters == tuple(range(claimed, rank))
    assert result.claims.support.leaves == tuple(range(rank, claimed))
    assert result.claims.irrepresentable.value == pytest.approx(2 * [*values, 0][claimed] / lam)
    assert result.claims.irrepresentable.vacuous == (claimed == 3)
    solved, exact = instance.solve(), (left * np.maximum(np.subtract(values, lam / 2), 0)) @ right
    assert np.linalg.norm(solved.beta_hat - exact) <= solved.solution.distance + 1e-14 < 1e-9


def test_a_tie_is_not_decided_wrongly():
    """At λ = 2 the second direction is exactly at the threshold."""
    claims = fully_observed(np.diag([5.0, 0]), 1, 2.0, np.diag([5.0, 1])).verify().claims
    assert claims.irrepresentable.status == claims.support.status == "undecided"


def test_many_solutions_are_not_called_unique():
    """Every [[a, t], [t, a]] with |t| ≤ a has the same fit and penalty."""
    for matrix, rank in ((np.ones((2, 2)), 1), (np.eye(2), 2)):
        claims = observed(matrix, rank, [0, 1], [0, 1], 0.5).verify().claims
        assert "holds" not in (claims.unique.status, claims.support.status)


def test_unobserved_row_is_named_and_refutes_recovery():
    matrix = low_rank(np.random.default_rng(1), (6, 7), 1)
    rows, columns = np.indices(matrix.shape).reshape(2, -1)
    result = observed(matrix, 1, rows[rows != 4], columns[rows != 4], 0.1).bound()
    assert (result.details.thin_rows, result.details.thin_columns) == ((4,), ())
    assert (result.claims.irrepresentable.status, result.claims.irrepresentable.evidence) == ("fails", "exact")
    assert "row 4" in result.claims.irrepresentable.reason
    assert result.claims.support.status == "holds"  # the solution has rank 1, with zeros in that row
    assert result.verdict == result.claims.exact_recovery.status == "fails"
    rival = np.zeros(matrix.shape)
    rival.flat[list(result.claims.exact_recovery.competitor.indices)] = result.claims.exact_recovery.competitor.values
    assert np.delete(rival, 4, 0) == pytest.approx(np.delete(matrix, 4, 0))
    assert np.linalg.norm(rival, "nuc") < np.linalg.norm(matrix, "nuc")


def test_separate_blocks_are_explained():
    rows, columns = np.nonzero(np.kron(np.eye(2), np.ones((3, 3))))
    claim = (
        observed(low_rank(np.random.default_rng(2), (6, 6), 1), 1, rows, columns, 0.1).verify().claims.irrepresentable
    )
    assert claim.status == "fails"
    assert "separate blocks" in claim.reason


def test_rank_too_large_for_the_data():
    for instance in (
        completion(0, rank=3, share=0.4),
        completion(0, rank=3, share=0.4, repeats=30),
        regression(0, n=8),
    ):
        result = instance.verify(require="exact_recovery")
        assert (result.claims.irrepresentable.status, result.claims.irrepresentable.evidence) == ("fails", "exact")
        assert result.verdict == "fails"
        assert result.rsc.tangent.upper == 0


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1)])
def test_a_vector_is_a_matrix(shape):
    matrix = np.full(shape, 3.0)
    result = fully_observed(matrix, 1, 1.0).bound()
    assert result.verdict == result.claims.support.status == "holds"
    assert result.estimation.l2 == pytest.approx(0.5)


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_units_do_not_matter(scale):
    for instance in (completion(3), regression(3, n=60)):
        scaled = replace(instance, y=instance.y * scale, matrix=instance.matrix * scale, lam=instance.lam * scale)
        result = scaled.verify()
        assert result.verdict == "holds"
        assert result.claims.irrepresentable.value == pytest.approx(instance.condition())
    assert (
        replace(instance, X=instance.X * scale, matrix=instance.matrix / scale, lam=scale).verify().verdict == "holds"
    )


def test_ill_conditioned_candidate_and_design():
    instance = regression(4, rank=2, n=90, noise=0, lam=1e-7)
    left, _, right = np.linalg.svd(instance.matrix)
    matrix, X = (left[:, :2] * [1, 1e-4]) @ right[:2], instance.X * np.logspace(0, 3, 30)
    instance = replace(instance, X=X, y=X @ matrix.ravel(), matrix=matrix)
    claim = instance.verify().claims.irrepresentable_noiseless
    assert claim.lower <= instance.condition(noisy=False) <= claim.upper < claim.lower * 1.001


def test_windows_and_the_chosen_lambda():
    instance = completion(3, noise=0.05)
    result = instance.verify(lam=None)
    assert (result.verdict, result.problem.lambda_source) == ("holds", "chosen")
    assert replace(instance, lam=result.windows.certificate[0]).condition() == pytest.approx(1, abs=1e-5)


def test_a_fit_by_another_solver_is_cut_at_its_gap():
    instance = completion(3)
    result = instance.verify(instance.solution(), lam=None)
    assert (result.verdict, result.details.rank, result.fit.kind) == ("holds", 1, "solution")
    assert (result.problem.lambda_source, result.problem.lambda_) == ("fitted", pytest.approx(instance.lam, rel=1e-3))
    assert instance.verify(instance.solution(), lam=instance.lam / 2, tool="softimpute").fit.kind == "solution"


def test_only_a_faint_matrix_of_full_rank_is_zero():
    instance = completion(3)
    assert instance.verify(instance.matrix * 1e-12).details.rank == 1
    assert instance.verify(np.random.default_rng(0).normal(size=(8, 7)) * 1e-12).details.rank == 0


def test_rank_threshold_and_factors():
    instance = completion(3)
    blurred = instance.matrix + 1e-3 * np.random.default_rng(0).standard_normal(instance.matrix.shape)
    assert instance.verify(blurred).details.rank == 7
    for result in (instance.verify(blurred, rank=1), instance.verify(blurred, threshold=0.1)):
        assert (result.verdict, result.details.rank) == ("holds", 1)
        assert result.problem.threshold > 1e-3
    left, values, right = np.linalg.svd(instance.matrix)
    result = instance.verify((left[:, :1] * values[0], right[:1].T))
    assert result.claims.irrepresentable.value == pytest.approx(instance.condition())
    assert result.details.incoherence == pytest.approx(max(8 * (left[:, 0] ** 2).max(), 7 * (right[0] ** 2).max()))


def test_intercept():
    for instance in (completion(3), regression(3, n=60)):
        centred = replace(instance, X=instance.X - instance.X.mean(0), y=instance.y - instance.y.mean())
        result = replace(instance, y=instance.y + 9).verify(intercept=True)
        assert result.claims.irrepresentable.value == pytest.approx(centred.condition())


def test_another_target():
    instance = completion(3)
    target = instance.matrix + 0.01 * np.random.default_rng(0).standard_normal(instance.matrix.shape)
    for keywords in ({"beta_star": target}, {"target": "refit"}):
        oracle = instance.bound(solve=True, **keywords).oracle
        assert 0 < oracle.lhs <= oracle.rhs


@pytest.mark.parametrize("instance", [completion(3, noise=0, repeats=5), regression(3, n=26, noise=0)])
def test_basis_pursuit(instance):
    result = instance.solve(lam=None, noise_free=True)
    assert (result.verdict, result.details.rank) == ("holds", 1)
    assert np.linalg.norm(result.beta_hat - instance.matrix) <= result.solution.distance < 1e-7


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [({"rank": 9}, "at most 7"), ({"rank": 2}, "has rank 1"), ({"rank": 1, "threshold": 1}, "one of them")],
)
def test_bad_options(keywords, cause):
    with pytest.raises(InputError, match=cause):
        completion(3).verify(**keywords)


def test_bad_problems():
    with pytest.raises(InputError, match="matrix"):
        certcheck.verify(np.eye(4), np.ones(4), np.ones(4), regularizer="nuclear")
    with pytest.raises(InputError, match="Xβ = y"):
        completion(3, repeats=5).solve(lam=None, noise_free=True)


@pytest.mark.parametrize(("values", "rank"), [([1e6, 1.5, 0.1, 0], 2), ([3, 2, 0.50001, 0.1], 3)])
def test_a_solution_keeps_its_small_singular_values(values, rank):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4))).Q
    y, objective = (turn * values) @ turn.T, {"regularizer": "nuclear", "lam": 1}
    result = certcheck.verify(None, y, certcheck.solve(None, y, **objective).beta_hat, **objective)
    assert (result.details.rank, result.claims.support.status) == (rank, "holds")


def test_a_large_intercept_does_not_make_the_candidate_look_like_zero():
    rng = np.random.default_rng(0)
    X, matrix = rng.normal(size=(30, 2, 3)), rng.normal(size=(2, 3))
    y = np.tensordot(X, matrix) + 1e9
    assert certcheck.verify(X, y, matrix, regularizer="nuclear", lam=1, intercept=True).details.rank == 2
