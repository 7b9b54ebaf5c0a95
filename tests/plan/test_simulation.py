"""`--simulate`: the product's own verdicts against the predictions."""

import numpy as np
import pytest

from certcheck import progress
from certcheck.api.plan import plan
from certcheck.api.plan.simulation import even_odds
from certcheck.results.plan import Batch, Tally
from tests.effort import THOROUGH

TRIALS = 100 if THOROUGH else 4


@pytest.mark.parametrize(
    "sizes", ["--p 200 --sparsity 40", "--p 200 --group-size 4 --sparsity 14", "--shape 14 14 --rank 3"]
)
def test_the_simulated_transition_is_within_five_percent(planned, sizes):
    found = planned(f"{sizes} --simulate --trials {TRIALS}")
    assert found["simulation"]["even_odds"] == pytest.approx(found["statistical_dimension"], rel=0.05)
    curve = {key: [point[key] for point in found["curve"]] for key in found["curve"][0]}
    for claim in ("exact_recovery", "irrepresentable"):
        batches = found["simulation"]["batches"]
        predicted = np.interp([batch["n"] for batch in batches], curve["n"], curve[claim])
        surplus = sum(batch[claim]["holds"] for batch in batches) - TRIALS * predicted.sum()
        assert abs(surplus) < 3.5 * np.sqrt(TRIALS * predicted @ (1 - predicted))


def test_a_stored_signal_is_simulated_with_progress_and_repeats():
    beta, heard = np.repeat([0.0, 1.0, -1.0], 4), []
    with progress.listening(lambda task, fraction: heard.append((task, fraction))):
        first = plan(beta, regularizer="tv", simulate=True, trials=1, seed=5)
    assert first == plan(beta, regularizer="tv", simulate=True, trials=1, seed=5)
    fractions = [fraction for task, fraction in heard if task.startswith("Simulating")]
    assert fractions == sorted(set(fractions))
    assert len(fractions) == len(first.simulation.batches)
    assert first.simulation.batches[0].exact_recovery == Tally(holds=0, fails=1, undecided=0)
    assert first.simulation.batches[-1].exact_recovery == Tally(holds=1, fails=0, undecided=0)


def estimate(*tallies):
    return even_odds([Batch(10 * row, Tally(*tally), Tally(0, 0, 0)) for row, tally in enumerate(tallies, 1)])


def test_undecided_designs_only_widen_the_interval():
    point, (lower, upper) = estimate((0, 40, 0), (20, 20, 0), (40, 0, 0))
    same, (less, more) = estimate((0, 40, 0), (10, 10, 20), (40, 0, 0))
    assert point == same == 20
    assert (lower - less, more - upper) == pytest.approx((2.5, 2.5))


@pytest.mark.usefixtures("ieee")
def test_no_point_is_given_unless_the_transition_is_spanned():
    assert estimate((5, 5, 0), (10, 0, 0)) == (None, None)
    assert estimate((0, 10, 0), (0, 0, 10), (10, 0, 0)) == (None, None)
