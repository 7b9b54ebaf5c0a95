"""The nuclear norm. Off T, ε is a Gaussian matrix with `rank` fewer rows and columns."""

from dataclasses import dataclass
from functools import cached_property
from math import pi, sqrt

import numpy as np
from scipy.special import gammainc

from certcheck.numerics.arrays import Floats
from certcheck.planning.geometry import Spectral
from certcheck.planning.groups import GroupGeometry
from certcheck.results.plan import Basis

_ANGLES = 4096
_TRACY_WIDOM = -1.2065335746, 1.6077810346, 0.2934645241  # the mean, variance and skewness of the real law


def nuclear_geometry(shape: tuple[int, int], rank: int) -> Spectral:
    short, long = sorted(side - rank for side in shape)
    p = shape[0] * shape[1]
    if short <= 1:  # a single singular value is exactly a χ
        return GroupGeometry.alike(p, p - short * long, sqrt(rank), short, max(long, 1))
    return _Wishart(p, p - short * long, sqrt(rank), short, long)


@dataclass(frozen=True)
class _Wishart(Spectral):
    """The squared singular values are x = short + long + h·cos φ, with h = 2√(short·long) and φ in [0, π]."""

    short: int
    long: int

    @property
    def basis(self) -> Basis:
        return Basis("marchenko_pastur", "tracy_widom")

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """Singular values at equally spaced φ, between the two edges, and how many are expected at each.

        The Marchenko–Pastur law has h²sin²φ/(2πx) of them a unit of φ. At finite size a real matrix moves ¼ of one to
        each edge, evenly from all φ, and that leaves an error of order 1/short.
        """
        angles = (np.arange(_ANGLES) + 0.5) * (pi / _ANGLES)
        small, large = sqrt(self.short), sqrt(self.long)
        squares = (large - small) ** 2 + 4 * small * large * np.cos(angles / 2) ** 2
        counts = ((2 * small * large * np.sin(angles)) ** 2 / squares - 1) / (2 * _ANGLES)
        return np.r_[large + small, np.sqrt(squares), large - small], np.r_[0.25, counts, 0.25]

    def descent(self, level: float) -> float:
        values, counts = self._spectrum
        return float(counts @ np.maximum(values - level, 0))

    def excess(self, level: float) -> tuple[float, float]:
        values, counts = self._spectrum
        terms = np.maximum(values - level, 0) ** 2
        # A sum over the spectrum of Σaₖcos kφ has the variance ½Σk·aₖ².
        series = np.abs(np.fft.rfft(np.r_[terms[1:-1], terms[-2:0:-1]])) / _ANGLES
        return float(counts @ terms), float(np.arange(len(series)) @ series**2 / 2)

    def gauge_below(self, levels: Floats) -> Floats:
        """The Tracy–Widom law of the largest squared singular value, as the gamma law with the same three moments."""
        small, large = sqrt(self.short - 0.5), sqrt(self.long - 0.5)
        scaled = (levels**2 - (small + large) ** 2) / ((small + large) * (1 / small + 1 / large) ** (1 / 3))
        mean, variance, skewness = _TRACY_WIDOM
        shape = 4 / skewness**2
        return np.asarray(gammainc(shape, np.maximum(shape + (scaled - mean) * sqrt(shape / variance), 0)))
