"""Results built by hand, so that the wording can be tested in combinations that are hard to reach from data."""

import io
import math
from dataclasses import replace

from certcheck import results
from certcheck.report.compose import compose
from certcheck.report.terminal import render

_GAUGE = results.GaugeClaim("holds", "enclosed", "It is below 1.", value=0.5, lower=0.5, upper=0.5)
_ROUTE = results.Route(
    status="holds", reason="From a certificate.", eta=0.5, rhs=3.00001, approximation=1.0, certificate=2.00001
)
_NO_ROUTE = results.Route(status="not_applicable", reason="The noise is too large.")
_ESTIMATE = results.Estimate(reason="From a certificate.", eta=0.5, l2=0.31001, off_support=0.1)
_NO_ESTIMATE = results.Estimate(reason="It costs too much.")

_SHARED = {
    "verdict": "holds",
    "required": ("irrepresentable", "support"),
    "problem": results.ProblemSummary(
        source="my data.h5",
        n=50,
        p=10,
        regularizer="l1",
        lambda_=20.0,
        lambda_source="file",
        tool=None,
        intercept=False,
        standardize="none",
        weights="unit",
        blocks=10,
        unpenalised=(),
        support=(0, 1),
        support_names=("bmi", "bp"),
        threshold=None,
        notes=(),
    ),
    "claims": results.Claims(
        _GAUGE,
        _GAUGE,
        results.SupportClaim("holds", "enclosed", "The signs agree."),
        results.Claim("holds", "enclosed", "There is one solution."),
        results.RecoveryClaim("holds", "enclosed", "A certificate exists."),
    ),
    "windows": results.Windows((100.0, math.inf), (100.0, 400.0), support_checked=True),
    "fit": results.Fit(
        kind="solution",
        description="It solves the problem.",
        kkt_violation=0.0,
        duality_gap=0.0,
        implied_lambda=20.0,
        lambda_max=900.0,
        suggested_flags=None,
    ),
    "rsc": results.Rsc(
        tangent=results.Interval(9.09999, 9.10001), support=results.Interval(2.0, 5.5), cone="noisy", noise_level=0.2
    ),
    "oracle": results.Oracle(
        target="beta_bar", rhs=_ROUTE.rhs, best="tangent", routes=results.Routes(_ROUTE, _ROUTE, _NO_ROUTE)
    ),
    "classical": results.Classical(results.Interval(0.4, 0.4), 1 / 3, results.Interval(0.1, 0.1)),
    "passes": 2,
}

VERIFIED = results.VerifyResult(**_SHARED)
BOUNDED = results.BoundResult(
    **_SHARED | {"required": ()},
    estimation=results.Estimation(
        l2=_ESTIMATE.l2,
        off_support=_ESTIMATE.off_support,
        best="sharper",
        routes=results.Estimates(_ESTIMATE, _ESTIMATE, _NO_ESTIMATE, _ESTIMATE),
    ),
)


def changed(record, /, **changes):
    """Like `replace`, but a dict changes the record inside that field."""
    nested = {key: changed(getattr(record, key), **value) for key, value in changes.items() if isinstance(value, dict)}
    return replace(record, **changes | nested)


def opening(result):
    return compose(result).sections[0].elements[0].text


def prose(result):
    """The whole report on one line."""
    return " ".join(render(compose(result), io.StringIO()).split())
