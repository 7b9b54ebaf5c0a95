"""Readers of row-major arrays that lie in a file byte for byte."""

from __future__ import annotations

import math
import mmap
from collections.abc import Callable

import numpy as np

from certcheck.designs.storage.base import Reader

Fetch = Callable[[int, int], bytes | memoryview]  # from a position and a length to those bytes


def raw_reader(fetch: Fetch, offset: int, shape: tuple[int, ...], dtype: np.dtype) -> Reader:
    """Each read fetches whole rows, and returns a view of them."""
    row_bytes = math.prod(shape[1:]) * dtype.itemsize

    def read(cuts: tuple[slice, ...]) -> np.ndarray:
        rows = cuts[0] if cuts else slice(0, 1)
        height = rows.stop - rows.start
        data = fetch(offset + rows.start * row_bytes, height * row_bytes) if height * row_bytes else b""
        band = np.ndarray((height, *shape[1:]), dtype, buffer=data)
        return band[:, *cuts[1:]] if cuts else band.reshape(())

    return read


def mapping(descriptor: Callable[[], int]) -> Fetch:
    """Each fetch is a mapping of its own, so its pages leave the process with the last view of them.

    The descriptor is asked for each time, since the number of a closed file may have passed to another.
    """

    def fetch(position: int, length: int) -> memoryview:
        lead = position % mmap.ALLOCATIONGRANULARITY
        pages = mmap.mmap(descriptor(), lead + length, access=mmap.ACCESS_READ, offset=position - lead)
        return memoryview(pages)[lead:]

    return fetch
