"""Answer a question, and write the proof of the answer. The checker is not consulted, so it can still disagree."""

import json
from typing import Literal, cast

import numpy as np

from certcheck.api.bound import bound, bound_study
from certcheck.api.setting import Setting
from certcheck.api.study import Study
from certcheck.api.verify import verify, verify_study
from certcheck.checker.format import FORMAT, LARGEST_DESIGN, VERSION, Record, digest
from certcheck.conventions.tools import Convention, resolve
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.io.lookup import other_file
from certcheck.options import Options, Selection
from certcheck.problem import GroupRestriction
from certcheck.proofs.bounds import bound_claims
from certcheck.proofs.claims import Entry, verdict_claims
from certcheck.proofs.values import sparse, whole
from certcheck.proofs.witnesses import copies_are_checkable
from certcheck.results import Analysis, BoundResult

_VERDICTS = ("irrepresentable", "irrepresentable_noiseless", "support", "unique", "exact_recovery")


@np.errstate(all="ignore")
def prove(
    command: Literal["verify", "bound"], inputs: Inputs, options: Options, selection: Selection
) -> tuple[Analysis, str]:
    """The command's usual result, and the text of its proof."""
    if beyond := _beyond_the_checker(inputs, resolve(inputs, options)):
        result = verify(inputs, options) if command == "verify" else bound(inputs, options)
        reason = f"The checker does not cover {beyond}."
        return result, _text(None, None, dict.fromkeys((*_VERDICTS, "oracle", "rsc"), reason))
    n, p = inputs.X.shape
    if n * p > LARGEST_DESIGN:
        raise InputError(f"X has {n * p:,} entries, and a proof's limit is {LARGEST_DESIGN:,}. Leave out --proof.")
    study = Study.of(Setting.of(inputs, options), thorough=command == "bound")
    result = verify_study(study) if command == "verify" else bound_study(study)
    entries = verdict_claims(study, result.claims) | bound_claims(study, result)
    for name, entry in entries.items():
        if not isinstance(entry, str) and not copies_are_checkable(study, entry["witness"]):
            entries[name] = "It rests on a copy of a group whose own columns are dependent."
    others = ["windows", "upper ends of RSC brackets", "classical", *["estimation"] * isinstance(result, BoundResult)]
    entries[", ".join(others)] = "The format has no such claims."
    return result, _text(_data(study, selection), _objective(study), entries)


def _beyond_the_checker(inputs: Inputs, convention: Convention) -> str | None:
    features = {
        f"the {convention.loss} loss": convention.loss != "squared",
        f"the {convention.regularizer} penalty": convention.regularizer not in ("l1", "group"),
        "a ridge term": convention.ridge != 0,
        "observation weights": inputs.sample_weights is not None,
        "an offset": inputs.offset is not None,
        "several responses": inputs.y.ndim > 1,
    }
    return next((name for name, present in features.items() if present), None)


def _data(study: Study, selection: Selection) -> Record:
    inputs = study.setting.inputs
    keys = {role: None if key and other_file(key) else key for role, key in (("x", selection.x), ("y", selection.y))}
    return {
        "n": inputs.X.shape[0],
        "p": inputs.X.shape[1],
        "sha256": digest(whole(inputs.X), inputs.y),
        **keys,
        "transpose": selection.transpose,
        "tool": study.setting.convention.tool,
    }


def _objective(study: Study) -> Record:
    face, convention = cast("GroupRestriction", study.restriction).face, study.setting.convention
    labels, weights, stored = face.penalty.blocks.labels, face.penalty.weights, study.setting.inputs.beta_star
    return {
        "penalty": convention.regularizer,
        "lambda": float(study.lam),
        "groups": None if convention.regularizer == "l1" else labels.tolist(),
        "weights": None if (weights == 1).all() else weights.tolist(),
        "intercept": bool(convention.intercept),
        "scaling": convention.scaling,
        "candidate": sparse(face.point),
        "target": None if stored is None or study.target_name == "beta_bar" else sparse(stored),
        "refit": study.target_name == "refit",
    }


def _text(data: Record | None, objective: Record | None, entries: dict[str, Entry]) -> str:
    """A line for each part and each claim, so that a person can read it."""

    def lines(records: list[Record]) -> str:
        return "[" + ",".join(f"\n  {json.dumps(record, allow_nan=False)}" for record in records) + "]"

    head = {"format": FORMAT, "version": VERSION, "data": data, "objective": objective}
    parts = {key: json.dumps(value, allow_nan=False) for key, value in head.items()}
    parts["claims"] = lines([{"claim": name, **e} for name, e in entries.items() if not isinstance(e, str)])
    parts["not_covered"] = lines([{"claim": name, "reason": e} for name, e in entries.items() if isinstance(e, str)])
    return "{" + ",\n ".join(f'"{key}": {text}' for key, text in parts.items()) + "}\n"
