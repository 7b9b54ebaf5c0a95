"""The values of λ at which each claim holds, in the paper's scale and in the user's."""

from certcheck.report import figures, scales, terms, words
from certcheck.report.document import Phrase, Row, Section, Table, section
from certcheck.report.plots import Axis, Band, Plot, Point, Rule, Series, Tone
from certcheck.results import Analysis, Likelihood, ProblemSummary, Window

HEADROOM = 3  # the plot stops at this multiple of the limit, or (21) at small λ would flatten the rest


def proven_ranges(result: Analysis) -> Section:
    problem = result.problem
    if problem.lambda_ is None:
        return section(None)
    rows = tuple(_row(label, window, problem) for label, window in _windows(result).items())
    header = ("", "λ", scales.name(problem.tool)) if problem.tool else ()
    heading = f"Values of λ at which a claim {'is proven' if terms.is_proof(result.evidence) else 'holds (computed)'}"
    return section(heading, Table(rows, header), Phrase(_caveat(result), "quiet"), _curve(result, problem.lambda_))


def _windows(result: Analysis) -> dict[str, Window | None]:
    windows = result.windows
    support = {f"Same {terms.support(result.problem)}": windows.support} if windows.support_checked else {}
    return {"Condition (21)": windows.certificate, **support}


def _row(label: str, window: Window | None, problem: ProblemSummary) -> Row:
    tools = (None, problem.tool) if problem.tool else (None,)
    return (label, *(scales.window(window, tool, problem.lambda_) if window else "none found" for tool in tools))


def _caveat(result: Analysis) -> str:
    if isinstance(result.details, Likelihood) and (checked := result.details.checked_lambdas):
        if len(checked) == 1:
            return "Only this λ was checked."
        span = f"from {figures.nearest(min(checked))} to {figures.nearest(max(checked))}"
        return (
            f"Checked point by point, at {words.count(len(checked), 'value')} of λ {span}. Nothing is claimed between "
            "those values or beyond them."
        )
    return "The ridge term stays fixed as λ moves." if result.problem.ridge else ""


def _curve(result: Analysis, lam: float) -> Plot | None:
    if not (result.profile and result.profile.curve):
        return None
    tool, limit = result.problem.tool, result.claims.irrepresentable.threshold
    points = tuple(Point(scales.value(at, tool), value) for at, value in result.profile.curve)
    tones: tuple[Tone, ...] = ("quiet", "holds")
    bands = tuple(
        Band(scales.value(window[0], tool), scales.value(window[1], tool), label, tone)
        for (label, window), tone in zip(_windows(result).items(), tones, strict=False)
        if window
    )
    pointwise = terms.is_likelihood(result.problem)
    shading = " A claim holds at the dots in its shaded range." if pointwise else " A claim holds in its shaded range."
    return Plot(
        f"Condition (21) as the penalty varies (computed).{shading * bool(bands)}",
        Axis(scales.name(tool) if tool else "λ", log=True),
        Axis("Value of (21)", reaching=(0.0,), limit=max(HEADROOM * limit, 1.5 * min(point.y for point in points))),
        (Series(points, "dots" if pointwise else "line"),),
        (Rule("y", limit, "limit"), Rule("x", scales.value(lam, tool), "this report")),
        bands,
    )
