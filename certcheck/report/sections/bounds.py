"""How far the estimator can be from the target, and the constants that the bounds rest on."""

from collections.abc import Callable

from certcheck.report import figures, words
from certcheck.report.document import Bullets, Cell, Phrase, Row, Section, Table, facts, section
from certcheck.report.sections.opening import TARGETS
from certcheck.results import Analysis, BoundResult, Classical, Interval, Oracle, Route, Rsc

_PREDICTION = "Bound on the prediction error"
_LEFT_SIDE = "‖X(β̂ − β*)‖² + (1 − η)‖β̂‖_B"
_ROUTES = {"tangent": "Tangent (Cor. 4.4)", "global": "Global (7)", "rsc": "RSC (22)", "given": "Yours"}
_ESTIMATES = {
    "proposition_5_3": "Proposition 5.3",
    "sharper": "Sharper form",
    "refined": "Refined (section 6.1)",
    "anchored": "Anchored (needs a solve)",
}


def quick(result: Analysis) -> Section:
    """The best bound alone, for `verify`."""
    oracle, rsc = result.oracle, result.rsc
    constants = (
        ("Curvature (RSC) on the support", figures.bracket(rsc.tangent)),
        (
            "Curvature (RSC) on the cone",
            figures.bracket(rsc.support) + (" (noise-free cone)" if rsc.cone == "noise_free" else ""),
        ),
    )
    if oracle.best is None or oracle.rhs is None:
        return section(_PREDICTION, f"No bound is proven here. {oracle.routes.tangent.reason}", facts(*constants))
    best = _by_key(oracle)[oracle.best]
    return section(
        _PREDICTION,
        f"{_LEFT_SIDE} ≤ {figures.up(oracle.rhs)} at η = {_cell(best.eta, figures.eta)}",
        *_legend(oracle),
        facts(
            ("Approximation term", _cell(best.approximation)), ("Certificate term", _cell(best.certificate)), *constants
        ),
    )


def routes(oracle: Oracle) -> Section:
    found = _by_key(oracle)
    solved = any(route.lhs is not None for route in found.values())
    header = ("Route", "η", "Approx.", "Certificate", "Bound", *(["Computed"] if solved else []), "")
    rows = tuple(
        (
            _ROUTES[key],
            _cell(route.eta, figures.eta),
            *map(_cell, (route.approximation, route.certificate, route.rhs)),
            *([_cell(route.lhs, figures.nearest)] if solved else []),
            _best_mark(key == oracle.best),
        )
        for key, route in found.items()
    )
    return section(
        _PREDICTION,
        f"{_LEFT_SIDE} ≤ approximation + certificate",
        *_legend(oracle),
        Table(rows, header, figures=tuple(range(1, len(header) - 1))) if oracle.best else None,
        Bullets(tuple(f"{_ROUTES[key]}: {route.reason}" for key, route in found.items() if route.rhs is None)),
    )


def estimation(result: BoundResult) -> Section:
    summary = result.estimation
    found = {key: getattr(summary.routes, key) for key in _ESTIMATES}
    rows: list[Row] = [
        (
            _ESTIMATES[key],
            _cell(route.eta, figures.eta),
            _cell(route.l2),
            _cell(route.off_support),
            _best_mark(key == summary.best),
        )
        for key, route in found.items()
        if route.l2 is not None or route.off_support is not None
    ]
    if summary.actual_l2 is not None:
        rows.append(("Computed from a solution", "", figures.nearest(summary.actual_l2), "", ""))
    return section(
        "Bounds on the coefficients' error",
        Table(tuple(rows), ("Route", "η", "‖β̂ − β*‖₂", "Off the support", ""), figures=(1, 2, 3)),
        Bullets(tuple(f"{_ESTIMATES[key]}: {route.reason}" for key, route in found.items() if route.l2 is None)),
    )


def curvature(rsc: Rsc) -> Section:
    brackets = (
        ("On the support alone (Definition 4.3)", rsc.tangent),
        ("On the cone, γ for ‖P_T β‖₂", rsc.support),
        ("On the cone, γ for ‖β‖₂", rsc.l2),
        ("On the cone, γ̄ for ‖β‖₁", rsc.l1),
    )
    rows = tuple((label, figures.down(ends.lower), figures.up(ends.upper)) for label, ends in brackets if ends)
    meaning = "The least curvature of the loss in the directions that the error can take."
    if rsc.cone == "noise_free":
        meaning += " The noise is too large for (22), so these are for the noise-free cone."
    return section(
        "Restricted strong convexity (RSC)",
        Table(rows, ("Constant", "At least", "At most"), figures=(1, 2)),
        Phrase(meaning, "quiet"),
    )


def classical(criteria: Classical) -> Section:
    rows: list[Row] = []
    coherence, limit, tropp = criteria.mutual_coherence, criteria.coherence_limit, criteria.exact_recovery_coefficient
    if coherence and limit is not None:
        text = f"Mutual coherence: {figures.bracket(coherence, limit)} (must be below {figures.nearest(limit)})"
        rows.append((words.status(coherence.below(limit)), text))
    elif coherence:
        rows.append((words.status("not_applicable"), f"Mutual coherence: {figures.bracket(coherence)}"))
    if tropp:
        text = f"Tropp's exact recovery coefficient: {figures.bracket(tropp, 0.0)} (must be positive)"
        rows.append((words.status(Interval(-tropp.upper, -tropp.lower).below(0.0)), text))
    return section("Classical sufficient tests, for comparison", Table(tuple(rows)))


def _by_key(oracle: Oracle) -> dict[str, Route]:
    found = oracle.routes
    given = {"given": found.given} if found.given else {}
    return {"tangent": found.tangent, "global": found.global_, "rsc": found.rsc, **given}


def _legend(oracle: Oracle) -> tuple[Phrase, ...]:
    return (
        Phrase(f"β̂ is the exact solution, and β* is {TARGETS[oracle.target]}.", "quiet"),
        Phrase("‖β̂‖_B is the penalty that β̂ pays outside the candidate's support.", "quiet"),
    )


def _cell(value: float | None, write: Callable[[float], str] = figures.up) -> str:
    return "–" if value is None else write(value)


def _best_mark(is_best: bool) -> Cell:
    return Phrase("best", "holds") if is_best else ""
