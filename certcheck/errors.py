"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad usage or input. The message names the cause and the mend."""


@contextmanager
def needing_extra(subject: str) -> Iterator[None]:
    """For imports that only the extra provides."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{subject} needs the extra certcheck[dask] ({error}). In the checkout, run: pip install '.[dask]'"
        ) from error
