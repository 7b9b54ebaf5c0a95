"""Runs a command, and turns every way in which it can end into an exit status."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from certcheck.cli import output, status
from certcheck.cli.commands import certcheck
from certcheck.cli.errors import explain

PROGRAM = "certcheck"
COMPLETION_VARIABLE = "_CERTCHECK_COMPLETE"


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Python's last search for garbage frees nothing that the exit would not, and is a tenth of a small run.
    atexit.register(gc.freeze)
    gc.set_threshold(50_000)  # the imports make many objects and no garbage
    # OpenBLAS's idle threads otherwise spin for 2²⁸ cycles, on the cores that a pass over X needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        return _run_reporting_errors(arguments)
    except KeyboardInterrupt:
        with suppress(OSError):
            output.show_line("Interrupted.", sys.stderr)
        return status.INTERRUPTED
    except BrokenPipeError:
        return status.PIPE_CLOSED
    except OSError:  # not even the error could be written
        return status.BAD_INPUT
    finally:
        output.abandon_unwritable()


def _run_reporting_errors(arguments: list[str]) -> int:
    # Read from the raw arguments, since a usage error leaves nothing parsed.
    as_json = "--json" in arguments
    try:
        return _run(arguments)
    except BrokenPipeError:
        raise
    except Exception as error:
        message, code = explain(error)
        output.show_error(message, as_json)
        return code


def _run(arguments: list[str]) -> int:
    # Click's own `main` is passed over because it ends with status 1 on Ctrl-C and on a closed pipe.
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        from click.shell_completion import shell_complete

        return shell_complete(certcheck, {}, PROGRAM, COMPLETION_VARIABLE, instruction)
    try:
        with certcheck.make_context(PROGRAM, arguments) as context:
            return int(certcheck.invoke(context))
    except click.exceptions.Exit as stop:  # --help and --version
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as request:
        request.show()
        return status.BAD_INPUT
