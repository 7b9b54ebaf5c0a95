"""The block-diagonal matrix D of a penalty Σⱼ‖(Dβ)ⱼ‖₂. It carries the weights and any standardisation.

D and its inverse are zero on unpenalised blocks. They are balls, since a standard deviation is seldom a float.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from certcheck.numerics.arrays import Floats, Indices
from certcheck.numerics.ball import Ball
from certcheck.numerics.partition import Partition
from certcheck.numerics.spectrum import spectral_norm


class BlockMatrix(Protocol):
    @property
    def T(self) -> BlockMatrix: ...

    def __matmul__(self, values: Ball) -> Ball:
        """The enclosed product with a vector, or with a matrix that has a row a coordinate."""

    def times(self, values: Floats) -> Floats:
        """The computed product."""

    def restricted(self, coordinates: Indices) -> BlockMatrix:
        """The part that acts on some whole blocks, given by their sorted coordinates."""

    def block_norms(self, blocks: Partition) -> Floats:
        """Upper bounds on the spectral norms of the blocks."""


@dataclass(frozen=True)
class Diagonal:
    entries: Ball

    @property
    def T(self) -> Diagonal:
        return self

    @cached_property
    def _is_identity(self) -> bool:
        return bool((self.entries.mid == 1).all() and not self.entries.rad.any())

    def __matmul__(self, values: Ball) -> Ball:
        if self._is_identity:
            return values
        return values * (self.entries if values.mid.ndim == 1 else self.entries[:, None])

    def times(self, values: Floats) -> Floats:
        return (values.T * self.entries.mid).T

    def restricted(self, coordinates: Indices) -> Diagonal:
        return Diagonal(self.entries[coordinates])

    def block_norms(self, blocks: Partition) -> Floats:
        norms = np.zeros(blocks.count)
        np.maximum.at(norms, blocks.labels, self.entries.magnitude)
        return norms


@dataclass(frozen=True)
class BlockDiagonal:
    stacks: tuple[tuple[Indices, Ball], ...]  # for each block size: a row of coordinates and a matrix a block

    @property
    def T(self) -> BlockDiagonal:
        return BlockDiagonal(tuple((rows, stack.T) for rows, stack in self.stacks))

    def __matmul__(self, values: Ball) -> Ball:
        matrix = values if values.mid.ndim == 2 else values[:, None]
        mid, rad = np.zeros(matrix.shape), np.zeros(matrix.shape)
        for rows, stack in self.stacks:
            product = stack @ matrix[rows]
            mid[rows], rad[rows] = product.mid, product.rad
        return Ball(mid.reshape(values.shape), rad.reshape(values.shape))

    def times(self, values: Floats) -> Floats:
        matrix = values if values.ndim == 2 else values[:, None]
        product = np.zeros(matrix.shape)
        for rows, stack in self.stacks:
            product[rows] = stack.mid @ matrix[rows]
        return product.reshape(values.shape)

    def restricted(self, coordinates: Indices) -> BlockDiagonal:
        kept = [(rows, stack, np.isin(rows[:, 0], coordinates)) for rows, stack in self.stacks]
        return BlockDiagonal(tuple((np.searchsorted(coordinates, rows[k]), stack[k]) for rows, stack, k in kept))

    def block_norms(self, blocks: Partition) -> Floats:
        norms = np.zeros(blocks.count)
        for rows, stack in self.stacks:
            norms[blocks.labels[rows[:, 0]]] = spectral_norm(stack).upper
        return norms
