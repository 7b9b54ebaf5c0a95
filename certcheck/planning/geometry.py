"""How a face looks to a standard Gaussian vector ε. Its subdifferential is e + K, where K ⟂ T is the gauge's ball."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import sqrt

from certcheck.numerics.arrays import Floats
from certcheck.planning import chi
from certcheck.planning.search import least_size
from certcheck.results.plan import Basis


@dataclass(frozen=True)
class Dimension:
    """The mean and variance of dist²(ε, τ(e + cK)) at the best τ. `error` is half a 95% interval for the mean."""

    value: float
    variance: float
    error: float = 0.0

    @property
    def width(self) -> float:
        """At least the Gaussian width of the cone, by Propositions 4.2 and 5.2."""
        return sqrt(self.value + self.error)


@dataclass(frozen=True)
class Geometry(ABC):
    p: int
    tangent: int  # dim T
    slope: float  # ‖P_T e‖₂, which is positive

    @property
    @abstractmethod
    def basis(self) -> Basis: ...

    @abstractmethod
    def dimension(self, cone: float = 1.0, tilt: float = 0.0) -> Dimension:
        """For c = `cone`, which is η − η̃, and with P_T e lengthened by `tilt`, which is ‖ã‖₂/λ."""

    @abstractmethod
    def gauge_below(self, levels: Floats) -> Floats:
        """P(gauge(ε) ≤ level)."""

    @abstractmethod
    def irrepresentable(self, n: int, eta: float) -> float:
        """The probability that the noiseless (21) is below η.

        The witness θ depends on XU alone, and ‖θ‖ = slope/χ with n − dim T + 1 degrees of freedom. Off T, Xᵀθ is ‖θ‖ε.
        """

    def _with_tangent(self, pull: float, mean: float, variance: float, error: float = 0.0) -> Dimension:
        """Join the part off T to ‖P_T(ε − τe)‖², which is a noncentral χ² with ‖τP_T e‖ = `pull`."""
        return Dimension(self.tangent + pull**2 + mean, 2 * self.tangent + 4 * pull**2 + variance, error)


class Spectral(Geometry):
    """e lies in T, and dist²(ε, tK) = Σ(sⱼ − twⱼ)₊² off T, for some block norms or singular values s of ε."""

    @abstractmethod
    def descent(self, level: float) -> float:
        """E Σwⱼ(sⱼ − twⱼ)₊, which is −½ times the derivative of the mean in t."""

    @abstractmethod
    def excess(self, level: float) -> tuple[float, float]:
        """The mean and variance of Σ(sⱼ − twⱼ)₊²."""

    def dimension(self, cone: float = 1.0, tilt: float = 0.0) -> Dimension:
        steepness = (self.slope + tilt) / cone
        # The mean is convex in t = cτ, so an error in t changes the minimum only to second order.
        level = least_size(lambda t: t * steepness >= self.descent(t) / steepness, accuracy=1e-7)
        return self._with_tangent(level * steepness, *self.excess(level))

    def irrepresentable(self, n: int, eta: float) -> float:
        if n < self.tangent:
            return 0.0
        return min(1.0, chi.average(lambda length: self.gauge_below(eta * length / self.slope), n - self.tangent + 1))
