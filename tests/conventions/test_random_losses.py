"""Weights, ridge terms, several responses and H, each against the plain dense problem that it equals."""

from dataclasses import replace

import numpy as np
import pytest

from certcheck.api.bound import bound
from certcheck.api.solve import solve
from certcheck.designs.storage import ArrayStorage
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from tests.effort import THOROUGH
from tests.referee import condition_21, minimiser, random_case

SEEDS = range(100 if THOROUGH else 4)


def stated(case, **changes):
    inputs = Inputs(ArrayStorage(case.X), case.y, case.beta, groups=case.groups, weights=case.weights)
    options = Options(regularizer=case.keywords["regularizer"], lam=case.lam, intercept=case.intercept)
    return replace(inputs, **changes), options


def weighted(case, rng):
    n = len(case.y)
    weights, offset = rng.exponential(size=n) * (rng.random(n) > 0.1), rng.normal(size=n)
    table = np.column_stack([case.X, case.y])
    table = np.sqrt(weights)[:, None] * (table - case.intercept * np.average(table, axis=0, weights=weights))
    plain = replace(case, X=table[:, :-1], y=table[:, -1], intercept=False)
    return *stated(case, y=case.y + offset, offset=offset, sample_weights=weights), plain


def ridged(case, rng):
    (X, y), p, ridge = case.centred, len(case.beta), float(10 ** rng.uniform(-3, 1))
    plain = replace(case, X=np.vstack([X, np.sqrt(ridge) * np.eye(p)]), y=np.r_[y, np.zeros(p)], intercept=False)
    inputs, options = stated(case)
    return inputs, replace(options, ridge=ridge), plain


def several(case, rng):
    beta = case.beta[:, None] * rng.uniform(0.5, 2, (len(case.beta), 2))
    y = case.X @ beta + 0.3 * rng.normal(size=(len(case.y), 2)) + case.intercept * np.array([3, -1])
    entrywise = case.groups is None and rng.random() < 0.5
    labels = np.repeat(np.arange(len(beta)) if case.groups is None else case.groups, 2)
    plain = replace(
        case,
        X=np.kron(case.centred[0], np.eye(2)),
        y=(y - case.intercept * y.mean(0)).ravel(),
        beta=beta.ravel(),
        groups=None if entrywise else labels,
        weights=np.repeat(case.weights, 2) if entrywise and case.weights is not None else case.weights,
        intercept=False,
    )
    inputs, options = stated(case, y=y, beta_bar=beta)
    return inputs, replace(options, regularizer=plain.keywords["regularizer"]), plain


def quadratic(case, rng):
    X, y = case.centred
    inputs, options = stated(case, X=ArrayStorage(X.T @ X), y=2 * X.T @ y, quadratic=True)
    return inputs, replace(options, intercept=None), case


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("variant", [weighted, ridged, several, quadratic])
def test_it_is_the_plain_problem(variant, seed):
    inputs, options, case = variant(random_case(seed, p=20), np.random.default_rng(seed))
    result, truth = bound(inputs, replace(options, solve=True)), minimiser(case)
    claims, error = result.claims, truth - case.beta
    if claims.irrepresentable.value is None:
        assert np.linalg.cond(case.centred[0][:, case.tangent[0]]) > 1e12 or len(case.tangent[0]) > len(case.y)
    else:
        assert claims.irrepresentable.value == pytest.approx(condition_21(case), rel=1e-6)
        assert claims.irrepresentable_noiseless.value == pytest.approx(condition_21(case, noisy=False), rel=1e-6)
        assert claims.irrepresentable.status == ("holds" if condition_21(case) < 1 else "fails")

    found = np.where(np.abs(truth) > 1e-6, truth, 0.0)
    same = all(
        found[columns].any() == case.beta[columns].any()
        and (case.groups is not None or found[columns] @ case.beta[columns] >= 0)
        for columns, weight in case.blocks
        if weight
    )
    assert claims.support.status == ("holds" if same else "fails")
    for route in (result.oracle.routes.tangent, result.oracle.routes.global_, result.oracle.routes.rsc):
        if route.rhs is not None:
            side = np.sum((case.centred[0] @ error) ** 2) + (1 - route.eta) * case.lam * case.mass(truth)
            assert side <= route.rhs * (1 + 1e-5) + 1e-6
    assert result.estimation.l2 >= np.linalg.norm(error) - 1e-4
    width = 1 - result.rsc.noise_level if result.rsc.cone == "noisy" else 1
    if (claims.irrepresentable_noiseless.value or np.inf) < width:
        assert result.rsc.support.lower > 0

    solved = solve(inputs, options)
    assert solved.verdict == "holds"
    assert solved.beta_hat.ravel() == pytest.approx(truth, abs=2e-4)
