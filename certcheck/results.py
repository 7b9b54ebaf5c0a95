"""What the commands return: frozen records whose fields are the JSON fields.

A number is proven unless its description says otherwise. An infinite number is unbounded, and is null in JSON.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Verdict = Literal["holds", "fails", "undecided"]
Status = Literal["holds", "fails", "undecided", "not_applicable"]
Evidence = Literal["exact", "enclosed", "numerical", "statistical"]
Regularizer = Literal["l1", "group", "nuclear", "mixed", "tv", "analysis", "sparse_group"]
Loss = Literal["squared", "quadratic", "logistic", "poisson"]
ClaimName = Literal["irrepresentable", "irrepresentable_noiseless", "support", "unique", "exact_recovery"]
Target = Literal["beta_bar", "beta_star", "refit"]
Tool = Literal[
    "sklearn", "liblinear", "celer", "skglm", "glmnet", "gglasso", "grpreg", "adelie", "matlab", "softimpute"
]
RouteName = Literal["tangent", "global", "rsc", "given", "anchored"]
Window = tuple[float, float]


def encode(value: Any) -> Any:
    """Turn a record into plain JSON values. A field's trailing underscore is dropped."""
    if is_dataclass(value):
        return {item.name.rstrip("_"): encode(getattr(value, item.name)) for item in fields(value)}
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


@dataclass(frozen=True)
class Interval:
    """Contains the exact value."""

    lower: float
    upper: float

    def below(self, threshold: float, *, strictly: bool = True) -> Verdict:
        """The one place where an interval and a threshold become a verdict. NaN decides nothing."""
        if self.upper < threshold or (not strictly and self.upper == threshold):
            return "holds"
        if self.lower > threshold or (strictly and self.lower == threshold):
            return "fails"
        return "undecided"


def together(statuses: Iterable[Status]) -> Verdict:
    found = set(statuses)
    if "fails" in found:
        return "fails"
    return "holds" if found <= {"holds"} else "undecided"


@dataclass(frozen=True)
class SparseVector:
    """A vector with p entries, by its nonzeros."""

    indices: tuple[int, ...]
    values: tuple[float, ...]


@dataclass(frozen=True)
class Claim:
    """A statement, whether it holds, how that is known, and why."""

    status: Status
    evidence: Evidence
    reason: str


@dataclass(frozen=True)
class Block:
    """A feature or a group, with its computed share of condition (21). Groups count in order of first appearance."""

    index: int
    name: str
    value: float


@dataclass(frozen=True)
class GaugeClaim(Claim):
    """Condition (21). `value` is computed, and the exact one is in [lower, upper]. `margin` is threshold − upper."""

    threshold: float = 1.0
    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    margin: float | None = None
    vacuous: bool = False
    worst: tuple[Block, ...] = ()


@dataclass(frozen=True)
class SupportClaim(Claim):
    """The estimator is unique, with the candidate's signs (l1) or groups.

    `enters`, `leaves` and `flips` are columns, and their names are those of features or groups. They describe the exact
    solution if `changes_proven`, and a computed one if not. `twins` are pairs that the data cannot tell apart.
    """

    enters: tuple[int, ...] = ()
    leaves: tuple[int, ...] = ()
    flips: tuple[int, ...] = ()
    enters_names: tuple[str, ...] = ()
    leaves_names: tuple[str, ...] = ()
    flips_names: tuple[str, ...] = ()
    changes_proven: bool = True
    twins: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class RecoveryClaim(Claim):
    """Without noise, (18) returns the candidate alone. The least η of any certificate is in [lower, upper].

    `witness` is a computed θ that attains `upper`. `competitor` is a computed vector with the same fit and a smaller
    penalty. Each lies within rounding error of the one that the proof uses.
    """

    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    witness: tuple[float, ...] | None = None
    competitor: SparseVector | None = None


@dataclass(frozen=True)
class Claims:
    """Condition (21) with noise and without, and what is claimed of the estimator itself."""

    irrepresentable: GaugeClaim
    irrepresentable_noiseless: GaugeClaim
    support: SupportClaim
    unique: Claim
    exact_recovery: RecoveryClaim


@dataclass(frozen=True, kw_only=True)
class ToolScale:
    """The penalty parameter as another tool counts it: λ is lambda_per_unit times it, or over it if `reciprocal`."""

    name: Tool
    parameter: str
    value: float | None
    lambda_per_unit: float
    reciprocal: bool = False


@dataclass(frozen=True, kw_only=True)
class ProblemSummary:
    """The objective that was assumed.

    `blocks` counts the penalty's features, groups, edges or directions. `support` is the selected columns, or blocks
    where those are not sets of columns. If β is a matrix, `shape` is its shape, and indices run along its rows.
    """

    source: str | None
    n: int
    p: int
    shape: tuple[int, ...] | None = None
    loss: Loss = "squared"
    regularizer: Regularizer
    lambda_: float | None
    lambda_source: Literal["option", "file", "fitted", "chosen"] | None
    lambda_group: float | None = None
    ridge: float = 0.0  # the objective has the term ridge·‖β‖², on standardised coefficients if it standardises
    tool: ToolScale | None
    intercept: bool
    standardize: Literal["none", "columns", "groups"]
    weights: Literal["unit", "given", "sqrt_size"]
    sample_weights: bool = False
    offset: bool = False
    blocks: int
    unpenalised: tuple[int, ...]
    support: tuple[int, ...]
    support_names: tuple[str, ...]
    threshold: float | None  # coefficients, or groups, of at most this size were taken as zero
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Windows:
    """Ranges of λ, with inner ends, in which a claim is proven. `support_checked` is false where none was sought."""

    certificate: Window | None
    support: Window | None
    support_checked: bool


@dataclass(frozen=True, kw_only=True)
class Fit:
    """How near the candidate is to solving the problem. Computed, not proven. `kkt_violation` is relative to λ."""

    kind: Literal["solution", "unconverged", "other_convention", "other_lambda", "elastic_net", "unmatched", "planted"]
    description: str
    kkt_violation: float | None
    duality_gap: float | None
    implied_lambda: float | None
    lambda_max: float | None  # the least λ at which every penalised coefficient is zero
    suggested_flags: str | None


@dataclass(frozen=True, kw_only=True)
class Rsc:
    """Brackets on restricted strong convexity constants: a proven lower end and an attained upper end.

    `tangent` is Definition 4.3's. `support` and `l2` are γ of (22) for ‖P_T β‖₂ and ‖β‖₂, and `l1` is section 6.1's γ̄.
    The cone has the width η − `noise_level`, or is the noise-free one where that is not positive.
    """

    tangent: Interval
    support: Interval
    l2: Interval | None = None
    l1: Interval | None = None
    cone: Literal["noisy", "noise_free"]
    noise_level: float | None


@dataclass(frozen=True, kw_only=True)
class Route:
    """One proof of ‖X(β̂ − β*)‖² + (1 − η)‖β̂‖_B ≤ rhs, where rhs ≥ approximation + certificate. Null if it has none."""

    status: Status
    reason: str
    eta: float | None = None
    rhs: float | None = None
    approximation: float | None = None
    certificate: float | None = None
    lhs: float | None = None  # computed from a solution, at this η


@dataclass(frozen=True)
class Routes:
    """Corollary 4.4, the global certificate (7), the bound (22), and the certificate that the user gave."""

    tangent: Route
    global_: Route
    rsc: Route
    given: Route | None = None
    anchored: Route | None = None  # the left-hand side itself, enclosed by a solve, where no certificate was decided

    def named(self) -> dict[RouteName, Route]:
        routes: dict[RouteName, Route | None] = {"tangent": self.tangent, "global": self.global_, "rsc": self.rsc}
        routes |= {"given": self.given, "anchored": self.anchored}
        return {name: route for name, route in routes.items() if route}


@dataclass(frozen=True, kw_only=True)
class Oracle:
    """The oracle inequality. `rhs` is the smallest proven right-hand side, and `lhs` is computed at its η."""

    target: Target
    rhs: float | None
    best: RouteName | None
    routes: Routes
    lhs: float | None = None


@dataclass(frozen=True)
class Classical:
    """Older sufficient criteria, null where they cost too much. Tropp's coefficient passes when it is positive."""

    mutual_coherence: Interval | None
    coherence_limit: float | None  # below this it suffices; 1/(2s − 1) for unweighted l1 on columns of equal norm
    exact_recovery_coefficient: Interval | None


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Upper bounds on ‖β̂ − β*‖₂ and on the penalty, without λ, of β̂ off the support. Null if it has none."""

    reason: str
    eta: float | None = None
    l2: float | None = None
    off_support: float | None = None


@dataclass(frozen=True)
class Estimates:
    """Each way to bound the distance of the estimator from the target."""

    proposition_5_3: Estimate
    sharper: Estimate
    refined: Estimate
    anchored: Estimate  # needs a solve


@dataclass(frozen=True, kw_only=True)
class Estimation:
    """The smallest proven bounds on ‖β̂ − β*‖₂ and on the penalty off the support."""

    l2: float | None
    off_support: float | None
    best: Literal["proposition_5_3", "sharper", "refined", "anchored"] | None
    routes: Estimates
    actual_l2: float | None = None  # computed from a solution


@dataclass(frozen=True, kw_only=True)
class LowRank:
    """Computed facts about a matrix. Thin rows and columns have fewer observed entries than the rank."""

    kind: Literal["low_rank"] = "low_rank"
    rank: int
    singular_values: tuple[float, ...]
    incoherence: float | None  # the largest of (rows/rank)·‖Uᵢ‖² and (columns/rank)·‖Vⱼ‖²
    tangent_dimension: int
    thin_rows: tuple[int, ...] = ()
    thin_columns: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Split:
    """The computed best split (27) of a vector under the mixed norm, and the groups that act as groups."""

    kind: Literal["split"] = "split"
    sparse_part: SparseVector
    group_part: SparseVector
    acting_groups: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Likelihood:
    """Windows are checked point by point. RSC holds where no linear predictor is over `rsc_radius` from β̄'s."""

    kind: Literal["likelihood"] = "likelihood"
    classes: tuple[str, str] | None  # the labels read as 0 and 1
    rsc_radius: float | None
    divergence: float | None = None  # D_L(β̄, Q), the right side of Theorem 3.1
    checked_lambdas: tuple[float, ...]


@dataclass(frozen=True)
class Profile:
    """Computed series for plots: the worst block in each run of blocks, and pairs of λ and the value of (21)."""

    bins: tuple[Block, ...]
    curve: tuple[tuple[float, float], ...]


Details = LowRank | Split | Likelihood


@dataclass(frozen=True, kw_only=True)
class Result:
    schema: Literal["certcheck/1"] = "certcheck/1"

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        encoded: dict[str, Any] = encode(self)
        return encoded

    def _repr_html_(self) -> str:
        # Notebooks look for this method. The import is by name, since reports are built on results.
        page: str = import_module("certcheck.report.html").fragment(self)
        return page


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    """What `verify` and `bound` both report. If `evidence` is numerical, no number in it is proven."""

    command: str
    verdict: Verdict
    evidence: Evidence = "enclosed"
    required: tuple[ClaimName, ...]
    problem: ProblemSummary
    claims: Claims
    windows: Windows
    fit: Fit
    rsc: Rsc
    oracle: Oracle
    classical: Classical
    details: Details | None = None
    profile: Profile | None = None
    passes: int  # over X


@dataclass(frozen=True, kw_only=True)
class VerifyResult(Analysis):
    """The verdict is that of the required claims together."""

    command: Literal["verify"] = "verify"


@dataclass(frozen=True, kw_only=True)
class BoundResult(Analysis):
    """The verdict holds if an oracle bound is proven, and fails if no certificate exists; required claims join it."""

    command: Literal["bound"] = "bound"
    estimation: Estimation


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A computed solution. An exact one lies within `distance` of it in the Euclidean norm."""

    coefficients: SparseVector
    names: tuple[str, ...]  # of the columns in `coefficients`
    intercept: float | tuple[float, ...] | None  # one a response
    objective: float  # computed
    duality_gap: float | None  # computed
    distance: float | None


@dataclass(frozen=True)
class SolveClaims:
    """What is proven of the computed solution."""

    support: Claim  # an exact solution has the support of the computed one
    unique: Claim


@dataclass(frozen=True, kw_only=True)
class SolveResult(Result):
    """The verdict holds if the distance is proven, and for (1) the support too. `problem.lambda` is null for (18)."""

    command: Literal["solve"] = "solve"
    verdict: Verdict
    evidence: Evidence = "enclosed"
    problem: ProblemSummary
    claims: SolveClaims
    solution: Solution
    details: Details | None = None
    output: str | None = None
    passes: int

    @property
    def beta_hat(self) -> "NDArray[np.float64]":
        import numpy as np

        dense = np.zeros(self.problem.shape or self.problem.p)
        dense.flat[list(self.solution.coefficients.indices)] = self.solution.coefficients.values
        return dense


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One array in a file, and the role that it would be given."""

    key: str
    shape: tuple[int, ...]
    dtype: str
    storage: str
    role: str | None


@dataclass(frozen=True, kw_only=True)
class InspectResult(Result):
    """`obstacle` is the error that `verify` would give on reading this file."""

    command: Literal["inspect"] = "inspect"
    source: str
    format: str
    entries: tuple[Entry, ...]
    n: int | None
    p: int | None
    notes: tuple[str, ...]
    obstacle: str | None
