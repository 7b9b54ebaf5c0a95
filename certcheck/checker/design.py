"""Exact products with Z, which is X once it is centred and its constant columns are set aside."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from flint import fmpz_mat

from certcheck.checker.exact import TWO, Array, array_of, dot, flint_matrix, zeros

_LIMB = 62  # FLINT keeps an integer of this many bits in one word
_BAND = 100_000  # entries of X that are worked on at once


class Design:
    def __init__(self, X: np.ndarray, blocks: list[list[int]], *, centred: bool, scaled: np.ndarray) -> None:
        self.n, self.p = X.shape
        self.blocks, self.centred, self._X = blocks, centred, X
        self.constant = (X.min(axis=0) == X.max(axis=0)) & scaled
        self.variances, self.squares = zeros(self.p), zeros(self.p)  # the second is ‖zₖ‖²
        self._bands = []
        ends = np.cumsum([len(block) for block in blocks])
        for _, run in groupby(range(len(blocks)), lambda j: ends[j] * self.n // _BAND):
            members = list(run)
            columns = [k for j in members for k in blocks[j]]
            integers, units = self._integers(columns)
            squares, sums = (integers * integers).sum(axis=0) * units**2, integers.sum(axis=0) * units
            self.variances[columns] = (squares - sums**2 / self.n) / self.n
            self.squares[columns] = self.variances[columns] * self.n if centred else squares
            self._bands.append((members, units, _limbs(integers.T)))

    def _integers(self, columns: list[int]) -> tuple[Array, Array]:
        """Columns of X as integers, and the power of two by which each is to be multiplied."""
        fraction, exponent = np.frexp(np.where(self.constant[columns], 0.0, self._X[:, columns]))
        least = exponent.min(axis=0, where=fraction != 0, initial=1024)
        mantissas = np.ldexp(fraction, 53).astype(np.int64).astype(object)
        units = np.array([TWO ** (power - 53) for power in least.tolist()], dtype=object)
        return mantissas << np.maximum(exponent - least, 0).astype(object), units

    def centre(self, vectors: Array) -> Array:
        return vectors - vectors.sum(axis=0) / self.n if self.centred else vectors

    def columns(self, columns: list[int]) -> Array:
        integers, units = self._integers(columns)
        return self.centre(integers * units)

    def gram(self, columns: list[int]) -> Array:
        integers, units = self._integers(columns)
        sums = integers.sum(axis=0)
        scaled = dot(integers.T, integers) * self.n - np.outer(sums, sums) * self.centred
        return scaled * np.outer(units, units) / self.n

    def dependent(self, columns: list[int]) -> bool:
        return len(columns) > self.n - self.centred or flint_matrix(self.gram(columns)).rank() < len(columns)

    def apply(self, vector: Array) -> Array:
        """Zv."""
        used = np.flatnonzero(vector != 0).tolist()
        integers, units = self._integers(used)
        return self.centre(dot(integers, vector[used] * units))

    def adjoint(self, vectors: Array, after: Array | None = None) -> Iterator[tuple[int, Array]]:
        """Each block's number j, with ZⱼᵀV, or ZⱼᵀV·after."""
        numerators, denominator = flint_matrix(self.centre(vectors)).numer_denom()
        factor = None if after is None else flint_matrix(after)
        for members, units, limbs in self._bands:
            product = fmpz_mat(len(units), numerators.ncols())
            for limb in reversed(limbs):
                product = product * 2**_LIMB + limb * numerators
            rows = array_of(product if factor is None else product * factor) * (units / denominator)[:, None]
            cuts = np.cumsum([len(self.blocks[j]) for j in members])[:-1]
            yield from zip(members, np.split(rows if vectors.ndim == 2 else rows[:, 0], cuts), strict=True)


def _limbs(integers: Array) -> list[fmpz_mat]:
    """Matrices Lₖ of one-word integers, with Σ 2^(62k)·Lₖ equal to `integers`."""
    signs, rest, limbs = np.where(integers < 0, -1, 1), abs(integers), []
    while rest.any():
        limbs.append(fmpz_mat(((rest & (2**_LIMB - 1)).astype(np.int64) * signs).tolist()))
        rest = rest >> _LIMB
    return limbs
