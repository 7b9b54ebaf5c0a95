"""`verify`, `bound` and `solve`. Each imports what it needs when it runs, so that `--help` is instant."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import click

from certcheck.cli import asking, flags, output, status
from certcheck.cli.progress_line import showing_progress
from certcheck.errors import InputError
from certcheck.options import Options, Selection
from certcheck.results import Analysis

if TYPE_CHECKING:
    from certcheck.io.inputs import Inputs

_ABOUT_SEVERAL = (
    f"{flags.ABOUT_FILES}\n\nSeveral files give a summary table, or with --json one line each. A bad file does not "
    "stop the rest, and the exit status is the worst: 2, then 1, then 3."
)


@click.command(
    short_help="Does the estimator select this support, and for which lambda?",
    epilog=flags.epilog(
        "certcheck verify data.h5 --regularizer group",
        "certcheck verify fit.h5 --from glmnet --html report.html",
        "certcheck verify data.npz --beta fit.npz:coef --lambda 2.5",
        "certcheck verify folds/*.h5 --json",
        about=f"{_ABOUT_SEVERAL} So does a stored path of fits.",
    ),
)
@flags.files
@flags.data
@flags.candidate
@flags.objective
@flags.analysis
@flags.scheduler
@flags.presentation
@flags.proof
def verify(files: tuple[str, ...], **given: Any) -> int:
    """Prove or refute the irrepresentable condition (21), and that the estimator has the candidate's support.

    Exit status: 0 if the required claims hold, 1 if one provably fails, 3 if undecided. By default these are
    irrepresentable and support.
    """
    return asking.ask(_proving("verify", files, given) or _verify, files, given)


def _verify(inputs: "Inputs", options: Options) -> Analysis | list[Analysis]:
    if inputs.path is not None:
        from certcheck.api.path import verify_path

        return [*verify_path(inputs, options)]
    from certcheck.api.verify import verify

    return verify(inputs, options)


@click.command(
    short_help="How far can the estimator be from the target?",
    epilog=flags.epilog(
        "certcheck bound data.h5 --regularizer group", "certcheck bound data.h5 --tight --solve", about=_ABOUT_SEVERAL
    ),
)
@flags.files
@flags.data
@flags.candidate
@flags.own_certificate
@flags.objective
@flags.analysis
@click.option("--tight", is_flag=True, help="Search longer for narrower restricted strong convexity brackets.")
@click.option("--solve", is_flag=True, help="Show the computed error beside each bound.")
@flags.scheduler
@flags.presentation
@flags.proof
def bound(files: tuple[str, ...], **given: Any) -> int:
    """Bound the estimator's error in prediction and in its coefficients, by every route that applies.

    Exit status: 0 if a finite bound is proven, 1 if no certificate exists, 3 if undecided.
    """
    from certcheck.api.bound import bound

    return asking.ask(_proving("bound", files, given) or bound, files, given)


def _proving(
    command: Literal["verify", "bound"], files: tuple[str, ...], given: asking.Given
) -> asking.Question | None:
    """With --proof, the same question in a form that also writes the proof."""
    if (destination := given["proof"]) is None:
        return None
    from certcheck.io.writing import check_destination, write_text
    from certcheck.proofs.writing import prove

    if len(files) > 1:
        raise InputError("A proof is about one fit, but several files were named. Pass --proof with one at a time.")
    check_destination(destination, asking.sources(files, given), suffixes=())
    if destination.lower().endswith((".h5", ".hdf5", ".npz", ".mat")):  # as in `verify --proof data.h5`
        raise InputError(f"--proof takes the file to write, and {destination} is named like data. Try proof.json.")

    def question(inputs: "Inputs", options: Options) -> Analysis:
        if inputs.path is not None:
            raise InputError("A proof is about one fit, but the file stores a path. Pass one fit with --beta.")
        result, text = prove(command, inputs, options, flags.gather(Selection, given))
        write_text(destination, text)
        return result

    return question


@click.command(
    short_help="What is the exact solution?",
    epilog=flags.epilog(
        "certcheck solve data.h5 -o exact.npz", "certcheck verify data.h5 --beta exact.npz", about=flags.ABOUT_FILES
    ),
)
@click.option("-o", "--output", "destination", type=click.Path(), metavar="OUT", help="Save beta_hat: .npz or .h5.")
@flags.file
@flags.data
@flags.objective
@click.option("--noise-free", is_flag=True, help="Solve (18) instead: the least penalty subject to Xb = y.")
@flags.scheduler
@flags.presentation
def solve(file: str, destination: str | None, **given: Any) -> int:
    """Solve the problem, and prove the solution's support and its distance from an exact one.

    Exit status: 0 if both are proven (with --noise-free, the distance), 3 if not.
    """
    from certcheck.api.solve import solve
    from certcheck.io.reading import cluster_at
    from certcheck.io.writing import check_destination, solution_arrays, write_arrays

    sources = asking.sources([file], given)
    outlet = output.Outlet.of(given, sources)
    if destination is not None:
        check_destination(destination, sources)  # before the work, not after it
    with (
        showing_progress(sys.stderr),
        cluster_at(given["scheduler"]) as cluster,
        asking.opened(file, given, cluster, needs_candidate=False) as (inputs, options),
    ):
        result = solve(inputs, options)
    if destination is not None:
        write_arrays(destination, solution_arrays(result), inputs=sources)
    outlet.show(replace(result, output=destination))
    return status.OF_VERDICT[result.verdict]
