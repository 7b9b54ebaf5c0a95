"""X = I, for denoising. Its products are exact and need no pass."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from certcheck.designs.design import Design
from certcheck.designs.storage import Storage
from certcheck.numerics.arrays import Floats
from certcheck.numerics.ball import Ball
from certcheck.numerics.vectors import Vectors


class Identity(Design):
    """With no intercept and no offset."""

    @property
    def norms(self) -> Floats:
        return np.ones(self.shape[1])

    def apply(self, coefficients: Floats) -> Vectors:
        return Vectors.of(coefficients)

    def adjoint(self, vectors: Vectors) -> Ball:
        return vectors.entries()

    def remember(self, vectors: Sequence[Vectors], basis: Vectors | None = None) -> None:
        """Products are free already."""


def is_identity(storage: Storage) -> bool:
    """It stops at the first tile that shows otherwise."""
    if storage.shape[0] != storage.shape[1]:
        return False
    for rows, columns, values in storage.tiles():
        diagonal = values.diagonal(rows.start - columns.start)
        if not (diagonal == 1).all() or np.sum(values != 0) != len(diagonal):
            return False
    return True
