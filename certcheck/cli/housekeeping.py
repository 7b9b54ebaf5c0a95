"""`inspect`, `example` and `schema`: the commands that prove nothing."""

import sys
from typing import Any

import click

from certcheck.api.examples import EXAMPLES, generate
from certcheck.cli import flags, output, status
from certcheck.options import Selection


@click.command(
    short_help="What is in the file, and how will it be read?",
    epilog=flags.epilog("certcheck inspect fit.mat", "certcheck inspect fit.mat --x A --y b", about=flags.ABOUT_FILES),
)
@flags.file
@flags.data
@flags.candidate
@flags.json
def inspect(file: str, **given: Any) -> int:
    """List the arrays in a file, the role that each would be given, and anything that would stop `verify`."""
    from certcheck.io.reading import inspect

    output.Outlet.of(given).show(inspect(file, flags.gather(Selection, given)))
    return status.SUCCESS


def _catalogue() -> str:
    lines = []
    for name, example in EXAMPLES.items():
        lines.append(f"  {name:14}{example.about}")
        if example.flags:
            lines.append(f"  {'':14}Pass {example.flags}")
    return "\n".join(lines)


@click.command(
    short_help="Write an example problem.",
    help=f"Write a seeded example problem. NAME is one of:\n\n\b\n{_catalogue()}",
    epilog=flags.epilog("certcheck example tv -o steps.npz", "certcheck verify steps.npz --regularizer tv"),
)
@click.argument("name", type=click.Choice(list(EXAMPLES)), metavar="NAME")
@click.option("-o", "--output", "destination", type=click.Path(), metavar="OUT", required=True, help=".npz or .h5.")
def example(name: str, destination: str) -> int:
    import shlex

    from certcheck.io.writing import write_arrays

    write_arrays(destination, generate(name))
    output.show_line(f"Wrote the {name} example to {destination}. Check it with:", sys.stdout)
    output.show_line(f"  certcheck verify {shlex.quote(destination)} {EXAMPLES[name].flags}".rstrip(), sys.stdout)
    return status.SUCCESS


@click.command(
    short_help="Print the JSON Schema of --json.", epilog=flags.epilog("certcheck schema > certcheck.schema.json")
)
def schema() -> int:
    """Print the JSON Schema that every --json output follows."""
    from certcheck.report.schema import json_schema

    output.show_json(json_schema())
    return status.SUCCESS
