"""What `solve` found."""

from certcheck.report import figures, terms, words
from certcheck.report.document import Phrase, Section, Table, facts, section
from certcheck.results import SolveResult

MOST_COEFFICIENTS = 12


def coefficients(result: SolveResult) -> Section:
    solution = result.solution
    if not terms.is_about_columns(result.problem):
        return section(None)  # nearly all are nonzero, and the largest say little
    largest = sorted(zip(solution.names, solution.coefficients.values, strict=True), key=lambda pair: -abs(pair[1]))
    rows = [(words.name(name), figures.parameter(value)) for name, value in largest[:MOST_COEFFICIENTS]]
    if isinstance(solution.intercept, tuple):
        shown = enumerate(solution.intercept[:MOST_COEFFICIENTS])
        rows += [(f"(intercept {response})", figures.parameter(value)) for response, value in shown]
    elif solution.intercept is not None:
        rows.append(("(intercept)", figures.parameter(solution.intercept)))
    hidden = len(largest) - MOST_COEFFICIENTS
    return section(
        "Coefficients, largest first (computed)",
        Table(tuple(rows), figures=(1,)),
        Phrase(f"and {hidden:,} more; -o and --json give them all", "quiet") if hidden > 0 else None,
    )


def accuracy(result: SolveResult) -> Section:
    solution = result.solution
    gap, distance = solution.duality_gap, solution.distance
    return section(
        "Solution",
        facts(
            ("Objective", f"{figures.parameter(solution.objective)} (computed)"),
            ("Duality gap", None if gap is None else f"{figures.nearest(gap)} (computed)"),
            ("Distance", None if distance is None else f"at most {figures.up(distance)} from an exact solution"),
            ("Saved to", result.output or "nowhere: pass -o OUT to keep it"),
        ),
    )
