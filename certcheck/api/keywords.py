"""The keywords of the Python functions. Each is the command-line option, or the array of a file, of that name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from certcheck.results import ClaimName, Loss, Regularizer, Target, Tool

if TYPE_CHECKING:
    from distributed import Client
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

    Matrix = ArrayLike | sparray | spmatrix


class ObjectiveKeywords(TypedDict, total=False):
    """`lam` is --lambda and `tool` is --from."""

    loss: Loss | None
    regularizer: Regularizer | None
    lam: float | None
    lam_group: float | None
    ridge: float | None
    mixing: float | None
    tool: Tool | None
    intercept: bool | None
    standardize: bool | None
    shape: tuple[int, ...] | None
    group_size: int | None
    groups: ArrayLike | None
    weights: ArrayLike | None
    feature_names: ArrayLike | None
    rows: ArrayLike | None
    cols: ArrayLike | None
    D: Matrix | None
    D_blocks: ArrayLike | None
    edges: ArrayLike | None
    H: Matrix | None
    z: ArrayLike | None
    sample_weights: ArrayLike | None
    offset: ArrayLike | None
    classes: ArrayLike | None
    scheduler: str | Client | None  # an address, "local" or a client; X is then a path or a Dask array
    # These three go with a path in place of X.
    design_key: str | None
    transpose: bool | None
    allow_external: bool


class VerifyKeywords(ObjectiveKeywords, total=False):
    beta_star: ArrayLike | None
    target: Target | None
    threshold: float | None
    rank: int | None
    eta: float | None
    require: Sequence[ClaimName]
    profile: bool


class PathKeywords(VerifyKeywords, total=False):
    lambdas: ArrayLike | None


class BoundKeywords(VerifyKeywords, total=False):
    tight: bool
    solve: bool
    certificate: ArrayLike | None
    witness: ArrayLike | None


class SolveKeywords(ObjectiveKeywords, total=False):
    noise_free: bool
    profile: bool
