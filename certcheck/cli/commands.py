"""The program and its commands. Each command returns its exit status."""

import click

from certcheck import __version__
from certcheck.cli import check, flags, housekeeping, plan, questions


@click.group(
    commands=[
        questions.verify,
        questions.bound,
        questions.solve,
        plan.plan,
        check.check,
        housekeeping.inspect,
        housekeeping.example,
        housekeeping.schema,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=flags.epilog(
        "certcheck example passing -o data.h5",
        "certcheck verify data.h5",
        'eval "$(_CERTCHECK_COMPLETE=bash_source certcheck)"  # Tab completion',
    ),
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def certcheck() -> None:
    """Prove or refute that the Lasso, or one of its relatives, selects a given support, and bound its error.

    Equation numbers are those of Zhang and Zhang, "A General Framework of Dual Certificate Analysis for Structured
    Sparse Recovery Problems".

    Exit status: 0 holds, 1 provably fails, 2 bad usage or input, 3 undecided.
    """
