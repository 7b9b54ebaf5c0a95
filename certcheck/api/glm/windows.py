"""The λ at which a claim holds, point by point. Nothing is proven between the points."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

from certcheck.api.glm.model import Point
from certcheck.api.glm.stationary import Certificate, tangent_certificate
from certcheck.numerics.vectors import Vectors
from certcheck.results import Window, Windows
from certcheck.theorems.gauge import Gauge
from certcheck.theorems.optimum import examine

# Distances from λ, in octaves, the most telling first. A fit's support often lasts for under 1%.
_RUNGS = (1 / 64, 1, 1 / 8, 1 / 512, 3, 1 / 2, 2, 1 / 4)
_FREE_WORK = 2e8  # multiplications for the rungs on one side: a few hundredths of a second
_OCTAVES_SEARCHED = np.arange(1, -12.5, -0.5)  # from λ_max, when no λ is given


def ladder(point: Point, middle: Certificate, *, thorough: bool) -> list[Certificate]:
    """Certificates on both sides of one, by increasing λ. A large problem gets fewer."""
    n, p = point.problem.design.shape
    work = _FREE_WORK * (100 if thorough else 1)
    products, solves = work / (n * p), work / (5 * n * (point.face.tangent.dim**2 + 100))
    rungs = np.sort(_RUNGS[: int(min(solves, max(products, 2)))])  # a few products add little to a pass
    below, above = (_walk(point, middle, middle.lam * 2.0 ** (side * rungs)) for side in (-1, 1))
    return [*reversed(below), middle, *above]


def _walk(point: Point, last: Certificate | None, lambdas: Iterable[float]) -> list[Certificate]:
    found = []
    for lam in lambdas:
        if 0 < lam < np.inf:
            last = tangent_certificate(
                point, float(lam), last.located.root.coordinates.mid if last and last.located else None
            )
            found.append(last)
    return found


def residuals(certificates: list[Certificate]) -> list[Vectors]:
    return [each.located.residual for each in certificates if each.located]


def gauge_of(point: Point, certificate: Certificate) -> Gauge:
    """Condition (21)."""
    return examine(point, certificate.lam, certificate.located).gauge


def windows(point: Point, certificates: list[Certificate], lam: float, eta: float) -> Windows:
    levels = {each.lam: _level(point, each) for each in certificates}

    def window(holds: Callable[[Certificate], bool]) -> Window | None:
        runs = _runs(certificates, holds)
        run = next((run for run in runs if lam in run), max(runs, key=len, default=None))
        return (run[0], run[-1]) if run else None

    certified = window(lambda each: levels[each.lam] < eta)
    if not point.face.flat:
        return Windows(certified, None, support_checked=False)
    return Windows(certified, window(lambda each: levels[each.lam] < 1 and _keeps_signs(each)), support_checked=True)


def choose_lambda(point: Point, lambda_max: float, implied: float | None) -> float:
    """The middle of the longest run of λ that passes, or else the nearest miss. One pass over X."""
    top = lambda_max if 1e-290 < lambda_max < np.inf else 1.0
    grid = [*(top * 2.0**_OCTAVES_SEARCHED), *([implied] if implied else [])]
    certificates = _walk(point, None, sorted(grid))
    if not (vectors := residuals(certificates)):
        return implied or top / 10
    point.problem.design.remember(vectors)
    levels = {each.lam: _level(point, each) for each in certificates}
    runs = _runs(certificates, lambda each: levels[each.lam] < 1 and _keeps_signs(each))
    if runs := runs or _runs(certificates, lambda each: levels[each.lam] < 1):
        longest = max(runs, key=len)
        return longest[len(longest) // 2]
    return min(levels, key=levels.__getitem__)


def _level(point: Point, certificate: Certificate) -> float:
    return gauge_of(point, certificate).interval.upper if certificate.located else np.inf


def _keeps_signs(certificate: Certificate) -> bool:
    return certificate.located is not None and certificate.located.keeps_face == "holds"


def _runs(certificates: list[Certificate], holds: Callable[[Certificate], bool]) -> list[list[float]]:
    return [[each.lam for each in run] for passed, run in groupby(certificates, holds) if passed]
