"""Coordinates about a witness in which the logarithm of its level has a curvature of about 1."""

from __future__ import annotations

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.solvers.rsc.cone import WorkingSet
from certcheck.solvers.rsc.level import Loads
from certcheck.solvers.rsc.ridge import Ridge, affordable_rank
from certcheck.solvers.rsc.witness import Witness

_BLUR = 0.3  # the binding blocks and directions will change, so the weights that pick them out are flattened
_PSI_STIFFNESS = 100  # found by trial; a factor of 3 either way matters little


class Chart:
    def __init__(self, work: WorkingSet, origin: Witness, loads: Loads, sharpness: float) -> None:
        self._origin = origin
        blocks, f_squared = work.blocks, loads.f @ loads.f
        # The Hessian in Θ is about (I + sharpness·‖f‖²·Σⱼωⱼaⱼaⱼᵀ) ⊗ pressure, where ω weighs the soft maximum.
        weights = (loads.each / loads.each.max(initial=0.0)) ** (_BLUR * sharpness)
        weights = weights / weights.sum() + 0.1 / max(blocks.count, 1)
        self._left = Ridge(work.atoms, sharpness * f_squared * weights[blocks.labels], affordable_rank(origin.theta))
        values, vectors = np.linalg.eigh(loads.pressure())
        curvatures = 2 * (np.abs(values) + _BLUR * values.mean()) / loads.slope
        self._right = np.linalg.inv(loads.root @ vectors * np.sqrt(curvatures))
        self._share_steps = 0.5 / np.sqrt(origin.shares / origin.shares.sum() + 0.1 / len(origin.shares))
        self.size = origin.theta.size + len(origin.shares)
        if origin.psi is not None:
            # A column of Ψ meets every atom in the costs, and the residual of Θ in the cross term.
            columns = np.hstack([work.atoms - origin.psi, (work.basis - origin.theta) @ loads.root])
            weights = np.ones(columns.shape[1])
            weights[: len(work.columns)] = _PSI_STIFFNESS / (np.median(loads.costs) * blocks.count)
            self._psi_left = Ridge(columns, sharpness * weights, rank=len(columns))
            self._psi_step = np.sqrt(20 * loads.slope * blocks.count / f_squared)
            self.size += origin.psi.size

    def witness(self, point: Floats) -> Witness:
        level, theta, shares, psi = self._origin
        for_theta, for_shares, for_psi = np.split(point, [theta.size, theta.size + len(shares)])
        theta = theta + self._left @ (for_theta.reshape(theta.shape) @ self._right)
        if psi is not None:
            psi = psi + self._psi_left @ for_psi.reshape(psi.shape) * self._psi_step
        return Witness(level, theta, shares * np.exp(self._share_steps * for_shares), psi)

    def gradient(self, by_theta: Floats, by_log_shares: Floats, by_psi: Floats | None) -> Floats:
        parts = [self._left @ by_theta @ self._right.T, self._share_steps * by_log_shares]
        if by_psi is not None:
            parts.append(self._psi_left @ by_psi * self._psi_step)
        return np.concatenate(parts, axis=None)
