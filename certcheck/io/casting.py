"""From the files and flags that a user gave to one array a role."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from certcheck.errors import InputError
from certcheck.io.formats import Source
from certcheck.io.labels import as_text
from certcheck.io.lazy import LazyArray
from certcheck.io.roles import PARAMETERS, ROLES, candidates, excusing, list_keys, nearest, only
from certcheck.io.tables import Table
from certcheck.options import Selection

_REQUIRED = ("X", "y", "beta_bar")


class Found(NamedTuple):
    source: Source
    key: str
    array: LazyArray


def requests(selection: Selection) -> dict[str, str]:
    """What the user asked for, by role."""
    asked = {
        "X": selection.x,
        "y": selection.y,
        "beta_bar": selection.beta,
        "beta_star": selection.beta_star,
        "groups": selection.groups,
        "weights": selection.weights,
        "certificate": selection.certificate,
        "witness": selection.witness,
    }
    return {role: request for role, request in asked.items() if request is not None}


def other_file(request: str) -> tuple[str, str | None] | None:
    """The file and the key, if the request is OTHER_FILE or OTHER_FILE:KEY for a file that exists."""
    path, _, key = request.rpartition(":")
    for choice in ((request, None), (path, key)):
        if os.access(choice[0], os.F_OK) and not Path(choice[0]).is_dir():
            return choice
    return None


class Casting:
    """Gives out the roles. What it has found so far stays in `found` if it has to refuse."""

    def __init__(self, main: Source, open_other: Callable[[str], Source]) -> None:
        self._main = main
        self._open_other = open_other
        self.found: dict[str, Found] = {}
        self.notes: list[str] = []

    def cast(self, selection: Selection, dispensable: Collection[str]) -> None:
        for role, request in requests(selection).items():
            self.found[role] = self._requested(role, request)
        for role in ROLES:
            if role not in self.found:
                with excusing(role, dispensable, self.notes):
                    if found := self._unrequested(role):
                        self.found[role] = found
                    elif role in _REQUIRED and role not in dispensable:
                        raise _missing(role, self._main)
        self._drop_response_column()

    def _requested(self, role: str, request: str) -> Found:
        if found := _by_key(self._main, request):
            return found
        if not (other := other_file(request)):
            raise InputError(
                f"{ROLES[role].flag} {request} is neither a file nor a key of {self._main.name}, "
                f"which holds {list_keys(self._main.contents)}."
            )
        source, key = self._open_other(other[0]), other[1]
        if key is None and len(source.contents) == 1:
            (key,) = source.contents
        if found := self._by_name(role, source) if key is None else _by_key(source, key):
            return found
        if key is None:
            raise _missing(role, source, f"{source.name}:KEY")
        raise InputError(f"{source.name} has no key '{key}'. Name one that it holds: {list_keys(source.contents)}.")

    def _unrequested(self, role: str) -> Found | None:
        """The intercept goes with the candidate. The penalty goes with the data, if their file has one."""
        fit = self.found["beta_bar"].source if "beta_bar" in self.found else self._main
        if role == "intercept":
            return self._by_name(role, fit) or self._by_name(role, self._main)
        if role in PARAMETERS and not any(candidates(name, self._main.contents) for name in PARAMETERS):
            return self._by_name(role, fit)
        return self._by_name(role, self._main) or self._by_place(role)

    def _by_name(self, role: str, source: Source) -> Found | None:
        keys = candidates(role, source.contents, [found.key for found in self.found.values() if found.source is source])
        if ROLES[role].kind == "number" or role == "feature_names":
            anchor = self.found.get("X" if role == "feature_names" else "beta_bar")
            keys = nearest(keys, anchor.key) if anchor and anchor.source is source else keys
        return _by_key(source, only(role, keys, source.name)) if keys else None

    def _by_place(self, role: str) -> Found | None:
        """X may be a file's only array, and y a column of X's table."""
        if role == "X" and len(self._main.contents) == 1:
            ((key, array),) = self._main.contents.items()
            return None if array.is_vector and not array.obstacle else Found(self._main, key, array)
        if role == "y" and isinstance((design := self.found["X"]).array, Table):
            usual = ROLES["y"].names.split()
            keys = [f"{design.key}/{name}" for name in as_text(design.array.names).tolist() if name.lower() in usual]
            return _by_key(design.source, only(role, keys, design.source.name)) if keys else None
        return None

    def _drop_response_column(self) -> None:
        design, response = self.found["X"], self.found["y"]
        if isinstance(design.array, Table) and response.source is design.source:
            name = response.key.removeprefix(f"{design.key}/")
            if name != response.key and (position := design.array.find(name)) is not None:
                self.found["X"] = design._replace(array=design.array.without(position))
                self.notes.append(f"y is the column '{name}' of the table '{design.key}', and X is the rest of it.")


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
    return InputError(
        f"{source.name} has no array for {ROLES[role].meaning}; it holds {list_keys(source.contents)}. "
        f"Save it as '{role}', or pass {ROLES[role].flag} {form}."
    )
