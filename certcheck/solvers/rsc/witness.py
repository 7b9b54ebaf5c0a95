"""A matrix witness, and the quadratic forms that it gives. `theorems/rsc_witness.py` says what they prove."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.solvers.rsc.cone import Cone, Norm


class Witness(NamedTuple):
    level: float
    theta: Floats
    shares: Floats  # of the blocks of T, of w as a whole and, with Ψ, of the inactive blocks
    psi: Floats | None = None


def minorant(columns: Floats, witness: Floats) -> Floats:
    """WᵀA + AᵀW − WᵀW, which is at most AᵀA."""
    mixed = witness.T @ (columns - witness / 2)
    return mixed + mixed.T


class Majorant:
    """N(b)² ≤ vᵀ·metric·v + pooled·(Σⱼ‖wⱼ‖)² + Σⱼ eachⱼ·‖wⱼ‖². Only Ψ can pay for the last sum."""

    def __init__(self, cone: Cone, norm: Norm, shares: Floats) -> None:
        self._cone, self._shares, self._count = cone, shares, cone.face.local.blocks.count
        own, whole, single = shares[: self._count], shares[self._count], shares[self._count + 1 :]
        if norm == "l1":
            unit = shares.sum() / (whole + single.sum()) ** 2
            self._on = (shares.sum() / own)[cone.face.local.blocks.labels]
            self.pooled, self.each = unit * whole, unit * single.sum() ** 2 / single
        else:
            self._on = np.ones(cone.dim)
            self.pooled, self.each = norm == "l2" and not len(single), np.full(len(single), float(norm == "l2"))
        self.metric = (cone.whitener.T * self._on) @ cone.whitener

    def by_log_shares(self, by_metric: Floats, by_log_pooled: float, by_log_each: Floats) -> Floats:
        """The chain rule, for the l1 norm."""
        cone, shares, count = self._cone, self._shares, self._count
        by_on = np.einsum("ij,ij->i", cone.whitener @ by_metric, cone.whitener)
        by_log_on, by_log_off = cone.face.local.blocks.total(by_on * self._on), by_log_pooled + by_log_each.sum()
        result = np.concatenate([-by_log_on, [by_log_pooled], -by_log_each])
        for first, power in (
            (0, by_log_on.sum() + by_log_off),
            (count, -2 * by_log_off),
            (count + 1, 2 * by_log_each.sum()),
        ):
            result[first:] += power * shares[first:] / shares[first:].sum()  # from the sum of these shares
        return result
