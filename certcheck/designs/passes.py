"""One pass over X, and the jobs that can share it. All are plain float64 sums; `design.py` bounds their errors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np

from certcheck import progress
from certcheck.designs.storage import Storage, Tile
from certcheck.designs.storage.base import Task, length
from certcheck.numerics.arrays import Floats, Indices

_CACHED = 1 << 20  # entries: sparse rows scatter over their share, so a larger one is made a vector at a time


class Job(Protocol):
    def measure(self, tile: Tile) -> Any:
        """The tile's share of the answer. It changes no state, so tiles can be measured side by side."""

    def collect(self, rows: slice, columns: slice, share: Any) -> None: ...

    def within(self, rows: slice, columns: slice) -> Callable[[], Job]:
        """Makes the same job for that part of X alone. It is sent to a worker, so it holds no more than it needs."""

    @property
    def result(self) -> Any:
        """The answer so far. A part's answer is its share, as if the part were one tile."""


def run_pass(storage: Storage, jobs: Sequence[Job]) -> None:
    def work(tile: Tile) -> tuple[slice, slice, list[Any]]:
        with np.errstate(all="ignore"):
            return tile.rows, tile.columns, [job.measure(tile) for job in jobs]

    def plan(rows: slice, columns: slice) -> Task[list[Any]]:
        return partial(_shares_of_part, [job.within(rows, columns) for job in jobs])

    n, p = storage.shape
    done = 0
    for rows, columns, shares in storage.spread(plan) or storage.map(work):
        for job, share in zip(jobs, shares, strict=True):
            job.collect(rows, columns, share)
        done += length(rows) * length(columns)
        progress.advance("Reading X", done / (n * p))


@np.errstate(all="ignore")
def _shares_of_part(makers: Sequence[Callable[[], Job]], part: Storage) -> list[Any]:
    jobs = [make() for make in makers]
    run_pass(part, jobs)
    return [job.result for job in jobs]


class Gather:
    """X[:, wanted], for sorted `wanted`."""

    def __init__(self, n: int, wanted: Indices) -> None:
        self._wanted = wanted
        self.result = np.zeros((n, len(wanted)), order="F")

    def _among(self, columns: slice) -> slice:
        return slice(*np.searchsorted(self._wanted, [columns.start, columns.stop]))

    def measure(self, tile: Tile) -> Floats:
        part = tile.values[:, self._wanted[self._among(tile.columns)] - tile.columns.start]
        return part if isinstance(part, np.ndarray) else part.toarray()

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[rows, self._among(columns)] = share

    def within(self, rows: slice, columns: slice) -> Callable[[], Job]:
        return partial(Gather, length(rows), self._wanted[self._among(columns)] - columns.start)


class Adjoint:
    """XᵀW."""

    def __init__(self, p: int, vectors: Floats) -> None:
        self._vectors = vectors
        self.result = np.zeros((vectors.shape[1], p)).T

    def measure(self, tile: Tile) -> Floats:
        vectors, values = self._vectors[tile.rows].T, tile.values
        if isinstance(values, np.ndarray) or values.format == "csc" or values.shape[1] * len(vectors) <= _CACHED:
            return np.asarray(vectors @ values).T
        share = np.empty((len(vectors), values.shape[1]))
        for row, vector in zip(share, vectors, strict=True):
            row[:] = vector @ values
        return share.T

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[columns] += share

    def within(self, rows: slice, columns: slice) -> Callable[[], Job]:
        return partial(Adjoint, length(columns), self._vectors[rows])


class Apply:
    """Xβ."""

    def __init__(self, n: int, coefficients: Floats) -> None:
        self._coefficients = coefficients
        self.result = np.zeros((n, *coefficients.shape[1:]))

    def measure(self, tile: Tile) -> Floats:
        return np.asarray(tile.values @ self._coefficients[tile.columns])

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[rows] += share

    def within(self, rows: slice, columns: slice) -> Callable[[], Job]:
        return partial(Apply, length(rows), self._coefficients[columns])


class Squares:
    """Each column's sum of squares."""

    def __init__(self, p: int) -> None:
        self.result = np.zeros(p)

    def measure(self, tile: Tile) -> Floats:
        values = tile.values
        if not isinstance(values, np.ndarray):
            squares = type(values)((np.square(values.data), values.indices, values.indptr), shape=values.shape)
            return np.asarray(squares.sum(axis=0))
        if values.strides[0] == values.itemsize:  # BLAS is faster, but only along contiguous columns
            return np.asarray(np.vecdot(values.T, values.T))
        return np.asarray(np.einsum("ij,ij->j", values, values))

    def collect(self, rows: slice, columns: slice, share: Floats) -> None:
        self.result[columns] += share

    def within(self, rows: slice, columns: slice) -> Callable[[], Job]:
        return partial(Squares, length(columns))
