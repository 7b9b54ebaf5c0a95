"""Proven standard deviations of the columns, in one pass and without cancellation against a large mean."""

import numpy as np

from certcheck.designs.storage import Tile
from certcheck.numerics.arrays import Floats, Mask
from certcheck.numerics.ball import TINY, Ball, roundoff

_Share = tuple[Floats, Floats, Floats, Mask]


class Moments:
    """A job that sums d and d², where d is a column less one of its own entries."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._n, p = shape
        self._origin = np.full(p, np.nan)
        self._sums, self._squares = Ball.of(np.zeros(p)), Ball.of(np.zeros(p))
        self.varies = np.zeros(p, dtype=bool)

    def measure(self, tile: Tile) -> _Share:
        if isinstance(tile.values, np.ndarray):
            origin = tile.values[0].copy()
            shifted = tile.values - origin
            return origin, shifted.sum(axis=0), np.einsum("ij,ij->j", shifted, shifted), shifted.any(axis=0)
        height, width = tile.values.shape
        entries = tile.values.tocoo()
        column = entries.coords[1]
        origin = np.zeros(width)
        origin[column] = entries.data
        origin[np.bincount(column, minlength=width) < height] = 0  # a column with a gap has an entry 0
        shifted = entries.data - origin[column]
        sums, squares, sizes = (np.bincount(column, part, width) for part in (shifted, shifted**2, np.abs(shifted)))
        return origin, sums.astype(float), squares.astype(float), sizes != 0

    def collect(self, rows: slice, columns: slice, share: _Share) -> None:
        origin, sums, squares, varies = share
        height = rows.stop - rows.start
        first = self._origin[columns]
        np.copyto(first, origin, where=np.isnan(first))
        self.varies[columns] |= varies | (origin != first)
        second = Ball(squares, roundoff(height + 2) * squares + height * TINY)
        linear = Ball(sums, (roundoff(height) * (height * second).sqrt()).upper)  # Σ|d| ≤ √(height·Σd²)
        move = Ball.of(origin) - first
        for total, part in (
            (self._sums, linear + height * move),
            (self._squares, second + 2 * move * linear + height * move.square()),
        ):
            updated = total[columns] + part
            total.mid[columns], total.rad[columns] = updated.mid, updated.rad

    def deviations(self) -> Ball:
        """The standard deviation of each column about its mean, with divisor n."""
        return (self._squares / self._n - (self._sums / self._n).square()).sqrt()
