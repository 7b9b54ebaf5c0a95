"""Proven standard deviations of the columns, in one pass and without cancellation against a large mean."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from certcheck.designs.storage import Tile
from certcheck.designs.storage.base import length
from certcheck.numerics.arrays import Floats, Mask
from certcheck.numerics.ball import TINY, Ball, roundoff

_Share = tuple[Floats, Ball, Ball, Mask]  # the entry taken off, Σwd, Σwd², and whether any d is nonzero


class Moments:
    """A job that sums wd and wd², where d is a column less one of its own entries, and w weighs the rows."""

    def __init__(self, p: int, weights: Floats) -> None:
        self._weights = weights
        self._origin = np.full(p, np.nan)
        self._sums, self._squares = Ball.of(np.zeros(p)), Ball.of(np.zeros(p))
        self.varies = np.zeros(p, dtype=bool)

    @property
    def result(self) -> _Share | None:
        return (self._origin, self._sums, self._squares, self.varies) if self._weights.any() else None

    def within(self, rows: slice, columns: slice) -> Callable[[], Moments]:
        return partial(Moments, length(columns), self._weights[rows])

    def measure(self, tile: Tile) -> _Share | None:
        if not self._weights[tile.rows].any():
            return None
        origin, sums, squares, varies = self._rounded_sums(tile)
        height, mass = length(tile.rows), Ball.of(self._weights[tile.rows]).sum()
        second = Ball(squares, roundoff(height + 3) * squares + (height + mass.upper) * TINY)
        reach = (mass * second).sqrt()  # Σw|d| ≤ √(Σw·Σwd²)
        return origin, Ball(sums, (roundoff(height + 1) * reach + height * TINY).upper), second, varies

    def _rounded_sums(self, tile: Tile) -> tuple[Floats, Floats, Floats, Mask]:
        values, weights = tile.values, self._weights[tile.rows]
        if not weights.all():
            values, weights = values[np.flatnonzero(weights)], weights[weights > 0]
        if isinstance(values, np.ndarray):
            origin = values[0].copy()
            shifted = values - origin
            sums, varies = weights @ shifted, shifted.any(axis=0)
            return origin, sums, weights @ np.square(shifted, out=shifted), varies
        height, width = values.shape
        entries = values.tocoo()
        row, column = entries.coords
        origin = np.zeros(width)
        origin[column] = entries.data
        origin[np.bincount(column, minlength=width) < height] = 0  # a column with a gap has an entry 0
        shifted = entries.data - origin[column]
        parts = (weights[row] * shifted, weights[row] * shifted**2, np.abs(shifted))
        sums, squares, sizes = (np.bincount(column, part, width) for part in parts)
        return origin, sums.astype(float), squares.astype(float), sizes != 0

    def collect(self, rows: slice, columns: slice, share: _Share | None) -> None:
        if share is None:
            return
        origin, linear, second, varies = share
        mass = Ball.of(self._weights[rows]).sum()
        first = self._origin[columns]
        np.copyto(first, origin, where=np.isnan(first))
        self.varies[columns] |= varies | (origin != first)
        move = Ball.of(origin) - first
        for total, part in (
            (self._sums, linear + mass * move),
            (self._squares, second + 2 * move * linear + mass * move.square()),
        ):
            updated = total[columns] + part
            total.mid[columns], total.rad[columns] = updated.mid, updated.rad

    def deviations(self) -> Ball:
        """The standard deviation of each column about its mean, with divisor Σw."""
        mass = Ball.of(self._weights).sum()
        return (self._squares / mass - (self._sums / mass).square()).sqrt()
