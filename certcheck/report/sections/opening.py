"""The first sentence of a report: true on its own, and clear without the paper."""

from certcheck.report import figures, words
from certcheck.report.document import Phrase, Section, section
from certcheck.report.sections.claims import gauge_figure
from certcheck.results import (
    Analysis,
    BoundResult,
    ClaimName,
    Fit,
    GaugeClaim,
    ProblemSummary,
    SolveResult,
    Status,
    Target,
    Verdict,
    VerifyResult,
)

NAMES_IN_A_SENTENCE = 3

_OUTCOMES: dict[Status, str] = {
    "holds": "holds",
    "fails": "fails",
    "undecided": "is undecided",
    "not_applicable": "does not apply",
}
_FURTHER_CLAIMS: dict[ClaimName, str] = {
    "irrepresentable_noiseless": "the condition without noise",
    "unique": "uniqueness of the solution",
    "exact_recovery": "exact recovery from noise-free data",
}
TARGETS: dict[Target, str] = {
    "beta_bar": "the candidate",
    "beta_star": "the stored target",
    "refit": "the least-squares refit",
}


def of_verify(result: VerifyResult) -> Section:
    support, condition = result.claims.support, result.claims.irrepresentable
    clause = _condition(condition, result.problem)
    if support.status != "not_applicable":
        disagree = {support.status, condition.status} == {"holds", "fails"} and not condition.vacuous
        clause = f"{_selection(result)}, {'although' if disagree else 'and'} {clause}"
    further = [
        f"{title} {_OUTCOMES[getattr(result.claims, claim).status]}"
        for claim, title in _FURTHER_CLAIMS.items()
        if claim in result.required
    ]
    if further:
        clause += f"; {words.series(further)}"
    return _opening(_setting(result) + clause, result.verdict, result.required)


def of_bound(result: BoundResult) -> Section:
    oracle, estimator = result.oracle, words.estimator(result.problem)
    target = TARGETS[oracle.target]
    if oracle.rhs is not None:
        clause = (
            f"the squared differences between the fitted values of {estimator} and of {target} provably sum to at "
            f"most {figures.up(oracle.rhs)}"
        )
    elif oracle.routes.global_.status == "fails":
        clause = f"no dual certificate exists, so none can bound the prediction error of {estimator}"
    else:
        clause = f"no bound on the prediction error of {estimator} could be proven, nor was one ruled out"
    if result.estimation.l2 is not None:
        distance = figures.up(result.estimation.l2)
        if oracle.rhs is not None:
            clause += f", and their coefficients lie within a distance of {distance}"
        else:
            clause += f", but its coefficients provably lie within a distance of {distance} of {target}"
    return _opening(_setting(result) + clause, result.verdict, ("a finite bound", *result.required))


def of_solve(result: SolveResult) -> Section:
    problem, distance = result.problem, result.solution.distance
    selected = words.count(len(problem.support_names), words.block(problem))
    if problem.lambda_ is None:
        subject, verb = "the exact fit of least penalty", "uses"
    else:
        subject, verb = _at_lambda(problem) + words.estimator(problem), "selects"
    if result.claims.support.status == "holds":
        clause = f"{subject} provably {verb} {selected}"
    else:
        clause = f"{subject} {verb} {selected} as computed, but this is not proven"
    if distance is None:
        clause += "; no distance to an exact solution is proven"
    else:
        clause += f"; the computed coefficients are within {figures.up(distance)} of an exact solution"
    return _opening(clause, result.verdict, ("distance",) if problem.lambda_ is None else ("support", "distance"))


def convention_warning(fit: Fit) -> Section:
    """The commonest mistake makes the rest of the report an answer to the wrong question, so it comes first."""
    if not fit.suggested_flags:
        return section(None)
    return section(None, Phrase(f"Check the objective: try {fit.suggested_flags}", "warning"), fit.description)


def _opening(clause: str, verdict: Verdict, required: tuple[str, ...]) -> Section:
    outcome = f"Verdict: {verdict} (required: {', '.join(required)})"
    return section(None, Phrase(words.sentence(clause), "strong"), Phrase(outcome, verdict))


def _setting(result: Analysis) -> str:
    doubt = "under an objective that may not be the one you fitted, " if result.fit.suggested_flags else ""
    return doubt + _at_lambda(result.problem)


def _at_lambda(problem: ProblemSummary) -> str:
    if problem.lambda_ is None:
        return ""
    value = f"λ = {figures.parameter(problem.lambda_)}"
    if problem.tool and problem.tool.value is not None:
        value = f"{words.parameter(problem.tool)} = {figures.parameter(problem.tool.value)}"
    origin = {"chosen": " (chosen, as none was given)", "fitted": " (inferred from the candidate)"}
    return f"at {value}{origin.get(problem.lambda_source or '', '')}, "


def _selection(result: Analysis) -> str:
    problem, claim = result.problem, result.claims.support
    estimator, block = words.estimator(problem), words.block(problem)
    if problem.support:
        chosen = f"the candidate's {words.count(len(problem.support_names), block)}"
        exactly = f"exactly {chosen}{', with the same signs' if problem.regularizer == 'l1' else ''}"
    else:
        chosen = "the candidate's empty selection"
        exactly = f"no {'penalised ' if problem.unpenalised else ''}{block}, like the candidate"
    if claim.status == "holds":
        return f"{estimator} provably selects {exactly}"
    if claim.status == "undecided":
        return f"it is undecided whether {estimator} selects {exactly}"
    if result.claims.unique.status == "fails":
        return f"{estimator} has more than one solution, so it does not single out {chosen}"
    changes = (("adds", claim.enters_names), ("drops", claim.leaves_names), ("flips the sign of", claim.flips_names))
    proven = [f"{verb} {words.names(which, NAMES_IN_A_SENTENCE)}" for verb, which in changes if which]
    if claim.enters_names and claim.changes_proven and not problem.support:
        selected = words.names(claim.enters_names, NAMES_IN_A_SENTENCE)
        return f"{estimator} provably selects {selected}, unlike the empty candidate"
    if proven and claim.changes_proven:
        wanted = exactly if claim.flips_names else f"exactly {chosen}"
        return f"{estimator} provably does not select {wanted} (it {'; it '.join(proven)})"
    signs = " with the same signs" if problem.support and problem.regularizer == "l1" else ""
    return f"{estimator} provably does not single out {chosen}{signs}"


def _condition(claim: GaugeClaim, problem: ProblemSummary) -> str:
    if claim.vacuous:
        return f"the irrepresentable condition is vacuous, as no {words.block(problem)} is left out"
    clause = f"the irrepresentable condition {_OUTCOMES[claim.status]}"
    figure = gauge_figure(claim)
    return f"{clause} ({figure}, against a limit of {figures.parameter(claim.threshold)})" if figure else clause
