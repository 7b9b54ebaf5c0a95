"""Whether a file holds X or its transpose. R and MATLAB write by columns, and R's files do not say so."""

from __future__ import annotations

import numpy as np

from certcheck.designs.passes import Apply, run_pass
from certcheck.designs.storage import Storage, Transposed
from certcheck.designs.storage.base import TILE_ENTRIES
from certcheck.errors import InputError
from certcheck.io.labels import same_labels
from certcheck.io.lazy import LazyArray, describe_shape
from certcheck.numerics.arrays import Floats

_FAR_BETTER = 2 / 3  # as a ratio of residuals


def orient(X: LazyArray, y: LazyArray, transpose: bool | None) -> tuple[LazyArray, str | None]:
    """X with a row a sample, and a sentence on what decided it. None means that nothing did, and X is square."""
    stored = describe_shape(X.shape)
    if transpose is not None:
        if transpose:
            return X.transposed(), f"X is stored as {stored} and was transposed, as --transpose asks."
        return X, f"X was read as stored, {stored}, as --no-transpose asks."
    if X.shape[0] != y.size == X.shape[1]:
        return X.transposed(), f"X is stored as {stored} and was transposed, since y has {y.size:,} entries."
    if X.shape[0] == X.shape[1] and _shares_labels(y, X.labels[1]) and not _shares_labels(y, X.labels[0]):
        return X.transposed(), "X was transposed, since the labels of y are those of its columns."
    if X.oriented_by:
        return X, f"X is {stored}, oriented by {X.oriented_by}."
    return X, None if X.shape[0] == X.shape[1] > 1 else ""


def check_square(X: Storage, y: Floats, beta: Floats | None) -> str:
    """Refuse a square X whose transpose explains y far better, and otherwise say how it was read."""
    if beta is None or not beta.any():
        return "X is square and nothing shows its orientation: rows were taken as samples. If not, pass --transpose."
    with np.errstate(all="ignore"):  # bad values in X compare as false here, and are named in the first pass
        # A standard deviation allows for an intercept; the scale keeps its squares in range.
        scale = np.abs(y).max()
        stored, transposed = (np.std((y - _fitted(matrix, beta)) / scale) for matrix in (X, Transposed(X)))
        spread = np.std(y / scale)
        if transposed < _FAR_BETTER * stored and transposed < spread and stored > 1e-8:  # not both at rounding level
            raise InputError(
                "X is square, and its transpose explains y far better: the relative residual is "
                f"{transposed / spread:.2g}, against {stored / spread:.2g} as stored. R writes matrices transposed. "
                "Pass --transpose, or --no-transpose to keep X as stored."
            )
    return "X is square: rows were taken as samples, since its transpose does not explain y much better."


def _shares_labels(vector: LazyArray, labels: LazyArray | None) -> bool:
    own = vector.labels[0]
    return own is not None and labels is not None and same_labels(own.load(), labels.load())


def _fitted(X: Storage, beta: Floats) -> Floats:
    support = np.flatnonzero(beta)
    if len(support) * X.shape[0] <= 4 * TILE_ENTRIES and (columns := X.pick(support)) is not None:
        return columns @ beta[support]
    job = Apply(X.shape[0], beta)
    run_pass(X, [job])
    return job.result
