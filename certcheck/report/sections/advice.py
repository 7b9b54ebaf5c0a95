"""What to try next, and what the report does not show."""

from collections.abc import Iterator

from certcheck.report import figures, words
from certcheck.report.document import Bullets, Phrase, Section, section
from certcheck.results import Analysis, ProblemSummary, Window


def next_steps(result: Analysis) -> Section:
    if result.fit.suggested_flags:
        # Any other advice would be about the wrong objective.
        steps = [
            f"{result.fit.suggested_flags} states the objective that the candidate appears to solve. Run again with it."
        ]
    elif result.verdict == "holds":
        steps = []
    else:
        steps = [*_about_lambda(result), *_about_the_data(result), *_other_commands(result)]
    return section("What to try", Bullets(tuple(steps)))


def cautions(result: Analysis) -> Section:
    said = []
    if result.claims.irrepresentable.status == "fails":
        said.append(
            "A failed certificate is not failed recovery: (21) is only one sufficient test. The support and exact "
            "recovery are claims of their own."
        )
    if result.fit.kind == "planted":
        said.append("These claims are about this X and y; another sample may select otherwise.")
    else:
        said.append(
            f"Certifying a fit does not show that its {words.block(result.problem)}s are the true ones, or that "
            "another sample would select them."
        )
    return section(None, Phrase(" ".join(said), "quiet"))


def _about_lambda(result: Analysis) -> Iterator[str]:
    claims, windows, problem = result.claims, result.windows, result.problem
    if claims.support.status != "holds" and windows.support:
        yield f"{_lambda_flags(windows.support, problem)} is where the candidate's support is proven."
    elif claims.irrepresentable.status != "holds" and windows.certificate:
        yield f"{_lambda_flags(windows.certificate, problem)} satisfies (21), though the support may differ there."
    elif "undecided" in (claims.irrepresentable.status, claims.support.status):
        yield "--lambda with a slightly different value may decide it, if this one sits on a boundary."
    elif result.command == "bound" and result.oracle.rhs is None and claims.exact_recovery.status == "holds":
        yield "--lambda with a larger value leaves more room for the noise: without noise, a certificate exists."
    if claims.irrepresentable.threshold < 1 and claims.irrepresentable.status != "holds":
        yield "--eta with a larger value, or no --eta, asks for less."


def _about_the_data(result: Analysis) -> Iterator[str]:
    claims, problem = result.claims, result.problem
    noiseless = claims.irrepresentable_noiseless
    if len(problem.support) >= min(problem.n, problem.p) and claims.support.status != "holds":
        yield "--threshold SIZE cuts coefficients that a solver left only nearly zero."
    if claims.support.twins:
        yield "Keep one of each indistinguishable pair: the data cannot choose between them."
    elif claims.irrepresentable.status == noiseless.status == "fails" and noiseless.worst and noiseless.threshold == 1:
        yield (
            f"Less noise will not mend (21): {words.name(noiseless.worst[0].name)} is too like the candidate's "
            f"{words.block(problem)}s. Drop it, merge it with them, or give it a larger penalty with --weights."
        )


def _other_commands(result: Analysis) -> Iterator[str]:
    if result.claims.support.status != "holds":
        yield (
            "certcheck solve -o exact.npz, with the same file and objective, finds what "
            f"{words.estimator(result.problem)} does select; --beta exact.npz then checks it."
        )
    if result.command == "verify" and result.claims.irrepresentable.status != "holds":
        yield "certcheck bound, with the same file and options, searches all certificates, not just this one."


def _lambda_flags(window: Window, problem: ProblemSummary) -> str:
    if problem.tool is None:
        return f"--lambda {figures.well_inside(window)}"
    return f"--from {problem.tool.name} --lambda {figures.well_inside(window, problem.tool.lambda_per_unit)}"
