"""The file that was read and the objective that was assumed: every claim is about exactly this."""

from certcheck.report import figures, words
from certcheck.report.document import Section, facts, section
from certcheck.results import ProblemSummary

_LAMBDA_SOURCES = {
    "option": "from --lambda",
    "file": "from the file",
    "fitted": "inferred: the candidate solves the problem there",
    "chosen": "chosen to suit the candidate, as none was given",
}
_SCALINGS = {"none": "columns as stored", "columns": "columns standardised", "groups": "groups orthonormalised"}
_WEIGHTS = {"unit": "equal weights", "given": "given weights", "sqrt_size": "weights √(group size)"}


def assumed(problem: ProblemSummary, subject: str) -> Section:
    """`subject` names the vector whose support the problem lists."""
    return section(
        "Problem",
        facts(
            ("Data", _data(problem)),
            ("Objective", _formula(problem)),
            ("", _conventions(problem)),
            ("λ", _lambda(problem)),
            (subject, _support(problem)),
            ("Cut", _cut(problem)),
            *(("Note", note) for note in problem.notes),
        ),
    )


def _data(problem: ProblemSummary) -> str:
    size = f"{words.count(problem.n, 'observation')}, {words.count(problem.p, 'feature')}"
    if problem.regularizer == "group":
        size += f" in {words.count(problem.blocks, 'group')}"
    return f"{problem.source}: {size}" if problem.source else size


def _formula(problem: ProblemSummary) -> str:
    weight = "" if problem.weights == "unit" else "wⱼ"
    size = {
        ("l1", "none"): "|βⱼ|",
        ("l1", "columns"): "sdⱼ|βⱼ|",
        ("l1", "groups"): "sdⱼ|βⱼ|",
        ("group", "none"): "‖βⱼ‖₂",
        ("group", "columns"): "‖sdⱼβⱼ‖₂",
        ("group", "groups"): "‖Xⱼβⱼ‖₂/√n",
    }[problem.regularizer, problem.standardize]
    penalty = f"Σ {weight} {size}" if weight else f"Σ {size}"
    fitted = "b + Xβ" if problem.intercept else "Xβ"
    if problem.lambda_ is None:
        return f"minimise {penalty} subject to {fitted} = y"
    return f"minimise ‖y − {fitted.replace('+', '−')}‖² + λ {penalty}"


def _conventions(problem: ProblemSummary) -> str:
    parts = ["free intercept b" if problem.intercept else "no intercept", _SCALINGS[problem.standardize]]
    parts.append(_WEIGHTS[problem.weights])
    if problem.unpenalised:
        parts.append(f"{words.count(len(problem.unpenalised), 'column')} unpenalised")
    return ", ".join(parts)


def _lambda(problem: ProblemSummary) -> str | None:
    if problem.lambda_ is None:
        return None
    text, tool = figures.parameter(problem.lambda_), problem.tool
    if tool and tool.value is not None:
        text += f", which is {words.parameter(tool)} = {figures.parameter(tool.value)}"
    return f"{text} ({_LAMBDA_SOURCES[problem.lambda_source]})" if problem.lambda_source else text


def _support(problem: ProblemSummary) -> str:
    if not problem.support:
        return "every coefficient is zero"
    return f"{words.count(len(problem.support_names), words.block(problem))}: {words.names(problem.support_names)}"


def _cut(problem: ProblemSummary) -> str | None:
    if not problem.threshold:
        return None
    what = "coefficients" if problem.regularizer == "l1" else "groups"
    return f"{what} of size at most {figures.parameter(problem.threshold)} count as zero (--threshold)"
