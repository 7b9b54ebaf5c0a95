"""Ranges of λ in which (21) holds and the signs are kept. Both ends of each are proven, and convexity does the rest."""

from collections.abc import Iterable

import numpy as np

from certcheck.numerics.ball import EPS, TINY, Ball
from certcheck.results import Window
from certcheck.theorems.tangent import TangentCertificate

_INWARD_STEPS = 1 + 10.0 ** np.array([-10, -8, -6, -4, -2, 0, 2, 4])


def certificate_window(tangent: TangentCertificate, threshold: float) -> Window | None:
    """The gauge is convex in 1/λ, so it is below the threshold between any two λ at which it is."""
    face = tangent.restriction.face
    if not face.inactive.any():
        return 0.0, np.inf
    fixed, noise = tangent.duals
    first, last = face.lambda_range(fixed.mid, noise.mid, threshold)
    # Below this λ, the rounding error of the noise alone reaches the threshold.
    first = max(first, float(face.gauge(Ball.of(noise.rad)).mid.max()), TINY)
    if not first <= last:
        return None

    def proven(ends: Iterable[float]) -> float | None:
        inside = (float(lam) for lam in ends if first <= lam <= last)
        return next((lam for lam in inside if tangent.shares(lam).upper.max() < threshold), None)

    lower = proven(first * _INWARD_STEPS)
    upper = None if lower is None else proven(dict.fromkeys((last / _INWARD_STEPS).tolist()))
    return None if lower is None or upper is None else (min(lower, upper), max(lower, upper))


def sign_window(tangent: TangentCertificate) -> Window | None:
    """Where Q = (least squares on T) − λH_T⁻¹e/2 has a positive margin along e on every active block."""
    restriction, factor = tangent.restriction, tangent.factor
    face = restriction.face
    start = face.margins(factor.least_squares(restriction.residual) + face.coordinates).lower
    speed = (face.margins(factor.solve(face.sign)) / 2).upper
    if not (np.isfinite(start).all() and np.isfinite(speed).all()) or (start[speed >= 0] <= 0).any():
        return None
    crossing = start / speed
    first = max(0.0, crossing[speed < 0].max(initial=-1.0) * (1 + 2 * EPS) + TINY)
    last = min(crossing[speed > 0].min(), np.finfo(float).max) * (1 - 2 * EPS) - TINY if (speed > 0).any() else np.inf
    return (float(first), float(last)) if first < last else None


def overlap(first: Window | None, second: Window | None) -> Window | None:
    if first is None or second is None:
        return None
    lower, upper = max(first[0], second[0]), min(first[1], second[1])
    return (lower, upper) if lower <= upper else None
