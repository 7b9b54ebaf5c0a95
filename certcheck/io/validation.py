"""From one lazy array a role to checked inputs. Files and Python objects both come this way."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from certcheck.designs.design import LARGEST_ENTRY, describe_bad_value
from certcheck.designs.storage.exact import exact_floats
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.io.labels import Names, as_text, is_counting, matching_order
from certcheck.io.lazy import LONGEST_AXIS, LazyArray, decoding, describe_shape, held
from certcheck.io.orientation import check_square, orient
from certcheck.io.roles import PARAMETERS, ROLES, excusing
from certcheck.numerics.arrays import Floats

_AXES = ("rows", "columns")


def validate(
    arrays: Mapping[str, LazyArray],
    names: Mapping[str, str],
    *,
    transpose: bool | None,
    dispensable: Collection[str] = (),
    notes: Iterable[str] = (),
) -> Inputs:
    """`names` says what messages call each role's array, where that is not the role itself."""
    check = _Validation(arrays, names, dispensable, list(notes))
    check.X, orientation, in_doubt = orient(check.matrix(), check.flat("y"), arrays.get("beta_bar"), transpose)
    y = check.vector("y", axis=0)
    feature_names = check.feature_names()
    groups = check.groups()
    inputs = Inputs(
        y=y,
        beta_bar=check.optional("beta_bar", axis=1),
        beta_star=check.optional("beta_star", axis=1),
        groups=groups,
        weights=check.weights(groups),
        feature_names=feature_names,
        intercept=check.number("intercept") if "intercept" in arrays else None,
        parameters=check.parameters(),
        certificate=check.optional("certificate", axis=1),
        witness=check.optional("witness", axis=0),
        X=check.X.storage(),
    )
    if in_doubt:
        orientation = check_square(inputs.X, inputs.y, inputs.beta_bar)
    return replace(inputs, notes=tuple(filter(None, [orientation, *check.notes])))


class _Validation:
    X: LazyArray  # once it is oriented

    def __init__(
        self, arrays: Mapping[str, LazyArray], names: Mapping[str, str], dispensable: Collection[str], notes: list[str]
    ) -> None:
        self._arrays = arrays
        self._names = {role: names.get(role, role) for role in arrays}
        self._dispensable = dispensable
        self.notes = notes

    def matrix(self) -> LazyArray:
        X = self._readable("X")
        if len(X.shape) != 2:
            raise InputError(
                f"{self._names['X']} must be a matrix, with a row a sample and a column a feature, "
                f"but its shape is {X.shape}."
            )
        return X

    def flat(self, role: str) -> LazyArray:
        array = self._readable(role)
        if not array.is_vector:
            raise InputError(
                f"{self._names[role]} must be a vector, but it is {describe_shape(array.shape)}. "
                "Keep one row or column of it."
            )
        return array.flattened()

    def vector(self, role: str, axis: int) -> Floats:
        return self._finite(role, self._along(role, axis))

    def optional(self, role: str, axis: int) -> Floats | None:
        if role in self._arrays:
            with excusing(role, self._dispensable, self.notes):
                return self.vector(role, axis)
        return None

    def groups(self) -> np.ndarray | None:
        if "groups" not in self._arrays:
            return None
        labels = self._along("groups", axis=1)
        if labels.dtype.kind in "biu":
            return labels.astype(np.int64)
        if labels.dtype.kind != "f":
            with decoding(self._names["groups"]):
                return as_text(labels).copy()
        if len(bad := np.flatnonzero(~((labels == np.rint(labels)) & (np.abs(labels) < np.float64(2**63))))):
            raise InputError(
                f"{self._names['groups']}[{bad[0]}] is {labels[bad[0]]}. Give every column a whole number or a name."
            )
        return labels.astype(np.int64)

    def weights(self, groups: np.ndarray | None) -> Floats | None:
        if "weights" not in self._arrays:
            return None
        array = self.flat("weights")
        if array.size == self.X.shape[1]:
            return self.vector("weights", axis=1)
        values = array.load()
        if groups is not None and array.labels[0] is not None:
            in_order = groups[np.sort(np.unique(groups, return_index=True)[1])]
            if len(in_order) == array.size:
                values = self._aligned("weights", array, held(in_order), "the groups")
        return self._finite("weights", values)

    def feature_names(self) -> Names | None:
        """Names that cannot be read are skipped, since no verdict depends on them. Those read label X's columns."""
        if (array := self._arrays.get("feature_names")) and array.obstacle:
            self.notes.append(f"The feature names were skipped: {self._names['feature_names']} {array.obstacle}")
        elif array:
            names = self._along("feature_names", axis=1)
            if self.X.labels[1] is None:
                self.X = replace(self.X, labels=(self.X.labels[0], held(names)))
            return Names(names.copy())
        if self.X.labels[1] is None or is_counting(names := self.X.labels[1].load()):
            return None
        return Names(names.copy())

    def number(self, role: str) -> float:
        array = self._readable(role)
        if array.size != 1:
            mend = "Store the one that goes with the candidate" + (", or pass --lambda." if role in PARAMETERS else ".")
            raise InputError(f"{self._names[role]} must be one number, but it holds {array.size:,}. {mend}")
        value = float(exact_floats(array.load().reshape(1), self._names[role])[0])
        if not np.isfinite(value):
            raise InputError(f"{self._names[role]} is {value}. Store a finite number.")
        return value

    def parameters(self) -> dict[str, float]:
        found = {}
        for role in PARAMETERS:
            if role in self._arrays:
                with excusing(role, self._dispensable, self.notes):
                    found[role] = self.number(role)
        return found

    def _readable(self, role: str) -> LazyArray:
        array, name = self._arrays[role], self._names[role]
        if array.obstacle:
            raise InputError(f"{name} {array.obstacle}")
        if not array.is_real and (ROLES[role].kind != "labels" or array.dtype.kind not in "SUO"):
            held_kind = {"c": "complex numbers", **dict.fromkeys("SU", "text")}.get(array.dtype.kind, array.dtype)
            raise InputError(f"{name} holds {held_kind}, but must hold real numbers. Convert it, or choose another.")
        if min(array.shape, default=1) < 1:
            raise InputError(f"{name} is empty: its shape is {array.shape}. Fill it, or leave it out.")
        if max(array.shape, default=1) > LONGEST_AXIS:
            raise InputError(
                f"{name} declares the shape {describe_shape(array.shape)}, past the limit of {LONGEST_AXIS:,} a side."
            )
        return array

    def _along(self, role: str, axis: int) -> np.ndarray:
        """The values, one for each of X's rows or columns and in their order."""
        array = self.flat(role)
        if array.size != self.X.shape[axis]:
            mend = f"It needs one for each of the {self.X.shape[axis]:,} {_AXES[axis]}."
            if array.size == self.X.shape[1 - axis]:
                mend += " If X has a row a feature, transpose it."
            elif role == "beta_bar" and array.size == self.X.shape[1] + 1:
                mend += " If one is the intercept, as in R's coef(), keep it apart as 'intercept'."
            raise InputError(
                f"{self._names[role]} has {array.size:,} entries, but X is {describe_shape(self.X.shape)}. {mend}"
            )
        return self._aligned(role, array, self.X.labels[axis], f"the {_AXES[axis]} of X")

    def _aligned(self, role: str, array: LazyArray, wanted: LazyArray | None, target: str) -> np.ndarray:
        values, own, name = array.load(), array.labels[0], self._names[role]
        if own is None or wanted is None or (order := matching_order(own.load(), wanted.load(), name, target)) is None:
            return values
        self.notes.append(f"{name} was reordered by its labels, to match {target}.")
        return values[order]

    def _finite(self, role: str, values: np.ndarray) -> Floats:
        floats = exact_floats(values, self._names[role]).copy()  # no view of a file, or of the caller's array
        if len(bad := np.flatnonzero(~(np.abs(floats) <= LARGEST_ENTRY))):
            raise InputError(describe_bad_value(f"{self._names[role]}[{bad[0]}]", float(floats[bad[0]])))
        return floats
