"""Read a proof strictly, and hash the data. What `parse` returns has the right types, lengths and indices."""

import hashlib
import json
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

FORMAT, VERSION = "certcheck proof", 1
LARGEST_DESIGN = 100_000_000  # entries of X

Record = dict[str, Any]
Test = Callable[[Any], bool]


class UnreadableError(Exception):
    """The text is not a proof."""


def digest(X: np.ndarray, y: np.ndarray) -> str:
    state = hashlib.sha256(b"%d %d\n" % X.shape)
    for row in (*X, y):
        state.update(np.where(row == 0, 0.0, row).astype("<f8").tobytes())
    return state.hexdigest()


def parse(text: bytes) -> Record:
    try:
        proof = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not complete, valid JSON ({error})") from error
    if not isinstance(proof, dict) or proof.get("format") != FORMAT:
        raise UnreadableError("it is not a certcheck proof")
    if not _one_of(VERSION)(proof.get("version")):
        raise UnreadableError(f"this release reads only version {VERSION} of the format")
    covered = proof.get("objective") is not None
    part = _a(dict) if covered else _one_of(None)
    top = {"format": _a(str), "version": _a(int), "data": part, "objective": part}
    _require(proof, "the proof", top | {"claims": _list(part, None if covered else 0), "not_covered": _list(_a(dict))})
    for entry in proof["not_covered"]:
        _require(entry, "not_covered", {"claim": _a(str), "reason": _a(str)})
    if covered:
        _require_problem(proof["data"], proof["objective"])
        for claim in proof["claims"]:
            _require_claim(claim, proof["data"]["n"], proof["data"]["p"])
        _without_repeats([(claim["claim"], None) for claim in proof["claims"]])
    return proof


def _require_problem(data: Record, objective: Record) -> None:
    size, name = _index(LARGEST_DESIGN + 1, 1), _or_null(_a(str))
    hints = {"x": name, "y": name, "tool": name, "transpose": _or_null(_a(bool))}
    _require(data, "data", {"n": size, "p": size, "sha256": _a(str), **hints})
    if data["n"] * (p := data["p"]) > LARGEST_DESIGN:
        raise UnreadableError(f"its X has over {LARGEST_DESIGN:,} entries")
    fields = {
        "penalty": _one_of("l1", "group"),
        "lambda": _positive,
        "groups": _or_null(lambda labels: _list(_index(p), p)(labels) and len(set(labels)) == max(labels) + 1),
        "weights": _or_null(_list(_size)),
        "intercept": _a(bool),
        "scaling": _one_of("none", "columns", "groups"),
        "candidate": _sparse(p),
        "target": _or_null(_sparse(p)),
        "refit": _a(bool),
    }
    _require(objective, "objective", fields)
    groups, weights = objective["groups"], objective["weights"]
    if (groups and objective["penalty"] == "l1") or not _or_null(_list(_size, max(groups or [p - 1]) + 1))(weights):
        raise UnreadableError("its penalty, groups and weights do not fit together")


def _require_claim(claim: Record, n: int, p: int) -> None:
    ends, either, holds = (
        dict.fromkeys(("lower", "upper"), _or_null(_size)),
        _one_of("holds", "fails"),
        _one_of("holds"),
    )
    gauge = {"status": either, "threshold": _positive, "strict": _a(bool), **ends}
    route = {"status": holds, **dict.fromkeys(("eta", "rhs", "approximation", "certificate"), _size)}
    cone = {"status": holds, "lower": _positive, "eta": _positive, "noisy": _a(bool)}
    changes = _record(dict.fromkeys(("enters", "leaves", "flips"), _list(_index(p))))
    kinds = {
        **dict.fromkeys(("irrepresentable", "irrepresentable_noiseless"), gauge),
        "support": {"status": either, "changes": _or_null(changes)},
        "unique": {"status": either},
        "exact_recovery": {"status": either, **ends},
        **dict.fromkeys(("oracle.tangent", "oracle.rsc", "oracle.given"), route),
        "oracle.global": {"status": either, "eta": _size} if claim.get("status") == "fails" else route,
        "rsc.tangent": {"status": holds, "lower": _positive},
        **dict.fromkeys(("rsc.support", "rsc.l2", "rsc.l1"), cone),
    }
    if not _one_of(*kinds)(name := claim.get("claim")):
        raise UnreadableError("it has a claim of an unknown kind")
    _require(claim, f"the claim {name}", {"claim": _a(str), "witness": _a(dict), **kinds[claim["claim"]]})
    parts = {
        "vector": _list(_number, n),
        "point": _sparse(p),
        "twins": _list(_list(_index(p), 2)),
        "direction": _sparse(p),
        "pivots": _list(_index(p)),
        "floor": _positive,
        "matrix": _list(_number),
        "shares": _list(_positive),
    }
    _require(claim["witness"], f"the witness of {name}", {key: parts[key] for key in parts if key in claim["witness"]})


def _require(record: Record, where: str, fields: dict[str, Test]) -> None:
    for key in {**record, **fields}:
        if key not in record or key not in fields or not fields[key](record[key]):
            fault = "missing" if key not in record else "not valid" if key in fields else "unknown"
            raise UnreadableError(f"in {where}, the field {key[:40]!r} is {fault}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    if len(record := dict(pairs)) < len(pairs):
        raise UnreadableError("it repeats a key or a claim")
    return record


def _number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _size(value: Any) -> bool:
    return _number(value) and value >= 0


def _positive(value: Any) -> bool:
    return _number(value) and value > 0


def _a(kind: type) -> Test:
    return lambda value: type(value) is kind


def _one_of(*choices: Any) -> Test:
    return lambda value: any(type(value) is type(choice) and value == choice for choice in choices)


def _or_null(test: Test) -> Test:
    return lambda value: value is None or test(value)


def _index(stop: int, start: int = 0) -> Test:
    return lambda value: type(value) is int and start <= value < stop


def _list(test: Test, length: int | None = None) -> Test:
    return lambda value: type(value) is list and length in (None, len(value)) and all(map(test, value))


def _record(fields: dict[str, Test]) -> Test:
    return lambda value: (
        type(value) is dict and value.keys() == fields.keys() and all(fields[k](value[k]) for k in value)
    )


def _sparse(p: int) -> Test:
    typed = _record({"indices": _list(_index(p)), "values": _list(_number)})
    return lambda v: (
        typed(v) and len(v["indices"]) == len(v["values"]) and all(a < b for a, b in pairwise(v["indices"]))
    )
