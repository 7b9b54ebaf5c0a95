"""Which sections each command's report has, and in what order."""

from certcheck.report.document import Document
from certcheck.report.sections import advice, bounds, claims, contents, fit, objective, opening, solution, windows
from certcheck.results import BoundResult, InspectResult, SolveResult, VerifyResult

Reportable = VerifyResult | BoundResult | SolveResult | InspectResult


def compose(result: Reportable) -> Document:
    match result:
        case VerifyResult():
            return Document.of(
                opening.of_verify(result),
                opening.convention_warning(result.fit),
                objective.assumed(result.problem, "Candidate"),
                claims.findings(result),
                claims.worst_blocks(result),
                windows.proven_ranges(result),
                fit.closeness(result),
                bounds.quick(result),
                advice.next_steps(result),
                advice.cautions(result),
            )
        case BoundResult():
            return Document.of(
                opening.of_bound(result),
                opening.convention_warning(result.fit),
                objective.assumed(result.problem, "Candidate"),
                bounds.routes(result.oracle),
                bounds.estimation(result),
                bounds.curvature(result.rsc),
                claims.findings(result),
                claims.worst_blocks(result),
                bounds.classical(result.classical),
                windows.proven_ranges(result),
                fit.closeness(result),
                advice.next_steps(result),
                advice.cautions(result),
            )
        case SolveResult():
            return Document.of(
                opening.of_solve(result),
                objective.assumed(result.problem, "Solution"),
                claims.solution_findings(result),
                solution.coefficients(result),
                solution.accuracy(result),
            )
        case InspectResult():
            return Document.of(contents.summary(result), contents.arrays(result), contents.reading(result))
