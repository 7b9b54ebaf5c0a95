"""The work that `verify` and `bound` share, ordered so that it costs two passes over X.

The first pass gathers the columns of T. Every n-vector that the theorems will multiply by Xᵀ follows from those, so the
second multiplies them all at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from certcheck.api.choice import choose_lambda
from certcheck.api.fit import FITTED, Gradient, unpenalised_part
from certcheck.api.setting import LambdaSource, Setting
from certcheck.api.structures.base import Structure
from certcheck.errors import InputError
from certcheck.numerics.factor import Factor
from certcheck.problem import Problem, Restriction
from certcheck.results import Target as TargetName
from certcheck.results import Verdict, Windows
from certcheck.theorems.gauge import Gauge
from certcheck.theorems.optimum import Optimum, Stationary
from certcheck.theorems.tangent import TangentCertificate
from certcheck.theorems.target import Target
from certcheck.theorems.windows import certificate_window, overlap, sign_window

_LARGEST_CROSS_PRODUCT = 25_000_000  # entries of XᵀXU


@dataclass(frozen=True)
class Study:
    setting: Setting
    restriction: Restriction
    threshold: float | None
    target: Target
    target_name: TargetName
    tangent: TangentCertificate | None  # None unless X is proven injective on T in floating point
    gradient: Gradient
    lam: float
    lambda_source: LambdaSource
    windows: Windows
    optimum: Optimum  # on the face of the minimiser over T

    @staticmethod
    def of(setting: Setting, *, thorough: bool = False) -> Study:
        problem, stated = setting.problem, setting.convention.lam
        if setting.inputs.beta_bar is None and setting.inputs.factors is None:
            raise InputError("There is no candidate to check. Store it as beta_bar, or point to it with --beta.")
        structure = setting.structure
        restriction, threshold = structure.candidate(problem, setting.inputs, setting.options)
        target, target_name = _target(setting, restriction)
        factor = restriction.factor
        crossed = _can_cross(restriction, needed=thorough or not (stated or restriction.face.flat))
        own = tangent = TangentCertificate(restriction, factor, target, crossed) if factor else None
        if factor and target.origin is not None:
            own = TangentCertificate(restriction, factor, Target.candidate(restriction))

        state = structure.stationarity(restriction)
        likely = stated or (state.implied_lambda if state.violation(state.implied_lambda) <= FITTED else None)
        anchor = _anchor(structure, restriction, likely) if likely else None
        vectors = [restriction.residual, target.residual]
        vectors += [unpenalised_part(problem, part) for part in (problem.response, restriction.residual)]
        vectors += [part for each in (tangent, own) if each for part in (each.noiseless, each.noise)]
        vectors += [anchor[1].residual] if anchor and anchor[1] else []
        problem.design.remember(vectors, factor.basis if crossed and isinstance(factor, Factor) else None)

        gradient = Gradient(restriction, state)
        windows = _windows(restriction, tangent, own, setting.options.eta or 1.0)
        lam, source = (stated, setting.stated_source) if stated else choose_lambda(gradient, tangent, windows)
        if anchor is None or lam != likely:
            anchor = _anchor(structure, restriction, lam)
        optimum = structure.examine(anchor[0], lam, anchor[1])
        return Study(
            setting,
            restriction,
            threshold,
            target,
            target_name,
            tangent,
            gradient,
            lam,
            source,
            windows,
            optimum,
        )

    @property
    def problem(self) -> Problem:
        return self.setting.problem

    @property
    def eta(self) -> float:
        return self.setting.options.eta or 1.0

    @property
    def structure(self) -> Structure[Any, Any]:
        return self.setting.structure

    @cached_property
    def _injectivity(self) -> tuple[Verdict, str]:
        if self.tangent:
            return "holds", ""
        if not self.restriction.too_wide:
            return self.structure.injectivity(self.restriction, self.setting)
        design, dimension = self.problem.design, self.restriction.face.tangent.dim
        rows = f"{design.shape[0]} rows" + (", less the intercept's" if design.centred else "")
        return "fails", f"The support has {dimension} free coefficients but X has only {rows}"

    @property
    def injective(self) -> Verdict:
        """Whether X is injective on T."""
        return self._injectivity[0]

    @property
    def dependence(self) -> str:
        """Why it is not."""
        return self._injectivity[1]

    @cached_property
    def gauge(self) -> Gauge:
        """Condition (21)."""
        return self._gauge(self.lam)

    @cached_property
    def noiseless_gauge(self) -> Gauge:
        return self._gauge(None)

    def _gauge(self, lam: float | None) -> Gauge:
        restriction, origin = self.restriction, self.target.origin if lam else None
        gauge = Gauge(self.tangent.shares(lam or float("inf"))) if self.tangent else Gauge.unknown(restriction)
        if self.injective != "holds":
            return gauge
        return self.structure.settle(gauge, restriction, self.eta, lam, origin)


def _target(setting: Setting, restriction: Restriction) -> tuple[Target, TargetName]:
    stored = setting.inputs.beta_star
    name: TargetName = setting.options.target or ("beta_bar" if stored is None else "beta_star")
    if name == "beta_star" and stored is None:
        raise InputError("--target beta_star needs a target. Store it as beta_star, or point to it with --beta-star.")
    plain = stored is None or name == "beta_bar"
    target = Target.candidate(restriction) if stored is None or plain else Target.stored(restriction, stored.ravel())
    if name == "refit" and restriction.factor:
        return target.refitted(restriction, restriction.factor), name
    return target, "beta_bar" if plain else "beta_star"


def _anchor(
    structure: Structure[Any, Any], restriction: Restriction, lam: float
) -> tuple[Restriction, Stationary | None]:
    anchor = structure.anchor(restriction, lam)
    return anchor, structure.locate(anchor, lam)


def _can_cross(restriction: Restriction, *, needed: bool) -> bool:
    """Up to about 32 vectors, a pass is bound by reading X. Past that it is worth it only if X is small."""
    (n, p), dimension = restriction.problem.design.shape, restriction.face.tangent.dim
    if not restriction.dense:
        return False
    if needed:
        return p * dimension <= _LARGEST_CROSS_PRODUCT
    return p * dimension <= _LARGEST_CROSS_PRODUCT / 10 and (dimension <= 32 or n * p * dimension <= 1e9)


def _windows(
    restriction: Restriction, tangent: TangentCertificate | None, own: TangentCertificate | None, eta: float
) -> Windows:
    if tangent is None or own is None:
        return Windows(None, None, support_checked=False)
    certificate = certificate_window(tangent, eta)
    if not restriction.face.flat:
        return Windows(certificate, None, support_checked=False)
    dual = certificate if own is tangent and eta == 1 else certificate_window(own, 1.0)
    return Windows(certificate, overlap(dual, sign_window(own)), support_checked=True)
