"""A preconditioner for the rows of a witness. It keeps steps short along long or much repeated columns."""

import numpy as np

from certcheck.numerics.arrays import Floats


def affordable_rank(theta: Floats) -> int:
    """The full rank if an eigendecomposition costs about as much as one stage of the search for this Θ."""
    rows, dimension = theta.shape
    return max(200, rows if rows <= min(12 * dimension, 1500) else 0)


class Ridge:
    """About (I + SSᵀ)^−½. If S is large both ways, its `rank` longest columns count in full, the rest on average."""

    def __init__(self, columns: Floats, weights: Floats, rank: int) -> None:
        """S is `columns`, each times the root of its weight."""
        rows = len(columns)
        self._floor = 1.0
        if rows <= rank:
            values, self._vectors = np.linalg.eigh((columns * weights) @ columns.T)
        else:
            energies = weights * np.einsum("ij,ij->j", columns, columns)
            order = np.argsort(-energies)
            self._floor += energies[order[rank:]].sum() / rows
            longest = columns[:, order[:rank]] * np.sqrt(weights[order[:rank]])
            values, vectors = np.linalg.eigh(longest.T @ longest)
            kept = values > 1e-14 * values.max(initial=0.0)
            values = values[kept]
            self._vectors = longest @ (vectors[:, kept] / np.sqrt(values))
        self._cuts = 1 - np.sqrt(self._floor / (self._floor + np.maximum(values, 0)))

    def __matmul__(self, matrix: Floats) -> Floats:
        shrunk = matrix - self._vectors @ (self._cuts[:, None] * (self._vectors.T @ matrix))
        return np.asarray(shrunk / np.sqrt(self._floor))
