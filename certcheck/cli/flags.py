"""The options that commands share. Each is named after the field of `Selection` or `Options` that it fills."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar, get_args

import click

from certcheck.options import Options, Selection
from certcheck.results import ClaimName, Loss, Regularizer, Target, Tool

Command = Callable[..., int]
Decorator = Callable[[Command], Command]
Record = TypeVar("Record", Selection, Options)

DEFAULT_FILE = "data.h5"
ABOUT_FILES = (
    f"FILE is HDF5, NPZ, MATLAB or Zarr. It defaults to {DEFAULT_FILE}, and - is standard input. Arrays are found by "
    "their usual names; an ARRAY is a KEY in FILE, an OTHER_FILE or an OTHER_FILE:KEY."
)
_INPUT = click.Path(allow_dash=True, readable=False)


def epilog(*examples: str, about: str = "") -> str:
    """The end of a command's help."""
    return f"{about}\n\n\b\nExamples:\n".lstrip("\n") + "\n".join(f"  {line}" for line in examples)


def gather(record: type[Record], given: Mapping[str, Any]) -> Record:
    """Fill a record from a command's parameters. A field for which the command has no option keeps its default."""
    return record(**{item.name: given[item.name] for item in fields(record) if item.name in given})


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _array(flag: str, meaning: str) -> Decorator:
    return click.option(flag, metavar="ARRAY", shell_complete=_INPUT.shell_complete, help=meaning)


def _choice(*names: str, among: object, meaning: str, metavar: str, multiple: bool = False) -> Decorator:
    choices = get_args(among)
    text = f"{meaning} One of: {', '.join(choices)}."
    return click.option(*names, type=click.Choice(choices), metavar=metavar, multiple=multiple, help=text)


file = click.argument("file", default=DEFAULT_FILE, type=_INPUT)
files = click.argument("files", nargs=-1, type=_INPUT, metavar="[FILE]...")

data = _together(
    _array("--x", "The design, n by p."),
    _array("--y", "The response."),
    _array("--groups", "One group label a column."),
    _array("--weights", "One penalty weight a column or a group; 0 is unpenalised."),
    _array("--sample-weights", "One weight an observation."),
    _array("--offset", "A fixed term of the linear predictor, one an observation."),
    click.option(
        "--transpose/--no-transpose",
        default=None,
        help="Whether X is stored p by n. Default: its metadata and shape decide.",
    ),
    click.option("--allow-external", is_flag=True, help="Follow HDF5 links and storage into other files."),
)

candidate = _together(
    _array("--beta", "The candidate: a fit, or a planted signal."),
    _array("--beta-star", "The target that errors are measured from."),
)

objective = _together(
    _choice(
        "--regularizer",
        among=Regularizer,
        metavar="NAME",
        meaning="The penalty: l1 by default, even if the file has groups.",
    ),
    _choice("--loss", among=Loss, metavar="NAME", meaning="The loss: squared by default, or quadratic given H."),
    click.option(
        "--lambda",
        "lam",
        type=float,
        metavar="NUMBER",
        help="Lambda of ||y - Xb||^2 + lambda R(b), or with --from that tool's own parameter. Overrides the file.",
    ),
    click.option(
        "--lambda-group",
        "lam_group",
        type=float,
        metavar="NUMBER",
        help="The factor on the groups' norms, for mixed and sparse_group, in the scale of --lambda.",
    ),
    click.option("--ridge", type=float, metavar="NUMBER", help="Add NUMBER * ||b||^2: the elastic net."),
    click.option(
        "--mixing",
        type=float,
        metavar="NUMBER",
        help="With --from, that tool's elastic-net parameter (glmnet's alpha, l1_ratio). 1 is the Lasso.",
    ),
    _choice("--from", "tool", among=Tool, metavar="TOOL", meaning="Use this tool's scale of lambda and its defaults."),
    click.option(
        "--intercept/--no-intercept",
        default=None,
        help="Fit a free intercept. Default: if the file or --from has one.",
    ),
    click.option(
        "--standardize/--no-standardize",
        default=None,
        help="Penalise the coefficients of standardised columns. Default: as --from does.",
    ),
    click.option("--group-size", type=int, metavar="K", help="Group every K adjacent columns."),
    click.option("--shape", type=int, nargs=2, metavar="M N", help="The coefficients form an M by N matrix or grid."),
)

analysis = _together(
    click.option(
        "--threshold",
        type=float,
        metavar="SIZE",
        help="Take coefficients, or groups, of at most this size as zero.",
    ),
    click.option("--rank", type=int, metavar="R", help="Truncate a matrix candidate to rank R."),
    click.option("--eta", type=float, metavar="NUMBER", help="The limit for condition (21). Default: below 1."),
    _choice("--target", among=Target, metavar="NAME", meaning="What errors are measured from."),
    _choice(
        "--require",
        among=ClaimName,
        metavar="CLAIM",
        multiple=True,
        meaning="A claim that sets the exit status; repeatable.",
    ),
)

own_certificate = _together(
    _array("--certificate", "Your own certificate Q, with p entries, as one more route."),
    _array("--witness", "Your own witness theta, with n entries, as one more route."),
)

scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Have the workers of this trusted Dask scheduler read X; local starts some. Needs certcheck[dask].",
)

proof = click.option(
    "--proof",
    type=click.Path(),
    metavar="OUT",
    help="Also write a proof, which `certcheck check` confirms in exact arithmetic.",
)

json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the report.")
presentation = _together(
    json,
    click.option(
        "--html", "page", type=click.Path(), metavar="OUT", help="Also write the report as a page, with plots."
    ),
)
