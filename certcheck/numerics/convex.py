"""Where a convex function of one variable is not positive. Computed, in few evaluations."""

from collections.abc import Callable
from math import inf

from certcheck.numerics.arrays import Floats

_STEPS = 24
_ACCURACY = 1e-10
_GOLDEN = (3 - 5**0.5) / 2


def lambda_range(
    gauge: Callable[[Floats], float], fixed: Floats, noise: Floats, threshold: float
) -> tuple[float, float]:
    """The ends of the range of λ in which a seminorm of fixed + noise/λ is within the threshold; crossed if none."""
    start, speed = gauge(fixed), gauge(noise)
    if not speed > 0:
        return (0.0, inf) if start <= threshold else (inf, 0.0)
    found = sublevel_range(lambda t: gauge(fixed + t / speed * noise) - threshold, 2 * (start + threshold))
    return (inf, 0.0) if found is None else (speed / found[1], speed / found[0] if found[0] else inf)


def sublevel_range(function: Callable[[float], float], end: float) -> tuple[float, float] | None:
    """The ends of {t ≥ 0 : f(t) ≤ 0}, given an `end` at which f is positive and rising. None if it seems empty."""
    at_zero = function(0.0)
    if (inside := (0.0, at_zero) if at_zero <= 0 else _descend(function, end)) is None:
        return None
    first = 0.0 if at_zero <= 0 else _root(function, inside, (0.0, at_zero))
    last = _root(function, inside, (end, function(end)))
    return (first, last) if last > 0 else None


def _descend(function: Callable[[float], float], end: float) -> tuple[float, float] | None:
    """Golden-section search, up to the first point at which f is not positive."""
    near, far, best = 0.0, end, _GOLDEN * end
    least = function(best)
    for _ in range(_STEPS):
        if least <= 0:
            return best, least
        if abs(best - near) > abs(far - best):
            near, far = far, near
        trial = best + _GOLDEN * (far - best)
        if (value := function(trial)) < least:
            near, best, least = best, trial, value
        else:
            far = trial
    return None


def _root(function: Callable[[float], float], inside: tuple[float, float], outside: tuple[float, float]) -> float:
    """Regula falsi, which on a convex function stays inside. Halving a stale end's value (Illinois) speeds it up."""
    (near, low), (far, high) = inside, outside
    depth = high - low
    for _ in range(_STEPS):
        if not (-low > _ACCURACY * depth and high > 0):
            break
        trial = near + (far - near) * low / (low - high)
        if (value := function(trial)) <= 0:
            near, low, high = trial, value, high / 2
        else:
            far, high = trial, value
    return near
