"""The Python functions: `certcheck.verify`, `certcheck.bound` and `certcheck.solve`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from certcheck.io.inputs import Inputs
from certcheck.io.memory import from_arrays
from certcheck.options import Options
from certcheck.results import BoundResult, ClaimName, Loss, Regularizer, SolveResult, Target, Tool, VerifyResult

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ARRAYS = ("beta_star", "groups", "weights", "feature_names", "certificate", "witness")
_ARRAYS += ("D", "D_blocks", "edges", "rows", "cols", "H", "z", "sample_weights", "offset", "classes")


class ObjectiveKeywords(TypedDict, total=False):
    """Each is the command-line option of that name; `lam` is --lambda and `tool` is --from."""

    loss: Loss | None
    lam: float | None
    lam_group: float | None
    ridge: float | None
    mixing: float | None
    shape: tuple[int, ...] | None
    regularizer: Regularizer | None
    groups: ArrayLike | None
    group_size: int | None
    weights: ArrayLike | None
    feature_names: Sequence[str] | None
    tool: Tool | None
    intercept: bool | None
    standardize: bool | None


class VerifyKeywords(ObjectiveKeywords, total=False):
    beta_star: ArrayLike | None
    target: Target | None
    threshold: float | None
    rank: int | None
    eta: float | None
    require: Sequence[ClaimName]


class BoundKeywords(VerifyKeywords, total=False):
    tight: bool
    solve: bool
    certificate: ArrayLike | None
    witness: ArrayLike | None


class SolveKeywords(ObjectiveKeywords, total=False):
    noise_free: bool


def verify(X: Any, y: ArrayLike, beta_bar: ArrayLike, **keywords: Unpack[VerifyKeywords]) -> VerifyResult:
    """Check condition (21) and the support of `beta_bar` for ‖y − Xβ‖² + λR(β). Raises InputError on bad input."""
    from certcheck.api.verify import verify

    return verify(*_request(X, y, beta_bar, {**keywords}))


def bound(X: Any, y: ArrayLike, beta_bar: ArrayLike, **keywords: Unpack[BoundKeywords]) -> BoundResult:
    """Bound the estimator's prediction and estimation errors. Raises InputError on bad input."""
    from certcheck.api.bound import bound

    return bound(*_request(X, y, beta_bar, {**keywords}))


def solve(X: Any, y: ArrayLike, **keywords: Unpack[SolveKeywords]) -> SolveResult:
    """Minimise ‖y − Xβ‖² + λR(β), and prove how near the result is. Raises InputError on bad input."""
    from certcheck.api.solve import solve

    return solve(*_request(X, y, None, {**keywords}))


def _request(X: Any, y: ArrayLike, beta_bar: ArrayLike | None, keywords: dict[str, Any]) -> tuple[Inputs, Options]:
    arrays = {name: keywords.pop(name) for name in _ARRAYS if name in keywords}
    require = keywords.get("require", ())
    keywords["require"] = (require,) if isinstance(require, str) else tuple(require)
    options = Options(**keywords)
    return from_arrays(X, y, beta_bar, options=options, **arrays), options
