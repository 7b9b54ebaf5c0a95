"""One pass over X, and the jobs that can share it. All are plain float64 sums; `design.py` bounds their errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from certcheck import progress
from certcheck.designs.storage import Storage, Tile
from certcheck.numerics.arrays import Floats, Indices


class Job(Protocol):
    def measure(self, tile: Tile) -> Any:
        """The tile's share of the answer. It changes no state, so tiles can be measured side by side."""

    def collect(self, rows: slice, columns: slice, share: Any) -> None: ...


def run_pass(storage: Storage, jobs: Sequence[Job]) -> None:
    def work(tile: Tile) -> tuple[slice, slice, list[Any]]:
        with np.errstate(all="ignore"):
            return tile.rows, tile.columns, [job.measure(tile) for job in jobs]

    n, p = storage.shape
    done = 0
    for rows, columns, shares in storage.map(work):
        for job, share in zip(jobs, shares, strict=True):
            job.collect(rows, columns, share)
        done += (rows.stop - rows.start) * (columns.stop - columns.start)
        progress.advance("Reading X", done / (n * p))


class Gather:
    """X[:, wanted], for sorted `wanted`."""

    def __init__(self, n: int, wanted: Indices) -> None:
        self._wanted = wanted
        self.result = np.zeros((n, len(wanted)), order="F")

    def _within(self, columns: slice) -> slice:
        return slice(*np.searchsorted(self._wanted, [columns.start, columns.stop]))

    def measure(self, tile: Tile) -> Floats:
        part = tile.values[:, self._wanted[self._within(tile.columns)] - tile.columns.start]
        return part if isinstance(part, np.ndarray) else part.toarray()

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[rows, self._within(columns)] = share


class Adjoint:
    """XᵀW."""

    def __init__(self, p: int, vectors: Floats) -> None:
        self._vectors = vectors
        self.result = np.zeros((vectors.shape[1], p)).T

    def measure(self, tile: Tile) -> Floats:
        return np.asarray(self._vectors[tile.rows].T @ tile.values).T

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[columns] += share


class Apply:
    """Xβ."""

    def __init__(self, n: int, coefficients: Floats) -> None:
        self._coefficients = coefficients
        self.result = np.zeros((n, *coefficients.shape[1:]))

    def measure(self, tile: Tile) -> Floats:
        return np.asarray(tile.values @ self._coefficients[tile.columns])

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[rows] += share


class Squares:
    """Each column's sum of squares."""

    def __init__(self, p: int) -> None:
        self.result = np.zeros(p)

    def measure(self, tile: Tile) -> Floats:
        if isinstance(tile.values, np.ndarray):
            return np.asarray(np.einsum("ij,ij->j", tile.values, tile.values))
        return np.asarray(tile.values.power(2).sum(axis=0))

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[columns] += share
