"""Work on a few tiles at once, with outcomes in order and a bounded number of tiles in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_THREADS = 2  # a pass is bound by memory traffic, and BLAS has threads of its own

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")


def map_in_order(work: Callable[[_Item], _Outcome], items: Iterable[_Item]) -> Iterator[_Outcome]:
    """`items` advances on the caller's thread, so reading overlaps the work and need not be thread-safe."""
    pending: deque[Future[_Outcome]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
