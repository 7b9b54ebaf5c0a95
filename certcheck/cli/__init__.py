"""The command line: options in, a report and an exit status out."""

from certcheck.cli.entry import main

__all__ = ["main"]
