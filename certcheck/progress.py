"""A channel through which long work says how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def advance(task: str, fraction: float | None = None) -> None:
    """Report the task under way and, if it is known, the fraction done."""
    if listener := _listener.get():
        listener(task, fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
