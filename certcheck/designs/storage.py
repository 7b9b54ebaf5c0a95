"""What the rest of the program needs from a stored matrix: its shape, and its numbers a tile at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from certcheck.numerics.arrays import Floats, Indices

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

TILE_ENTRIES = 1 << 20

Outcome = TypeVar("Outcome")


class Tile(NamedTuple):
    """A rectangle of X in float64. Sparse values hold each position once. Values are never written to."""

    rows: slice
    columns: slice
    values: Floats | csr_array[np.float64] | csc_array[np.float64]


class Storage(ABC):
    shape: tuple[int, int]

    @abstractmethod
    def tiles(self) -> Iterator[Tile]:
        """Cover the matrix once, in storage order. A tile is valid until the next one is asked for."""

    def map(self, work: Callable[[Tile], Outcome]) -> Iterator[Outcome]:
        """Do `work` on every tile. Outcomes come in one fixed order, so that sums repeat from run to run."""
        return map(work, self.tiles())

    def pick(self, columns: Indices) -> Floats | None:
        """Read a few sorted columns directly, or return None if that costs as much as reading every tile."""
        return None


class ArrayStorage(Storage):
    """A NumPy array of any real dtype and layout."""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array
        self.shape = (array.shape[0], array.shape[1])

    def tiles(self) -> Iterator[Tile]:
        n, p = self.shape
        height = max(1, TILE_ENTRIES // p)
        for start in range(0, n, height):
            rows = slice(start, min(start + height, n))
            yield Tile(rows, slice(0, p), self._array[rows].astype(np.float64, copy=False))

    def pick(self, columns: Indices) -> Floats:
        return self._array[:, columns].astype(np.float64, copy=False)
