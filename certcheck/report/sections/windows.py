"""The values of λ at which each claim is proven, in the paper's scale and in the user's."""

from certcheck.report import figures, words
from certcheck.report.document import Row, Section, Table, section
from certcheck.results import Analysis, ProblemSummary, Window


def proven_ranges(result: Analysis) -> Section:
    problem, windows = result.problem, result.windows
    rows = [_row("Condition (21)", windows.certificate, problem)]
    if windows.support_checked:
        rows.append(_row("Same support", windows.support, problem))
    header = ("", "λ", words.parameter(problem.tool)) if problem.tool else ()
    return section("Values of λ at which a claim is proven", Table(tuple(rows), header))


def _row(label: str, window: Window | None, problem: ProblemSummary) -> Row:
    units = (1.0, problem.tool.lambda_per_unit) if problem.tool else (1.0,)
    return (label, *(figures.window(window, unit, problem.lambda_) if window else "none" for unit in units))
