"""Everything that the program writes to standard output and standard error."""

import json
import os
import sys
from typing import TYPE_CHECKING, Any, TextIO

from certcheck.report.characters import legible

if TYPE_CHECKING:
    from certcheck.report.compose import Reportable


def show_result(result: "Reportable", as_json: bool) -> None:
    if as_json:
        show_json(result.to_dict())
        return
    from certcheck.report.compose import compose
    from certcheck.report.terminal import render

    print(render(compose(result), sys.stdout), flush=True)


def show_json(value: dict[str, Any]) -> None:
    # Escaped to ASCII, so that it reads the same in every encoding and holds no control characters.
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def show_line(text: str, stream: TextIO | None) -> None:
    if stream:  # None if the caller closed it
        print(legible(text, stream.encoding or "utf-8"), file=stream, flush=True)


def show_error(message: str, as_json: bool) -> None:
    show_line(f"Error: {message}", sys.stderr)
    if as_json:
        show_json({"error": {"message": legible(message)}})


def show_traceback(error: Exception) -> None:
    import traceback

    for line in "".join(traceback.format_exception(error)).splitlines():
        show_line(line, sys.stderr)


def abandon_unwritable() -> None:
    """Python flushes once more as it exits, and a failure then would print a warning and replace the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
