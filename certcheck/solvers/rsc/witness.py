"""A matrix witness, and the quadratic forms that it gives. `theorems/group/rsc_witness.py` says what they prove."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.solvers.rsc.cone import Cone, Norm
from certcheck.solvers.rsc.level import Costs


class Witness(NamedTuple):
    level: float
    theta: Floats
    shares: Floats
    psi: Floats | None = None


def minorant(columns: Floats, witness: Floats) -> Floats:
    """WᵀA + AᵀW − WᵀW, which is at most AᵀA."""
    mixed = witness.T @ (columns - witness / 2)
    return mixed + mixed.T


def majorant(cone: Cone, norm: Norm, shares: Floats, stretch: Floats) -> tuple[Floats, Costs]:
    """The metric on v, and the costs of blocks with these stretches, that together bound N(b)²."""
    on, off = np.ones(cone.dim), float(norm == "l2")
    if norm == "l1":
        on, off = shares.sum() / shares[cone.face.local.blocks.labels], shares.sum() / shares[-1]
    slopes = off * stretch**2
    return (cone.whitener.T * on) @ cone.whitener, lambda level: (level * slopes, slopes)
