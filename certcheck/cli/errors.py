"""What an exception means to the user."""

import click

from certcheck.cli import output, status
from certcheck.errors import InputError


def explain(error: Exception) -> tuple[str, int]:
    """The message and the exit status. A bug also has its traceback shown."""
    match error:
        case InputError():
            message = str(error)
        case click.ClickException():
            context = getattr(error, "ctx", None)
            command = context.command_path if context else "certcheck"
            message = f"{' '.join(error.format_message().split())} See '{command} --help'."
        case MemoryError():
            detail = f" ({error})" if str(error) else ""
            message = f"Out of memory{detail}. Free some, or shrink the support with --threshold."
        case OSError(strerror=str(cause), filename=name) if name is not None:
            message = f"Cannot use {name}: {cause}."
        case OSError():
            message = f"Reading or writing failed: {error.strerror or error}."
        case _:
            output.show_traceback(error)
            return f"This is a bug in certcheck, and says nothing about your problem: {error!r}", status.INTERNAL_ERROR
    return message, status.BAD_INPUT
