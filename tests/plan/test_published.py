"""Values from SNOWMAKER (McCoy) and from the paper, through the command."""

import itertools
import math

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from certcheck.planning import chi
from certcheck.planning.chances import gordon_margin


@pytest.mark.parametrize("p", [1000, 10**9])
@pytest.mark.parametrize(
    ("share", "expected"), [(0.01, 0.061244), (0.05, 0.203900), (0.1, 0.328794), (0.2, 0.511130), (0.5, 0.831300)]
)
def test_l1_phase_transition(planned, p, share, expected):
    found = planned(f"--p {p} --sparsity {round(share * p)}")["statistical_dimension"]
    assert found / p == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("side", "accuracy"), [(400, 1e-2), (400_000, 1e-5)])
@pytest.mark.parametrize(("share", "expected"), [(0.05, 0.202145), (0.1, 0.351144), (0.2, 0.571690), (0.5, 0.905417)])
def test_nuclear_phase_transition(planned, side, accuracy, share, expected):
    found = planned(f"--shape {side} {side} --rank {round(share * side)}")
    assert found["statistical_dimension"] / side**2 == pytest.approx(expected, rel=accuracy)
    assert found["paper_bound"] is None


@pytest.mark.parametrize(("n", "expected"), [(90, 0.1585), (124, 0.6605), (160, 0.9290)])
def test_probability_of_condition_21(planned, n, expected):
    found = planned(f"--p 512 --sparsity 10 --n {n}")["probability"]["irrepresentable"]
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("groups", "active", "size"), [(50, 3, 2), (10**7, 40, 100), (30, 29, 7), (1000, 1, 10**4)])
def test_groups_against_adaptive_quadrature(planned, groups, active, size):
    def distance(t):
        top = max(t, math.sqrt(size)) + 12
        excess = integrate.quad(lambda x: 2 * (x - t) * stats.chi.sf(x, size), t, top, epsabs=0, epsrel=1e-9)[0]
        return active * (size + t * t) + (groups - active) * excess

    expected = optimize.minimize_scalar(distance, bounds=(0, math.sqrt(size) + 8)).fun
    found = planned(f"--p {groups * size} --group-size {size} --sparsity {active}")
    assert found["statistical_dimension"] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("size", [1, 2, 10, 1000])
def test_the_papers_bounds_are_never_below_the_exact_value(planned, size):
    for active, ratio in itertools.product([1, 7, 1000], [2, 3, 10, 1000, 10**6]):
        found = planned(f"--p {active * ratio * size} --sparsity {active} --group-size {size}")
        assert found["statistical_dimension"] <= found["paper_bound"]


def test_the_papers_bounds_are_as_printed_and_only_where_they_apply(planned):
    assert planned("--p 110 --sparsity 10")["paper_bound"] == pytest.approx(20 + 20 * math.log(10))
    grouped = 10 * 5 + 10 * (math.sqrt(2 * math.log(10)) + 2) ** 2
    assert planned("--p 440 --sparsity 10 --group-size 4")["paper_bound"] == pytest.approx(grouped)
    assert planned("--p 19 --sparsity 10")["paper_bound"] is None


def test_theorem_4_2_has_no_half_in_its_lower_tail():
    """On a ray the width is 0 and f_min is χₙ, so the tail is known exactly."""
    assert stats.chi.cdf(chi.mean(1) - 0.01, 1) == pytest.approx(0.569, abs=1e-3)  # the paper promises below 0.5
    for n, risk in itertools.product([1, 2, 5, 100, 10**6], [0.99995, 0.9, 0.5, 0.05, 1e-6]):
        assert stats.chi.cdf(chi.mean(n) - gordon_margin(risk), n) <= risk


def test_the_guarantee_uses_the_corrected_tail(planned):
    found = planned("--p 512 --sparsity 10 --n 70")
    width = math.sqrt(found["statistical_dimension"])
    assert found["probability"]["guaranteed"] == pytest.approx(1 - np.exp(-((stats.chi.mean(70) - width) ** 2) / 2))
    n = found["samples"]["guaranteed"]
    assert stats.chi.mean(n - 1) < width + math.sqrt(2 * math.log(20)) <= stats.chi.mean(n)
