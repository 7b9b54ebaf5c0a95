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
Reader = Callable[[tuple[slice, ...]], np.ndarray]  # from a slice an axis, each with both ends, to the values as stored


class Tile(NamedTuple):
    """A rectangle of X in float64. Sparse values hold each position once. Values are never written to."""

    rows: slice
    columns: slice
    values: Floats | csr_array[np.float64] | csc_array[np.float64]

    def transposed(self) -> Tile:
        return Tile(self.columns, self.rows, self.values.T)


class Storage(ABC):
    shape: tuple[int, int]

    @abstractmethod
    def tiles(self) -> Iterator[Tile]:
        """Cover the matrix once, in storage order."""

    def map(self, work: Callable[[Tile], Outcome]) -> Iterator[Outcome]:
        """Do `work` on every tile. Outcomes come in one fixed order, so that sums repeat from run to run."""
        return map(work, self.tiles())

    def take(self, indices: Indices, axis: int) -> Floats | None:
        """Read a few sorted rows or columns directly, or return None if that costs as much as reading every tile."""
        return None

    def pick(self, columns: Indices) -> Floats | None:
        return self.take(columns, axis=1)


class Transposed(Storage):
    """The transpose of another storage, read in that one's order."""

    def __init__(self, stored: Storage) -> None:
        self._stored = stored
        self.shape = (stored.shape[1], stored.shape[0])

    def tiles(self) -> Iterator[Tile]:
        return map(Tile.transposed, self._stored.tiles())

    def map(self, work: Callable[[Tile], Outcome]) -> Iterator[Outcome]:
        return self._stored.map(lambda tile: work(tile.transposed()))

    def take(self, indices: Indices, axis: int) -> Floats | None:
        taken = self._stored.take(indices, 1 - axis)
        return None if taken is None else taken.T
