"""Which array plays which part, by the names that people usually give them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal, NamedTuple

from certcheck.errors import InputError
from certcheck.io.lazy import Contents, LazyArray
from certcheck.results import Regularizer


class Role(NamedTuple):
    kind: Literal["matrix", "array", "vector", "labels", "number"]
    meaning: str
    flag: str | None
    names: str  # in lower case
    last_resorts: str = ""  # names that mean this only if no other does: `b` is y beside A, and β beside X and y
    penalties: tuple[Regularizer, ...] = ()  # those that use it, if not all do


SHAPED: tuple[Regularizer, ...] = ("nuclear", "tv", "analysis")  # β can be a matrix or a grid
_BLOCKWISE: tuple[Regularizer, ...] = ("l1", "group", "mixed", "sparse_group", "analysis")

# In the order in which they claim arrays.
ROLES = {
    "X": Role("matrix", "the design X", "--x", "x a design design_matrix x_train", "data features phi arr_0"),
    "H": Role("matrix", "the matrix H of the quadratic loss", "--x", "h"),
    "z": Role("vector", "the vector z of the quadratic loss", "--y", "z"),
    "rows": Role("vector", "the rows of the observed entries", None, "rows", "row", SHAPED),
    "cols": Role("vector", "the columns of the observed entries", None, "cols", "col columns", SHAPED),
    "y": Role("array", "the response y", "--y", "y response target outcome y_train", "b arr_1"),
    "beta_bar": Role(
        "array",
        "the candidate beta_bar",
        "--beta",
        "beta_bar betabar beta beta_hat betahat coef coef_ coefs coefficients",
        "x0 x_hat x b w arr_2",
    ),
    "U": Role("array", "the candidate's left factor U", None, "u", "", ("nuclear",)),
    "V": Role("array", "the candidate's right factor V", None, "v", "", ("nuclear",)),
    "Vt": Role("array", "the candidate's transposed right factor Vt", None, "vt vh", "", ("nuclear",)),
    "d": Role("array", "the candidate's singular values", None, "d s singular_values", "", ("nuclear",)),
    "beta_star": Role("array", "the target beta_star", "--beta-star", "beta_star betastar beta_true true_beta x_true"),
    "shape": Role("vector", "the shape of beta", None, "shape", "", SHAPED),
    "D": Role("matrix", "the analysis operator D", None, "d analysis_operator", "", ("analysis",)),
    "D_blocks": Role("labels", "the blocks of D", None, "d_blocks", "", ("analysis",)),
    "edges": Role("matrix", "the edges", None, "edges edge_list edge_index", "", ("tv",)),
    "groups": Role("labels", "the groups", "--groups", "groups group group_labels", "", _BLOCKWISE),
    "weights": Role(
        "vector",
        "the weights",
        "--weights",
        "weights penalty_weights group_weights penalty_factor",
        penalties=(*_BLOCKWISE, "tv"),
    ),
    "sample_weights": Role(
        "vector", "the sample weights", "--sample-weights", "sample_weights sample_weight observation_weights"
    ),
    "offset": Role("vector", "the offset", "--offset", "offset"),
    "classes": Role("labels", "the classes", None, "classes classes_ classnames levels"),
    "certificate": Role("array", "the certificate", "--certificate", "certificate"),
    "witness": Role("vector", "the witness", "--witness", "witness"),
    "feature_names": Role("labels", "the feature names", None, "feature_names feature_names_in_", "colnames"),
    "intercept": Role("number", "the intercept", None, "intercept intercept_", "a0"),
    "lambdas": Role("vector", "the lambdas of a path", None, "lambdas lambda lam lambda_ lambd"),
    "alphas": Role("vector", "the alphas of a path", None, "alphas alphas_ alpha"),
    "lambda": Role("number", "the penalty lambda", "--lambda", "lambda lam lambda_ lambd"),
    "alpha": Role("number", "the parameter alpha", "--lambda", "alpha alpha_"),
    "C": Role("number", "the parameter C", "--lambda", "c c_"),
    "l1_ratio": Role("number", "the parameter l1_ratio", None, "l1_ratio l1_ratio_"),
    "lambda_group": Role(
        "number", "the group penalty", "--lambda-group", "lambda_group lam_group", "", ("mixed", "sparse_group")
    ),
    "ridge": Role("number", "the ridge penalty", "--ridge", "ridge"),
}
FACTORS = ("U", "V", "Vt", "d")
PATHS = {"lambdas": "lambda", "alphas": "alpha"}
PENALTIES = ("lambda", "alpha", "C")  # one number under three tools' names
PARAMETERS = (*PENALTIES, "l1_ratio", "lambda_group", "ridge")
PAPER_SCALE = "in_paper_scale"  # the key that marks a file written by `solve`
ATTRIBUTE_NAMES = frozenset(
    name for role, spec in ROLES.items() if spec.kind == "number" or role == "classes" for name in spec.names.split()
)


def candidates(role: str, contents: Contents, taken: Collection[str] = (), *, last_resorts: bool = True) -> list[str]:
    """The keys that could play the role. One of the wrong form counts only if it is alone, so that it is explained."""
    spec = ROLES[role]
    usual, others = (
        [
            key
            for key, array in contents.items()
            if _base_name(key, role) in names
            and key not in taken
            and (array.only_for is None or role in array.only_for)
        ]
        for names in (spec.names.split(), spec.last_resorts.split() if last_resorts else [])
    )
    for keys in (usual, others):
        if fitting := [key for key in keys if _has_form(contents[key], spec)]:
            return fitting
        if spec.kind == "array" and (wide := [key for key in keys if keys is usual or contents[key].is_real]):
            return wide  # a vector is preferred, since a matrix beside it is usually a path of fits
    if role == "intercept":  # one for each response, or each fit of a path
        return usual or [key for key in others if contents[key].is_vector and contents[key].is_real]
    return [] if role in ("alpha", "C") else usual  # these two often name unrelated arrays


def only(role: str, keys: list[str], source: str) -> str:
    if len(keys) > 1:
        spec = ROLES[role]
        mend = "Keep one of them."
        if spec.flag:
            mend = f"Pass {spec.flag} VALUE." if spec.kind == "number" else f"Choose one, as in {spec.flag} {keys[0]}."
        raise InputError(f"{source} has {len(keys)} candidates for {spec.meaning}: {list_keys(keys)}. {mend}")
    return keys[0]


def nearest(keys: list[str], anchor: str) -> list[str]:
    """Those in the innermost group that also holds `anchor`: of several fits in a file, each has its own λ."""
    folder = anchor
    while folder:
        folder = folder.rpartition("/")[0]
        if beside := [key for key in keys if key.rpartition("/")[0] in (anchor, folder)]:
            return beside
    return keys


def list_keys(keys: Collection[str], most: int = 12) -> str:
    shown = ", ".join(f"'{key}'" for key in list(keys)[:most]) or "no arrays"
    return shown if len(keys) <= most else f"{shown} and {len(keys) - most:,} more"


def _base_name(key: str, role: str) -> str:
    name = key.rpartition("/")[2]
    if role == "C":
        return name.swapcase()  # only the capital is scikit-learn's
    return name.lower().replace(".", "_")  # R writes beta.hat


def _has_form(array: LazyArray, role: Role) -> bool:
    if array.obstacle:
        return role.kind != "number"  # nothing rules it out
    if role.kind == "matrix":
        return len(array.shape) in (2, 3) and not array.is_vector
    if role.kind == "number":
        return array.size == 1 and array.is_real
    return array.is_vector and (role.kind == "labels" or array.is_real)
