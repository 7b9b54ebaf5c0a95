"""From the files and flags that a user gave to one array a role."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from certcheck.errors import InputError
from certcheck.io.formats import Source
from certcheck.io.labels import as_text
from certcheck.io.lazy import LazyArray
from certcheck.io.purpose import Purpose
from certcheck.io.roles import (
    FACTORS,
    PAPER_SCALE,
    PARAMETERS,
    PATHS,
    PENALTIES,
    ROLES,
    candidates,
    list_keys,
    nearest,
    only,
)
from certcheck.io.tables import Table
from certcheck.options import Selection

# The field of a Selection that names each role.
SELECTED = {"X": "x", "y": "y", "beta_bar": "beta"} | {
    role: role for role in ("beta_star", "groups", "weights", "sample_weights", "offset", "certificate", "witness")
}
_CALLER = Source("the call", "Python", {})
_LABELLED = {"feature_names": "X", "classes": "y"}


class Found(NamedTuple):
    source: Source
    key: str
    array: LazyArray

    def name(self, main: Source) -> str:
        return self.key if self.source in (main, _CALLER) else f"{self.source.name}:{self.key}"


def requests(selection: Selection) -> dict[str, str]:
    """What the user asked for, by role."""
    return {role: request for role, field in SELECTED.items() if (request := getattr(selection, field)) is not None}


def other_file(request: str) -> tuple[str, str | None] | None:
    """The file and the key, if the request is OTHER_FILE or OTHER_FILE:KEY for a file that exists."""
    path, _, key = request.rpartition(":")
    for choice in ((request, None), (path, key)):
        if os.access(choice[0], os.F_OK) and not Path(choice[0]).is_dir():
            return choice
    return None


class Casting:
    """Gives out the roles. What it has found so far stays in `found` if it has to refuse."""

    def __init__(self, main: Source, open_other: Callable[[str], Source], purpose: Purpose) -> None:
        self._main = main
        self._open_other = open_other
        self._purpose = purpose
        self.found: dict[str, Found] = {}
        self.notes: list[str] = []

    def cast(self, selection: Selection, given: Mapping[str, LazyArray | None]) -> None:
        """`given` holds arrays that the caller passed in place of the file's, or None to leave one out."""
        self.found |= {role: Found(_CALLER, role, array) for role, array in given.items() if array}
        for role, request in requests(selection).items():
            self.found |= self._requested(role, request)
        for role in ROLES:
            if role not in self.found and role not in given and self._purpose.uses(role) and self._is_open(role):
                with self._purpose.excusing(role, self.notes):
                    self.found |= self._unrequested(role)
        self._drop_response_column()

    def missing(self, role: str) -> InputError:
        return _missing(role, self._main)

    def _is_open(self, role: str) -> bool:
        """Whether to look for the role, or the arrays found so far have settled it."""
        found, purpose = self.found, self._purpose
        if role == "X":
            entries = purpose.regularizer == "nuclear" and (self._holds("rows") and self._holds("cols"))
            return not (entries or "H" in found or (purpose.stated.loss == "quadratic" and self._holds("H")))
        if role in ("H", "rows", "cols"):
            return "X" not in found
        if role == "z":
            return "H" in found and "y" not in found
        if role == "y":
            return "H" not in found or ("z" not in found and purpose.stated.loss != "quadratic")
        if role in PATHS:
            return "y" in found and found["y"].array.is_vector and "X" in found
        if role in PATHS.values() and f"{role}s" in found:
            return False
        if role in ("sample_weights", "offset"):
            return "H" not in found
        return role not in FACTORS and not (role == "beta_bar" and "U" in found)

    def _holds(self, role: str) -> bool:
        return role in self.found or bool(candidates(role, self._main.contents))

    def _requested(self, role: str, request: str) -> dict[str, Found]:
        source: Source = self._main
        key: str | None = request
        if not (_by_key(source, request) or (role == "beta_bar" and self._factors(source, request))):
            if not (other := other_file(request)):
                raise InputError(
                    f"{ROLES[role].flag} {request} is neither a file nor a key of {source.name}, "
                    f"which holds {list_keys(source.contents)}."
                )
            source, key = self._open_other(other[0]), other[1]
        if key is None and len(source.contents) == 1:
            (key,) = source.contents
        if key is None:
            if found := self._candidate(source) if role == "beta_bar" else self._by_name(role, source):
                return found
            raise _missing(role, source, f"{source.name}:KEY")
        if array := _by_key(source, key):
            return {role: array}
        if role == "beta_bar" and (found := self._factors(source, key)):
            return found
        raise InputError(f"{source.name} has no key '{key}'. Name one that it holds: {list_keys(source.contents)}.")

    def _unrequested(self, role: str) -> dict[str, Found]:
        """The intercept goes with the candidate. The penalty goes with the data, if their file has one."""
        main, fit = self._main, self._fit.source if self._fit else self._main
        if role == "beta_bar":
            return self._candidate(main)
        if role in ("intercept", "classes"):
            return self._by_name(role, fit) or self._by_name(role, main)
        if role in PATHS:
            return self._path_penalties(role)
        if role not in PARAMETERS:
            return self._by_name(role, main) or self._by_place(role)
        source = main if any(candidates(name, main.contents) for name in (role, *PENALTIES)) else fit
        found, tool = self._by_name(role, source), self._purpose.stated.tool
        if found and tool and PAPER_SCALE in source.contents:
            self.notes.append(f"The {role} in {source.name} is in the paper's scale, not {tool}'s, so it was not used.")
            return {}
        return found

    @property
    def _fit(self) -> Found | None:
        return self.found.get("beta_bar") or self.found.get("U")

    def _path_penalties(self, role: str) -> dict[str, Found]:
        """A penalty for each row or column of a matrix of fits."""
        fit = self.found.get("beta_bar")
        if fit is None or len(fit.array.shape) != 2 or fit.array.is_vector:
            return {}
        fitting = {key: array for key, array in fit.source.contents.items() if array.size in fit.array.shape}
        return _one(role, nearest(candidates(role, fitting), fit.key), fit.source)

    def _candidate(self, source: Source) -> dict[str, Found]:
        named = self._by_name("beta_bar", source, last_resorts=False)
        return named or self._factors(source, "") or self._by_name("beta_bar", source)

    def _factors(self, source: Source, folder: str) -> dict[str, Found]:
        """U and V, with any singular values, from one group under `folder`."""
        prefix = f"{folder.strip('/')}/".removeprefix("/")
        inside = {key: array for key, array in source.contents.items() if key.startswith(prefix)}
        if not self._purpose.uses("U") or not (left := candidates("U", inside)):
            return {}
        if len(left) > 1:
            raise InputError(f"{source.name} has several factors U: {list_keys(left)}. Name one's group with --beta.")
        beside = {key: array for key, array in inside.items() if key.rpartition("/")[0] == left[0].rpartition("/")[0]}
        keys = {role: only(role, keys, source.name) for role in FACTORS if (keys := candidates(role, beside))}
        return {role: Found(source, key, beside[key]) for role, key in keys.items()} if len(keys) > 1 else {}

    def _by_name(self, role: str, source: Source, *, last_resorts: bool = True) -> dict[str, Found]:
        taken = [found.key for found in self.found.values() if found.source is source]
        keys = candidates(role, source.contents, taken, last_resorts=last_resorts)
        if ROLES[role].kind == "number" or role in _LABELLED:
            anchor = self.found.get(_LABELLED[role]) if role in _LABELLED else self._fit
            keys = nearest(keys, anchor.key) if anchor and anchor.source is source else keys
        return _one(role, keys, source)

    def _by_place(self, role: str) -> dict[str, Found]:
        """X may be a file's only array, and y a column of X's table or the matrix M to complete."""
        main, design = self._main, self.found.get("X")
        if role == "X" and len(main.contents) == 1:
            ((key, array),) = main.contents.items()
            named = key in ("D", "H", "y") or any(found.source is main for found in self.found.values())
            return {} if named or (array.is_vector and not array.obstacle) else _one(role, [key], main)
        if role == "y" and design and isinstance(design.array, Table):
            usual = ROLES["y"].names.split()
            keys = [f"{design.key}/{name}" for name in as_text(design.array.names).tolist() if name.lower() in usual]
            return _one(role, keys, design.source)
        if role == "y" and self._purpose.allows("nuclear"):
            keys = [key for key in main.contents if key.rpartition("/")[2] == "M"]
            return _one(role, [design.key, *keys] if design and keys else keys, main)
        return {}

    def _drop_response_column(self) -> None:
        design, response = self.found.get("X"), self.found.get("y")
        if design and response and isinstance(design.array, Table) and response.source is design.source:
            name = response.key.removeprefix(f"{design.key}/")
            if name != response.key and (position := design.array.find(name)) is not None:
                self.found["X"] = design._replace(array=design.array.without(position))
                self.notes.append(f"y is the column '{name}' of the table '{design.key}', and X is the rest of it.")


def _one(role: str, keys: list[str], source: Source) -> dict[str, Found]:
    found = _by_key(source, only(role, keys, source.name)) if keys else None
    return {role: found} if found else {}


def _by_key(source: Source, key: str) -> Found | None:
    """An array, or the column of a table as TABLE/COLUMN."""
    key = key.removeprefix("/")
    if key in source.contents:
        return Found(source, key, source.contents[key])
    for name, array in source.contents.items():
        if isinstance(array, Table) and key.startswith(f"{name}/"):
            position = array.find(key.removeprefix(f"{name}/"))
            if position is not None:
                return Found(source, key, array.column(position))
    return None


def _missing(role: str, source: Source, form: str = "KEY, FILE or FILE:KEY") -> InputError:
    flag = f", or pass {ROLES[role].flag} {form}" if ROLES[role].flag else ""
    return InputError(
        f"{source.name} has no array for {ROLES[role].meaning}; it holds {list_keys(source.contents)}. "
        f"Save it as '{role}'{flag}."
    )
