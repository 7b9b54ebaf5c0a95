"""What a user can ask for, from the command line or from Python. It loads no NumPy."""

from dataclasses import dataclass

from certcheck.results import ClaimName, Loss, Regularizer, Target, Tool


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Where to find each array: a KEY, an OTHER_FILE or an OTHER_FILE:KEY. None finds it by its usual names."""

    x: str | None = None
    y: str | None = None
    beta: str | None = None
    beta_star: str | None = None
    groups: str | None = None
    weights: str | None = None
    sample_weights: str | None = None
    offset: str | None = None
    certificate: str | None = None
    witness: str | None = None
    transpose: bool | None = None  # whether the stored X is p × n; None lets metadata and shapes decide
    allow_external: bool = False  # follow HDF5 links and storage into other files


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves a choice to the file and to the tool's defaults."""

    regularizer: Regularizer | None = None  # l1, unless the tool only fits groups
    loss: Loss | None = None  # squared, or quadratic where the file holds H
    lam: float | None = None  # in the tool's scale if there is one
    lam_group: float | None = None  # λ_Γ, in the scale of `lam`
    ridge: float | None = None  # the factor on ‖β‖², in the paper's scale
    mixing: float | None = None  # the tool's elastic-net parameter: 1 is the Lasso
    shape: tuple[int, ...] | None = None  # of β as a matrix or a grid
    rank: int | None = None  # truncate a matrix candidate to this rank
    tool: Tool | None = None
    intercept: bool | None = None
    standardize: bool | None = None
    group_size: int | None = None
    threshold: float | None = None
    eta: float | None = None
    target: Target | None = None  # a stored beta_star, else the candidate
    require: tuple[ClaimName, ...] = ()
    profile: bool = False  # add the series that plots need
    tight: bool = False
    solve: bool = False  # `bound` shows the true left-hand side
    noise_free: bool = False  # `solve` solves (18)
