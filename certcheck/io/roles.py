"""Which array plays which part, by the names that people usually give them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from certcheck.errors import InputError
from certcheck.io.lazy import Contents, LazyArray


class Role(NamedTuple):
    kind: Literal["matrix", "vector", "labels", "number"]
    meaning: str
    flag: str | None
    names: str  # in lower case
    last_resorts: str = ""  # names that mean this only if no other does: `b` is y beside A, and β beside X and y


# In the order in which they claim arrays.
ROLES = {
    "X": Role("matrix", "the design X", "--x", "x a design design_matrix x_train", "data features phi arr_0"),
    "y": Role("vector", "the response y", "--y", "y response target outcome y_train", "b arr_1"),
    "beta_bar": Role(
        "vector",
        "the candidate beta_bar",
        "--beta",
        "beta_bar betabar beta beta_hat betahat coef coef_ coefs coefficients",
        "x0 x_hat x b w arr_2",
    ),
    "beta_star": Role("vector", "the target beta_star", "--beta-star", "beta_star betastar beta_true true_beta x_true"),
    "groups": Role("labels", "the groups", "--groups", "groups group group_labels"),
    "weights": Role("vector", "the weights", "--weights", "weights penalty_weights group_weights penalty_factor"),
    "certificate": Role("vector", "the certificate", "--certificate", "certificate"),
    "witness": Role("vector", "the witness", "--witness", "witness"),
    "feature_names": Role("labels", "the feature names", None, "feature_names feature_names_in_", "colnames"),
    "intercept": Role("number", "the intercept", None, "intercept intercept_", "a0"),
    "lambda": Role("number", "the penalty lambda", "--lambda", "lambda lam lambda_ lambd"),
    "alpha": Role("number", "the parameter alpha", "--lambda", "alpha alpha_"),
    "C": Role("number", "the parameter C", "--lambda", "c"),
    "l1_ratio": Role("number", "the parameter l1_ratio", None, "l1_ratio l1_ratio_"),
}
PARAMETERS = ("lambda", "alpha", "C", "l1_ratio")
NUMBER_NAMES = frozenset(name for role in ROLES.values() if role.kind == "number" for name in role.names.split())


def candidates(role: str, contents: Contents, taken: Collection[str] = ()) -> list[str]:
    """The keys that could play the role. One of the wrong form counts only if it is alone, so that it is explained."""
    spec = ROLES[role]
    usual, last_resorts = (
        [
            key
            for key, array in contents.items()
            if _base_name(key, role) in names
            and key not in taken
            and (array.only_for is None or role in array.only_for)
        ]
        for names in (spec.names.split(), spec.last_resorts.split())
    )
    for keys in (usual, last_resorts):
        if fitting := [key for key in keys if _has_form(contents[key], spec)]:
            return fitting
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


@contextmanager
def excusing(role: str, dispensable: Collection[str], notes: list[str]) -> Iterator[None]:
    """What is wrong with an array that the command can do without is a note, not a refusal."""
    try:
        yield
    except InputError as error:
        if role not in dispensable:
            raise
        notes.append(f"The stored {role} was skipped: {error}")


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
        return len(array.shape) == 2 and not array.is_vector
    if role.kind == "number":
        return array.size == 1 and array.is_real
    return array.is_vector and (role.kind == "labels" or array.is_real)
