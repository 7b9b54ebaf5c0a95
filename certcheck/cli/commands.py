"""The commands. Each returns its exit status, and imports what it needs when it runs, so that `--help` is instant."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from certcheck import __version__
from certcheck.cli import flags, output, status
from certcheck.cli.progress_line import showing_progress
from certcheck.options import Options, Selection

if TYPE_CHECKING:
    from certcheck.io.inputs import Inputs

Answer = TypeVar("Answer")

ABOUT_FILES = (
    "FILE is HDF5, NPZ or MATLAB. It defaults to data.h5, and - is standard input. Arrays are found by their usual "
    "names; an ARRAY is a KEY in FILE, an OTHER_FILE or an OTHER_FILE:KEY."
)


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


@click.group(
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_examples("certcheck example passing -o data.h5", "certcheck verify data.h5"),
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def certcheck() -> None:
    """Prove or refute that the Lasso, or the group Lasso, selects a given support, and bound its error.

    Equation numbers are those of Zhang and Zhang, "A General Framework of Dual Certificate Analysis for Structured
    Sparse Recovery Problems".

    Exit status: 0 holds, 1 provably fails, 2 bad usage or input, 3 undecided.
    """


@certcheck.command(
    short_help="Does the estimator select this support, and for which lambda?",
    epilog=f"{ABOUT_FILES}\n\n"
    + _examples(
        "certcheck verify data.h5 --regularizer group",
        "certcheck verify fit.h5 --from glmnet",
        "certcheck verify data.npz --beta fit.npz:coef --lambda 2.5 --json",
    ),
)
@flags.data
@flags.candidate
@flags.objective
@flags.analysis
@flags.json
def verify(file: str, as_json: bool, **given: Any) -> int:
    """Prove or refute the irrepresentable condition (21), and that the estimator has the candidate's support.

    Exit status: 0 if the required claims hold, 1 if one provably fails, 3 if undecided. By default these are
    irrepresentable and support.
    """
    from certcheck.api.verify import verify

    result = _answer(verify, file, given)
    output.show_result(result, as_json)
    return status.OF_VERDICT[result.verdict]


@certcheck.command(
    short_help="How far can the estimator be from the target?",
    epilog=f"{ABOUT_FILES}\n\n"
    + _examples("certcheck bound data.h5 --regularizer group", "certcheck bound data.h5 --tight --solve"),
)
@flags.data
@flags.candidate
@flags.own_certificate
@flags.objective
@flags.analysis
@click.option("--tight", is_flag=True, help="Search longer for narrower restricted strong convexity brackets.")
@click.option("--solve", is_flag=True, help="Show the computed error beside each bound.")
@flags.json
def bound(file: str, as_json: bool, **given: Any) -> int:
    """Bound the estimator's error in prediction and in its coefficients, by every route that applies.

    Exit status: 0 if a finite bound is proven, 1 if no certificate exists, 3 if undecided.
    """
    from certcheck.api.bound import bound

    result = _answer(bound, file, given)
    output.show_result(result, as_json)
    return status.OF_VERDICT[result.verdict]


@certcheck.command(
    short_help="What is the exact solution?",
    epilog=f"{ABOUT_FILES}\n\n"
    + _examples("certcheck solve data.h5 -o exact.npz", "certcheck verify data.h5 --beta exact.npz"),
)
@click.option("-o", "--output", "destination", type=click.Path(), metavar="OUT", help="Save beta_hat: .npz or .h5.")
@flags.data
@flags.objective
@click.option("--noise-free", is_flag=True, help="Solve (18) instead: the least penalty subject to Xb = y.")
@flags.json
def solve(file: str, destination: str | None, as_json: bool, **given: Any) -> int:
    """Solve the problem, and prove the solution's support and its distance from an exact one.

    Exit status: 0 if both are proven (with --noise-free, the distance), 3 if not.
    """
    from certcheck.api.solve import solve
    from certcheck.io.reading import files_named
    from certcheck.io.writing import check_destination, write_arrays

    sources = files_named(file, flags.gather(Selection, given))
    if destination is not None:
        check_destination(destination, sources)  # before the work, not after it
    result = _answer(solve, file, given, needs_candidate=False)
    if destination is not None:
        # A stored lambda is read in the scale of --from, so the paper's would be misread beside it.
        scalars = {
            "intercept": result.solution.intercept,
            "lambda": None if result.problem.tool else result.problem.lambda_,
        }
        present = {key: value for key, value in scalars.items() if value is not None}
        write_arrays(destination, {"beta_hat": result.beta_hat, **present}, inputs=sources)
        result = replace(result, output=destination)
    output.show_result(result, as_json)
    return status.OF_VERDICT[result.verdict]


@certcheck.command(
    short_help="What is in the file, and how will it be read?",
    epilog=f"{ABOUT_FILES}\n\n" + _examples("certcheck inspect fit.mat", "certcheck inspect fit.mat --x A --y b"),
)
@flags.data
@flags.candidate
@flags.json
def inspect(file: str, as_json: bool, **given: Any) -> int:
    """List the arrays in a file, the role that each would be given, and anything that would stop `verify`."""
    from certcheck.io.reading import inspect

    output.show_result(inspect(file, flags.gather(Selection, given)), as_json)
    return status.SUCCESS


@certcheck.command(
    short_help="Write an example problem.",
    epilog=_examples("certcheck example correlated -o data.h5", "certcheck verify --require exact_recovery"),
)
@click.argument("name")
@click.option("-o", "--output", "destination", type=click.Path(), metavar="OUT", required=True, help=".npz or .h5.")
def example(name: str, destination: str) -> int:
    """Write a seeded example problem. NAME is one of:

    \b
      passing     The Lasso and the group Lasso both recover the signal.
      failing     Too few observations: (21) and exact recovery both fail.
      correlated  (21) fails, yet noise-free data give exact recovery.
    """
    from certcheck.api.examples import generate
    from certcheck.io.writing import write_arrays

    write_arrays(destination, generate(name))
    output.show_line(f"Wrote the {name} example to {destination}.", sys.stdout)
    return status.SUCCESS


@certcheck.command(
    short_help="Print the JSON Schema of --json.",
    epilog=_examples("certcheck schema > certcheck.schema.json"),
)
def schema() -> int:
    """Print the JSON Schema that every --json output follows."""
    from certcheck.report.schema import json_schema

    output.show_json(json_schema())
    return status.SUCCESS


def _answer(
    question: Callable[["Inputs", Options], Answer], file: str, given: dict[str, Any], *, needs_candidate: bool = True
) -> Answer:
    from certcheck.io.reading import read

    selection, options = flags.gather(Selection, given), flags.gather(Options, given)
    needs_penalty = options.lam is None and not options.noise_free
    reading = read(file, selection, needs_candidate=needs_candidate, needs_penalty=needs_penalty)
    with showing_progress(sys.stderr), reading as inputs:
        return question(inputs, options)
