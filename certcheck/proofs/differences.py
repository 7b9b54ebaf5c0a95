"""Where a file states another problem than the proof. The hash covers X and y only, and the rest is the proof's own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

import numpy as np

from certcheck.checker.format import Record
from certcheck.conventions.tools import resolve
from certcheck.errors import InputError
from certcheck.io.inputs import Inputs
from certcheck.numerics.partition import Partition
from certcheck.options import Options
from certcheck.proofs.values import dense
from certcheck.results import Tool


def differences(proof: Record, inputs: Inputs) -> Iterator[str]:
    objective, p = proof["objective"], proof["data"]["p"]
    yield from _of_candidate(dense(objective["candidate"], p), inputs.beta_bar)
    if objective["target"] and np.any(inputs.beta_star != dense(objective["target"], p)):
        yield "The proof's target is not a beta_star in the file."
    tool = proof["data"]["tool"] if proof["data"]["tool"] in get_args(Tool) else None
    lam = None
    with suppress(InputError):
        lam = resolve(inputs, Options(tool=tool)).lam
    if lam is not None and lam != objective["lambda"]:
        scale = f", converted from {tool}'s scale," if tool else ""
        yield f"The file's λ{scale} is {lam!r}, not the proof's {objective['lambda']!r}."
    if objective["groups"] and inputs.groups is not None:
        own, stated = (
            Partition.by_first_appearance(np.asarray(g)).labels for g in (inputs.groups, objective["groups"])
        )
        if (own != stated).any():
            yield "The file's groups are not the proof's."
    if inputs.weights is not None and inputs.weights.tolist() != (objective["weights"] or [1] * len(inputs.weights)):
        yield "The file's weights, as stored, are not the proof's."
    if inputs.sample_weights is not None or inputs.offset is not None:
        yield "The file has observation weights or an offset, and the proof's objective has neither."


def _of_candidate(stated: np.ndarray, own: np.ndarray | None) -> Iterator[str]:
    if own is None or own.shape != stated.shape:
        yield "The file has no candidate to compare with the proof's."
    elif (changed := own != stated).any() and not stated[changed].any():
        cut = f"{changed.sum():,} of its coefficients, of size up to {np.abs(own[changed]).max():.3g}"
        yield f"The proof's candidate is the file's, with {cut}, set to 0."
    elif changed.any():
        yield f"The file's candidate is not the proof's: they differ in {changed.sum():,} of {len(own):,} coefficients."
