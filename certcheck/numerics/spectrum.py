"""Proven largest eigenvalues and spectral norms, of one matrix or of each in a stack."""

import numpy as np

from certcheck.numerics.ball import Ball

_MATRIX_AXES = (-2, -1)


def largest_eigenvalue(matrix: Ball) -> Ball:
    """Enclose the largest eigenvalue of a positive semidefinite matrix."""
    order = matrix.shape[-1]
    if order <= 1:
        return matrix.rearranged(lambda values: values.sum(_MATRIX_AXES))
    values, vectors = np.linalg.eigh(np.where(np.isfinite(matrix.mid), matrix.mid, 0.0))
    values = np.maximum(values, 0)
    basis, top = Ball.of(vectors), Ball.of(values[..., -1])
    # VΛVᵀ has its largest eigenvalue within Λ_max·‖VᵀV − I‖ of Λ_max (Ostrowski); Weyl's inequality adds the rest.
    skew = (basis.T @ basis - np.eye(order)).norm(_MATRIX_AXES)
    unit = np.ldexp(1.0, -np.frexp(values[..., -1])[1].clip(-900, 900))  # keeps the squares in range
    rest = ((matrix - (basis * values[..., None, :]) @ basis.T) * unit[..., None, None]).norm(_MATRIX_AXES) / unit
    return top.widened((top * skew + rest).upper)


def spectral_norm(matrix: Ball) -> Ball:
    rows, columns = matrix.shape[-2:]
    if min(rows, columns) <= 1:
        return matrix.norm(_MATRIX_AXES)
    return largest_eigenvalue(matrix @ matrix.T if rows <= columns else matrix.T @ matrix).sqrt()
