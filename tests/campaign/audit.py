"""Hold every verdict and interval of a result against rational arithmetic. A lie raises AssertionError."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from tests.campaign.hard_problems import precise_group_value
from tests.referee import exact_data, exact_lasso, fractions, is_positive_definite, solve_exactly


def agrees(claim, truth):
    assert claim.status in ("undecided", "holds" if truth else "fails"), claim


def audit(case, result):
    if case.groups is not None:
        return audit_values(result, precise_group_value(case, True), precise_group_value(case, False))
    claims, tangent = result.claims, exact_lasso(case)
    if tangent is None:
        agrees(claims.irrepresentable, False)
        agrees(claims.support, False)
        return agrees(claims.exact_recovery, False)
    audit_values(result, tangent.value, tangent.noiseless)
    audit_windows(case, result.windows)
    audit_tangent_constant(case, result.rsc.tangent)
    assert result.oracle.routes.tangent.rhs is None or tangent.rhs <= result.oracle.routes.tangent.rhs
    if tangent.value != 1:
        agrees(claims.support, tangent.value < 1 and tangent.keeps_signs)
    if tangent.value == 1 or result.command == "bound":
        solutions = basic_solutions(case)
        agrees(claims.unique, len(solutions) == 1)
        agrees(claims.support, [np.sign(solution).tolist() for solution in solutions] == [np.sign(case.beta).tolist()])
    if result.command == "bound":
        audit_recovery(case, claims.exact_recovery)
        for solution in solutions:
            audit_bounds(case, result, solution)
    return None


def audit_values(result, noisy, noiseless):
    for claim, value in ((result.claims.irrepresentable, noisy), (result.claims.irrepresentable_noiseless, noiseless)):
        assert claim.lower is None or claim.lower <= value <= claim.upper, claim
        agrees(claim, value < 1)


def audit_windows(case, windows):
    for end in filter(np.isfinite, windows.certificate or ()):
        assert exact_lasso(replace(case, lam=end)).value < 1
    for end in filter(np.isfinite, windows.support or ()):
        at_end = exact_lasso(replace(case, lam=end))
        assert at_end.keeps_signs
        assert at_end.value < 1


def audit_tangent_constant(case, bracket):
    columns = exact_data(case)[0][:, case.beta != 0]
    twice, identity = 2 * columns.T @ columns, fractions(np.eye(columns.shape[1]))
    assert is_positive_definite(twice - Fraction(bracket.lower) * identity)
    assert bracket.upper == np.inf or not is_positive_definite(twice - Fraction(bracket.upper) * identity)


def independent_sets(X):
    """Each set of independent columns, with the inverse of its Gram matrix."""
    gram = X.T @ X
    for size in range(X.shape[1] + 1):
        for subset in map(list, combinations(range(X.shape[1]), size)):
            if (inverse := solve_exactly(gram[np.ix_(subset, subset)], fractions(np.eye(size)))) is not None:
                yield subset, inverse


def basic_solutions(case):
    """The vertices of the Lasso's solution set, by trying every support and every choice of signs."""
    (X, y), found = exact_data(case), []
    gram, pull = X.T @ X, X.T @ y
    levels = fractions([weight for _, weight in case.blocks]) * Fraction(case.lam) / 2
    for subset, inverse in independent_sets(X):
        fit, slopes = inverse @ pull[subset], inverse * levels[subset]
        for signs in product((1, -1), repeat=len(subset)):
            if all(signs[k] * (fit[k] - slopes[k] @ signs) > 0 for k in range(len(subset))):
                point = fractions(np.zeros(len(levels)))
                point[subset] = fit - slopes @ np.array(signs, dtype=object)
                if (abs(pull - gram @ point) <= levels).all():
                    found.append(point)
    return found


def audit_recovery(case, claim):
    """By duality the least η is the largest −⟨e, d⟩/‖d‖_B over null vectors d, and one of least support attains it."""
    X, weights = exact_data(case)[0], fractions([weight for _, weight in case.blocks])
    sign, outside, least = fractions(np.sign(case.beta)) * weights, case.beta == 0, Fraction(0)
    for subset, inverse in independent_sets(X):
        for extra in range(max(subset, default=-1) + 1, X.shape[1]):
            null = fractions(np.zeros(X.shape[1]))
            null[subset], null[extra] = inverse @ (X[:, subset].T @ X[:, extra]), -1
            if not (X @ null).any():
                least = max(least, abs(sign @ null) / (abs(null[outside]) @ weights[outside]))
    assert claim.lower <= least <= claim.upper, claim
    agrees(claim, least < 1)


def audit_bounds(case, result, solution):
    error, weights = solution - fractions(case.beta), fractions([weight for _, weight in case.blocks])
    fit, mass = exact_data(case)[0] @ error, (abs(solution) * weights)[case.beta == 0].sum()
    for route in filter(None, vars(result.oracle.routes).values()):
        assert route.rhs is None or fit @ fit + (1 - Fraction(route.eta)) * Fraction(case.lam) * mass <= route.rhs
    for estimate in vars(result.estimation.routes).values():
        assert estimate.l2 is None or estimate.l2 == np.inf or error @ error <= Fraction(estimate.l2) ** 2
        assert estimate.off_support is None or mass <= estimate.off_support
