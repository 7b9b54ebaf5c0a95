"""The enclosures against Arb, and the theorems against witnesses that no solver would propose."""

import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from certcheck.losses import Logistic, Poisson
from certcheck.numerics.ball import TINY, Ball
from certcheck.numerics.elementary import LIBM_ERROR, enclosed, sigmoid, softplus
from certcheck.theorems.glm.oracle import certificate_term, omega
from certcheck.theorems.glm.root import enclose_root, has_no_root
from tests.glm.reference import random_case

pytestmark = pytest.mark.usefixtures("ieee")

RNG = np.random.default_rng(0)
ARGUMENTS = np.concatenate([RNG.uniform(-750, 709, 1500), RNG.normal(0, 3, 1500), 10 ** RNG.uniform(-320, 0, 500)])


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(2200):
        yield


def contains(ball, exact):
    lower, upper = float(ball.lower), float(ball.upper)
    return not (arb(lower) > exact or arb(upper) < exact)


@pytest.mark.parametrize(
    ("name", "arguments"), [("exp", ARGUMENTS), ("log1p", np.exp(-np.abs(ARGUMENTS)))], ids=["exp", "log1p"]
)
def test_numpy_is_well_within_the_assumed_error(name, arguments):
    with ctx.workprec(120):
        for argument, value in zip(arguments.tolist(), getattr(np, name)(arguments).tolist(), strict=True):
            exact = getattr(arb(argument), name)()
            assert abs(exact - value) < exact * LIBM_ERROR / 4 + TINY


@given(st.floats(-1000, 1000), st.floats(0, 5), st.floats(-1, 1))
def test_functions_of_a_ball(mid, radius, where):
    inside = arb(mid) + arb(radius) * where
    exact = {np.exp: inside.exp(), sigmoid: 1 / (1 + (-inside).exp()), softplus: inside.exp().log1p()}
    for function, value in exact.items():
        assert contains(enclosed(function, Ball(np.array(mid), np.array(radius))), value)


@given(st.floats(-800, 700), st.floats(-800, 700), st.sampled_from([0.0, 1.0]), st.sampled_from([Logistic, Poisson]))
def test_derivatives_and_divergence(a, b, y, family):
    def cumulant(t):
        return t.exp().log1p() if family is Logistic else t.exp()

    loss, point, base = family(np.array([y]), np.array([3.0]), Ball.of([0.1])), arb(a) + 0.1, arb(b) + 0.1
    mean = 1 / (1 + (-base).exp()) if family is Logistic else base.exp()
    assert contains(loss.residual(Ball.of([b]))[0], y - mean)
    assert contains(loss.variance(Ball.of([b]))[0], mean * (1 - mean) if family is Logistic else mean)
    divergence = 3 * (cumulant(point) - cumulant(base) - mean * (point - base))
    assert contains(loss.divergence(Ball.of([a]), Ball.of([b])), divergence)


def test_omega_is_a_sharp_lower_bound():
    reaches = 10.0 ** np.arange(-20, 5, 0.25)
    for reach, bound in zip(reaches.tolist(), omega(reaches).tolist(), strict=True):
        exact = (1 - (1 + arb(reach)) * arb(-reach).exp()) / arb(reach) ** 2
        assert exact * (1 - 1e-6) < bound < exact


def test_the_term_bounds_a_move_that_the_quadratic_approximation_misses():
    loss, theta, move = Poisson(np.zeros(1), np.ones(1), Ball.of([0.0])), 0.5, 2.0
    gain = theta * move - (1 - np.exp(-move) * (1 + move))  # of a predictor that falls from 0 to −2
    assert theta**2 / 2 < gain <= certificate_term(loss, Ball.of([0.0]), np.array([move]), Ball.of([-theta])).upper


@pytest.mark.parametrize(("family", "name"), [(Logistic, "logistic"), (Poisson, "poisson")])
def test_no_point_or_direction_forges_a_proof(family, name):
    case, rng = random_case(name, 2), np.random.default_rng(1)
    kept, loss = case.tangent(case.solution), family(case.y, case.sample_weights, Ball.of(case.offset))
    matrix, root, tilt = case.matrix[:, kept], case.solution[kept], Ball.of(case.lam * case.sign(case.solution)[kept])
    proofs = 0
    for scale in [*10 ** np.linspace(-8, 1, 120), 1e3, 1e200, np.inf, np.nan]:
        error = scale * rng.standard_normal(len(root))
        assert not has_no_root(loss, matrix, tilt, error)
        if found := enclose_root(loss, matrix, tilt, root + error):
            proofs += 1
            assert (np.abs(found.coordinates.mid - root) <= found.coordinates.rad).all()
            assert (np.abs(found.predictor.mid - matrix @ root) <= found.predictor.rad).all()
    assert 60 < proofs < 120


def test_the_radius_covers_a_root_that_one_newton_step_falls_short_of():
    loss, matrix = Poisson(np.ones(1), np.ones(1), Ball.of([0.0])), np.ones((1, 1))
    for start in (0.1, 1.0, 5.0):  # the step is 1 − e^−start, and the root is 0
        assert enclose_root(loss, matrix, Ball.of([0.0]), np.array([start])).coordinates.lower <= 0
