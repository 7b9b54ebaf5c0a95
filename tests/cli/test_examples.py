"""Every structure and loss, from its example through each command."""

import re
import shlex

import numpy as np
import pytest
from rich.cells import cell_len

from certcheck.api.examples import EXAMPLES, generate
from certcheck.offered import OFFERED

STRUCTURES = {
    "nuclear": "the nuclear-norm estimator provably has the candidate's rank of 2,",
    "mixed": "the mixed-norm estimator provably selects exactly the candidate's 7 features, with the same groups",
    "tv": "provably has exactly the candidate's 3 jumps, with the same directions,",
    "analysis": "the analysis Lasso provably has exactly the candidate's 2 nonzero blocks,",
    "sparse_group": "the sparse group Lasso provably selects exactly the candidate's 5 features, with the same signs",
    "quadratic": "minimise βᵀHβ − zᵀβ + λ Σ |βⱼ|",
    "elastic_net": "minimise ‖y − Xβ‖² + 5 ‖β‖² + λ Σ |βⱼ|",
    "multitask": "the multi-task Lasso provably selects exactly the candidate's 3 features,",
    "logistic": "the logistic Lasso provably selects",
    "poisson": "minimise Σ (exp tᵢ − yᵢtᵢ) + λ Σ |βⱼ| t = offset + Xβ",
}


def written(run, name):
    """The arguments that `example` says to check it with."""
    return " ".join(shlex.split(run(f"example {name} -o example.npz").out.splitlines()[-1])[2:])


def assert_legible(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    assert max(map(cell_len, outcome.out.splitlines())) <= 80
    assert not re.search(r"\b(None|nan|inf)\b", outcome.out)


@pytest.mark.parametrize(("name", "said"), STRUCTURES.items())
def test_each_structure_verifies_and_is_described(run, name, said):
    arguments = written(run, name)
    report, result = run(f"verify {arguments} --html page.html"), run(f"verify {arguments} --json").json
    assert_legible(report)
    assert said in report.prose
    assert (result["verdict"], result["evidence"]) == ("holds", "enclosed")


@pytest.mark.parametrize("name", ["tv", "poisson"])
def test_a_bound_beside_the_actual_error(run, name):
    report = run(f"bound {written(run, name)} --solve --html page.html")
    assert_legible(report)
    assert "Actual" in report.out


@pytest.mark.parametrize("name", ["nuclear", "tv", "elastic_net", "multitask", "logistic"])
def test_a_solution_has_the_candidates_shape_and_reads_back(run, name):
    arguments = written(run, name)
    assert_legible(run(f"solve {arguments} -o exact.npz --html page.html"))
    with np.load("exact.npz") as saved:
        assert saved["beta_hat"].shape == generate(name)["beta_bar"].shape
    assert run(f"verify {arguments} --beta exact.npz --json").json["fit"]["kind"] == "solution"


def test_each_response_gets_its_intercept(run):
    outcome = run(f"solve {written(run, 'multitask')} --intercept -o exact.npz")
    assert "(intercept 2)" in outcome.out
    with np.load("exact.npz") as saved:
        assert saved["intercept"].shape == (3,)


@pytest.mark.parametrize(
    ("name", "condition", "recovery"),
    [("passing", "holds", "holds"), ("failing", "fails", "fails"), ("correlated", "fails", "holds")],
)
def test_each_lasso_example_is_what_the_help_says(run, name, condition, recovery):
    claims = run(f"verify {written(run, name)} --require exact_recovery --json").json["claims"]
    assert (claims["irrepresentable"]["status"], claims["exact_recovery"]["status"]) == (condition, recovery)


def test_without_its_ridge_the_elastic_net_example_has_twins(run):
    assert run(f"verify {written(run, 'elastic_net')} --ridge 0 --json").json["claims"]["unique"]["status"] == "fails"


def test_zeros_of_an_acting_group_are_not_called_the_candidates_features(run):
    report = run(f"verify {written(run, 'mixed')} --lambda 1000").prose
    assert "the candidate's 7 features (15 with the rest of each acting group)" in report


def test_the_help_has_an_example_of_everything_offered(run):
    text = run("example --help").out
    assert all(f"  {name}  " in text for name in EXAMPLES)
    assert all(f"--regularizer {name}\n" in text for name in OFFERED.keys() - {"l1"})
    assert all(loss in EXAMPLES for loss in set(OFFERED["l1"].losses) - {"squared"})
